package transport

import (
	"context"
	"errors"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

const (
	// earlyTime and earlyBytes bound what waits for attempts that this node has not opened. Buffers are not among those
	// bytes, since the budgets bound them.
	earlyTime  = 2 * time.Minute
	earlyBytes = 256 << 20
	// remembered is how many ended attempts are known to be so. A message for an older one is held as if it were early.
	remembered = 1024
)

// attempt finds an attempt, or makes a place for one.
func (n *Node) attempt(id uint64) *Attempt {
	n.mu.Lock()
	defer n.mu.Unlock()
	if a := n.attempts[id]; a != nil {
		return a
	}
	a := &Attempt{node: n, id: id, heard: map[*link]bool{}, gone: map[int]bool{}}
	a.changed.L = &a.mu
	if a.ctx, a.stop = context.WithCancelCause(context.Background()); n.closed {
		a.stop(errClosed)
		return a
	}
	a.mu.Lock() // nobody else has it yet; this orders the timer's function after the assignment
	defer a.mu.Unlock()
	a.expiry = time.AfterFunc(earlyTime, func() {
		a.Fail(fault.New(fault.Transient, "the job did not start here within %v of its first message; run it again", earlyTime))
	})
	n.attempts[id] = a
	return a
}

// holdEarly counts a message if it has come before Open. It needs the lock.
func (a *Attempt) holdEarly(r *arrival) error {
	if a.opened {
		return nil
	}
	bytes := int64(len(r.header) + 8*len(r.sizes) + 512)
	a.node.mu.Lock()
	defer a.node.mu.Unlock()
	if a.early, a.node.early = a.early+bytes, a.node.early+bytes; a.node.early > earlyBytes {
		return fault.New(fault.Transient, "too many messages came before the job started here; run it again")
	}
	return nil
}

// expect stops counting the attempt as early. It needs the lock.
func (a *Attempt) expect() {
	if a.expiry != nil {
		a.expiry.Stop()
	}
	a.node.mu.Lock()
	defer a.node.mu.Unlock()
	a.node.early, a.early = a.node.early-a.early, 0
}

// end reports whether it was the first to end the attempt, and releases what had arrived.
func (a *Attempt) end(why error) bool {
	a.mu.Lock()
	if a.Err() != nil {
		a.mu.Unlock()
		return false
	}
	a.stop(why)
	a.expect()
	boxes := a.boxes
	a.boxes = nil
	a.changed.Broadcast()
	a.mu.Unlock()
	for _, box := range boxes {
		for _, r := range box.arrivals {
			r.release()
		}
	}
	n := a.node
	for _, l := range n.allLinks() {
		l.unbind(a)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ended = append(n.ended, a.id); len(n.ended) > remembered {
		delete(n.attempts, n.ended[0])
		n.ended = n.ended[1:]
	}
	return true
}

func (a *Attempt) failed() bool { return a.Err() != nil && !errors.Is(a.Err(), errLeft) }

// Fail ends the attempt on every rank, unless it has ended already.
func (a *Attempt) Fail(err error) {
	if a.end(err) {
		a.tell(a.obituary(err))
	}
}

// lose is Fail for the end of a link to a rank.
func (a *Attempt) lose(rank int, cause error) {
	a.mu.Lock()
	gone := a.gone[rank]
	if a.mu.Unlock(); !gone {
		a.Fail(lost(rank, a.addressOf(rank), cause))
	}
}

// obituary is the letter that passes a failure on. Its channel is the lost rank plus one, or 0 if none was lost.
func (a *Attempt) obituary(err error) letter {
	a.mu.Lock()
	defer a.mu.Unlock()
	e := letter{kind: aborted, attempt: a.id, rank: a.rank, header: packError(err)}
	if remote, is := errors.AsType[*RemoteError](err); is {
		e.rank, e.header = remote.Rank, packError(remote.Err)
	} else if l, is := errors.AsType[*LostError](err); is && l.Rank >= 0 {
		e.channel, e.header = uint64(l.Rank)+1, packError(l.Cause)
		if l.Witness != nil { // or the accused would take this rank for the one that it has no link to
			e.rank = *l.Witness
		}
	}
	return e
}

// tell posts a letter to every peer. A failure also goes back along the peers' own streams, in case ours is what broke.
func (a *Attempt) tell(e letter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, l := range a.links {
		if l != nil {
			l.post(e)
		}
	}
	for l := range a.heard {
		if e.kind == aborted {
			l.post(e)
		}
	}
}

// notify deals with a peer's word that it has joined, left or failed.
func (a *Attempt) notify(l *link, e letter) {
	a.mu.Lock()
	if e.kind == joined {
		a.heard[l] = true
	}
	a.gone[e.rank] = a.gone[e.rank] || e.kind == left
	self := a.opened && e.channel == uint64(a.rank)+1
	a.mu.Unlock()
	switch {
	case e.kind == left:
	case e.kind == joined && a.failed():
		l.post(a.obituary(a.Err()))
	case e.kind == joined:
		if l.bind(a, e.rank); a.Err() != nil {
			l.unbind(a)
		}
	case self: // a peer that has lost this rank is itself lost to it
		a.lose(e.rank, unpackError(e.header))
	case e.channel > 0 && e.channel <= mostRanks:
		a.Fail(lostTo(&e.rank, int(e.channel-1), a.addressOf(int(e.channel-1)), unpackError(e.header)))
	default:
		a.Fail(&RemoteError{e.rank, unpackError(e.header)})
	}
}

func (a *Attempt) addressOf(rank int) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if rank < len(a.addresses) {
		return a.addresses[rank]
	}
	return "an address not yet known here"
}
