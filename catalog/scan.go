package catalog

import (
	"context"
	"slices"

	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Bound says that the consumer wants only rows whose field is not NULL and lies in Range. A scan may still emit others.
type Bound struct {
	Field  int
	Range  wide.Range
	Values *wanted.Set // if set, stands in for Range, and may have NULL
}

// Wanted is the values that b lets through.
func (b Bound) Wanted() wanted.Set {
	if b.Values != nil {
		return *b.Values
	}
	return wanted.Integers(b.Range)
}

// ScanRequest says what a scan reads and where its batches must lie.
type ScanRequest struct {
	Fields    []int // may be empty, for a count of the rows
	Bounds    []Bound
	Space     memory.Space // nil is the table's own
	BatchRows int64        // the most rows in a batch; 0 leaves it to the table
	Few       bool         // the consumer will probably stop early
	Memo      *Memo        // if set, is shared by a query's scans, which are all in one Space
}

// Scan calls emit with the table's rows, in order, one batch at a time and on the caller's goroutine. No batch is empty,
// and Seq counts them from 0. emit owns the batch, even if it fails.
//
// A table whose columns are all resident in the Space, and not packed, is one batch, unless BatchRows cuts it. Any other comes in batches of
// about the pool's ChunkBytes, without the parts that Bounds rule out.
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
	if req.Memo == nil {
		req.Memo = &Memo{}
	}
	defer req.Memo.ended(t, req.Fields)
	out := &emitter{rows: req.BatchRows, emit: emit}
	columns, err := t.gather(ctx, req.Fields, req.Space, true)
	if err != nil {
		return err
	}
	if !t.options.Stream && !slices.ContainsFunc(columns, func(c *memory.Column) bool { return !usable(c, req.Space) }) {
		return out.send(ctx, &memory.Batch{Columns: columns, Rows: t.rows})
	}
	defer memory.ReleaseAll(columns)
	return t.stream(ctx, req, columns, out)
}

// scanName is the reservation that a scan's batches are charged to.
func (t *Table) scanName() string { return "scan of " + t.name }

// bytes is the size of a column, or an estimate if it has not been surveyed.
func (t *Table) bytes(field int) int64 {
	if f := t.facts[field].Load(); f != nil {
		return f.bytes
	}
	return t.rows * t.rowBytes(field)
}

// Bytes estimates what a scan of these fields would now read, near in the Space's own memory and far from elsewhere, and the
// size of the batches that it would make of them.
func (t *Table) Bytes(fields []int, space memory.Space) (near, far, made int64) {
	if t.rows == 0 {
		return 0, 0, 0
	}
	columns, lacking := t.findAll(fields, space)
	defer memory.ReleaseAll(columns)
	room := t.homes(space, lacking)[0].room
	for k, field := range fields {
		bytes := t.bytes(field)
		if made += bytes; columns[k] != nil && columns[k].IsPacked() {
			bytes = columns[k].Size()
		}
		switch {
		case lies(columns[k], space) && !t.store.isLodger(columnKey{t, field, space.Pool()}): // which may not last
			near += bytes
		case !t.options.Stream && bytes <= room:
			near, room = near+bytes, room-bytes
		default:
			far += bytes
		}
	}
	return near, far, made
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
