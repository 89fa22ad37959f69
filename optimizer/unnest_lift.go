package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// lift tries to rewrite a correlated plan as an uncorrelated one under a filter, whose conditions can then be a join's.
// That needs no copy of the outer rows. The new plan has the old one's columns and perhaps more; node is left unchanged.
func (o *optimizer) lift(node plan.Node, sparse bool) (_ plan.Node, conds []*plan.Expr, ok bool) {
	if !correlated(node) {
		return node, nil, true
	}
	switch n := node.(type) {
	case *plan.Sort:
		return o.lift(n.Input, false)
	case *plan.Filter:
		input, conds, ok := o.lift(n.Input, false)
		if !ok {
			return nil, nil, false
		}
		return o.liftConditions(input, conds, n.Cond)
	case *plan.Join:
		return o.liftJoin(n)
	case *plan.Project, *plan.Aggregate:
		// Without the conditions below, more rows would reach this node's expressions.
		if len(ownOuterColumns(n)) > 0 || o.nodeCanFail(n) {
			return nil, nil, false
		}
		node = shallowCopy(n)
		input := node.Inputs()[0]
		if *input, conds, ok = o.lift(*input, false); !ok {
			return nil, nil, false
		}
	}
	switch n := node.(type) {
	case *plan.Project:
		passOn(n, readFrom(n.Input.Columns(), conds...)...)
		return n, conds, true
	case *plan.Aggregate:
		return n, conds, (len(n.Keys) > 0 || sparse) && o.groupByConditions(n, conds)
	}
	return nil, nil, false
}

// liftConditions adds to conds the parts of cond that read outer columns, and filters input by the others.
func (o *optimizer) liftConditions(input plan.Node, conds []*plan.Expr, cond *plan.Expr) (plan.Node, []*plan.Expr, bool) {
	var local []*plan.Expr
	cols := input.Columns()
	for _, c := range plan.Conjuncts(cond) {
		switch {
		case readsOnly(c, cols) && (len(conds) == 0 || hasSubquery(c) || o.canSink(c, input)):
			local = append(local, c)
		case hasSubquery(c):
			return nil, nil, false
		default:
			conds = append(conds, c)
		}
	}
	return filtered(input, local), conds, true
}

func (o *optimizer) liftJoin(j *plan.Join) (plan.Node, []*plan.Expr, bool) {
	left, conds, ok := o.lift(j.Left, false)
	if !ok || j.Lateral {
		return nil, nil, false
	}
	if j.Kind != plan.InnerJoin {
		ok = j.Kind != plan.FullJoin && !followsRight(j.Kind) && len(ownOuterColumns(j)) == 0 && !correlated(j.Right)
		return &plan.Join{Kind: j.Kind, Left: left, Right: j.Right, Cond: j.Cond, Mark: j.Mark}, conds, ok
	}
	right, more, ok := o.lift(j.Right, false)
	if !ok {
		return nil, nil, false
	}
	return o.liftConditions(&plan.Join{Left: left, Right: right}, slices.Concat(conds, more), j.Cond)
}

// groupByConditions restates conds, which are over a's input, over its output. That takes each to be an equality between an
// inner expression, which becomes a key, and an outer one; or to read no inner column.
func (o *optimizer) groupByConditions(a *plan.Aggregate, conds []*plan.Expr) bool {
	inner := a.Input.Columns()
	for i, c := range conds {
		if !readsAny(c, inner) && !volatile(c) {
			continue
		}
		key, ok := asKey(c, without(columnsRead(c), inner), inner)
		if !ok {
			return false
		}
		conds[i] = withArgs(c, key.Left, plan.Ref(o.groupBy(a, key.Right)))
	}
	return true
}
