package functions

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

func init() {
	real1 := takes(plan.Float64).gives(plan.Float64)
	aggregates.declare("var_samp, variance", "The variance of a sample. NULL for fewer than two values.", real1).decompose = variance(1)
	aggregates.declare("var_pop", "The variance of a population.", real1).decompose = variance(0)
	aggregates.declare("stddev_samp, stddev", "The square root of `var_samp`.", real1).decompose = deviation(1)
	aggregates.declare("stddev_pop", "The square root of `var_pop`.", real1).decompose = deviation(0)
	aggregates.declare("product", "The product, by way of logarithms: even that of whole numbers may not be whole.", real1).decompose = product
}

// MeasuresSpread reports whether an aggregate, by the name that plans use, is the same when a constant is taken from
// every value. Such a one is accurate only if the values lie around zero.
func MeasuresSpread(name string) bool {
	return strings.HasPrefix(name, "var_") || strings.HasPrefix(name, "stddev_")
}

// variance divides by the number of values less lost.
func variance(lost int64) func(plan.Agg, addAggregate) *plan.Expr {
	return func(a plan.Agg, add addAggregate) *plan.Expr {
		x := a.Args[0]
		count, sum, squares := add("count", bigint, x), add("sum", double, x), add("sum", double, times(x, x))
		n := plan.Cast(count, double)
		spread := plan.Call("greatest", double, minus(squares, ratio(times(sum, sum), n)), float(0))
		return when(test(plan.OpGt, count, num(lost)), ratio(spread, minus(n, float(float64(lost)))), plan.NullOf(double))
	}
}

func deviation(lost int64) func(plan.Agg, addAggregate) *plan.Expr {
	return func(a plan.Agg, add addAggregate) *plan.Expr {
		return plan.Call("sqrt", double, variance(lost)(a, add))
	}
}

func product(a plan.Agg, add addAggregate) *plan.Expr {
	x := a.Args[0]
	size := plan.Call("pow", double, float(2), add("sum", double, plan.Call("log2", double, plan.Call("abs", double, x))))
	negatives := add("count", bigint, when(versusZero(plan.OpLt, x), x, plan.NullOf(double)))
	return times(size, when(versusZero(plan.OpEq, rem(negatives, num(2))), float(1), float(-1)))
}
