package sql

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// reduce binds list_reduce as a recursive subquery, each round of which takes one more element of every list.
func (b *binder) reduce(e *syntax.Call, s scope) *plan.Expr {
	var lambda *syntax.Lambda
	if len(e.Args) == 2 || len(e.Args) == 3 {
		lambda, _ = e.Args[1].(*syntax.Lambda)
	}
	pos := e.Pos()
	switch {
	case lambda == nil || len(lambda.Params) < 2 || len(lambda.Params) > 3:
		fail(pos, "%s takes a list, a lambda such as lambda total, x: total + x, and perhaps a first value", e.Name)
	case b.lambdas.depth > 0:
		refuse(pos, "%s inside a lambda is not supported", e.Name)
	}
	list := b.listOf(e, s)
	if list.Type.Kind == plan.Null {
		return list
	}
	one, hasFirst := plan.IntLit(1), len(e.Args) == 3
	first, taken := call("list_extract", pos, harmless(list), one), one
	if hasFirst {
		first, taken = b.expr(e.Args[2], s), plan.IntLit(0)
	}

	// The parameters are those of two lambdas until the body has been lifted above any grouping.
	t, elements := first.Type, functions.Lambda{List: list}
	if t.Kind == plan.Null {
		t = list.Type.Element()
	}
	var params []*plan.Expr
	bind := func() *plan.Expr {
		totals := functions.Lambda{List: plan.NullOf(plan.ListOf(t)), Number: -1}
		params = []*plan.Expr{totals.Element(), elements.Element(), elements.Place()}
		return b.lambdaBody(lambda, params, s)
	}
	body := bind()
	if wider, ok := functions.CommonType(t, body.Type); !ok {
		fail(lambda.Pos(), "this lambda gives %s, but its first parameter is %s; add a cast", body.Type, t)
	} else if wider != t {
		t = wider
		body = bind()
	}
	if s.clause.seesGroups() {
		list, first, body = s.groups.lift(list, pos), s.groups.lift(first, pos), s.groups.lift(body, pos)
	}

	if isRandom(list) {
		refuse(pos, "%s of a random list is not supported; compute the list in a subquery", e.Name)
	}

	size := functions.ListLength(harmless(list))
	r := &plan.Recursive{Seed: b.project(oneRow(), []*plan.Expr{cast(first, t, pos), taken}, []string{"total", "taken"})}
	r.Cols = mapped(r.Seed.Columns(), func(c plan.Column) plan.Column { return b.out.NewColumn(c.Name, c.Type) })
	r.ID = int(r.Cols[0].ID)
	before := relational.ReadWorking(b.out, r, false)
	next := call(plan.OpAdd, pos, plan.Ref(before.Cols[1]), one)
	values := []*plan.Expr{plan.Ref(before.Cols[0]), call("list_extract", pos, harmless(list), next), next}
	body = body.Rewrite(func(n *plan.Expr) *plan.Expr {
		if i := slices.IndexFunc(params, n.Equal); i >= 0 {
			return values[i]
		}
		return n
	})
	unfinished := &plan.Filter{Input: before, Cond: call(plan.OpLe, pos, next, size)}
	r.Step = b.project(unfinished, []*plan.Expr{cast(body, t, pos), next}, []string{"total", "taken"})
	last := relational.Keep(&plan.Filter{Input: r, Cond: call(plan.OpEq, pos, plan.Ref(r.Cols[1]), size)}, r.Cols[:1])
	total := &plan.Expr{Kind: plan.ExprSubquery, Type: t, Pos: pos, Subquery: &plan.Subquery{Kind: plan.SubqueryScalar, Root: last}}
	if hasFirst {
		return unlessNull(list, total)
	}
	empty := plan.Call(plan.OpFail, t, plan.StringLit(e.Name+" needs a first value, as its third argument, if a list is empty")).At(pos)
	return call(plan.OpCase, pos, call(plan.OpEq, pos, functions.ListLength(list), plan.IntLit(0)), empty, total)
}
