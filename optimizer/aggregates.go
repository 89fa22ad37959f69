package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// decomposeAggregates leaves only count, sum, min and max, each once, with no DISTINCT or FILTER.
func decomposeAggregates(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		a, ok := n.(*plan.Aggregate)
		if !ok || len(a.Aggs) == 0 {
			return n
		}
		for i, g := range a.Aggs {
			a.Aggs[i] = o.inIntegers(functions.Simplest(g))
		}
		return o.decomposeAll(a)
	})
}

// inIntegers takes the cast off the argument of a variance of small integers, whose exact sums need neither a Window nor centre.
func (o *optimizer) inIntegers(g plan.Agg) plan.Agg {
	if !functions.IsVariance(g) || g.Distinct || g.Args[0].Kind != plan.ExprCast {
		return g
	}
	if x := g.Args[0].Args[0]; x.Type.IsExact() && x.Type.Scale == 0 {
		if r, _ := o.rangeOf(x); r.Within(functions.SmallIntegers) {
			g.Args = []*plan.Expr{plan.Cast(x, countType)}
		}
	}
	return g
}

// decomposeAll is decompose for any calls.
func (o *optimizer) decomposeAll(a *plan.Aggregate) plan.Node {
	switch {
	case o.hasManyArrangements(a):
		return o.setApart(a, byArrangement)
	case o.canSetApart(a):
		return o.setApart(a, byNeedOfOrder)
	case o.canCentre(a):
		o.centre(a)
	case slices.ContainsFunc(a.Aggs, functions.NeedsWindow):
		return o.windowBelow(a)
	}
	return o.decompose(a)
}

func (o *optimizer) decompose(a *plan.Aggregate) plan.Node {
	top := &plan.Aggregate{Input: a.Input, KeyCols: a.KeyCols, Keys: a.Keys}
	var two *twoLevels
	if slices.ContainsFunc(a.Aggs, isDistinct) {
		two = o.groupTwice(a, top)
	}
	out := &plan.Project{Input: top, Cols: a.Columns(), Values: refs(a.KeyCols)}
	for _, g := range a.Aggs {
		before := len(top.Aggs)
		var value *plan.Expr
		if two != nil {
			value = two.compute(g)
		} else {
			value = o.computeIn(top, g)
		}
		if len(top.Aggs) == before+1 && value.Column == top.Aggs[before].Col.ID {
			top.Aggs[before].Col, value = g.Col, plan.Ref(g.Col)
		}
		out.Values = append(out.Values, value)
	}
	if passesOn(out) {
		return restrict(top, out.Cols)
	}
	return out
}

func isDistinct(g plan.Agg) bool { return g.Distinct }

// computeIn adds g's parts to a, and gives g's value in terms of them.
func (o *optimizer) computeIn(a *plan.Aggregate, g plan.Agg) *plan.Expr {
	return functions.DecomposeAggregate(g, func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
		return o.addPart(a, g, fn, t, args)
	})
}

// addPart adds one part of g to a. Every part skips NULLs, which is how g's filter is applied.
func (o *optimizer) addPart(a *plan.Aggregate, g plan.Agg, fn string, t plan.Type, args []*plan.Expr) *plan.Expr {
	if fn == plan.AggCount && len(args) == 1 && o.neverNull(a.Input, args[0]) && !o.canFail(args[0]) {
		args = nil
	}
	if g.Filter != nil {
		if len(args) == 0 {
			args = []*plan.Expr{plan.BoolLit(true)}
		}
		args = []*plan.Expr{onlyIf(g.Filter, args[0])}
	}
	before := len(a.Aggs)
	part := o.aggregate(a, fn, t, args...)
	if len(a.Aggs) > before {
		a.Aggs[before].Pos = g.Pos
	}
	return part
}

// twoLevels computes DISTINCT aggregates: lower groups by their arguments too, which leaves each value once for upper.
// If they have several different argument lists, each input row is repeated with a tag for each list, and shows its
// arguments only under that tag. The input is still read once, and may be correlated.
type twoLevels struct {
	*optimizer
	lower, upper *plan.Aggregate
	lists        [][]*plan.Expr
	tag          *plan.Expr // nil for one list
}

func (o *optimizer) groupTwice(a, upper *plan.Aggregate) *twoLevels {
	t := &twoLevels{optimizer: o, lower: &plan.Aggregate{Input: a.Input}, upper: upper}
	for _, g := range a.Aggs {
		if isDistinct(g) && t.listOf(g) < 0 {
			t.lists = append(t.lists, filteredArgs(g))
		}
	}
	if len(t.lists) > 1 {
		tags := &plan.Series{Col: o.query.NewColumn("tag", countType), Step: 1, Count: int64(len(t.lists))}
		t.lower.Input, t.tag = &plan.Join{Left: a.Input, Right: tags}, plan.Ref(tags.Col)
	}
	upper.Input = t.lower
	upper.Keys = mapped(a.Keys, func(k *plan.Expr) *plan.Expr { return plan.Ref(o.groupBy(t.lower, k)) })
	return t
}

func filteredArgs(g plan.Agg) []*plan.Expr {
	return mapped(g.Args, func(e *plan.Expr) *plan.Expr { return onlyIf(g.Filter, e) })
}

func (t *twoLevels) listOf(g plan.Agg) int {
	args := filteredArgs(g)
	return slices.IndexFunc(t.lists, func(list []*plan.Expr) bool { return slices.EqualFunc(list, args, (*plan.Expr).Equal) })
}

// tagged is the condition that a row is the copy for list i, or nil.
func (t *twoLevels) tagged(i int) *plan.Expr {
	if t.tag == nil {
		return nil
	}
	return test(plan.OpEq, t.tag, plan.IntLit(int64(i)))
}

func (t *twoLevels) compute(g plan.Agg) *plan.Expr {
	if isDistinct(g) {
		i := t.listOf(g)
		g.Args = mapped(t.lists[i], func(e *plan.Expr) *plan.Expr {
			if g.Func == plan.AggCount { // equal intervals may be spelled differently
				e = functions.OrderKey(e)
			}
			return plan.Ref(t.groupBy(t.lower, onlyIf(t.tagged(i), e)))
		})
		g.Distinct, g.Filter = false, nil
		return t.computeIn(t.upper, g)
	}
	g.Filter = plan.And(slices.Concat(plan.Conjuncts(t.tagged(0)), plan.Conjuncts(g.Filter))...)
	return functions.DecomposeAggregate(g, func(fn string, typ plan.Type, args ...*plan.Expr) *plan.Expr {
		part := []*plan.Expr{t.addPart(t.lower, g, fn, typ, args)}
		if fn == plan.AggCount {
			return orZero(t.addPart(t.upper, plan.Agg{Pos: g.Pos}, plan.AggSum, typ, part))
		}
		return t.addPart(t.upper, plan.Agg{Pos: g.Pos}, fn, typ, part)
	})
}
