package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// groupEarly splits a grouping over joins in two, and puts the lower half before the joins that only supply its keys.
// Those then see a row for each group, and most rows are grouped by a join key rather than by all that it stands for.
func groupEarly(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		a, ok := n.(*plan.Aggregate)
		if !ok || len(a.Keys) == 0 || !overJoin(a.Input) {
			return n
		}
		return o.graphOf(a.Input, func(n plan.Node) plan.Node { return n }).bestGrouping(a)
	})
}

// bestGrouping is the cheapest form of whole, whose input g describes.
func (g *joinGraph) bestGrouping(whole *plan.Aggregate) plan.Node {
	const (
		mostSuppliers = 4   // every subset of so many is tried
		leastCost     = 5e5 // below it, the stages that a split adds cost more than it saves
	)
	exprs := mapped(exprsOf(whole), g.restated)
	suppliers := g.read(exprs[:len(whole.Keys)]...) &^ g.read(exprs[len(whole.Keys):]...)
	if len(g.relations) > maxExhaustive || suppliers == 0 || nodeIsVolatile(whole) {
		return whole
	}
	s := newSearch(g)
	if len(whole.Aggs) > 0 {
		if upper, lower := s.split(whole, suppliers); upper != nil && g.paysEarly(lower, whole) {
			return upper
		}
	}
	// Grouping sets copy their input by a join with a series. Estimates seldom see how much the finest set shrinks it, so
	// that is grouped first unless it could cost much.
	margin, copies := 0.7, relationSet(0)
	for i, r := range g.relations {
		if is[*plan.Series](r.node) && suppliers&(1<<i) != 0 {
			margin, copies = 1.25, 1<<i
		}
	}
	best, least := whole, margin*g.groupingCost(whole, g.estimate(whole).rows)
	if suppliers &^= g.attached; least < leastCost || suppliers.size() > mostSuppliers {
		return whole
	}
	for late := suppliers; late != 0; late = (late - 1) & suppliers {
		if !copies.within(late) {
			continue
		}
		if upper, lower := s.split(whole, late); upper != nil {
			cost := g.groupingCost(lower, g.estimate(lower).rows) + g.groupingCost(upper, g.estimate(whole).rows)
			if cost < least {
				best, least = upper, cost
			}
		}
	}
	return best
}

// split is original as two groupings, with the late relations joined between them. Both are nil if that cannot be done.
func (s *search) split(original *plan.Aggregate, late relationSet) (a, lower *plan.Aggregate) {
	g, early := s.joinGraph, s.everything()&^late
	if early == 0 || late&g.attached != 0 {
		return nil, nil
	}
	a = shallowCopy(original).(*plan.Aggregate)
	g.substituteIn(a, g.computed)
	args := exprsOf(a)[len(a.Keys):]
	if s.best[early] == nil {
		s.tryAll(early)
	}
	joined := s.best[early]
	conds, outer := g.conditionsBeyond(early), s.isAttached(early)
	if joined == nil || outer && !g.padsArguments(early, args) {
		return nil, nil
	}
	var on []*plan.Expr
	if outer {
		on = g.relations[early.first()].conds
	}
	lower = &plan.Aggregate{Input: s.assemble(joined)}
	grouped := substitution{}
	for _, c := range readFrom(lower.Input.Columns(), slices.Concat(a.Keys, conds, on)...) {
		grouped[c.ID] = plan.Ref(g.groupBy(lower, plan.Ref(c)))
	}
	if len(lower.Keys) == 0 || g.anyCanFail(slices.Concat(args, conds, on)) {
		return nil, nil
	}

	regrouped := func(e *plan.Expr) *plan.Expr { return g.substitute(e, grouped) }
	g.mergeInto(a, lower, outer)
	g.define(lower)
	var input plan.Node
	for i, r := range g.relations {
		if late&(1<<i) == 0 {
			continue
		}
		if input == nil {
			input = r.node
		} else {
			input = &plan.Join{Left: input, Right: r.node}
		}
	}
	j := &plan.Join{Left: input, Right: lower, Cond: regrouped(plan.And(on...))}
	if outer {
		j.Kind = plan.LeftJoin
	}
	a.Input, a.Keys = filtered(j, mapped(conds, regrouped)), mapped(a.Keys, regrouped)
	if !outer {
		j.Cond, a.Input = plan.And(mapped(conds, regrouped)...), j
	}
	return a, lower
}

// conditionsBeyond lists the conditions that the join of some relations leaves to be applied.
func (g *joinGraph) conditionsBeyond(done relationSet) (conds []*plan.Expr) {
	for _, class := range g.classes {
		last := memberIn(class, done)
		for _, m := range class {
			if m.relation&done == 0 {
				if last != nil {
					conds = append(conds, test(plan.OpEq, last, m.column))
				}
				last = m.column
			}
		}
	}
	for _, p := range g.predicates {
		if !p.needs.within(done) || done.within(g.attached) {
			conds = append(conds, p.cond)
		}
	}
	return conds
}

// padsArguments reports whether one relation is the right side of a left join, whose padded rows give args no values.
func (g *joinGraph) padsArguments(one relationSet, args []*plan.Expr) bool {
	r := g.relations[one.first()]
	return r.kind == plan.LeftJoin && all(args, func(e *plan.Expr) bool { return nullWith(e, r.node.Columns()) })
}

// paysEarly reports whether lower shrinks its input to about the groups of whole, without reading many more rows than it.
func (o *optimizer) paysEarly(lower, whole *plan.Aggregate) bool {
	const margin = 1.5
	rows, groups := o.estimate(lower.Input).rows, o.estimateAggregate(lower).rows
	return rows <= margin*o.estimate(whole.Input).rows && margin*groups <= rows && groups <= margin*o.estimate(whole).rows
}

// mergeInto moves upper's aggregates to lower, and makes upper merge them.
func (o *optimizer) mergeInto(upper, lower *plan.Aggregate, padded bool) {
	for i, g := range upper.Aggs {
		part := o.addPart(lower, g, g.Func, g.Col.Type, g.Args)
		if g.Func == plan.AggCount {
			// A padded row is one row, and has no values.
			if padded && len(g.Args) == 0 {
				part = plan.Call(plan.OpCoalesce, countType, part, plan.IntLit(1))
			} else if padded {
				part = orZero(part)
			}
			upper.Aggs[i].Func = plan.AggSum
		}
		upper.Aggs[i].Args = []*plan.Expr{part}
	}
}

// dropGroupings replaces a grouping whose keys are unique in its input with a projection, and drops the sort of one row.
func dropGroupings(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if s, ok := n.(*plan.Sort); ok && exactlyOneRow(s.Input) {
			return s.Input
		}
		a, ok := n.(*plan.Aggregate)
		if !ok || !o.groupsNothing(a) {
			return n
		}
		return &plan.Project{Input: a.Input, Cols: a.Columns(), Values: slices.Concat(a.Keys, mapped(a.Aggs, ofOneRow))}
	})
}

func (o *optimizer) groupsNothing(a *plan.Aggregate) bool {
	keys, _ := partition(a.Keys, isColumn)
	return len(a.Keys) > 0 && o.unique(a.Input, columnsRead(keys...))
}

func ofOneRow(g plan.Agg) *plan.Expr {
	switch {
	case g.Func != plan.AggCount:
		return plan.Cast(g.Args[0], g.Col.Type)
	case len(g.Args) == 0:
		return plan.IntLit(1)
	}
	return ifElse(isNull(g.Args[0]), plan.IntLit(0), plan.IntLit(1))
}
