package operators

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

const (
	repeatReservation = "unnest"
	// mostCopies keeps the copies of a batch's rows countable in an Int.
	mostCopies = 1 << 40
)

// repeat counts each batch's copies, and has each copy search the running total for its row.
func (r *Runner) repeat(n *plan.Repeat, next sink) error {
	cols := r.usedAbove(n).among(n.Input.Columns())
	return r.produce(n.Input, sink{wants: next.wants, take: func(f *flow) error {
		times := f.eval(n.Times, pipeline.True)
		count := f.Select(f.And(times.valid, f.below(f.Int(0), times.v)), times.v, f.Int(0))
		count = f.Check(count, wide.Between(0, mostCopies), pipeline.Blame{Fault: "one row cannot become more than 2^40", Pos: n.Times.Pos})
		out := append(f.all(cols), datum{v: count, valid: pipeline.True})
		return f.collect(out, collection{name: repeatReservation, ordered: true, piece: streamRows}, func(batch *memory.Batch) error {
			defer batch.Release()
			for at := int64(0); at < batch.Rows; at += streamRows {
				piece := batch.Slice(at, min(streamRows, batch.Rows-at))
				err := r.copies(piece, cols, n.Copy, next)
				if piece.Release(); err != nil {
					return err
				}
			}
			return nil
		})
	}})
}

// copies sends on each row of a batch as often as its last column says.
func (r *Runner) copies(batch *memory.Batch, cols []plan.Column, number plan.Column, next sink) error {
	counts := batch.Columns[len(cols)]
	ends, err := r.Device.Running(r.ctx, pipeline.Running{Reduce: pipeline.Sum, Values: counts})
	if err != nil {
		return err
	}
	defer ends.Release()
	total, err := r.integer(ends, ends.Len-1)
	if err != nil {
		return err
	}
	return r.pieces(total, seriesRows, next, func(offset, rows int64) error {
		return r.with(rows, func(f *flow) error {
			place := f.plus(f.Row(), f.Int(offset))
			row := f.firstNot(ends.Len, ends.Len, f.Int(0), f.Int(ends.Len), func(row pipeline.Value) pipeline.Value {
				return f.atMost(f.Read(ends, row), place)
			})
			row = f.Confine(row, wide.Between(0, ends.Len-1))
			f.bind(cols, batch, row)
			f.columns[number.ID] = func() datum {
				copied := f.minus(f.plus(place, f.Read(counts, row)), f.Read(ends, row))
				return datum{v: f.Confine(copied, wide.Range{Hi: counts.Range.Hi}), valid: pipeline.True}
			}
			return next.take(f)
		})
	})
}
