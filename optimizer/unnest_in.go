package optimizer

import "github.com/gqe/gqe/plan"

// twoValued spells out the NULL results of e's IN subqueries, so that those left only ask whether some row is equal.
// nullIsFalse says that the context treats NULL as it does false.
func (q *outerQuery) twoValued(e *plan.Expr, nullIsFalse bool) *plan.Expr {
	if !hasSubquery(e) {
		return e
	}
	if nullIsFalse && e.Is(plan.OpNot) && isIn(e.Args[0]) {
		in, unknown := q.splitIn(q.twoValuedArgs(e.Args[0], false))
		if unknown == nil {
			return not(in)
		}
		return plan.And(not(in), not(unknown))
	}
	if e = q.twoValuedArgs(e, nullIsFalse); !isIn(e) || nullIsFalse {
		return e
	}
	in, unknown := q.splitIn(e)
	if unknown == nil {
		return in
	}
	return plan.Call(plan.OpCase, boolType, in, plan.BoolLit(true), unknown, plan.NullOf(boolType), plan.BoolLit(false))
}

func (q *outerQuery) twoValuedArgs(e *plan.Expr, nullIsFalse bool) *plan.Expr {
	args := make([]*plan.Expr, len(e.Args))
	for i, a := range e.Args {
		isWhen := e.Is(plan.OpCase) && i%2 == 0 && i < len(args)-1
		args[i] = q.twoValued(a, isWhen || nullIsFalse && (e.Is(plan.OpAnd) || e.Is(plan.OpOr)))
	}
	return withArgs(e, args...)
}

func isIn(e *plan.Expr) bool {
	return e.Kind == plan.ExprSubquery && e.Subquery.Kind == plan.SubqueryIn
}

func subquery(kind plan.SubqueryKind, t plan.Type, root plan.Node, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.ExprSubquery, Type: t, Args: args, Subquery: &plan.Subquery{Kind: kind, Root: root}}
}

// splitIn gives the test that some row equals e's arguments, and the test that, failing that, some row might.
// The second is never NULL; it is nil if neither side can have a NULL.
func (q *outerQuery) splitIn(e *plan.Expr) (in, unknown *plan.Expr) {
	sub := e.Subquery.Root
	cols := refs(sub.Columns())
	argsKnown := all(e.Args, func(a *plan.Expr) bool { return q.neverNull(q.node, a) })
	rowsKnown := all(cols, func(c *plan.Expr) bool { return q.neverNull(sub, c) })
	if argsKnown && rowsKnown {
		return e, nil
	}
	if !correlated(sub) {
		sub = q.share("in", q.unnest(q.clone(sub, nil)))
		cols = refs(sub.Columns())
	}
	in = subquery(plan.SubqueryIn, boolType, sub, e.Args...)
	// Each use of sub is cloned when it becomes a join.
	if len(cols) > 1 {
		undecided := isNull(plan.And(pairwise(plan.OpEq, e.Args, cols)...))
		return in, subquery(plan.SubqueryExists, boolType, &plan.Filter{Input: sub, Cond: undecided})
	}
	// With one column, counts answer it: there is a NULL among the rows, or there are rows and the argument is NULL.
	counts := &plan.Aggregate{Input: sub}
	rows, values := q.aggregate(counts, plan.AggCount, countType), q.aggregate(counts, plan.AggCount, countType, cols[0])
	const empty, noNulls, someNull = 0, 1, 2
	summary := &plan.Project{Input: counts}
	q.compute(summary, plan.Call(plan.OpCase, countType,
		test(plan.OpEq, rows, plan.IntLit(0)), plan.IntLit(empty),
		test(plan.OpEq, rows, values), plan.IntLit(noNulls), plan.IntLit(someNull)))
	least := plan.IntLit(someNull)
	if !argsKnown {
		least = ifElse(isNull(e.Args[0]), plan.IntLit(noNulls), least)
	}
	return in, test(plan.OpGe, subquery(plan.SubqueryScalar, countType, summary), least)
}
