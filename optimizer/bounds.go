package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// A sort repays a join with keys if so many pairs have equal keys for each row of its sides. A band leaves out more of them.
const (
	pairsWorthSorting = 64
	pairsWorthABand   = 4
)

// boundJoins tells joins of the inequalities between their sides, so that they need not try every pair.
func boundJoins(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		j, ok := n.(*plan.Join)
		if !ok {
			return n
		}
		var bounds []plan.JoinBound
		for _, c := range plan.Conjuncts(j.Cond) {
			if !isInequality(c) {
				continue
			}
			if sides, ok := asSides(c, j.Left.Columns(), j.Right.Columns()); ok {
				b := boundOf(c, sides.Left)
				if b.Left, b.Right = o.orExtreme(b.Left, b.Above), o.orExtreme(b.Right, !b.Above); b.Left != nil && b.Right != nil {
					bounds = append(bounds, b)
				}
			}
		}
		if len(bounds) > 0 && o.worthSorting(j, band(bounds) >= 0) {
			first := max(0, band(bounds))
			bounds[0], bounds[first] = bounds[first], bounds[0]
			j.Bounds = bounds
		}
		return j
	})
}

func isInequality(e *plan.Expr) bool { return isComparison(e) && !e.Is(plan.OpEq) && !e.Is(plan.OpNe) }

// boundOf reads an inequality, one of whose arguments is left.
func boundOf(c, left *plan.Expr) plan.JoinBound {
	above := c.Is(plan.OpGt) || c.Is(plan.OpGe)
	if c.Args[0] == left {
		return plan.JoinBound{Left: left, Right: c.Args[1], Above: above}
	}
	return plan.JoinBound{Left: left, Right: c.Args[0], Above: !above}
}

// band is the position of a bound whose Right is bounded from the other side too, or -1.
func band(bounds []plan.JoinBound) int {
	return slices.IndexFunc(bounds, func(a plan.JoinBound) bool {
		return slices.ContainsFunc(bounds, func(b plan.JoinBound) bool { return a.Above != b.Above && a.Right.Equal(b.Right) })
	})
}

// orExtreme is e in a form that cannot fail, or nil. Where e would, it is the greatest or least value, which rules out no
// pair: whether the row fails is left to the join's condition.
func (o *optimizer) orExtreme(e *plan.Expr, greatest bool) *plan.Expr {
	if !o.canFail(e) {
		return e
	}
	if !e.Type.HeldAsInteger() || e.Type.Kind == plan.Interval {
		return nil
	}
	extreme := e.Type.Range().Lo
	if greatest {
		extreme = e.Type.Range().Hi
	}
	var known []*plan.Expr
	for _, c := range columnsRead(e) {
		if nullWith(e, []plan.Column{c}) {
			known = append(known, not(isNull(plan.Ref(c))))
		}
	}
	tried := plan.Call(plan.OpTry, e.Type, e)
	return onlyIf(plan.And(known...), plan.Call(plan.OpCoalesce, e.Type, tried, plan.Lit(e.Type, plan.Value{Int: extreme})))
}

func (o *optimizer) worthSorting(j *plan.Join, banded bool) bool {
	if o.unique(j.Right, columnsRead(mapped(j.Keys, func(k plan.JoinKey) *plan.Expr { return k.Right })...)) {
		return false
	}
	if len(j.Keys) == 0 {
		// No estimate is trusted here, since a wrong one would make the join quadratic.
		return !o.unique(j.Left, nil)
	}
	left, right := o.estimate(j.Left), o.estimate(j.Right)
	each := link{keys: j.Keys}.matching(left, right, nil).pairs / max(1, left.rows+right.rows)
	return each >= pairsWorthSorting || banded && each >= pairsWorthABand
}
