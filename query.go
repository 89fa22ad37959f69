package gqe

import (
	"context"
	"io"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/engine"
)

// Query plans one SQL statement and starts it. An error in running it comes later, from Rows.Err. Ending ctx stops it.
// The caller must release the Rows. A statement that returns no rows has done all its work, or none, when Query returns.
//
// args are the values of the parameters ?, $1 or $name. Each is nil, a bool, a number, a string, a time.Time, a
// time.Duration, a pointer to one, a driver.Valuer, or an arrow.Array of one value. They go by position, unless they are
// wrapped by database/sql's Named.
func (e *Engine) Query(ctx context.Context, sql string, args ...any) (*Rows, error) {
	request := engine.Request{SQL: sql}
	if len(args) > 0 {
		var err error
		if request.Arguments, err = argumentRow(args); err != nil {
			return nil, describe(err, sql)
		}
		defer request.Arguments.Release()
	}
	result, err := e.inner.start(ctx, request)
	return newRows(result, err, sql)
}

// Exec runs a statement and drops any rows that it returns. Without args it takes a script, and stops at the first error.
// It counts the rows that were added, set or removed.
func (e *Engine) Exec(ctx context.Context, sql string, args ...any) (changed int64, _ error) {
	finish := func(rows *Rows) error {
		for rows.Next() {
		}
		changed += rows.RowsAffected()
		return rows.Err()
	}
	if len(args) > 0 {
		rows, err := e.Query(ctx, sql, args...)
		if err == nil {
			defer rows.Release()
			err = finish(rows)
		}
		return changed, err
	}
	for rows, err := range e.Script(ctx, sql) {
		if err == nil {
			err = finish(rows)
		}
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// Script runs statements separated by semicolons, each when the loop reaches it. Nothing runs if any has a syntax error.
// Each Rows is released when the loop moves on, so read it first. An error is the last item.
func (e *Engine) Script(ctx context.Context, sql string) iter.Seq2[*Rows, error] {
	return func(yield func(*Rows, error) bool) {
		for result, err := range e.inner.script(ctx, sql) {
			if !yield(newRows(result, err, sql)) {
				return
			}
		}
	}
}

// ExplainOptions says what Explain shows.
type ExplainOptions struct {
	// Format is "text", which is the default, "json", "dot" for Graphviz, or "html" for a web page. "substrait" and
	// "substrait-json" give, in place of the stages, a plan that another engine can run.
	Format string
	// Analyze runs the query, drops its rows, and adds what each stage did and the memory really used.
	Analyze bool
}

// Explain writes the stages of one SQL statement to w, and the memory and spill that it is expected to need.
// Without Analyze, the Stats are those of planning alone, with PredictedSpillBytes.
func (e *Engine) Explain(ctx context.Context, w io.Writer, sql string, o ExplainOptions) (Stats, error) {
	report, err := e.inner.Explain(ctx, w, sql, o.Format, o.Analyze)
	return newStats(report), describe(err, sql)
}

// Rows is a running query's result. The query waits while its records are not read, so a result may be larger than
// memory. One goroutine at a time may use it.
type Rows struct {
	result result
	sql    string
}

var _ array.RecordReader = (*Rows)(nil)

func newRows(result result, err error, sql string) (*Rows, error) {
	if err != nil {
		return nil, describe(err, sql)
	}
	return &Rows{result, sql}, nil
}

// Schema describes the records. It is known before any arrives.
func (r *Rows) Schema() *arrow.Schema { return r.result.Schema() }

// ReturnsRows is false for a statement such as CREATE, INSERT or SET, whose Schema has no fields.
func (r *Rows) ReturnsRows() bool { return r.Schema().NumFields() > 0 }

// RowsAffected counts the rows that the statement added, set or removed, once Next has reported false.
func (r *Rows) RowsAffected() int64 { return r.result.Report().Changed }

// Next waits for a record, which has at least one row. It reports false when the query has ended; check Err then.
func (r *Rows) Next() bool { return r.result.Next() }

// RecordBatch is the record that Next found. Retain it to keep it past the following Next or Release.
func (r *Rows) RecordBatch() arrow.RecordBatch { return r.result.RecordBatch() }

// Record is RecordBatch under the older name that array.RecordReader still asks for.
func (r *Rows) Record() arrow.RecordBatch { return r.result.RecordBatch() }

// Err is why the query failed or stopped early, once Next has reported false.
func (r *Rows) Err() error { return describe(r.result.Err(), r.sql) }

// Stats says what the query did, once Next has reported false or the Rows is released.
func (r *Rows) Stats() Stats { return newStats(r.result.Report()) }

// Retain adds a reference.
func (r *Rows) Retain() { r.result.Retain() }

// Release drops a reference. The last one stops the query if it is still running, and waits until its memory is free.
func (r *Rows) Release() { r.result.Release() }
