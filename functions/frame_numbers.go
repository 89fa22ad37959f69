package functions

import (
	"math"
	"math/bits"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has functions of numbers that data frames have and SQL lacks.

// These look at as many low bits as their last argument says.
var (
	leadingZeros = map2("leading_zeros", "zeros.cuh", func(v wide.Int, width int64) int64 {
		if width > 64 && v.Hi != 0 {
			return int64(bits.LeadingZeros64(uint64(v.Hi)))
		}
		return width - int64(bits.Len64(v.Lo&(math.MaxUint64>>max(64-width, 0))))
	}).between(0, 128)
	trailingZeros = map2("trailing_zeros", "zeros.cuh", func(v wide.Int, width int64) int64 {
		if v.Lo == 0 {
			return min(64+int64(bits.TrailingZeros64(uint64(v.Hi))), width)
		}
		return min(int64(bits.TrailingZeros64(v.Lo)), width)
	}).between(0, 128)
)

// roundSignificant scales by twos and fives apart, since a power of ten could overflow where the result does not.
var roundSignificant = map2("round_significant", "significant.cuh", func(x float64, digits int64) float64 {
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return x
	}
	places := min(max(digits, 1), 1000) - 1 - int64(math.Floor(decimalLog(math.Abs(x))))
	fives := 1.0
	for left, square := max(places, -places), 5.0; left != 0; left, square = left>>1, square*square {
		if left&1 != 0 {
			fives *= square
		}
	}
	if places < 0 {
		fives = 1 / fives
	}
	result := math.Ldexp(math.Round(math.Ldexp(x, int(places))*fives)/fives, -int(places))
	if math.IsInf(result, 0) || math.IsNaN(result) {
		return x
	}
	return result
})

func init() {
	numbers.declare("round_significant", ownDoc("Rounds half away from zero to so many digits, and at least one."),
		takes(plan.Float64, plan.Int32).gives(plan.Float64).runs(roundSignificant))
	real1 := takes(plan.Float64).gives(plan.Float64)
	numbers.declare("log1p", ownDoc("The natural logarithm of one more, without rounding the sum."), real1.runs(mathKernel("log1p", math.Log1p)))
	numbers.declare("erf", ownDoc("The error function."), real1.runs(mathKernel("erf", math.Erf)))
	numbers.declare("erfc", ownDoc("One less `erf`, without rounding that."), real1.runs(mathKernel("erfc", math.Erfc)))

	zeros := func(k *Kernel) []overload {
		return takes(anyKind).gives(plan.Uint8).expands(func(e *plan.Expr) *plan.Expr {
			return k.of(e.Type, e.Args[0], bitWidth(e.Args[0].Type))
		}).over(integerKinds...)
	}
	numbers.declare("leading_zeros", ownDoc("How many bits are above the highest that is set."), zeros(leadingZeros)...)
	numbers.declare("trailing_zeros", ownDoc("How many bits are below the lowest that is set."), zeros(trailingZeros)...)

	conditionals.declare("clamp", ownDoc("The first argument, or the second if it is below that, or else the third if it is above that. "+
		"NULL and NaN are neither below nor above anything."), takes(anyKind, anyKind, anyKind).binds(unified).expands(expandClamp))
}

func expandClamp(e *plan.Expr) *plan.Expr {
	below := func(a, b *plan.Expr) *plan.Expr {
		less := test(plan.OpLt, OrderKey(a), OrderKey(b))
		if b.Type.IsFloat() {
			return plan.And(less, not(plan.Call("isnan", boolean, b)))
		}
		return less
	}
	x, least, most := e.Args[0], e.Args[1], e.Args[2]
	return plan.Call(plan.OpCase, e.Type, below(x, least), least, below(most, x), most, x)
}
