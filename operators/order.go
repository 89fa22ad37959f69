package operators

import (
	"errors"
	"math"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

const sortReservation = "sort"

// sort orders row numbers only; columns are fetched through them by whatever comes next.
func (r *Runner) sort(n *plan.Sort, next sink) error {
	batch, err := r.readWhole(sortReservation, n.Input)
	if err != nil || batch == nil {
		return err
	}
	defer batch.Release()
	cols := n.Input.Columns()
	if batch.Rows == 1 || len(n.Keys) == 0 {
		return r.feed(batch, cols, next)
	}
	order := &memory.Batch{Columns: make([]*memory.Column, 1)}
	defer order.Release()
	err = r.over(batch, cols, func(f *flow) (err error) {
		order.Columns[0], err = f.sortedRows(n)
		return err
	})
	if err != nil {
		return err
	}
	order.Rows = order.Columns[0].Len
	return r.feed(order, nil, next.after(func(f *flow) error {
		f.bind(cols, batch, f.Read(f.source.Columns[0], f.Row()))
		return nil
	}))
}

func (f *flow) sortedRows(n *plan.Sort) (*memory.Column, error) {
	var flat []datum
	var keys []pipeline.SortKey
	add := func(v pipeline.Value, desc bool) {
		flat, keys = append(flat, datum{v: v, valid: pipeline.True}), append(keys, pipeline.SortKey{Desc: desc})
	}
	for _, k := range n.Keys {
		d := f.eval(k.Expr, pipeline.True) // dictionary codes sort as their strings do
		if d.valid != pipeline.True {
			add(d.valid, !k.NullsFirst)
		}
		add(f.canonical(d), k.Desc)
	}
	batch, err := f.whole(sortReservation, flat...)
	if err != nil {
		return nil, err
	}
	defer batch.Release()
	for i := range keys {
		keys[i].Column = batch.Columns[i]
	}
	top := n.Top
	if top >= f.rows {
		top = 0
	}
	return f.runner.env.Device.Sort(f.runner.ctx, keys, top)
}

// limit counts rows in their order, and stops its source once it has enough.
func (r *Runner) limit(n *plan.Limit, next sink) error {
	skip, left := n.Offset, n.Count
	if left == 0 {
		return nil
	}
	wants := skip + left
	if left < 0 || wants < 0 {
		left, wants = math.MaxInt64, 0
	}
	enough := errors.New("the limit is reached") // a new one, since limits nest
	cols := n.Input.Columns()
	take := func(batch *memory.Batch) error {
		defer batch.Release()
		from := min(skip, batch.Rows)
		rows := min(batch.Rows-from, left)
		skip, left = skip-from, left-rows
		piece := batch.Slice(from, rows)
		defer piece.Release()
		if err := r.feed(piece, cols, next); err != nil || left > 0 {
			return err
		}
		return enough
	}
	err := r.produce(n.Input, sink{wants: wants, take: func(f *flow) error {
		return f.collect(f.all(cols), collection{name: "limit", ordered: true, piece: streamRows}, take)
	}})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}
