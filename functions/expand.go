package functions

import (
	"fmt"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Retype names the call that takes the integer holding its argument as a value of the call's Type, and fails if it is
// outside that type's range. Only expansions and decompositions make it, and lowering handles it.
const Retype = "retype"

// Expand rewrites one call or cast that lowering does not handle itself, as an expression of the same type. That is made
// of the node's arguments, plan's operators, Retype, kernels, and other calls and casts that need expanding in turn.
// It may use a node several times.
func Expand(e *plan.Expr) *plan.Expr {
	expand := expansionOf(e)
	if expand == nil {
		panic(fmt.Sprintf("functions: nothing expands %q of type %s", e.Name, e.Type))
	}
	return place(expand(e), e.Args, e.Pos)
}

// expansionOf is nil for a node that lowering handles.
func expansionOf(e *plan.Expr) expansion {
	switch {
	case e.Kind == plan.ExprCast:
		expand, _ := castExpansion(e.Args[0].Type, e.Type)
		return expand.guardedIf(convertsMoment(e.Args[0].Type, e.Type))
	case e.Is(UnlessInfinite):
		return chooseByInfinity
	case ShiftsDate(e):
		return shiftDate
	}
	o := overloadOf(e)
	return o.expand.guardedIf(o.takesMoment())
}

// overloadOf is the overload that a call was bound to, or else the zero one.
func overloadOf(e *plan.Expr) overload {
	f := declared[e.Name]
	if e.Kind != plan.ExprCall || f == nil || f.names[0] != e.Name {
		return overload{}
	}
	for _, o := range f.overloads {
		if cost, ok := o.cost(e.Args); ok && cost == 0 {
			return o
		}
	}
	return overload{}
}

// CanFail reports whether e itself may fail a row, whatever values its arguments have. It errs toward true.
func CanFail(e *plan.Expr) bool {
	if expand := expansionOf(e); expand != nil {
		return canFailAbove(expand(e), e.Args)
	}
	switch {
	case e.Kind == plan.ExprKernel:
		return LookupKernel(e.Name).Fault != ""
	case e.Kind == plan.ExprSubquery:
		return e.Subquery.Kind == plan.SubqueryScalar
	case e.Kind == plan.ExprCast && e.Type.IsFloat():
		return e.Type.Kind == plan.Float32 && e.Args[0].Type.Kind == plan.Float64
	case e.Is(plan.OpFail):
		return true
	}
	r, ok := unchecked(e)
	return !ok || !r.Within(e.Type.Range())
}

func canFailAbove(e *plan.Expr, inputs []*plan.Expr) (fails bool) {
	visitAbove(e, inputs, func(n *plan.Expr) { fails = fails || CanFail(n) })
	return fails
}

// unchecked bounds the integer that e computes, before that is checked against e's type. It is false past 128 bits.
func unchecked(e *plan.Expr) (wide.Range, bool) { return uncheckedTo(e, 6) }

// uncheckedTo looks only depth levels down, so that asking about every node of a deep expression stays cheap.
func uncheckedTo(e *plan.Expr, depth int) (wide.Range, bool) {
	full := e.Type.Range()
	arg := func(i int) wide.Range {
		a := e.Args[i]
		if r, ok := uncheckedTo(a, depth-1); ok && r.Within(a.Type.Range()) {
			return r
		}
		return a.Type.Range()
	}
	switch {
	case !e.Type.HeldAsInteger():
	case isLiteral(e):
		return wide.Point(e.Value.Int), true
	case depth == 0:
	case e.Kind == plan.ExprKernel && LookupKernel(e.Name).Range != nil:
		args := make([]wide.Range, len(e.Args))
		for i := range args {
			args[i] = arg(i)
		}
		return LookupKernel(e.Name).Range(args), true
	case e.Is(plan.OpAdd):
		return arg(0).Add(arg(1))
	case e.Is(plan.OpSub):
		return arg(0).Sub(arg(1))
	case e.Is(plan.OpMul):
		return arg(0).Mul(arg(1))
	case e.Is(plan.OpQuo) && arg(1).Lo.Hi < 0:
		return arg(0).Mul(wide.Between(-1, 1))
	case e.Is(plan.OpQuo):
		return arg(0).Union(wide.Range{}), true
	case e.Is(Retype):
		return arg(0), true
	case e.Kind == plan.ExprCast && e.Type.IsExact() && (e.Args[0].Type.IsExact() || e.Args[0].Type.Kind == plan.Bool):
		from := e.Args[0].Type
		if e.Type.Scale >= from.Scale {
			return arg(0).Mul(wide.Point(wide.Pow10(int(e.Type.Scale - from.Scale))))
		}
		r, unit := arg(0), wide.Pow10(int(from.Scale-e.Type.Scale))
		lo, _ := r.Lo.QuoRem(unit)
		hi, _ := r.Hi.QuoRem(unit)
		return wide.Range{Lo: lo, Hi: hi}.Add(wide.Between(-1, 1))
	}
	return full, true
}
