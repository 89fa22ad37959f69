package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

type stream interface {
	SendMsg(any) error
	RecvMsg(any) error
}

// link is one stream. An attempt's messages go from the end that dialled it; all else goes both ways. Its reader never
// waits for the network to take anything, so two ends cannot block each other.
type link struct {
	node    *Node
	address string // empty on the end that accepted it
	ctx     context.Context
	kill    context.CancelCauseFunc
	stream  stream

	sending        sync.Mutex
	listening      atomic.Bool  // the reader is waiting for the peer, rather than busy
	quiet          atomic.Int32 // ticks for which it has waited
	direct         atomic.Bool  // device buffers are to be lent
	wake, wakeBeat chan struct{}

	arriving *arrival // the reader's
	lender   lender
	borrower borrower

	mu       sync.Mutex
	dead     bool
	queue    []letter
	notes    []outFrame
	attempts map[*Attempt]int // those that fail with this link, and the peer's rank in each
	calls    map[uint64]chan letter
	answers  map[uint64]context.CancelFunc
	lastCall uint64
}

func newLink(n *Node, address string) *link {
	l := &link{
		node: n, address: address, wake: make(chan struct{}, 1), wakeBeat: make(chan struct{}, 1),
		attempts: map[*Attempt]int{}, calls: map[uint64]chan letter{}, answers: map[uint64]context.CancelFunc{},
	}
	l.lender.init(l)
	l.borrower.init(l)
	l.ctx, l.kill = context.WithCancelCause(context.Background())
	l.listening.Store(true)
	return l
}

// start runs a new link, once connect has given it a stream. It needs the lock.
func (n *Node) start(address string, connect func(*link) error) *link {
	l := newLink(n, address)
	if n.closed {
		l.dead = true
		l.kill(errClosed)
		return l
	}
	n.links[l] = true
	n.running.Go(func() {
		var parts sync.WaitGroup
		parts.Go(l.watch)
		if l.run(func() error { return connect(l) }); l.ctx.Err() == nil {
			for _, part := range []func() error{l.write, l.beat, l.borrower.repay} {
				parts.Go(func() { l.run(part) })
			}
			l.run(l.read)
		}
		parts.Wait()
		l.bury()
	})
	return l
}

func (l *link) run(part func() error) {
	err := func() (err error) {
		defer fault.Recover(&err)
		return part()
	}()
	if s, is := status.FromError(err); is && err != nil && l.address != "" {
		err = errors.New(s.Message())
	}
	if err != nil {
		l.kill(err)
	}
}

const ticksOfSilence = 25

// watch kills a link that falls silent, and then fails its attempts. It counts ticks rather than read the clock: a process
// that is starved or stopped misses ticks, and so does not blame its peer.
func (l *link) watch() {
	ticker := time.NewTicker(l.node.options.Silence / ticksOfSilence)
	defer ticker.Stop()
	for l.ctx.Err() == nil {
		select {
		case <-l.ctx.Done():
		case <-ticker.C:
			if l.listening.Load() && l.quiet.Add(1) > ticksOfSilence {
				l.kill(fmt.Errorf("it has been silent for %v", l.node.options.Silence))
			}
		}
	}
	l.mu.Lock()
	l.dead = true
	attempts := maps.Clone(l.attempts)
	l.mu.Unlock()
	for a, rank := range attempts {
		a.lose(rank, context.Cause(l.ctx))
	}
}

// note sends a frame about slabs or loans without waiting. It does not go through the writer, which may be waiting for a
// pool whose lock is held until that very frame is answered.
func (l *link) note(f outFrame) {
	l.mu.Lock()
	l.notes = append(l.notes, f)
	l.mu.Unlock()
	signal(l.wakeBeat)
}

// beat sends the heartbeats and the notes.
func (l *link) beat() error {
	ticker := time.NewTicker(l.node.options.Silence / 10)
	defer ticker.Stop()
	for {
		select {
		case <-l.ctx.Done():
			return nil
		case <-ticker.C:
			_ = l.send(wordFrame(heartbeat)) // the reader reports a broken stream
		case <-l.wakeBeat:
			l.mu.Lock()
			notes := l.notes
			l.notes = nil
			l.mu.Unlock()
			for _, f := range notes {
				_ = l.send(f)
			}
		}
	}
}

// bury releases what a link held, once all its goroutines have ended.
func (l *link) bury() {
	for _, unsent := range l.takeQueue() {
		unsent.release()
	}
	l.arriving.release()
	l.lender.close()
	l.borrower.close()
	l.node.mu.Lock()
	defer l.node.mu.Unlock()
	if delete(l.node.links, l); l.node.dialled[l.address] == l {
		delete(l.node.dialled, l.address)
	}
}

// bind makes an attempt fail with the link.
func (l *link) bind(a *Attempt, rank int) {
	l.mu.Lock()
	l.attempts[a] = rank
	dead := l.dead
	if l.mu.Unlock(); dead {
		a.lose(rank, context.Cause(l.ctx))
	}
}

func (l *link) unbind(a *Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.attempts, a)
}

func (l *link) send(f outFrame) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	if err := failpoint.Check(failpoint.Send); err != nil {
		l.kill(err) // as gRPC ends a stream that it could not write to
		return err
	}
	return l.stream.SendMsg(f)
}

// next waits for a frame, and lends it to use.
func (l *link) next(use func(kind, *fields) error) error {
	var frame inFrame
	l.quiet.Store(0)
	l.listening.Store(true)
	if err := l.stream.RecvMsg(&frame); errors.Is(err, io.EOF) {
		return errors.New("it closed the stream")
	} else if err != nil {
		return err
	}
	defer frame.Free()
	l.listening.Store(false)
	k, f, err := unseal(frame.ReadOnlyData())
	if err != nil {
		return err
	}
	return use(k, f)
}

func (l *link) read() (err error) {
	for err == nil && l.ctx.Err() == nil {
		err = l.next(l.handle)
	}
	return err
}

var errFarewell = errors.New("it shut down")

func (l *link) handle(k kind, f *fields) (err error) {
	switch k {
	case heartbeat:
	case farewell:
		l.borrower.close() // the peer frees its slabs once the stream ends
		return errFarewell
	case offered:
		err = l.borrower.open(f)
	case recalled:
		l.borrower.recall(f.word())
	case mapped:
		l.lender.settleOffer(f.word(), f.word() == 1)
	case unmapped:
		l.lender.forget(f.word())
	case returned:
		for len(f.rest) > 0 {
			l.lender.takeBack(f.word())
		}
	default:
		err = l.arrive(k, f)
	}
	if err == nil && f.short {
		return damaged("it is too short")
	}
	return err
}
