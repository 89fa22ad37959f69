package operators

import (
	"errors"
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

const windowReservation = "window"

// windowRowBytes is about what a Window adds to each row: its place in the order, the ends of its partition, and each call's totals.
func windowRowBytes(n *plan.Window) int64 {
	bytes := 56 + 8*int64(len(n.Partition)+len(n.Order)+len(n.Ties))
	for _, c := range n.Calls {
		switch {
		case c.Func == plan.AggComoment || c.Func == plan.AggKth || c.Earlier != nil:
			bytes += 160
		case c.Func == plan.AggDecayedSum:
			bytes += 64
		case len(c.Args) > 0:
			bytes += 40
		}
	}
	return bytes
}

// windower runs a Window on a sheet for each run of partitions that fits, and on a sheet of pages for one that does not.
type windower struct {
	sorter
	window *plan.Window
}

func (r *Runner) window(n *plan.Window, next sink) error {
	x, err := r.receive(n.Input)
	if err != nil {
		return err
	}
	defer x.rows.release()
	order := &plan.Sort{Input: n.Input}
	for _, e := range n.Partition {
		order.Keys = append(order.Keys, plan.SortKey{Expr: e})
	}
	order.Keys = slices.Concat(order.Keys, n.Order, n.Ties)
	rows, bytes := x.rows.size()
	return windower{sorter{r, r.grant(x.demand, rows, bytes), order, n.Input.Columns(), next}, n}.partitions(x.rows)
}

// partitions releases s.
func (w windower) partitions(s *split) error {
	defer s.release()
	for _, g := range s.runs(w.allowance) {
		if err := w.rows(s.take(g), s.turnOf(g), g.hot || w.keys == nil); err != nil {
			return err
		}
	}
	return nil
}

// rows drains rows. If they are hot, no hash is likely to divide them.
func (w windower) rows(rows *table.Rows, turn memory.Turn, hot bool) error {
	if rows.Count() == 0 {
		return nil
	}
	if w.holds(rows) {
		if err := w.atOnce(rows, turn); !errors.Is(err, errTooLarge) {
			return err
		}
	}
	if hot {
		return w.inPages(rows, turn)
	}
	s, err := w.rehash(w.allowance, rows, turn)
	if err != nil {
		return err
	}
	return w.partitions(s)
}

// atOnce works on rows that should fit, as hold does.
func (w *windower) atOnce(rows *table.Rows, turn memory.Turn) error {
	s := &sheet{book: &book{Runner: w.Runner, page: allowance{w.demand, unpaged}, turn: turn}, columns: map[plan.ColumnID]*cell{}}
	batch, err := w.hold(&w.allowance, rows, turn, func(batch *memory.Batch) error {
		s.starts = []int64{0, batch.Rows}
		place := numberCell(func(v *view) pipeline.Value { return v.Row() })
		if len(w.node.Keys) > 0 && batch.Rows > 1 {
			order, err := w.order(batch)
			if err != nil {
				return err
			}
			t, cells := s.newStrip(1)
			place, s.err = cells[0], t.put(0, &memory.Batch{Columns: []*memory.Column{order}, Rows: batch.Rows})
		}
		for i, c := range w.cols {
			s.columns[c.ID] = &cell{lower: func(v *view) datum { return v.typed(v.read(batch.Columns[i], v.get(place).v), c.Type) }}
		}
		if computeCalls(s, w.window); s.err != nil {
			s.release()
		}
		return s.err
	})
	if err != nil {
		return err
	}
	defer batch.Release()
	return w.emit(s)
}

func (w windower) inPages(rows *table.Rows, turn memory.Turn) error {
	// A pass holds a few pages at once, and leaves room for those that wait.
	const share = 3
	page := allowance{w.demand, min(w.bytes/share, 16*w.BlockBytes())}
	if w.env.Squeeze {
		page.bytes = w.bytes
	}
	s, cells := (&book{Runner: w.Runner, page: page, turn: turn}).newSheet(len(w.cols), func(insert func(*memory.Batch) error) error {
		if len(w.node.Keys) == 0 {
			return rows.Drain(w.ctx, insert)
		}
		sorting := w.sorter
		sorting.next = into(w.cols, collection{name: w.name, ordered: true}, insert)
		return sorting.rows(rows, turn, true)
	})
	for i, c := range w.cols {
		s.columns[c.ID] = typedCell(cells[i], c.Type)
	}
	w.env.Note("window: %d pages", s.pages())
	computeCalls(s, w.window)
	return w.emit(s)
}

// emit releases s.
func (w windower) emit(s *sheet) error {
	defer s.release()
	s.eachPage(func(v *view) error { return w.next.take(v.flow) })
	return s.err
}

func typedCell(c *cell, t plan.Type) *cell {
	return &cell{lower: func(v *view) datum { return v.typed(v.get(c), t) }}
}
