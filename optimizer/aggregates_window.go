package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// windowBelow computes those of a's calls that are not made of counts, sums and extremes in Windows that have a partition
// for each group. That leaves a to pick the result, which every row of a group then has, with min.
func (o *optimizer) windowBelow(a *plan.Aggregate) plan.Node {
	stack := &windowStack{optimizer: o, input: o.computeOnce(a.Input, a.Exprs())}
	groups, values := &plan.Window{Partition: a.Keys}, make([]*plan.Expr, len(a.Aggs))
	var others []plan.Agg
	for i, g := range a.Aggs {
		if functions.NeedsWindow(g) {
			values[i] = functions.DecomposeWindow(groups, plan.WindowCall{Agg: g}, stack.place)
		} else {
			others = append(others, g)
		}
	}
	// If nothing else reads a group's rows, its results are worked out for only one. Counts join the Window for that.
	top := stack.layers[len(stack.layers)-1]
	oneRow := sameKeys(top.Partition, a.Keys) && all(others, func(g plan.Agg) bool { return isFreeIn(top, g) }) &&
		all(values, func(e *plan.Expr) bool {
			return e == nil || !e.Type.HeldAsBytes() || stack.layers[stack.levelOf(e)] == top
		})
	out := extend(a)
	for i, g := range a.Aggs {
		switch {
		case values[i] == nil && !oneRow:
			continue
		case values[i] == nil:
			values[i] = functions.DecomposeWindow(groups, plan.WindowCall{Agg: g}, stack.place)
		case values[i].Type.HeldAsBytes() && !oneRow:
			values[i] = stack.onFirstRow(values[i])
		}
		a.Aggs[i] = plan.Agg{Col: g.Col, Func: plan.AggMin, Args: []*plan.Expr{values[i]}, Pos: g.Pos}
		if functions.ZeroIfEmpty(g.Func) {
			a.Aggs[i].Col = o.query.NewColumn(g.Col.Name, g.Col.Type)
			out.Values[len(a.Keys)+i] = orZero(plan.Ref(a.Aggs[i].Col))
		}
	}
	stack.keepInputOrder(groups)
	var first []*plan.Expr
	if oneRow {
		first = append(first, test(plan.OpEq, stack.addCall(top, rowNumber()), plan.IntLit(1)))
	}
	a.Input = filtered(stack.build(), first)
	out.Input = o.decompose(a)
	return out
}

// isFreeIn reports whether g is a count that adds nothing to the rows of a Window: of all of them, or of a column that it reads.
// A sum or an extreme would add a value to each, and so multiply what a large group spills.
func isFreeIn(w *layer, g plan.Agg) bool {
	if g.Func != plan.AggCount || g.Distinct || g.Filter != nil {
		return false
	}
	return len(g.Args) == 0 || isColumn(g.Args[0]) && !g.Args[0].Type.HeldAsBytes() &&
		slices.ContainsFunc(w.Calls, func(c plan.WindowCall) bool { return c.Func == plan.AggNth && c.Args[0].Equal(g.Args[0]) })
}

// rowNumber is the window operator's call that numbers a partition's rows.
func rowNumber() plan.WindowCall {
	count := plan.Agg{Col: plan.Column{Type: countType}, Func: plan.AggCount}
	return plan.WindowCall{Agg: count, Frame: plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}}}
}

// onFirstRow is value in one row of each partition, and NULL in the others. A long string is then stored only once.
func (s *windowStack) onFirstRow(value *plan.Expr) *plan.Expr {
	l := s.layers[s.levelOf(value)]
	if l.above == nil {
		l.above = &plan.Project{}
	}
	return plan.Ref(s.compute(l.above, onlyIf(test(plan.OpEq, s.addCall(l, rowNumber()), plan.IntLit(1)), value)))
}

// keepInputOrder breaks ties by the input's order in the layers whose results show it, if a lower one has changed it.
func (s *windowStack) keepInputOrder(groups *plan.Window) {
	var sortedBy []*plan.Expr
	for _, l := range slices.Clone(s.layers) {
		keys := appendNew(nil, exprsOf(&plan.Window{Partition: l.Partition, Order: l.Order, Ties: l.Ties})...)
		showsTies := slices.ContainsFunc(l.Calls, func(c plan.WindowCall) bool {
			return (c.Func == plan.AggNth || c.Func == plan.AggJoined) && !slices.ContainsFunc(keys, c.Args[0].Equal)
		})
		if sortedBy = appendNew(sortedBy, keys...); showsTies && len(sortedBy) > len(keys) {
			if place := s.place(groups, rowNumber()); !slices.ContainsFunc(keys, place.Equal) {
				l.Ties = append(l.Ties, plan.SortKey{Expr: place})
			}
		}
	}
}
