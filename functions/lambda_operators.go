package functions

import (
	"cmp"
	"math"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file spells the engine's own operators as kernels and CASE, which are all that a lambda's expansion can map over
// a list.

// The outcomes that each comparison accepts, with a bit for less, for equal and for greater.
var outcomes = map[string]int64{plan.OpLt: 1, plan.OpEq: 2, plan.OpLe: 3, plan.OpGt: 4, plan.OpNe: 5, plan.OpGe: 6}

// arithmeticOperators has each at the place that a kernel knows it by.
var arithmeticOperators = []string{plan.OpAdd, plan.OpSub, plan.OpMul, plan.OpDiv, plan.OpQuo, plan.OpRem}

const outOfRange = "overflow: a value computed from a list's element is out of range for its type; cast to a wider one"

func accepts(order int, outcomes int64) bool { return outcomes>>(order+1)&1 != 0 }

var (
	compareWides = map3("compare_wides", "lambda_operators.cuh", func(a, b wide.Int, outcomes int64) bool { return accepts(a.Cmp(b), outcomes) })
	compareTexts = map3("compare_texts", "lambda_operators.cuh", func(a, b string, outcomes int64) bool {
		return accepts(cmp.Compare(a, b), outcomes)
	})
	// Go puts NaN first, so the negations are compared the other way round.
	compareFloats = map3("compare_floats", "lambda_operators.cuh", func(a, b float64, outcomes int64) bool {
		return accepts(cmp.Compare(-b, -a), outcomes)
	})
	combineFloats = map3("combine_floats", "lambda_operators.cuh", func(a, b float64, op int64) float64 {
		return [...]float64{a + b, a - b, a * b, a / b}[op&3]
	})
	combineWides = try3("combine_wides", "lambda_operators.cuh", outOfRange, func(_ *Call, a, b wide.Int, op int64) (wide.Int, error) {
		switch {
		case op == 0:
			return check(a.AddChecked(b))
		case op == 1:
			return check(a.SubChecked(b))
		case op == 2 || op == 4 && b == wide.From(-1):
			return check(a.MulChecked(b))
		case b == wide.Int{} || b == wide.From(-1):
			return wide.Int{}, nil
		}
		quotient, remainder := a.QuoRem(b)
		if op == 4 {
			return quotient, nil
		}
		return remainder, nil
	})
	keepWithin = try3("keep_within", "lambda_operators.cuh", outOfRange, func(_ *Call, v, lo, hi wide.Int) (wide.Int, error) {
		return check(v, wide.Range{Lo: lo, Hi: hi}.Has(v))
	})
	keepSingle = try1("keep_single", "lambda_operators.cuh", outOfRange, func(_ *Call, v float64) (float64, error) {
		return check(v, math.IsInf(v, 0) || !math.IsInf(float64(float32(v)), 0))
	})
)

// inKernels is nil for a node that Expand rewrites.
func inKernels(e *plan.Expr) *plan.Expr {
	yes, no, null := plan.BoolLit(true), plan.BoolLit(false), plan.NullOf(boolean)
	choice := func(args ...*plan.Expr) *plan.Expr { return plan.Call(plan.OpCase, e.Type, args...) }
	switch {
	case e.Kind == plan.ExprCast && expansionOf(e) == nil:
		return castInKernels(e.Args[0], e.Type)
	case e.Kind != plan.ExprCall, ShiftsDate(e):
		return nil
	case outcomes[e.Name] != 0:
		return compareInKernels(e)
	case slices.Contains(arithmeticOperators, e.Name):
		return arithmeticInKernels(e)
	}
	switch e.Name {
	case Retype:
		return checkedAs(e.Args[0], e.Type)
	case plan.OpNot:
		return test(plan.OpEq, e.Args[0], no)
	case plan.OpAnd:
		return pairwise(e.Args, func(a, b *plan.Expr) *plan.Expr { return choice(not(a), no, not(b), no, a, b, null) })
	case plan.OpOr:
		return pairwise(e.Args, func(a, b *plan.Expr) *plan.Expr { return choice(a, yes, b, yes, not(a), b, null) })
	case plan.OpCoalesce:
		return pairwise(e.Args, func(a, b *plan.Expr) *plan.Expr { return choice(isNull(a), b, a) })
	case plan.OpSame:
		return choice(isNull(e.Args[0]), isNull(e.Args[1]), test(plan.OpEq, e.Args...), yes, no)
	case plan.OpIn:
		x, others := e.Args[0], e.Args[1:]
		if len(others) > 2 && !slices.ContainsFunc(others, func(a *plan.Expr) bool { return !isLiteral(a) }) {
			return holdsValue(packAll(anyList, others...), x)
		}
		var terms []*plan.Expr
		for _, other := range others {
			terms = append(terms, test(plan.OpEq, x, other))
		}
		return test(plan.OpOr, terms...)
	}
	return nil
}

func compareInKernels(e *plan.Expr) *plan.Expr {
	k := compareWides
	if t := e.Args[0].Type; t.IsFloat() {
		k = compareFloats
	} else if t.HeldAsBytes() {
		k = compareTexts
	}
	return k.of(boolean, e.Args[0], e.Args[1], num(outcomes[e.Name]))
}

func combined(k *Kernel, t plan.Type, op string, a, b *plan.Expr) *plan.Expr {
	return k.of(t, a, b, num(int64(slices.Index(arithmeticOperators, op))))
}

func arithmeticInKernels(e *plan.Expr) *plan.Expr {
	a, b := e.Args[0], e.Args[1]
	if e.Type.IsFloat() {
		return combined(combineFloats, e.Type, e.Name, a, b)
	}
	result := checkedAs(combined(combineWides, hugeint, e.Name, a, b), e.Type)
	if (e.Name == plan.OpQuo || e.Name == plan.OpRem) && !isNonzeroLiteral(b) {
		return when(versusZero(plan.OpNe, b), result, plan.NullOf(e.Type))
	}
	return result
}

// checkedAs is x, once it is known to be in the range of t. It keeps x's type, which a lifted value no longer has.
func checkedAs(x *plan.Expr, t plan.Type) *plan.Expr {
	if x.Type.Range().Within(t.Range()) {
		return x
	}
	return keepWithin.of(t, x, held(hugeint, t.Range().Lo), held(hugeint, t.Range().Hi))
}

// castInKernels is one of the casts that have no expansion.
func castInKernels(x *plan.Expr, to plan.Type) *plan.Expr {
	unit := func(digits uint8) *plan.Expr { return held(hugeint, wide.Pow10(int(digits))) }
	switch from := x.Type; {
	case from.Kind == plan.Null:
		return plan.NullOf(to)
	case to.Kind == plan.Float32:
		return keepSingle.of(to, x)
	case to.IsFloat():
		return x
	case to.Scale > from.Scale:
		x = combined(combineWides, hugeint, plan.OpMul, x, unit(to.Scale-from.Scale))
	case to.Scale < from.Scale: // halves go away from zero
		half := wide.Pow10(int(from.Scale - to.Scale - 1)).Mul(wide.From(5))
		nudge := when(versusZero(plan.OpLt, x), held(hugeint, half.Neg()), held(hugeint, half))
		x = quo(plus(x, nudge), unit(from.Scale-to.Scale))
	}
	return checkedAs(x, to)
}
