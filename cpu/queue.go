package cpu

import (
	"context"
	"sync"

	"github.com/gqe/gqe/memory"
)

// piece is consecutive output rows of one morsel, with the new strings that they point at.
type piece struct {
	rows  *memory.Batch
	text  []*memory.Buffer
	bytes int64
}

func releasePieces(pieces []piece) {
	for _, p := range pieces {
		p.rows.Release()
		memory.ReleaseAll(p.text)
	}
}

// pieceBytes is the least that a piece counts for, which bounds how many there are.
const pieceBytes = 256

// backlog is pieces in source order.
type backlog struct {
	pieces []piece
	bytes  int64
	ended  bool // of a morsel: no more will come
}

// queue puts workers' pieces in source order, and holds the workers up when it has about twice its limit.
type queue struct {
	ctx   context.Context
	limit int64

	mu         sync.Mutex
	room, full sync.Cond
	ready      backlog
	head       int              // the first morsel that has not ended
	early      map[int]*backlog // of the morsels after it
	earlyBytes int64
	closed     bool
	err        error
}

func newQueue(ctx context.Context, limit int64) *queue {
	q := &queue{ctx: ctx, limit: limit, early: map[int]*backlog{}}
	q.room.L, q.full.L = &q.mu, &q.mu
	context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.room.Broadcast()
	})
	return q
}

// put takes a piece, which may have no rows, and waits until there is room for another.
func (q *queue) put(morsel int, p piece, ends bool) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	b := q.early[morsel]
	if b == nil {
		b = new(backlog)
		q.early[morsel] = b
	}
	if b.ended = ends; p.rows != nil {
		bytes := max(p.bytes, pieceBytes)
		b.pieces, b.bytes, q.earlyBytes = append(b.pieces, p), b.bytes+bytes, q.earlyBytes+bytes
	}
	if morsel == q.head {
		q.advance()
	}
	for q.ctx.Err() == nil && (q.ready.bytes >= q.limit || morsel > q.head && q.earlyBytes >= q.limit) {
		q.room.Wait()
	}
	return q.ctx.Err()
}

// advance moves the pieces that nothing can precede any more to the ready list.
func (q *queue) advance() {
	for b := q.early[q.head]; b != nil; b = q.early[q.head] {
		delete(q.early, q.head)
		q.ready.pieces = append(q.ready.pieces, b.pieces...)
		q.ready.bytes, q.earlyBytes = q.ready.bytes+b.bytes, q.earlyBytes-b.bytes
		if !b.ended {
			break
		}
		q.head++
	}
	if q.room.Broadcast(); q.ready.bytes >= q.limit {
		q.full.Signal()
	}
}

// close says that the workers have all returned.
func (q *queue) close(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed, q.err = true, err
	q.full.Signal()
}

// take waits for a batch's worth of pieces, or the last. It returns none at the end.
func (q *queue) take() ([]piece, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed && q.ready.bytes < q.limit {
		q.full.Wait()
	}
	if q.err != nil {
		return nil, q.err
	}
	pieces := q.ready.pieces
	q.ready = backlog{}
	q.room.Broadcast()
	return pieces, nil
}

// release frees what a closed queue still holds.
func (q *queue) release() {
	releasePieces(q.ready.pieces)
	for _, b := range q.early {
		releasePieces(b.pieces)
	}
}
