package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// maxFoldedText keeps a string that is cheap to describe and large to hold out of the plan.
const maxFoldedText = 1 << 16

// simplify computes constants, and gives conditions the forms that later passes and scans recognise.
func simplify(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		for _, e := range n.Exprs() {
			*e = o.simplified(*e)
		}
		return n
	})
}

func (o *optimizer) simplified(e *plan.Expr) *plan.Expr {
	if len(e.Args) == 0 && e.Kind != plan.ExprCall {
		return e
	}
	if folded := o.folded(e); folded != nil {
		return folded
	}
	simple := o.applyRules(withArgs(e, mapped(e.Args, o.simplified)...))
	if simple != e && !isLiteral(simple) && all(simple.Args, isLiteral) {
		if folded := o.folded(simple); folded != nil {
			return folded
		}
	}
	return simple
}

// folded is e's value, or nil if it has none yet. A constant that fails is left for the rows, if any, that reach it.
func (o *optimizer) folded(e *plan.Expr) *plan.Expr {
	varies := func(e *plan.Expr) bool {
		return isColumn(e) || e.Kind == plan.ExprSubquery || e.Is(plan.OpFail) || e.Is(plan.OpRandom)
	}
	if o.Evaluate == nil || contains(e, varies) || functions.InLambda(e) || o.ctx.Err() != nil {
		return nil
	}
	v, err := o.Evaluate(e)
	// A list's offsets are about as long as the list that the plan already holds, and would cost each row that much.
	if err != nil || len(v.Str) > maxFoldedText && !e.Is(functions.ElementOffsets) {
		return nil
	}
	return plan.Lit(e.Type, v)
}

// applyRules simplifies the top of an expression whose arguments are simple.
func (o *optimizer) applyRules(e *plan.Expr) *plan.Expr {
	switch {
	case (isComparison(e) || isArithmetic(e)) && slices.ContainsFunc(e.Args, isNullLiteral):
		return plan.NullOf(e.Type)
	case isComparison(e):
		return simpleComparison(e)
	case e.Is(plan.OpIn) && len(e.Args) == 2:
		return o.applyRules(test(plan.OpEq, e.Args...))
	case e.Is(plan.OpNot):
		return o.negated(e.Args[0])
	case e.Is(plan.OpAnd), e.Is(plan.OpOr):
		return o.connected(e.Name, e.Args)
	case e.Is(plan.OpCase):
		return simpleCase(e)
	case e.Is(plan.OpCoalesce):
		return simpleCoalesce(e)
	}
	return e
}

// simpleComparison puts a constant on the right, and takes a widening cast off what it is compared with.
func simpleComparison(e *plan.Expr) *plan.Expr {
	op, x, bound := e.Name, e.Args[0], e.Args[1]
	if isLiteral(x) && !isLiteral(bound) {
		return simpleComparison(test(swapped[op], bound, x))
	}
	if x.Kind != plan.ExprCast || !isLiteral(bound) || castFactor(x) == (wide.Int{}) {
		return e
	}
	narrow := x.Args[0]
	floor, rest := bound.Value.Int.QuoRem(castFactor(x))
	if rest.Less(wide.Int{}) {
		floor = floor.Sub(wide.From(1))
	}
	if rest != (wide.Int{}) {
		op = betweenValues[op]
	}
	if op == "" || !narrow.Type.Range().Has(floor) {
		return e
	}
	return simpleComparison(test(op, narrow, plan.Lit(narrow.Type, plan.Value{Int: floor})))
}

// betweenValues restates a comparison with a bound that lies between two values, in terms of the lower.
var betweenValues = map[string]string{plan.OpLt: plan.OpLe, plan.OpLe: plan.OpLe, plan.OpGt: plan.OpGt, plan.OpGe: plan.OpGt}

func simpleCase(e *plan.Expr) *plan.Expr {
	var args []*plan.Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		if isBool(e.Args[i], true) {
			otherwise = e.Args[i+1]
			break
		}
		if !isLiteral(e.Args[i]) {
			args = append(args, e.Args[i], e.Args[i+1])
		}
	}
	if len(args) == 0 {
		return otherwise
	}
	return withArgs(e, append(args, otherwise)...)
}

func simpleCoalesce(e *plan.Expr) *plan.Expr {
	_, args := partition(e.Args, isNullLiteral)
	if i := slices.IndexFunc(args, isLiteral); i >= 0 {
		args = args[:i+1]
	}
	switch len(args) {
	case 0:
		return plan.NullOf(e.Type)
	case 1:
		return args[0]
	}
	return withArgs(e, args...)
}
