package sql

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// deepestLambda bounds how lambdas nest, since each level multiplies the code that computes the innermost.
const deepestLambda = 4

// lambdas are those around the expression that is being bound.
type lambdas struct {
	depth      int64
	parameters []*column // the innermost last
}

// lambdaFunctions tells whether each function that takes a lambda filters, rather than transforms.
var lambdaFunctions = map[string]bool{
	"list_transform": false, "array_transform": false, "list_apply": false, "array_apply": false, "apply": false,
	"list_filter": true, "array_filter": true, "filter": true,
}

func (b *binder) lambdaCall(e *syntax.Call, s scope) *plan.Expr {
	var lambda *syntax.Lambda
	if len(e.Args) == 2 {
		lambda, _ = e.Args[1].(*syntax.Lambda)
	}
	switch {
	case lambda == nil:
		fail(e.Pos(), "%s takes a list and a lambda, written lambda x: x + 1 rather than with an arrow", e.Name)
	case len(lambda.Params) > 2:
		fail(lambda.Params[2].Pos(), "this lambda takes an element, and perhaps its place, but nothing more")
	case b.lambdas.depth == deepestLambda:
		refuse(lambda.Pos(), "lambdas more than %d deep are not supported", deepestLambda)
	}
	list := b.listOf(e, s)
	if list.Type.Kind == plan.Null {
		return list
	}
	l := functions.Lambda{List: list, Number: b.lambdas.depth}
	body := b.lambdaBody(lambda, []*plan.Expr{l.Element(), l.Place()}, s)
	if lambdaFunctions[e.Name] {
		return l.Filter(cast(body, plan.Of(plan.Bool), lambda.Body.Pos())).At(e.Pos())
	}
	return l.Map(body).At(e.Pos())
}

// listOf binds a call's first argument, which is a list or an untyped NULL.
func (b *binder) listOf(e *syntax.Call, s scope) *plan.Expr {
	list := b.expr(e.Args[0], s)
	if list.Type.Kind != plan.List && list.Type.Kind != plan.Null {
		fail(e.Args[0].Pos(), "%s takes a list, not %s", e.Name, list.Type)
	}
	return list
}

// lambdaBody binds a lambda whose parameters stand for the first of params.
func (b *binder) lambdaBody(lambda *syntax.Lambda, params []*plan.Expr, s scope) *plan.Expr {
	outer := b.lambdas
	b.lambdas = lambdas{outer.depth + 1, slices.Clip(outer.parameters)}
	for i, name := range lambda.Params {
		b.lambdas.parameters = append(b.lambdas.parameters, newColumn(name.Text, params[i]))
	}
	body := b.expr(lambda.Body, s)
	b.lambdas = outer
	body.Walk(func(n *plan.Expr) bool {
		if n.Is(plan.OpRandom) {
			refuse(lambda.Pos(), "a random value inside a lambda is not supported")
		}
		if n.Kind == plan.ExprSubquery && functions.InLambda(n) {
			refuse(n.Pos, "a subquery that reads a lambda's parameter is not supported")
		}
		return true
	})
	return body
}

// column binds a name. A lambda's parameter hides any other, but not from the aliases that the lambda uses.
func (b *binder) column(c *syntax.Column, s scope) *plan.Expr {
	for _, p := range slices.Backward(b.lambdas.parameters) {
		if p.key == syntax.Fold(c.Path[0].Text) {
			return fieldAt(p.read(c.Pos()), c.Path[1:])
		}
	}
	defer b.outsideLambdas()()
	value, _ := b.name(c, s)
	return value
}

// outsideLambdas hides their parameters until its result is called.
func (b *binder) outsideLambdas() (restore func()) {
	parameters := b.lambdas.parameters
	b.lambdas.parameters = nil
	return func() { b.lambdas.parameters = parameters }
}
