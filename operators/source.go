package operators

import (
	"errors"
	"math"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// pieces cuts so many source rows into the pieces that next should get: small and growing if it will stop early.
func (r *Runner) pieces(rows, most int64, next sink, do func(offset, n int64) error) error {
	if r.env.BatchRows > 0 {
		most = r.env.BatchRows
	}
	size := most
	if next.wants > 0 {
		size = min(max(next.wants, 2048), most)
	}
	for offset := int64(0); offset < rows; {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		n := min(size, rows-offset)
		r.Batches++
		if err := do(offset, n); err != nil {
			return err
		}
		offset, size = offset+n, min(size, most/8)*8
		size = max(size, n)
	}
	return nil
}

// feed sends a batch, which it borrows, to next.
func (r *Runner) feed(batch *memory.Batch, cols []plan.Column, next sink) error {
	return r.pieces(rowsOf(batch), math.MaxInt64, next, func(offset, n int64) error {
		if n == batch.Rows {
			return r.over(batch, cols, next.take)
		}
		piece := batch.Slice(offset, n)
		defer piece.Release()
		return r.over(piece, cols, next.take)
	})
}

// feedAll drains rows into next.
func (r *Runner) feedAll(rows *table.Rows, cols []plan.Column, next sink) error {
	return r.lend(rows, func(b *memory.Batch) error { return r.feed(b, cols, next) })
}

// lend drains rows, and lends them to use. Small pieces are joined first, since a program costs a wait however few its rows.
func (r *Runner) lend(rows *table.Rows, use func(*memory.Batch) error) error {
	defer rows.Release()
	borrow := func(b *memory.Batch) error {
		defer b.Release()
		return use(b)
	}
	for most, left := r.BlockBytes(), rows.Bytes(); rows.Pieces() > 1 && left < most/4*int64(rows.Pieces()); {
		leading := rows.Cut(func(_, bytes int64) bool { return bytes <= most })
		left -= leading.Bytes()
		b, err := leading.Whole(r.ctx, "joined pieces")
		if err == nil {
			err = borrow(b)
		} else if errors.Is(err, memory.ErrNoRoom) && leading.Pieces() > 0 {
			err = leading.Drain(r.ctx, borrow)
		}
		if leading.Release(); err != nil {
			return err
		}
	}
	return rows.Drain(r.ctx, borrow)
}

// seriesRows bounds a batch of a Series, which may be far larger than memory.
const seriesRows = 1 << 26

func (r *Runner) series(n *plan.Series, next sink) error {
	begin, count := r.peers.portion(r.peers.rank, n.Count)
	return r.pieces(count, seriesRows, next, func(offset, rows int64) error {
		return r.with(rows, func(f *flow) error {
			f.columns[n.Col.ID] = func() datum {
				first := wide.From(n.Start).Add(wide.From(begin + offset).Mul(wide.From(n.Step)))
				v := f.Arithmetic(pipeline.Mul, f.Row(), f.Int(n.Step), pipeline.Blame{})
				return datum{v: f.Arithmetic(pipeline.Add, v, f.Exact(first), pipeline.Blame{}), valid: pipeline.True}
			}
			return next.take(f)
		})
	})
}

func position(cols []plan.Column, id plan.ColumnID) int {
	return slices.IndexFunc(cols, func(c plan.Column) bool { return c.ID == id })
}
