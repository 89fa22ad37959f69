package relational

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

var (
	boolean = plan.Of(plan.Bool)
	bigint  = plan.Of(plan.Int64)
)

func test(op string, args ...*plan.Expr) *plan.Expr { return plan.Call(op, boolean, args...) }

func arithmetic(op string, a, b *plan.Expr) *plan.Expr { return plan.Call(op, a.Type, a, b) }

func when(condition, then, otherwise *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCase, then.Type, condition, then, otherwise)
}

// refs refers to each of cols.
func refs(cols []plan.Column) []*plan.Expr {
	out := make([]*plan.Expr, len(cols))
	for i, c := range cols {
		out[i] = plan.Ref(c)
	}
	return out
}

// Keep passes on cols of input. Add gives the projection further columns.
func Keep(input plan.Node, cols []plan.Column) *plan.Project {
	return &plan.Project{Input: input, Cols: append([]plan.Column(nil), cols...), Values: refs(cols)}
}

// Add makes p compute value as a new column.
func Add(q *plan.Query, p *plan.Project, name string, value *plan.Expr) plan.Column {
	col := q.NewColumn(name, value.Type)
	define(p, col, value)
	return col
}

func define(p *plan.Project, col plan.Column, value *plan.Expr) {
	p.Cols, p.Values = append(p.Cols, col), append(p.Values, value)
}

// ReadShared is one more reader of cte.
func ReadShared(q *plan.Query, cte *plan.CTE) *plan.CTERef {
	ref := &plan.CTERef{CTE: cte}
	for _, c := range cte.Root.Columns() {
		ref.From, ref.Cols = append(ref.From, c.ID), append(ref.Cols, q.NewColumn(c.Name, c.Type))
	}
	return ref
}

// GroupBy makes e a key of a, and gives the column that holds e's value afterwards. That is no key if equal values of
// e's type can be spelled differently.
func GroupBy(q *plan.Query, a *plan.Aggregate, name string, e *plan.Expr) plan.Column {
	key := functions.OrderKey(e)
	col := q.NewColumn(name, key.Type)
	a.Keys, a.KeyCols = append(a.Keys, key), append(a.KeyCols, col)
	if key != e {
		col = q.NewColumn(name, e.Type)
		a.Aggs = append(a.Aggs, plan.Agg{Col: col, Func: plan.AggMin, Args: []*plan.Expr{e}})
	}
	return col
}
