package optimizer

import "github.com/gqe/gqe/plan"

// extractKeys turns the equalities between a join's sides into its Keys, and makes columns of all that exchanges route by.
func extractKeys(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if w, ok := n.(*plan.Window); ok && !all(w.Partition, isColumn) {
			cols, input := w.Columns(), extend(w.Input)
			for i, k := range w.Partition {
				if !isColumn(k) {
					w.Partition[i] = plan.Ref(o.compute(input, k))
				}
			}
			w.Input = input
			return restrict(w, cols)
		}
		j, ok := n.(*plan.Join)
		if !ok || j.Cond == nil {
			return n
		}
		cols, left, right := j.Columns(), j.Left.Columns(), j.Right.Columns()
		build := extend(j.Right)
		var rest []*plan.Expr
		for _, c := range plan.Conjuncts(j.Cond) {
			key, ok := asKey(c, left, right)
			if !ok {
				rest = append(rest, c)
				continue
			}
			key.Left, key.Right = o.guard(key.Left, rest, left), o.guard(key.Right, rest, right)
			if !isColumn(key.Right) {
				// The build side's exchange routes by columns.
				key.Right = plan.Ref(o.compute(build, key.Right))
				j.Right = build
			}
			j.Keys = append(j.Keys, key)
		}
		j.Cond = plan.And(rest...)
		return restrict(j, cols)
	})
}

// guard keeps a key from failing on the rows of its side that an earlier condition rules out.
func (o *optimizer) guard(key *plan.Expr, earlier []*plan.Expr, side []plan.Column) *plan.Expr {
	if len(earlier) == 0 || !o.canFail(key) {
		return key
	}
	guards, _ := partition(earlier, func(c *plan.Expr) bool { return readsOnly(c, side) })
	return onlyIf(plan.And(guards...), key)
}

// canSink reports whether cond, a filter on n, may be evaluated ahead of the conditions before it. One that can fail may
// not, unless it is an equality that joins two of n's inputs: without it that join could be a cross product.
func (o *optimizer) canSink(cond *plan.Expr, n plan.Node) bool {
	return !o.canFail(cond) || isEquality(cond) && joinsInputs(cond, n)
}

func joinsInputs(cond *plan.Expr, node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Filter:
		return joinsInputs(cond, n.Input)
	case *plan.Project:
		return readsOnly(cond, n.Input.Columns()) && joinsInputs(cond, n.Input)
	case *plan.Join:
		left, right := n.Left.Columns(), n.Right.Columns()
		if readsOnly(cond, left) {
			return joinsInputs(cond, n.Left)
		}
		if readsOnly(cond, right) {
			return joinsInputs(cond, n.Right)
		}
		_, ok := asKey(cond, left, right)
		return ok && n.Kind == plan.InnerJoin
	}
	return false
}
