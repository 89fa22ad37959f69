package functions

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the rarer functions of numbers.

var (
	withSignOf = map2("copysign", "", math.Copysign).calls("copysign")
	nextDouble = map2("next_double", "special.cuh", math.Nextafter)
	nextFloat  = map2("next_float", "special.cuh", func(x, toward float64) float64 {
		return float64(math.Nextafter32(float32(x), float32(toward)))
	})
	// Each step is a binomial coefficient too, so it divides exactly; and they at least double, so few are taken.
	binomial = try2("binomial", "special.cuh", "binom takes numbers that are not negative, and its result must fit a HUGEINT",
		func(_ *Call, n, k int64) (wide.Int, error) {
			if n < 0 || k < 0 || k > n {
				return check(wide.Int{}, n >= 0 && k >= 0)
			}
			result := wide.From(1)
			for i := range min(k, n-k) {
				factor, divisor := wide.From(n-i), wide.From(i+1)
				whole, left := result.QuoRem(divisor)
				extra, _ := left.Mul(factor).QuoRem(divisor)
				if most, _ := wide.Range128.Hi.Sub(extra).QuoRem(factor); most.Less(whole) {
					return result, errRow
				}
				result = whole.Mul(factor).Add(extra)
			}
			return result, nil
		})
)

func init() {
	real1, two := takes(plan.Float64).gives(plan.Float64), takes(anyKind, anyKind)
	numbers.declare("gamma", "The gamma function: the factorial of one less.", real1.runs(mathKernel("tgamma", math.Gamma)))
	numbers.declare("lgamma", "The logarithm of the size of `gamma`.", real1.runs(mathKernel("lgamma", logGamma)))
	numbers.declare("binom", "The ways to choose so many of the first number of things.",
		takes(plan.Int32, plan.Int32).gives(plan.Int128).runs(binomial))
	numbers.declare("even", "Rounds away from zero to an even number.", real1.expands(func(e *plan.Expr) *plan.Expr {
		up := func(x *plan.Expr) *plan.Expr { return plan.Call("ceil", double, x) }
		size := times(up(times(up(floatAbs.of(double, e.Args[0])), float(0.5))), float(2))
		return withSignOf.of(double, size, e.Args[0])
	}))
	numbers.declare("nextafter", "The float next to the first argument, on the side of the second.").
		also(two.runs(nextDouble).over(plan.Float64)...).also(two.runs(nextFloat).over(plan.Float32)...)
	numbers.declare("signbit", "Whether the sign is a minus, as that of -0.0 is.",
		takes(anyKind).gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
			return versusZero(plan.OpLt, withSignOf.of(double, float(1), e.Args[0]))
		}).over(floatKinds...)...)
	numbers.declare("fdiv", "The quotient, rounded down.", two.becomes(flooredQuotient).over(floatKinds...)...)
	numbers.declare("fmod", "What `fdiv` leaves, which has the sign of the divisor.", two.becomes(func(e *plan.Expr) *plan.Expr {
		return minus(e.Args[0], times(e.Args[1], flooredQuotient(e)))
	}).over(floatKinds...)...)
}

func flooredQuotient(e *plan.Expr) *plan.Expr {
	return plan.Call("floor", e.Type, ratio(e.Args[0], e.Args[1]))
}

// logGamma is C's, where Go's differs: at minus infinity, and where the logarithm of a subnormal number is taken.
func logGamma(x float64) float64 {
	if isSubnormal(math.Abs(x)) {
		return -naturalLog(math.Abs(x))
	}
	if math.IsInf(x, 0) {
		return math.Inf(1)
	}
	log, _ := math.Lgamma(x)
	return log
}
