package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// decayed is plan.AggDecayedSum, stored. What a page leaves is added to the first row of the next, before that is run.
func (l *layout) decayed(c plan.WindowCall) *cell {
	term, factor, start := exprCell(c.Args[0]), exprCell(c.Args[1]), l.start()
	t, out := l.newStrip(1)
	var left *memory.Batch // the result of the row before the page
	defer func() { left.Release() }()
	l.eachPage(func(v *view) error {
		counts := v.And(v.get(term).valid, v.get(factor).valid)
		add, times := v.Select(counts, v.get(term).v, v.Float(0)), v.Select(counts, v.get(factor).v, v.Float(1))
		if left != nil {
			before := v.read(left.Columns[0], v.Int(0)).v
			finite := v.Compare(pipeline.Eq, v.times(before, v.Float(0)), v.Float(0))
			continues := v.And(v.atMost(v.Row(), v.Int(0)), v.below(v.get(start).v, v.row()))
			add = v.Select(continues, v.plus(add, v.Select(finite, v.times(before, times), before)), add)
		}
		rows, err := v.whole(l.page.name, datum{v: add, valid: pipeline.True}, datum{v: times, valid: pipeline.True}, v.get(start))
		if err != nil {
			return err
		}
		defer rows.Release()
		r := pipeline.Running{Reduce: pipeline.Decayed, Values: rows.Columns[0], Factors: rows.Columns[1], Segments: rows.Columns[2]}
		sums, err := l.Device.Running(l.ctx, r)
		if err != nil {
			return err
		}
		page := &memory.Batch{Columns: []*memory.Column{sums}, Rows: rows.Rows}
		defer page.Release()
		if v.page+1 < l.pages() {
			err := l.with(1, func(f *flow) error {
				return f.sealed(l.page.name, f.readAll(page, f.Int(page.Rows-1)), func(b *memory.Batch) { left.Release(); left = b })
			})
			if err != nil {
				return err
			}
		}
		return t.put(v.page, page.Slice(0, page.Rows))
	})
	return out[0]
}
