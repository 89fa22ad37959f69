package operators

import (
	"errors"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

const sortReservation = "sort"

// sorter runs a Sort, a range of its order at a time if need be.
type sorter struct {
	*Runner
	allowance
	node *plan.Sort
	cols []plan.Column
	next sink
}

func (r *Runner) sort(n *plan.Sort, next sink) error {
	x, err := r.receive(n.Input)
	if err != nil {
		return err
	}
	defer x.rows.release()
	rows := x.rows.all()
	if len(n.Keys) == 0 {
		return r.feedAll(rows, n.Input.Columns(), next)
	}
	return sorter{r, r.grant(x.demand, rows.Count(), rows.Bytes()), n, n.Input.Columns(), next}.rows(rows, x.turn, true)
}

// rows sorts and drains rows. first says that they have not been divided before.
func (s sorter) rows(rows *table.Rows, turn memory.Turn, first bool) error {
	if s.holds(rows) {
		var order *memory.Column
		batch, err := s.hold(&s.allowance, rows, turn, func(batch *memory.Batch) (err error) {
			order, err = s.order(batch)
			return err
		})
		if err == nil {
			defer batch.Release()
			return s.send(batch, order, s.next)
		} else if !errors.Is(err, errTooLarge) {
			return err
		}
	}
	count, top := rows.Count(), s.node.Top
	if top <= 0 || top > count/ledRows || !s.fits(ledRows*top, rows.Bytes()/count*ledRows*top) {
		return s.byRanges(rows, turn, first)
	}
	leaders, err := s.reduce(s.allowance, rows, turn, func(bunch *memory.Batch, insert func(*memory.Batch) error) error {
		order, err := s.order(bunch)
		if err != nil {
			return err
		}
		return s.send(bunch, order, into(s.cols, collection{name: s.name, ordered: true}, insert))
	})
	if err != nil {
		return err
	}
	defer leaders.release()
	if rows = leaders.all(); rows.Count() > count/2 && !s.holds(rows) {
		return s.byRanges(rows, turn, first)
	}
	return s.rows(rows, turn, first)
}

// order is a batch's row numbers in order, or nil if it has fewer than two.
func (s sorter) order(batch *memory.Batch) (order *memory.Column, err error) {
	if rowsOf(batch) < 2 {
		return nil, nil
	}
	err = s.over(batch, s.cols, func(f *flow) (err error) {
		order, err = f.sortedRows(s.keysIn(f), s.node.Keys, s.node.Top)
		return err
	})
	return order, err
}

// send takes order. Columns are fetched through it by whatever comes next.
func (s sorter) send(batch *memory.Batch, order *memory.Column, next sink) error {
	if order == nil {
		return s.feed(batch, s.cols, next)
	}
	defer order.Release()
	return s.feed(&memory.Batch{Columns: []*memory.Column{order}, Rows: order.Len}, nil, next.after(func(f *flow) error {
		f.bind(s.cols, batch, f.Read(f.source.Columns[0], f.Row()))
		return nil
	}))
}

func (s sorter) keysIn(f *flow) []datum {
	keys := make([]datum, len(s.node.Keys))
	for i, k := range s.node.Keys {
		keys[i] = f.eval(k.Expr, pipeline.True)
	}
	return keys
}

// sortedRows is the flow's row numbers in the order of data, one for each of terms.
func (f *flow) sortedRows(data []datum, terms []plan.SortKey, top int64) (*memory.Column, error) {
	var flat []datum
	var keys []pipeline.SortKey
	add := func(v pipeline.Value, desc bool) {
		flat, keys = append(flat, datum{v: v, valid: pipeline.True}), append(keys, pipeline.SortKey{Desc: desc})
	}
	for i, d := range data { // dictionary codes sort as their strings do
		if d.valid != pipeline.True {
			add(d.valid, !terms[i].NullsFirst)
		}
		add(f.canonical(d), terms[i].Desc)
	}
	batch, err := f.whole(sortReservation, flat...)
	if err != nil {
		return nil, err
	}
	defer batch.Release()
	for i := range keys {
		keys[i].Column = batch.Columns[i]
	}
	if top >= f.rows {
		top = 0
	}
	return f.runner.Device.Sort(f.runner.ctx, keys, top)
}
