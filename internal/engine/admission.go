package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/memory"
)

// company is what a query tolerates beside it. One that finds no room asks for the next.
type company uint8

const (
	anyQueries    company = iota
	pausedQueries         // which hold memory, but take no more
	noQueries
)

const (
	// ampleBytes is the spare room above which a query that cannot be run again may have others beside it.
	ampleBytes = 512 << 20
	// timeSlice is how long a streaming query keeps others waiting, if it has rows to pause at.
	timeSlice = 100 * time.Millisecond
)

// admission lets queries run in order of arrival. No query waits for memory while it holds a place, and none holds a place
// while it waits for its reader, so nothing deadlocks.
type admission struct {
	pools []*memory.Pool
	most  int

	mu      sync.Mutex
	queue   []*ticket
	running []*ticket
	paused  []*ticket // including those that are queued to resume
	reruns  int64
	guests  int // parts of other coordinators' queries, which never wait here
}

// ticket is one attempt at a query. The admission's lock guards it.
type ticket struct {
	*admission
	tolerates company
	streaming bool // rows have gone to its reader, so it cannot be run again
	crowded   bool // another query has had memory at the same time
	since     time.Time
	wake      chan struct{}
}

func newAdmission(most int, pools ...*memory.Pool) *admission {
	if most == 0 {
		most = 8
		for _, pool := range pools {
			most = min(most, max(2, int(pool.Limit()>>23)))
		}
	}
	return &admission{pools: pools, most: most}
}

// run does work in its turn, and again in less company for as long as others may be why it found no room.
func (a *admission) run(ctx context.Context, work func(*ticket) error) error {
	if a.holds(func() bool { return len(a.queue) >= limit.Queued }) {
		return fault.New(fault.Resource, "%d queries are waiting for their turn, which is the most; send this one again later", limit.Queued)
	}
	for tolerates := anyQueries; ; tolerates++ {
		t := &ticket{admission: a, tolerates: tolerates, wake: make(chan struct{}, 1)}
		err := t.attempt(ctx, work)
		switch {
		case !errors.Is(err, memory.ErrNoRoom) || !t.crowded || tolerates == noQueries:
			return err
		case t.streaming:
			return fault.New(fault.Transient, "%w, or run the query again when fewer others are running", err)
		}
		a.mu.Lock()
		a.reruns++
		a.mu.Unlock()
	}
}

func (t *ticket) attempt(ctx context.Context, work func(*ticket) error) (err error) {
	defer t.change(func() { t.queue, t.running, t.paused = t.outOf(t.queue), t.outOf(t.running), t.outOf(t.paused) })
	defer fault.Recover(&err)
	if err := t.await(ctx); err != nil {
		return err
	}
	return work(t)
}

func (t *ticket) outOf(tickets []*ticket) []*ticket {
	return slices.DeleteFunc(tickets, func(other *ticket) bool { return other == t })
}

// await queues a new or paused ticket, and returns when it runs.
func (t *ticket) await(ctx context.Context) error {
	t.change(func() { t.queue = append(t.queue, t) })
	for !t.holds(func() bool { return slices.Contains(t.running, t) }) {
		select {
		case <-t.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

// pause gives up the ticket's place, though not its memory, until await.
func (t *ticket) pause() {
	t.change(func() {
		t.streaming, t.tolerates = true, min(t.tolerates, pausedQueries)
		t.running, t.paused = t.outOf(t.running), append(t.paused, t)
	})
}

// streamIfAlone reports whether there is no other query, and then marks the ticket as streaming.
func (t *ticket) streamIfAlone() bool {
	return t.holds(func() bool {
		alone := len(t.queue)+len(t.running)+len(t.paused) == 1
		t.streaming = t.streaming || alone
		return alone
	})
}

// overdue reports whether a streaming ticket should let those that wait have a turn.
func (t *ticket) overdue() bool {
	return t.holds(func() bool { return t.streaming && len(t.queue) > 0 && time.Since(t.since) > timeSlice })
}

// mustFinish reports whether the next query waits for a streaming ticket's memory.
func (t *ticket) mustFinish() bool {
	return t.holds(func() bool { return t.streaming && t.clearing() })
}

func (a *admission) clearing() bool { return len(a.queue) > 0 && a.queue[0].tolerates == noQueries }

func (a *admission) holds(condition func() bool) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return condition()
}

// change alters the lists, and starts whatever can then run.
func (a *admission) change(alter func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	alter()
	for t := a.next(); t != nil && a.fits(t); t = a.next() {
		a.queue, a.paused, a.running = t.outOf(a.queue), t.outOf(a.paused), append(a.running, t)
		t.since = time.Now()
		signal(t.wake)
	}
	for _, t := range a.running {
		t.crowded = t.crowded || len(a.running)+len(a.paused) > 1
	}
	if a.clearing() {
		for _, t := range a.paused {
			signal(t.wake)
		}
	}
	for _, pool := range a.pools {
		pool.Share(len(a.running) + a.guests)
	}
}

// next is the head of the queue, unless that waits for paused queries to finish. Those then go first.
func (a *admission) next() *ticket {
	for _, t := range a.queue {
		if !a.clearing() || len(a.paused) == 0 || t.streaming {
			return t
		}
	}
	return nil
}

func (a *admission) fits(t *ticket) bool {
	if len(a.running) == 0 {
		return true
	}
	excludes := func(t *ticket) bool { return t.tolerates != anyQueries || t.streaming && a.tight() }
	return len(a.running) < a.most && !excludes(t) && !slices.ContainsFunc(a.running, excludes)
}

func (a *admission) tight() bool {
	return slices.ContainsFunc(a.pools, func(pool *memory.Pool) bool { return pool.Room()-pool.Margin() < ampleBytes })
}

// signal wakes the one goroutine that waits on c, now or when it next looks.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
