package sql

import (
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func (b *binder) subquery(e *syntax.Subquery, s scope) *plan.Expr {
	before := b.size
	out := &plan.Expr{Kind: plan.ExprSubquery, Type: plan.Of(plan.Bool), Pos: e.Pos()}
	switch e.Kind {
	case syntax.Exists:
		out.Subquery = &plan.Subquery{Kind: plan.SubqueryExists, Root: b.query(withoutStar(e.Query), s).node}
	case syntax.Scalar:
		r := b.query(e.Query, s)
		checkWidth(e.Query, r, 1)
		out.Subquery, out.Type = &plan.Subquery{Kind: plan.SubqueryScalar, Root: r.node}, r.node.Columns()[0].Type
	case syntax.InQuery:
		out.Args = b.operands(e.Arg, s)
		r := b.query(e.Query, s)
		checkWidth(e.Query, r, len(out.Args))
		values := refs(r.node)
		for i, v := range values {
			// An ordering comparison casts both sides as IN needs: unlike =, it does not read a string as a number.
			pair := call(plan.OpLt, e.Pos(), out.Args[i], v).Args
			out.Args[i], values[i] = pair[0], pair[1]
		}
		out.Subquery = &plan.Subquery{Kind: plan.SubqueryIn, Root: b.converted(r, values)}
	}
	b.sizes[out] = b.size - before
	return out
}

func checkWidth(q *syntax.Query, r relation, want int) {
	if got := len(r.node.Columns()); got != want {
		fail(q.Pos(), "this subquery must give %s, not %d", counted(want, "column"), got)
	}
}

// withoutStar turns the SELECT * of an EXISTS into SELECT NULL, so that it reads no column, not even one that gqe cannot.
func withoutStar(q *syntax.Query) *syntax.Query {
	sel, ok := q.Body.(*syntax.Select)
	if !ok || sel.From == nil || sel.Distinct || sel.DistinctOn != nil || sel.Grouped || sel.GroupAll || q.OrderBy != nil || len(sel.Items) != 1 {
		return q
	}
	if star, ok := sel.Items[0].Expr.(*syntax.Star); !ok || !star.Plain() {
		return q
	}
	query, block := *q, *sel
	query.Body, block.Items = &block, []syntax.Item{{Expr: &syntax.Literal{Kind: syntax.Null}}}
	return &query
}
