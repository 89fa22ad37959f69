package engine

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Records are copies outside the budgets, so a batch, which may be a whole table, leaves in pieces of about this size.
const (
	recordRows  = 64 << 10
	recordBytes = 4 << 20
)

// Result is a running query, and an array.RecordReader over its rows. The query waits while its records are not read.
type Result struct {
	plan   *plan.Staged
	schema *arrow.Schema
	refs   atomic.Int64
	ctx    context.Context
	stop   context.CancelFunc
	outbox *outbox

	current arrow.RecordBatch
	lost    error // why the reader could not have a record
	ended   bool  // the reader has seen the outbox closed, and so may read what follows
	err     error
	report  Report
}

// launch starts the plan that prepare makes.
func (e *Engine) launch(ctx context.Context, started time.Time, prepare func(context.Context) (*plan.Staged, error)) (*Result, error) {
	ctx, end, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{outbox: newOutbox(e.results)}
	meter := e.measure(started)
	err = e.admission.run(ctx, func(*ticket) (err error) {
		r.plan, err = prepare(ctx)
		return err
	})
	if err != nil {
		defer end()
		meter.stop(&r.report)
		return nil, e.examineCard(cause(ctx, err))
	}
	r.schema = arrowio.SchemaIn(e.env(ctx, nil).Settings.Zone(), r.plan.Names, r.Types())
	r.refs.Store(1)
	r.ctx, r.stop = context.WithCancel(ctx)
	go func() {
		defer r.outbox.close()
		defer end()
		r.err = cause(r.ctx, e.produce(r))
		meter.stop(&r.report)
	}()
	return r, nil
}

// produce runs the query, and returns when none of its rows are in the budgets any more.
func (e *Engine) produce(r *Result) error {
	err := e.admission.run(r.ctx, func(t *ticket) error {
		r.report.Fallbacks = nil
		err := e.execute(r.ctx, r.plan, &r.report, func(b *memory.Batch) error { return r.send(t, b) })
		if err != nil && !t.streaming {
			r.outbox.discard()
		}
		return err
	})
	if unread := r.outbox.drain(r.ctx); unread != nil {
		r.outbox.discard()
		return unread
	}
	return err
}

func (r *Result) send(t *ticket, b *memory.Batch) error {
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
			if err := r.outbox.put(r.ctx, t, record); err != nil {
				return err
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
		switch c.Storage {
		case memory.Text32:
			offsets := memory.View[uint32](c.Data)
			bytes += int64(offsets[offset+rows] - offsets[offset])
		case memory.Text64:
			offsets := memory.View[int64](c.Data)
			bytes += offsets[offset+rows] - offsets[offset]
		}
	}
	return bytes
}

// Plan is the plan that runs. It is nil unless the statement ReturnsRows.
func (r *Result) Plan() *plan.Staged { return r.plan }

// ReturnsRows is false for a statement such as CREATE, INSERT or SET, whose Schema has no fields.
func (r *Result) ReturnsRows() bool { return r.schema.NumFields() > 0 }

// Types lists the SQL types of the columns.
func (r *Result) Types() []plan.Type {
	if r.plan == nil {
		return nil
	}
	return typesOf(r.plan.Columns())
}

// Schema describes the records.
func (r *Result) Schema() *arrow.Schema { return r.schema }

// Next waits for a record, and reports false when the query has ended or failed.
func (r *Result) Next() bool {
	if r.current != nil {
		r.current.Release()
	}
	var err error
	if r.current, err = r.outbox.take(r.ctx); err != nil {
		r.lost = cause(r.ctx, err)
		r.abandon()
	}
	r.ended = r.current == nil
	return !r.ended
}

// abandon stops the query, and waits until its memory is free.
func (r *Result) abandon() {
	r.stop()
	for l := r.outbox.first(); l.size > 0; l = r.outbox.first() {
		if l.parked != nil {
			l.parked.Release()
			r.outbox.fetching.Done()
			r.lost = cmp.Or(r.lost, context.Canceled)
		}
	}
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
	return cmp.Or(r.lost, r.err)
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
	r.abandon()
	r.Next()
}
