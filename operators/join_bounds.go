package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// A join with Bounds sorts its build side by key and by the first bound, and a probe searches for the stretch that may match.
// The other bounds need not ascend with the first, so it searches their running extremes: no row before the first whose
// running maximum reaches x can reach x itself.

const (
	// leastSortedRows is the size from which searching beats trying every row.
	leastSortedRows = 32
	// mostBounds is how many are searched. The join's condition tests them all anyway.
	mostBounds = 4
)

func (b *build) sorts() bool {
	return len(b.join.Bounds) > 0 && (rowsOf(b.batch) >= leastSortedRows || rowsOf(b.batch) > 1 && b.runner.env.Squeeze)
}

func (b *build) bounds() []plan.JoinBound { return b.join.Bounds[:min(len(b.join.Bounds), mostBounds)] }

// sort puts the rows and their keys in order, and works out their reach. It changes nothing if it fails.
func (b *build) sort() error {
	r, cols := b.runner, b.join.Right.Columns()
	keyAt := func(f *flow, row pipeline.Value) []datum {
		if b.key == nil {
			return nil
		}
		return []datum{f.read(b.key, row)}
	}
	var order *memory.Column
	err := r.over(b.batch, cols, func(f *flow) (err error) {
		order, err = f.sortedRows(append(keyAt(f, f.Row()), f.eval(b.join.Bounds[0].Right, pipeline.True)), make([]plan.SortKey, 2), 0)
		return err
	})
	if err != nil {
		return err
	}
	defer order.Release()
	var sorted *memory.Batch
	err = r.with(order.Len, func(f *flow) (err error) {
		row := f.Read(order, f.Row())
		f.bind(cols, b.batch, row)
		out := f.all(cols)
		for _, bound := range b.bounds() {
			out = append(out, f.eval(bound.Right, pipeline.True))
		}
		sorted, err = f.whole(buildReservation, append(out, keyAt(f, row)...)...)
		return err
	})
	if err != nil {
		return err
	}
	reach := &memory.Batch{Rows: sorted.Rows, Columns: sorted.Columns[len(cols):]}
	var key *memory.Column
	if b.key != nil {
		key = reach.Columns[len(reach.Columns)-1]
	}
	for i, bound := range b.bounds() {
		running := pipeline.Running{Reduce: pipeline.Max, Values: reach.Columns[i], Segments: key, Backward: bound.Above}
		if bound.Above {
			running.Reduce = pipeline.Min
		}
		extremes, err := r.Device.Running(r.ctx, running)
		if err != nil {
			sorted.Release()
			return err
		}
		running.Values.Release()
		reach.Columns[i] = extremes
	}
	b.batch.Release()
	b.batch, b.reach = &memory.Batch{Rows: sorted.Rows, Columns: sorted.Columns[:len(cols):len(cols)]}, reach
	if key != nil {
		b.key.Release()
		b.key = key.Retain()
	}
	return nil
}

// span is the key of the stretch of build rows that may match a probe row which has this key.
func (b *build) span(f *flow, key datum) datum {
	rows, bounds := b.reach.Rows, b.bounds()
	lo, hi, valid := f.Int(0), f.Int(rows), key.valid
	// is tells whether a column of reach has a value that stands so to x.
	is := func(column int, op string, x datum) func(pipeline.Value) pipeline.Value {
		x.valid = pipeline.True
		return func(row pipeline.Value) pipeline.Value {
			return f.truth(f.compare(op, f.read(b.reach.Columns[column], row), x))
		}
	}
	if len(b.join.Keys) > 0 {
		lo = f.firstNot(rows, rows, lo, hi, is(len(bounds), plan.OpLt, key))
		hi = f.firstNot(rows, rows, lo, hi, is(len(bounds), plan.OpLe, key))
	}
	for i, bound := range bounds {
		x := f.eval(bound.Left, pipeline.True)
		if valid = f.And(valid, x.valid); bound.Above {
			hi = f.firstNot(rows, rows, lo, hi, is(i, plan.OpLe, x))
		} else {
			reaches := is(i, plan.OpGe, x)
			lo = f.firstNot(rows, rows, lo, hi, func(row pipeline.Value) pipeline.Value { return f.Not(reaches(row)) })
		}
	}
	return datum{v: f.Span(lo, hi), valid: valid}
}
