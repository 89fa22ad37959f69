package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

const (
	// heapBytes of rows, or one record, wait in the Go heap. The rest are parked.
	heapBytes = 256 << 10
	// leadBytes is how far a query in company runs ahead of its reader.
	leadBytes = 64 << 20
	// mostBacklog bounds what a query parks so that it can finish and leave its memory to another.
	mostBacklog = 1 << 30
	// readerPatience is how long, in all, such a query waits for its reader once it may park no more.
	readerPatience = time.Second
)

// outbox carries records from a query to its reader. A query in company holds its first rows back, so that it can still be
// run again; most results are whole before the reader sees any.
type outbox struct {
	parking       *parking
	filled, taken chan struct{}
	waited        time.Duration // of readerPatience

	mu           sync.Mutex
	letters      []letter
	bytes        int64
	open, closed bool
	fetching     sync.WaitGroup // a parked letter that the reader has taken
}

// letter has a record or its parked copy.
type letter struct {
	record arrow.RecordBatch
	parked *parked
	size   int64
}

func newOutbox(p *parking) *outbox {
	return &outbox{parking: p, filled: make(chan struct{}, 1), taken: make(chan struct{}, 1)}
}

func (o *outbox) change(alter func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if alter(); o.open || o.closed {
		signal(o.filled)
	}
}

func (o *outbox) backlog() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bytes
}

// put takes a record from the query that t admitted. It pauses the query if that is far enough ahead of its reader.
func (o *outbox) put(ctx context.Context, t *ticket, record arrow.RecordBatch) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	lead := min(leadBytes, o.parking.limit/8)
	full := o.parking.bytes.Load() >= o.parking.limit
	if t.streamIfAlone() {
		o.change(func() { o.open = true })
		lead = 0
	} else if full {
		lead = 0
	}
	switch finish, backlog := t.mustFinish(), o.backlog(); {
	case finish && (backlog > mostBacklog || backlog > heapBytes && full):
		if err := o.hurry(ctx, backlog); err != nil {
			return err
		}
	case !finish && (backlog > lead || t.overdue()):
		if err := o.wait(ctx, t, lead/2); err != nil {
			return err
		}
	}
	l := letter{record: record, size: recordSize(record) + 1024} // with its headers
	if backlog := o.backlog(); backlog > 0 && backlog+l.size > heapBytes {
		if l.parked, err = o.parking.put(record); err != nil {
			return err
		}
		l.record = nil
	}
	o.change(func() { o.letters, o.bytes = append(o.letters, l), o.bytes+l.size })
	return nil
}

// wait pauses the query until the reader has left at most so many bytes, and then until its turn.
func (o *outbox) wait(ctx context.Context, t *ticket, bytes int64) error {
	t.pause()
	o.change(func() { o.open = true })
	for o.backlog() > bytes && !t.mustFinish() {
		select {
		case <-o.taken:
		case <-t.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return t.await(ctx)
}

// hurry gives the reader a last chance to shorten the backlog, while other queries wait.
func (o *outbox) hurry(ctx context.Context, backlog int64) error {
	defer func(since time.Time) { o.waited += time.Since(since) }(time.Now())
	for timeout := time.After(readerPatience - o.waited); o.backlog() >= backlog; {
		select {
		case <-o.taken:
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return fault.New(fault.Resource, "%s of the result was waiting to be read when another query needed this one's memory; "+
				"read it faster, or raise the budgets", memory.FormatBytes(backlog))
		}
	}
	return nil
}

// drain opens the outbox, and waits until the reader has taken all that is parked.
func (o *outbox) drain(ctx context.Context) error {
	for {
		var waiting bool
		o.change(func() {
			o.open, waiting = true, slices.ContainsFunc(o.letters, func(l letter) bool { return l.parked != nil })
		})
		if !waiting {
			o.fetching.Wait()
			return nil
		}
		select {
		case <-o.taken:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// discard drops what the reader has not taken.
func (o *outbox) discard() {
	o.change(func() {
		for _, l := range o.letters {
			l.parked.Release()
		}
		o.letters, o.bytes = nil, 0
	})
	o.fetching.Wait()
}

// close follows drain or discard.
func (o *outbox) close() { o.change(func() { o.closed = true }) }

// take waits for a record, which is nil once the outbox is closed and empty.
func (o *outbox) take(ctx context.Context) (_ arrow.RecordBatch, err error) {
	defer fault.Recover(&err)
	l := o.first()
	if l.parked == nil {
		return l.record, nil
	}
	defer o.fetching.Done()
	defer l.parked.Release()
	return patiently(ctx, l.parked.get)
}

func (o *outbox) first() (l letter) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for !o.open || len(o.letters) == 0 {
		if o.closed {
			return l
		}
		o.mu.Unlock()
		<-o.filled
		o.mu.Lock()
	}
	l, o.letters[0] = o.letters[0], l
	if o.letters, o.bytes = o.letters[1:], o.bytes-l.size; l.parked != nil {
		o.fetching.Add(1)
	}
	signal(o.taken)
	return l
}
