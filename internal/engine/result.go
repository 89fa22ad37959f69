package engine

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// Records are copies outside the budgets, so a batch, which may be a whole table, leaves in pieces of about this size.
const (
	recordRows  = 64 << 10
	recordBytes = 4 << 20
)

// Result is a running query, and an array.RecordReader over its rows. The query waits while its records are not read.
type Result struct {
	plan    *plan.Staged
	schema  *arrow.Schema
	refs    atomic.Int64
	stop    context.CancelFunc
	records chan arrow.RecordBatch

	current arrow.RecordBatch
	ended   bool // the reader has seen records closed, and so may read what follows
	err     error
	report  Report
}

func (e *Engine) start(ctx context.Context, statement sql.Statement, started time.Time) (*Result, error) {
	return e.launch(ctx, started, func(ctx context.Context) (*plan.Staged, error) { return e.plan(ctx, statement) })
}

// launch starts the plan that prepare makes.
func (e *Engine) launch(ctx context.Context, started time.Time, prepare func(context.Context) (*plan.Staged, error)) (*Result, error) {
	ctx, end, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	// With room for one record, a short query finishes without waiting for its reader.
	r := &Result{records: make(chan arrow.RecordBatch, 1)}
	meter := e.measure(started)
	if r.plan, err = prepare(ctx); err != nil {
		defer end()
		meter.stop(&r.report)
		return nil, cause(ctx, err)
	}
	r.schema = arrowio.Schema(r.plan.Names, r.Types())
	r.refs.Store(1)
	ctx, r.stop = context.WithCancel(ctx)
	go func() {
		defer close(r.records)
		defer end()
		r.err = cause(ctx, e.execute(ctx, r.plan, &r.report, func(b *memory.Batch) error { return r.send(ctx, b) }))
		meter.stop(&r.report)
	}()
	return r, nil
}

func (r *Result) send(ctx context.Context, b *memory.Batch) error {
	defer b.Release()
	fixed := fixedRowBytes(b)
	for at, rows := int64(0), int64(0); at < b.Rows; at += rows {
		rows = min(recordRows, b.Rows-at, max(1, recordBytes/fixed))
		for rows > 1 && rows*fixed+textBytes(b, at, rows) > recordBytes {
			rows /= 2
		}
		records, err := r.export(b, at, rows)
		if err != nil {
			return err
		}
		for _, record := range records {
			select {
			case r.records <- record:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

func (r *Result) export(b *memory.Batch, offset, rows int64) ([]arrow.RecordBatch, error) {
	if rows < b.Rows {
		b = b.Slice(offset, rows)
		defer b.Release()
	}
	return arrowio.Export(r.schema, b)
}

// fixedRowBytes bounds the size of one of b's rows as Arrow, apart from its plain text.
func fixedRowBytes(b *memory.Batch) int64 {
	bytes := int64(1)
	for _, c := range b.Columns {
		var longest int
		for i := int64(0); c.Dict != nil && i < c.Dict.Len; i++ {
			longest = max(longest, len(c.Dict.Str(i)))
		}
		bytes += 16 + int64(longest)
	}
	return bytes
}

// textBytes is the length of the plain text in some of b's rows.
func textBytes(b *memory.Batch, offset, rows int64) (bytes int64) {
	for _, c := range b.Columns {
		if c.Storage == memory.Text32 {
			offsets := memory.View[uint32](c.Data)
			bytes += int64(offsets[offset+rows] - offsets[offset])
		} else if c.Storage == memory.Text64 {
			offsets := memory.View[int64](c.Data)
			bytes += offsets[offset+rows] - offsets[offset]
		}
	}
	return bytes
}

// Plan is the plan that runs.
func (r *Result) Plan() *plan.Staged { return r.plan }

// Types lists the SQL types of the columns.
func (r *Result) Types() []plan.Type {
	columns := r.plan.Columns()
	types := make([]plan.Type, len(columns))
	for i, c := range columns {
		types[i] = c.Type
	}
	return types
}

// Schema describes the records.
func (r *Result) Schema() *arrow.Schema { return r.schema }

// Next waits for a record, and reports false when the query has ended or failed.
func (r *Result) Next() bool {
	if r.current != nil {
		r.current.Release()
	}
	var more bool
	r.current, more = <-r.records
	r.ended = !more
	return more
}

// RecordBatch is the record that Next found. Retain it to keep it past the following Next.
func (r *Result) RecordBatch() arrow.RecordBatch { return r.current }

// Record is RecordBatch under the older name that array.RecordReader still asks for.
func (r *Result) Record() arrow.RecordBatch { return r.current }

// Err is why the query failed, once Next has reported false.
func (r *Result) Err() error {
	if !r.ended {
		return nil
	}
	return r.err
}

// Report says what the query did, once Next has reported false or the Result is released.
func (r *Result) Report() Report {
	if !r.ended {
		return Report{}
	}
	return r.report
}

// Retain adds a reference.
func (r *Result) Retain() { r.refs.Add(1) }

// Release drops a reference. The last one stops the query, and waits until its memory is free.
func (r *Result) Release() {
	if r.refs.Add(-1) != 0 {
		return
	}
	r.stop()
	for r.Next() {
	}
}
