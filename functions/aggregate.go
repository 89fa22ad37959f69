package functions

import (
	"math"

	"github.com/gqe/gqe/plan"
)

const aggregates topic = "Aggregates"

func init() {
	one, flag := takes(anyKind), takes(plan.Bool)
	aggregates.declare("count, count_star", "The number of rows, or of those where the argument is not NULL.",
		takes().gives(plan.Int64), one.gives(plan.Int64)).decompose = basic("count")
	aggregates.declare("sum", "The sum, which is exact for integers and decimals. NULL if there are no values.").
		also(one.gives(plan.Int128).over(integerKinds...)...).
		also(takes(plan.Decimal).gives(plan.Decimal).becomes(func(e *plan.Expr) *plan.Expr {
			return plan.Call(e.Name, sumType(e.Type), e.Args...)
		})).
		also(takes(plan.Float64).gives(plan.Float64), flag.gives(plan.Int128)).decompose = total
	aggregates.declare("avg, mean", "The mean. Integers and decimals are summed exactly, then divided once.").
		also(one.gives(plan.Float64).over(exactKinds...)...).
		also(takes(plan.Float64).gives(plan.Float64)).decompose = mean
	aggregates.declare("min", "The smallest value.", one).decompose = basic("min")
	aggregates.declare("max", "The largest value.", one).decompose = basic("max")
	aggregates.declare("any_value", "One of the values that are not NULL: the smallest, where DuckDB takes the first.", one).decompose = basic("min")
	aggregates.declare("bool_and", "Whether every value is true.", flag.gives(plan.Bool)).decompose = basic("min")
	aggregates.declare("bool_or", "Whether any value is true.", flag.gives(plan.Bool)).decompose = basic("max")
	aggregates.declare("count_if, countif", "The number of true values. NULL if there are no values.",
		flag.gives(plan.Int128)).decompose = total
}

func basic(fn string) func(plan.Agg, addAggregate) *plan.Expr {
	return func(a plan.Agg, add addAggregate) *plan.Expr {
		switch {
		case len(a.Args) == 0 || a.Args[0].Type.Kind != plan.Interval:
			return add(fn, a.Col.Type, a.Args...)
		case fn == "count":
			return add(fn, a.Col.Type, OrderKey(a.Args[0]))
		}
		return plan.Call(intervalFromRank, interval, add(fn, hugeint, plan.Call(intervalRank, hugeint, a.Args[0])))
	}
}

func sumType(t plan.Type) plan.Type {
	switch {
	case t.Kind == plan.Decimal:
		return plan.DecimalOf(plan.MaxPrecision, int(t.Scale))
	case t.IsFloat():
		return double
	}
	return hugeint
}

func total(a plan.Agg, add addAggregate) *plan.Expr {
	x := a.Args[0]
	if x.Type.Kind == plan.Bool {
		x = plan.Cast(x, integer)
	}
	return add("sum", sumType(x.Type), x)
}

func mean(a plan.Agg, add addAggregate) *plan.Expr {
	sum, count := total(a, add), plan.Cast(add("count", bigint, a.Args...), double)
	if scale := int(sum.Type.Scale); scale > 0 {
		// Dividing by the count and the scale together rounds once.
		sum, count = plan.Call(unscaled, hugeint, sum), times(count, float(math.Pow10(scale)))
	}
	return ratio(plan.Cast(sum, double), count)
}
