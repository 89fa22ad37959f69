package optimizer

import (
	"math"
	"slices"

	"github.com/gqe/gqe/plan"
)

// pushLimit applies a LIMIT to each value of the domain apart, by numbering its rows.
func (d *domain) pushLimit(l *plan.Limit) (plan.Node, []plan.Column) {
	if keepsFirstRow(l) && (l.Count < 0 || d.unique(l.Input, nil)) {
		return d.push(l.Input, false)
	}
	cols := l.Columns()
	input, keys := d.unsort(l.Input)
	input, carriers := d.push(input, false)
	place := d.query.NewColumn("place", countType)
	w := &plan.Window{Input: input, Partition: refs(carriers), Order: keys, Calls: []plan.WindowCall{{
		Agg: plan.Agg{Col: place, Func: plan.AggCount}, Frame: plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}},
	}}}
	if len(keys) > 0 {
		// A subquery may be computed twice, and both copies must choose the same rows.
		for _, c := range without(union(nil, cols...), columnsRead(mapped(keys, func(k plan.SortKey) *plan.Expr { return k.Expr })...)) {
			w.Ties = append(w.Ties, plan.SortKey{Expr: plan.Ref(c)})
		}
	}
	var conds []*plan.Expr
	if l.Offset > 0 {
		conds = append(conds, test(plan.OpGt, plan.Ref(place), plan.IntLit(l.Offset)))
	}
	if l.Count >= 0 && l.Offset <= math.MaxInt64-l.Count {
		conds = append(conds, test(plan.OpLe, plan.Ref(place), plan.IntLit(l.Offset+l.Count)))
	}
	return filtered(w, conds), carriers
}

// unsort removes the Sort that orders node, and gives its keys as columns of the new plan.
func (o *optimizer) unsort(node plan.Node) (plan.Node, []plan.SortKey) {
	var keys []plan.SortKey
	switch n := node.(type) {
	case *plan.Sort:
		out := extend(n.Input)
		for _, k := range n.Keys {
			if !isColumn(k.Expr) || !has(out.Cols, k.Expr.Column) {
				k.Expr = plan.Ref(o.compute(out, k.Expr))
			}
			keys = append(keys, k)
		}
		return out, keys
	case *plan.Filter:
		n.Input, keys = o.unsort(n.Input)
	case *plan.Repeat:
		// Joins lose the order of the copies.
		n.Input, keys = o.unsort(n.Input)
		if len(keys) > 0 || exactlyOneRow(n.Input) {
			keys = append(keys, plan.SortKey{Expr: plan.Ref(n.Copy)})
		}
	case *plan.Limit:
		// The inner limit needs its order too.
		if n.Input, keys = o.unsort(n.Input); len(keys) > 0 {
			n.Input = &plan.Sort{Input: n.Input, Keys: slices.Clone(keys)}
		}
	case *plan.Project:
		n.Input, keys = o.unsort(n.Input)
		for _, k := range keys {
			passOn(n, columnsRead(k.Expr)...)
		}
	}
	return node, keys
}
