package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// Attempt is one rank's communicator for one run of a job. Once it has failed, on this rank or another, so do all its calls.
type Attempt struct {
	node *Node
	id   uint64
	ctx  context.Context // ends with the attempt
	stop context.CancelCauseFunc

	// Open sets these.
	rank      int
	addresses []string
	links     []*link

	mu      sync.Mutex
	changed sync.Cond
	opened  bool
	boxes   map[uint64]*mailbox
	heard   map[*link]bool // the links on which peers have joined
	gone    map[int]bool   // the ranks that have finished, and so cannot be lost
	holding int            // sent messages whose buffers have not been released
	// Until Open, the attempt is only a place for what its peers have sent.
	expiry *time.Timer
	early  int64
}

var _ shuffle.Communicator = (*Attempt)(nil)

type mailbox struct {
	arrivals  []*arrival
	discarded bool
}

// Open joins an attempt as one of the ranks at these addresses, without waiting for the others. No two attempts may ever
// have one id. The caller must Close it.
func (n *Node) Open(id uint64, addresses []string, rank int) (*Attempt, error) {
	if rank < 0 || rank >= len(addresses) {
		return nil, fmt.Errorf("transport: no rank %d among %d", rank, len(addresses))
	}
	links := make([]*link, len(addresses))
	for peer, address := range addresses {
		if peer != rank {
			links[peer] = n.dial(address)
		}
	}
	a := n.attempt(id)
	a.mu.Lock()
	if a.opened {
		a.mu.Unlock()
		return nil, fmt.Errorf("transport: attempt %d has been opened before; use each number once", id)
	}
	a.opened, a.rank, a.addresses, a.links = true, rank, slices.Clone(addresses), links
	a.expect()
	failure := a.Err()
	a.mu.Unlock()
	for peer, l := range links {
		if l != nil {
			l.post(letter{kind: joined, attempt: id, rank: rank})
			l.bind(a, peer)
		}
	}
	if failure != nil {
		a.tell(a.obituary(failure))
	}
	return a, nil
}

// Rank implements shuffle.Communicator.
func (a *Attempt) Rank() int { return a.rank }

// Size implements shuffle.Communicator.
func (a *Attempt) Size() int { return len(a.addresses) }

// Direct reports whether a rank reads this one's device buffers in place, as far as is known yet.
func (a *Attempt) Direct(rank int) bool { return a.links[rank] != nil && a.links[rank].direct.Load() }

// Failed is closed once the attempt has failed or been closed.
func (a *Attempt) Failed() <-chan struct{} { return a.ctx.Done() }

// Err says why, and is nil until then.
func (a *Attempt) Err() error { return context.Cause(a.ctx) }

// Send implements shuffle.Communicator. The header must not change afterwards.
func (a *Attempt) Send(_ context.Context, to int, channel uint64, m shuffle.Message) error {
	e, err := letter{kind: carried, attempt: a.id, rank: a.rank, channel: channel, header: m.Header, buffers: m.Buffers}, a.Err()
	switch {
	case err != nil:
	case to < 0 || to >= a.Size():
		err = fmt.Errorf("transport: no rank %d among %d", to, a.Size())
	case len(m.Buffers) > mostBuffers || len(m.Header) > mostHeaderBytes:
		err = fault.New(fault.Unsupported, "a message of %d buffers with a header of %s is too large to send to another rank",
			len(m.Buffers), memory.FormatBytes(int64(len(m.Header))))
	case to == a.rank:
		if a.deliver(&arrival{letter: e}) {
			return nil
		}
	default:
		if len(m.Buffers) > 0 {
			a.mu.Lock()
			a.holding, e.owner = a.holding+1, a
			a.mu.Unlock()
		}
		a.links[to].post(e)
		return nil
	}
	e.release()
	return err
}

func (a *Attempt) settle() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.holding--; a.holding == 0 {
		a.changed.Broadcast()
	}
}

// box needs the lock.
func (a *Attempt) box(channel uint64) *mailbox {
	if a.boxes[channel] == nil {
		if a.boxes == nil {
			a.boxes = map[uint64]*mailbox{}
		}
		a.boxes[channel] = &mailbox{}
	}
	return a.boxes[channel]
}

func (a *Attempt) wants(channel uint64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Err() == nil && !a.box(channel).discarded
}

// deliver takes a message if it is wanted.
func (a *Attempt) deliver(r *arrival) bool {
	a.mu.Lock()
	if a.Err() != nil || a.box(r.channel).discarded {
		a.mu.Unlock()
		return false
	}
	box := a.box(r.channel)
	box.arrivals = append(box.arrivals, r)
	a.changed.Broadcast()
	err := a.holdEarly(r)
	if a.mu.Unlock(); err != nil {
		a.Fail(err)
	}
	return true
}

func (a *Attempt) wakeAll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.changed.Broadcast()
}

func (a *Attempt) await(ctx context.Context, channel uint64) (*arrival, error) {
	defer context.AfterFunc(ctx, a.wakeAll)()
	a.mu.Lock()
	defer a.mu.Unlock()
	for ; a.Err() == nil; a.changed.Wait() {
		switch box := a.box(channel); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case box.discarded:
			return nil, fmt.Errorf("transport: channel %d has been used; use each channel once", channel)
		case len(box.arrivals) > 0:
			r := box.arrivals[0]
			box.arrivals[0], box.arrivals = nil, box.arrivals[1:]
			return r, nil
		}
	}
	return nil, a.Err()
}

// Receive implements shuffle.Communicator. The buffers may be another rank's, so copy and release them soon.
func (a *Attempt) Receive(ctx context.Context, channel uint64) (int, shuffle.Message, error) {
	r, err := a.await(ctx, channel)
	if err != nil {
		return 0, shuffle.Message{}, err
	}
	if r.rank >= a.Size() {
		r.release()
		return 0, shuffle.Message{}, damaged("it is from no rank of this attempt")
	}
	buffers, err := r.open(a.node)
	return r.rank, shuffle.Message{Header: r.header, Buffers: buffers}, err
}

// Discard implements shuffle.Communicator.
func (a *Attempt) Discard(channel uint64) {
	a.mu.Lock()
	box := a.box(channel)
	unread := box.arrivals
	*box = mailbox{discarded: true}
	a.changed.Broadcast()
	a.mu.Unlock()
	for _, r := range unread {
		r.release()
	}
}

// Close leaves the attempt without failing it on the other ranks, to which all that was sent is still delivered. It waits
// for the buffers that were sent to be released, but not for a peer that will not take them.
func (a *Attempt) Close() {
	a.end(errLeft)
	if errors.Is(a.Err(), errLeft) {
		a.tell(letter{kind: left, attempt: a.id, rank: a.rank})
	}
	patience, stop := context.WithTimeout(context.Background(), 4*a.node.options.Silence)
	defer stop()
	defer context.AfterFunc(patience, a.wakeAll)()
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.holding > 0 && patience.Err() == nil {
		a.changed.Wait()
	}
}
