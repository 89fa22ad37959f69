package operators

import (
	"math"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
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

// seriesRows bounds a batch of a Series, which may be far larger than memory.
const seriesRows = 1 << 26

func (r *Runner) series(n *plan.Series, next sink) error {
	return r.pieces(n.Count, seriesRows, next, func(offset, rows int64) error {
		return r.with(rows, func(f *flow) error {
			f.columns[n.Col.ID] = func() datum {
				first := wide.From(n.Start).Add(wide.From(offset).Mul(wide.From(n.Step)))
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

// read hands over the batches of the stage that n reads, with n's columns.
func (r *Runner) read(n plan.Node) ([]*memory.Batch, error) {
	in, ok := n.(*plan.StageInput)
	if !ok {
		return nil, fault.New(fault.Internal, "internal error: a %T stands where an exchange belongs", n)
	}
	batches, err := r.env.Read(in.Stage)
	if err != nil {
		return nil, err
	}
	from, positions := in.Stage.Root.Columns(), make([]int, len(in.From))
	for i, id := range in.From {
		positions[i] = position(from, id)
	}
	for i, b := range batches {
		picked := &memory.Batch{Rows: b.Rows, Seq: b.Seq}
		for _, at := range positions {
			picked.Columns = append(picked.Columns, b.Columns[at].Retain())
		}
		b.Release()
		batches[i] = picked
	}
	return batches, nil
}

// readWhole is read as one batch, which is nil if there are no rows.
func (r *Runner) readWhole(name string, n plan.Node) (*memory.Batch, error) {
	batches, err := r.read(n)
	if err != nil {
		return nil, err
	}
	return r.concat(name, batches)
}

func (r *Runner) stageInput(n *plan.StageInput, next sink) error {
	batches, err := r.read(n)
	defer func() { releaseAll(batches) }()
	for err == nil && len(batches) > 0 {
		err = r.feed(batches[0], n.Cols, next)
		batches[0].Release()
		batches = batches[1:]
	}
	return err
}
