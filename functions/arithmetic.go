package functions

import (
	"math"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const operators topic = "Operators"

var floatRemainder = map2("fmod", "", math.Mod).calls("fmod")

func init() {
	unary, binary := takes(anyKind), takes(anyKind, anyKind)
	decimals := takes(plan.Decimal, plan.Decimal).gives(plan.Decimal)
	operators.declare("add, +, date_add", "Sum. An exact result that does not fit its type is an error. A date takes a number of days.").
		also(unary.becomes(firstArgument).over(numberKinds...)...).
		also(binary.is(plan.OpAdd).over(integerKinds...)...).
		also(binary.is(plan.OpAdd).over(floatKinds...)...).
		also(decimals.becomes(decimalSum(plan.OpAdd))).
		also(timeSums...)
	operators.declare("subtract, -", "Difference, or negation. Two dates differ by a number of days.").
		also(unary.becomes(negation).over(numberKinds...)...).
		also(binary.is(plan.OpSub).over(integerKinds...)...).
		also(binary.is(plan.OpSub).over(floatKinds...)...).
		also(decimals.becomes(decimalSum(plan.OpSub))).
		also(timeDifferences...)
	operators.declare("multiply, *", "Product. The scales of decimals add up.").
		also(binary.is(plan.OpMul).over(integerKinds...)...).
		also(binary.is(plan.OpMul).over(floatKinds...)...).
		also(decimals.binds(decimalProduct)).
		also(intervalProducts...)
	operators.declare("/", "Quotient as a float: `7 / 2` is 3.5, and `1 / 0` is infinity.").
		also(binary.is(plan.OpDiv).over(floatKinds...)...).
		also(takes(plan.Interval, plan.Float64).gives(plan.Interval).is("divide"))
	operators.declare("divide, //", "Quotient, toward zero for integers. A zero divisor is an error.").
		also(dividing(binary, plan.OpQuo).over(integerKinds...)...).
		also(dividing(binary, plan.OpDiv).over(floatKinds...)...).
		also(intervalQuotient)
	operators.declare("mod, %", "Remainder, with the sign of the dividend. An exact zero divisor is an error.").
		also(dividing(binary, plan.OpRem).over(integerKinds...)...).
		also(binary.runs(floatRemainder).over(floatKinds...)...).
		also(dividing(decimals, plan.OpRem).becomes(decimalRemainder))
}

func negation(e *plan.Expr) *plan.Expr {
	x := e.Args[0]
	switch {
	case x.Type.IsFloat():
		// 0 - x would lose the sign of a zero.
		return times(x, plan.Lit(x.Type, plan.Value{Float: -1}))
	case isLiteral(x) && x.Value.Int != wide.Min && x.Type.Range().Has(x.Value.Int.Neg()):
		// It stays a literal, so that it adapts as one.
		return held(x.Type, x.Value.Int.Neg())
	}
	return plan.Call(plan.OpSub, x.Type, zero(x.Type), x)
}

// atScale casts those of args, all decimals, that have less than the given scale.
func atScale(args []*plan.Expr, scale int) []*plan.Expr {
	out := make([]*plan.Expr, len(args))
	for i, a := range args {
		out[i] = coerce(a, cappedDecimal(int(a.Type.Precision-a.Type.Scale)+scale, scale))
	}
	return out
}

func decimalSum(op string) expansion {
	return func(e *plan.Expr) *plan.Expr {
		whole, scale := coveringDigits(e.Args[0].Type, e.Args[1].Type)
		return plan.Call(op, cappedDecimal(whole+scale+1, scale), atScale(e.Args, scale)...)
	}
}

func decimalProduct(e *plan.Expr) (*plan.Expr, error) {
	const digitsIn64Bits = 18
	a, b := e.Args[0].Type, e.Args[1].Type
	precision, scale := int(a.Precision+b.Precision), int(a.Scale+b.Scale)
	if scale > plan.MaxPrecision {
		return nil, fault.New(fault.Query, "the product of %s and %s needs a scale of %d, but a decimal has at most %d digits; "+
			"cast one side to DOUBLE or to a smaller scale", a, b, scale, plan.MaxPrecision)
	}
	// DuckDB would rather report an overflow than leave 64 bits.
	if max(a.Precision, b.Precision) <= digitsIn64Bits && scale < digitsIn64Bits {
		precision = min(precision, digitsIn64Bits)
	}
	return plan.Call(plan.OpMul, cappedDecimal(precision, scale), e.Args...), nil
}

func decimalRemainder(e *plan.Expr) *plan.Expr {
	whole, scale := coveringDigits(e.Args[0].Type, e.Args[1].Type)
	if whole+scale > plan.MaxPrecision {
		floats := plan.Call(e.Name, double, coerceAll(mapSlice(e.Args, asGiven), double)...)
		return unlessByZero(floats, floats)
	}
	return plainIfNonzero(plan.OpRem, plan.Call(e.Name, plan.DecimalOf(whole+scale, scale), atScale(e.Args, scale)...))
}

// asGiven undoes the cast by which a HUGEINT became a decimal argument, since its 39th digit does not fit one.
func asGiven(arg *plan.Expr) *plan.Expr {
	if arg.Kind == plan.ExprCast && arg.Args[0].Type == hugeint && arg.Type == plan.DecimalOf(plan.MaxPrecision, 0) {
		return arg.Args[0]
	}
	return arg
}

// dividing makes o the operator op, but failing for a zero divisor.
func dividing(o overload, op string) overload {
	return o.becomes(func(e *plan.Expr) *plan.Expr { return plainIfNonzero(op, e) }).
		expands(func(e *plan.Expr) *plan.Expr { return unlessByZero(e, plan.Call(op, e.Type, e.Args...)) })
}

func isNonzeroLiteral(e *plan.Expr) bool { return isLiteral(e) && e.Value != plan.Value{} }

func plainIfNonzero(op string, call *plan.Expr) *plan.Expr {
	if isNonzeroLiteral(call.Args[1]) {
		return plan.Call(op, call.Type, call.Args...)
	}
	return call
}

// unlessByZero is quotient, unless call divides something other than NULL by zero.
func unlessByZero(call, quotient *plan.Expr) *plan.Expr {
	dividend, divisor := call.Args[0], call.Args[1]
	if isNonzeroLiteral(divisor) {
		return quotient
	}
	failure := plan.Call(plan.OpFail, call.Type, plan.StringLit("division by zero; write nullif(divisor, 0) to get NULL instead"))
	return when(plan.And(versusZero(plan.OpEq, divisor), not(isNull(dividend))), failure, quotient)
}
