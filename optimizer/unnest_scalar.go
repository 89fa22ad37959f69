package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

const manyRows = "a subquery used as an expression gave more than one row; add an aggregate or LIMIT 1"

// scalar joins with a scalar subquery and gives its value.
func (q *outerQuery) scalar(e *plan.Expr) *plan.Expr {
	sub := q.clone(e.Subquery.Root, nil)
	value := plan.Ref(sub.Columns()[0])
	if !q.unique(sub, nil) {
		// The failure stays in the expression, so that only an outer row that needs the value meets it.
		one := &plan.Aggregate{Input: sub}
		many := test(plan.OpGt, q.aggregate(one, plan.AggCount, countType), plan.IntLit(1))
		fail := plan.Call(plan.OpFail, value.Type, plan.StringLit(manyRows)).At(e.Pos)
		sub, value = one, ifElse(many, fail, q.aggregate(one, plan.AggMin, value.Type, value))
	}
	if !correlated(sub) {
		kind := plan.LeftJoin
		if exactlyOneRow(sub) {
			kind = plan.InnerJoin
		}
		q.join(kind, sub, nil, false)
		return value
	}
	switch core, peeled := q.peel(sub, value); core := core.(type) {
	case *plan.Values:
		if len(core.Rows) == 1 && len(core.Cols) == 0 {
			return peeled
		}
	case *plan.Aggregate:
		if len(core.Keys) == 0 {
			// An outer row with no group gets NULLs from the join, which is what all but the counts should be.
			counts := substitution{}
			for _, g := range core.Aggs {
				if g.Func == plan.AggCount {
					counts[g.Col.ID] = orZero(plan.Ref(g.Col))
				}
			}
			q.join(plan.LeftJoin, core, nil, true)
			return q.substitute(peeled, counts)
		}
	}
	q.join(plan.LeftJoin, sub, nil, false)
	return value
}

// peel folds the top of a plan into value, and gives what is left. That is right if what is left has exactly one row.
func (o *optimizer) peel(node plan.Node, value *plan.Expr) (plan.Node, *plan.Expr) {
	if slices.ContainsFunc(exprsOf(node), hasSubquery) || nodeIsVolatile(node) || tooLarge(value) {
		return node, value
	}
	switch n := node.(type) {
	case *plan.Project:
		return o.peel(n.Input, o.substitute(value, replacing(n.Cols, n.Values)))
	case *plan.Filter:
		return o.peel(n.Input, onlyIf(n.Cond, value))
	case *plan.Sort:
		return o.peel(n.Input, value)
	case *plan.Limit:
		if keepsFirstRow(n) {
			return o.peel(n.Input, value)
		}
	}
	return node, value
}

// tooLarge stops substitution through stacked projections, each of which may double an expression.
func tooLarge(e *plan.Expr) bool {
	room := 500
	e.Walk(func(*plan.Expr) bool {
		room--
		return room >= 0
	})
	return room < 0
}
