package catalog

import (
	"context"
	"errors"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Bound says that the consumer wants only rows whose field is not NULL and lies in Range. A scan may still emit others.
type Bound struct {
	Field int
	Range wide.Range
}

// ScanRequest says what a scan reads and where its batches must lie.
type ScanRequest struct {
	Fields    []int // may be empty, for a count of the rows
	Bounds    []Bound
	Space     memory.Space // nil is the table's own
	BatchRows int64        // the most rows in a batch; 0 leaves it to the table
}

// Scan calls emit with the table's rows, in order, one batch at a time and on the caller's goroutine. No batch is empty,
// and Seq counts them from 0. emit owns the batch, even if it fails.
//
// A resident table is one batch unless BatchRows cuts it. A streaming table, and a resident one whose columns do not fit
// the Space together, comes as Transient batches, whose strings are plain text.
func (t *Table) Scan(ctx context.Context, req ScanRequest, emit func(*memory.Batch) error) error {
	if err := t.enter(req.Fields...); err != nil {
		return err
	}
	defer t.leave()
	if req.Space == nil {
		req.Space = t.options.Space
	}
	if t.rows == 0 {
		return nil
	}
	out := &emitter{rows: req.BatchRows, emit: emit}
	if !t.options.Stream && !t.tooLarge(req) {
		b, err := t.whole(ctx, req.Fields, req.Space)
		if err == nil {
			return out.send(ctx, b)
		}
		if !errors.Is(err, memory.ErrNoRoom) {
			return err
		}
	}
	return t.stream(ctx, req, out)
}

// tooLarge reports whether the columns are known to leave a query too little of the budget to work in.
func (t *Table) tooLarge(req ScanRequest) bool {
	pool := req.Space.Pool()
	return t.bytes(req.Fields) > pool.Room()-pool.Margin()
}

func (t *Table) bytes(fields []int) (bytes int64) {
	for _, field := range fields {
		if f := t.facts[field].Load(); f != nil {
			bytes += f.bytes
		} else {
			bytes += t.rows * t.rowBytes(field)
		}
	}
	return bytes
}

// Bytes estimates what a scan of these fields would now read: near in the Space's own memory, and far from elsewhere.
func (t *Table) Bytes(fields []int, space memory.Space) (near, far int64) {
	if t.options.Stream || t.tooLarge(ScanRequest{Fields: fields, Space: space}) {
		return 0, t.bytes(fields)
	}
	return t.bytes(fields), 0
}

// emitter cuts and numbers the batches of one scan.
type emitter struct {
	rows int64
	seq  int64
	emit func(*memory.Batch) error
}

// send takes ownership of b.
func (e *emitter) send(ctx context.Context, b *memory.Batch) error {
	if e.rows <= 0 || b.Rows <= e.rows {
		return e.sendWhole(ctx, b)
	}
	defer b.Release()
	for from := int64(0); from < b.Rows; from += e.rows {
		if err := e.sendWhole(ctx, b.Slice(from, min(e.rows, b.Rows-from))); err != nil {
			return err
		}
	}
	return nil
}

func (e *emitter) sendWhole(ctx context.Context, b *memory.Batch) error {
	if err := ctx.Err(); err != nil {
		b.Release()
		return err
	}
	b.Seq = e.seq
	e.seq++
	return e.emit(b)
}
