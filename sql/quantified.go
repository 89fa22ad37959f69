package sql

import (
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// quantified binds x < ANY (query) and its like, which the least and the greatest of the query's values decide.
func (b *binder) quantified(e *syntax.Quantified, s scope) *plan.Expr {
	pos := e.Pos()
	if _, isRow := e.Arg.(*syntax.Row); isRow {
		refuse(pos, "comparing a row of values by ANY or ALL is not supported, except as IN or NOT IN")
	}
	arg := b.expr(e.Arg, s)
	var shared *plan.CTE
	var compared *plan.Expr
	fact := func(index int) *plan.Expr {
		var node plan.Node
		if shared == nil {
			if compared, node = b.summary(arg, e, s); !relational.Correlated(node) {
				shared = &plan.CTE{Name: "summary", Root: node}
			}
		}
		if shared != nil {
			node = relational.ReadShared(b.out, shared)
		}
		col := node.Columns()[index]
		query := &plan.Subquery{Kind: plan.SubqueryScalar, Root: relational.Keep(node, []plan.Column{col})}
		return &plan.Expr{Kind: plan.ExprSubquery, Type: col.Type, Subquery: query, Pos: pos}
	}
	const least, greatest, hasRows, otherwise = 0, 1, 2, 3
	terms := []*plan.Expr{fact(otherwise)}
	if e.Op[0] != '<' {
		terms = append(terms, call(e.Op, pos, compared, fact(least)))
	}
	if e.Op[0] != '>' {
		terms = append(terms, call(e.Op, pos, compared, fact(greatest)))
	}
	return plan.And(fact(hasRows), call(plan.OpOr, pos, terms...))
}

// summary is arg in the type that it is compared in, and one row about e's query: its least and greatest values, whether it
// has rows, and the answer if no value passes, which is NULL if any value is.
func (b *binder) summary(arg *plan.Expr, e *syntax.Quantified, s scope) (*plan.Expr, plan.Node) {
	r, pos := b.query(e.Query, s), e.Pos()
	checkWidth(e.Query, r, 1)
	pair := call(plan.OpLt, pos, arg, refs(r.node)[0]).Args
	value := pair[1]
	facts := &plan.Aggregate{Input: r.node, Aggs: []plan.Agg{
		{Col: b.out.NewColumn("least", value.Type), Func: plan.AggMin, Args: []*plan.Expr{value}},
		{Col: b.out.NewColumn("greatest", value.Type), Func: plan.AggMax, Args: []*plan.Expr{value}},
		{Col: b.out.NewColumn("rows", bigint), Func: plan.AggCount},
		{Col: b.out.NewColumn("values", bigint), Func: plan.AggCount, Args: []*plan.Expr{value}},
	}}
	f := refs(facts)
	f[2], f[3] = call(plan.OpGt, pos, f[2], plan.IntLit(0)), nullUnless([]*plan.Expr{call(plan.OpEq, pos, f[2], f[3])}, plan.BoolLit(false))
	return pair[0], b.project(facts, f, []string{"least", "greatest", "has rows", "otherwise"})
}
