package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

const (
	// probeInterval is how often a lost member is looked at.
	probeInterval = 500 * time.Millisecond
	// dismissalPatience is how long a rank that has failed waits to be dismissed.
	dismissalPatience = 5 * time.Second
	// windDown is how long the ranks of a failed attempt have to free its memory before the coordinator goes on.
	windDown = 300 * time.Millisecond
	// rollCall is how long the ranks have to answer when one of them has been blamed.
	rollCall = 400 * time.Millisecond
	// quarantine is how long a lost member is left out before it is tried again. A broken link between two others does not
	// show in a ping, and costs each query that meets it some seconds.
	quarantine = 10 * time.Second
)

var (
	errLeaving = errors.New("it is shutting down")
	errSilent  = errors.New("it does not answer")
)

// attempt is how one try at a job ended.
type attempt struct {
	replies []reply // by rank
	err     error   // the first
	from    int     // the rank that reported it
}

func (a attempt) crowded() bool {
	return slices.ContainsFunc(a.replies, func(r reply) bool { return r.Crowded })
}

func (n *Node) attempt(ctx context.Context, j *job) attempt {
	a, r := attempt{replies: make([]reply, len(j.Members))}, j.request
	own := n.newPart(ctx, &r)
	defer own.stop(nil)
	// Calls outlast a failure a little, so that the ranks can be dismissed in good order.
	calls, endCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer endCalls()
	var first sync.Once
	fail := func(rank int, err error) {
		if err != nil {
			first.Do(func() { a.err, a.from = err, rank })
			own.stop(errDismissed)
		}
	}
	defer context.AfterFunc(own.ctx, func() {
		if j.Exchanges {
			time.AfterFunc(windDown, endCalls)
		} else {
			endCalls()
		}
	})()
	var others sync.WaitGroup
	for rank := 1; rank < len(j.Members); rank++ {
		others.Go(func() {
			var err error
			a.replies[rank], err = n.ask(calls, r, rank)
			fail(rank, err)
		})
	}
	var err error
	a.replies[0], err = own.perform(j.tables, j.emit, func() {})
	fail(0, err)
	dismiss := sync.OnceFunc(func() {
		if own.comm != nil {
			_ = own.tellOthers(calls, dismissChannel) // a rank that cannot be told sees the communicator close
		}
	})
	if err != nil {
		dismiss()
	}
	others.Wait()
	dismiss()
	own.hangUp()
	// Rank 0 finishes last, so a rank that is lost after that takes only its statistics with it.
	if lossIn(a.err) != nil && err == nil && j.Exchanges && j.emitted.Load() {
		a.err = nil
	}
	return a
}

// ask has a rank do its part.
func (n *Node) ask(ctx context.Context, r request, rank int) (out reply, err error) {
	defer fault.Recover(&err)
	r.Rank = rank
	data, err := encode(r)
	if err != nil {
		return out, err
	}
	if data, err = n.network.Call(ctx, r.Members[rank], data); err == nil {
		err = decode(data, &out)
	}
	switch {
	case errors.Is(err, errUnreachable):
		return out, &loss{rank, err}
	case err != nil:
		return out, err
	case out.Leaving:
		return out, &loss{rank, errLeaving}
	case out.Failure == nil && len(out.Surveys) != len(r.Columns):
		return out, fault.New(fault.Corrupt, "%d columns were described for %d", len(out.Surveys), len(r.Columns))
	}
	return out, n.errorOf(out.Failure)
}

func (n *Node) answers(ctx context.Context, member string) bool {
	_, err := n.network.Call(ctx, member, nil)
	return err == nil
}

// culprit is the rank to go on without. A rank that is being cut off may blame another with its last words, so if the accused
// answers and some other does not, it is that one.
func (n *Node) culprit(ctx context.Context, members []string, accused int) int {
	if accused == 0 || len(members) < 3 {
		return accused
	}
	ctx, stop := context.WithTimeout(ctx, rollCall)
	defer stop()
	silent := make([]bool, len(members))
	var calls sync.WaitGroup
	for rank := 1; rank < len(members); rank++ {
		calls.Go(func() { silent[rank] = !n.answers(ctx, members[rank]) })
	}
	calls.Wait()
	if other := slices.Index(silent, true); other > 0 && !silent[accused] {
		return other
	}
	return accused
}

// suspect leaves a member out of queries until it answers again, or is no longer a member.
func (n *Node) suspect(member string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.suspects[member] {
		return
	}
	n.suspects[member] = true
	go func() {
		for waited := time.Duration(0); sleep(n.closing, probeInterval) && slices.Contains(n.network.Members(), member); waited += probeInterval {
			if waited >= quarantine && n.answers(n.closing, member) {
				break
			}
		}
		if n.closing.Err() == nil {
			n.Trust(member)
		}
	}()
}

// Suspects reports whether a member was lost, and has not answered since.
func (n *Node) Suspects(member string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.suspects[member]
}

// Trust ends the suspicion of a member, as when a new process has joined at its address.
func (n *Node) Trust(member string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.suspects, member)
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
