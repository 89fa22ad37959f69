package functions

import (
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// The calls that stand for a lambda in a plan.
const (
	// MapElements is a list of what its second argument gives for each element of its first. The third is a constant, the
	// number that the lambda's parameters carry.
	MapElements = "map_elements"
	// LambdaParameter takes two constants: its lambda's number, and 0 for the element or 1 for its place.
	LambdaParameter = "lambda_parameter"
)

func init() {
	internal := func(e *plan.Expr) (*plan.Expr, error) {
		return nil, fault.New(fault.Query, "only plans call %s; write list_transform(list, lambda x: ...)", e.Name)
	}
	lists.declare(MapElements, "What `list_transform` becomes in a plan. DuckDB has no such function.",
		takes(plan.List, anyKind, plan.Int64).binds(internal).expands(expandLambda))
	lists.declare(LambdaParameter, "A lambda's element, or its place, in a plan. DuckDB has no such function.",
		takes(plan.Int64, plan.Int64).binds(internal).expands(func(e *plan.Expr) *plan.Expr {
			return failure(e.Type, "a lambda's parameter cannot be used in an aggregate, a window function or UNNEST")
		}))
}

func failure(t plan.Type, message string) *plan.Expr {
	return plan.Call(plan.OpFail, t, plan.StringLit(message))
}

// Lambda maps a list. Its Number must differ from that of each lambda around it whose parameters it uses.
type Lambda struct {
	List   *plan.Expr
	Number int64
}

// Element stands for each element in turn.
func (l Lambda) Element() *plan.Expr {
	return plan.Call(LambdaParameter, l.List.Type.Element(), num(l.Number), num(0))
}

// Place stands for the element's place, a BIGINT from 1.
func (l Lambda) Place() *plan.Expr { return plan.Call(LambdaParameter, bigint, num(l.Number), num(1)) }

// Map is the list of what body gives for each element.
func (l Lambda) Map(body *plan.Expr) *plan.Expr {
	if l.Number < provisional {
		l, body = l.settle(body)
	}
	return plan.Call(MapElements, plan.ListOf(body.Type), l.List, body, num(l.Number))
}

// Filter is the list of the elements for which a BOOLEAN is true.
func (l Lambda) Filter(condition *plan.Expr) *plan.Expr {
	return plan.Call(listWhere, l.List.Type, l.List, l.Map(plan.Call(plan.OpCoalesce, boolean, condition, plan.BoolLit(false))))
}

// The lambdas that casts and expansions make have unique numbers below provisional while their bodies are being built.
const provisional = -1 << 32

var ownLambdas atomic.Int64

func lambdaOver(list *plan.Expr) Lambda { return Lambda{list, provisional - ownLambdas.Add(1)} }

// settle gives a lambda the first negative number that its body does not use, so that an expression which is bound twice,
// as a key of GROUP BY is, comes out equal.
func (l Lambda) settle(body *plan.Expr) (Lambda, *plan.Expr) {
	used, settled := map[int64]bool{}, Lambda{l.List, -2} // list_reduce has -1
	visitAbove(body, nil, func(n *plan.Expr) {
		if n.Is(LambdaParameter) {
			used[n.Args[0].Value.Int.Int64()] = true
		} else if n.Is(MapElements) {
			used[n.Args[2].Value.Int.Int64()] = true
		}
	})
	for used[settled.Number] {
		settled.Number--
	}
	done := map[*plan.Expr]*plan.Expr{}
	var renumber func(e *plan.Expr) *plan.Expr
	renumber = func(e *plan.Expr) *plan.Expr {
		if done[e] != nil {
			return done[e]
		}
		args := mapSlice(e.Args, renumber)
		if e.Is(LambdaParameter) && args[0].Value.Int.Int64() == l.Number {
			args[0] = num(settled.Number)
		}
		if done[e] = e; !slices.Equal(args, e.Args) {
			changed := *e
			changed.Args, done[e] = args, &changed
		}
		return done[e]
	}
	return settled, renumber(body)
}

// mapList applies f to each element of a list, or each entry of a map.
func mapList(list *plan.Expr, f func(element *plan.Expr) *plan.Expr) *plan.Expr {
	l := lambdaOver(asList(list))
	return l.Map(f(l.Element()))
}

// InLambda reports whether e reads a parameter of a lambda that lies outside it, so that it has no value by itself.
func InLambda(e *plan.Expr) bool { return readsParameter(e, nil) }

func readsParameter(e *plan.Expr, inside []int64) bool {
	switch {
	case e.Is(LambdaParameter):
		return !slices.Contains(inside, e.Args[0].Value.Int.Int64())
	case e.Is(MapElements):
		return readsParameter(e.Args[0], inside) || readsParameter(e.Args[1], append(inside, e.Args[2].Value.Int.Int64()))
	}
	return slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return readsParameter(a, inside) })
}
