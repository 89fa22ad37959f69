package functions

import (
	"math"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

const aggregates topic = "Aggregates"

func init() {
	one, flag, real1 := takes(anyKind), takes(plan.Bool), takes(plan.Float64).gives(plan.Float64)
	count := aggregates.declare("count, count_star", "The number of rows, or of those where the argument is not NULL.",
		takes().gives(plan.Int64), one.gives(plan.Int64))
	count.decompose, count.counts = basic(plan.AggCount), true
	aggregates.declare("approx_count_distinct", "`count(DISTINCT x)`. It is not approximate.", one.gives(plan.Int64)).
		combining = combining{decompose: count.decompose, counts: true, simplest: func(a plan.Agg) plan.Agg {
		a.Func, a.Distinct = plan.AggCount, true
		return a
	}}
	aggregates.declare("sum", "The sum, which is exact for integers and decimals. NULL if there are no values.").
		also(one.gives(plan.Int128).over(integerKinds...)...).
		also(takes(plan.Decimal).gives(plan.Decimal).becomes(func(e *plan.Expr) *plan.Expr {
			return plan.Call(e.Name, sumType(e.Type), e.Args...)
		})).
		also(real1, flag.gives(plan.Int128)).decompose = total
	aggregates.declare("avg, mean", "The mean. Integers and decimals are summed exactly, then divided once.").
		also(one.gives(plan.Float64).over(exactKinds...)...).also(real1).
		also(one.over(append(instantKinds, plan.Interval)...)...).decompose = mean
	aggregates.declare("fsum, kahan_sum, sumkahan", "`sum` of DOUBLEs, without DuckDB's compensation for rounding.", real1).decompose = total
	aggregates.declare("favg", "`avg` of DOUBLEs, without DuckDB's compensation for rounding.", real1).decompose = mean
	aggregates.declare("product", "The product, by way of logarithms: even that of whole numbers may not be whole.", real1).decompose = product
	aggregates.declare("count_if, countif", "The number of true values. NULL if there are no values.",
		flag.gives(plan.Int128)).decompose = total

	by := func(fn string) combining { return combining{decompose: basic(fn), once: fn != plan.AggBitXor} }
	aggregates.declare("min", "The smallest value, or a list of the n smallest.", one).combining = by(plan.AggMin)
	aggregates.declare("max", "The largest value, or a list of the n largest.", one).combining = by(plan.AggMax)
	aggregates.declare("bool_and", "Whether every value is true.", flag.gives(plan.Bool)).combining = by(plan.AggMin)
	aggregates.declare("bool_or", "Whether any value is true.", flag.gives(plan.Bool)).combining = by(plan.AggMax)
	bits := one.over(integerKinds...)
	aggregates.declare(plan.AggBitAnd, "The bits that every value has.", bits...).combining = by(plan.AggBitAnd)
	aggregates.declare(plan.AggBitOr, "The bits that any value has.", bits...).combining = by(plan.AggBitOr)
	aggregates.declare(plan.AggBitXor, "The bits that an odd number of values have.", bits...).combining = by(plan.AggBitXor)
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
	switch t := a.Col.Type; {
	case t == interval:
		return meanInterval(a.Args[0], add)
	case t != double:
		return meanInstant(a.Args[0], add)
	}
	sum, count := total(a, add), plan.Cast(add("count", bigint, a.Args...), double)
	if scale := int(sum.Type.Scale); scale > 0 {
		// Dividing by the count and the scale together rounds once.
		sum, count = plan.Call(unscaled, hugeint, sum), times(count, float(math.Pow10(scale)))
	}
	return ratio(plan.Cast(sum, double), count)
}

// meanInstant rounds as DuckDB does: up if more than half is left over, and never before 1970.
func meanInstant(instant *plan.Expr, add addAggregate) *plan.Expr {
	micros := retype(instant, bigint)
	sum, n := add(plan.AggSum, hugeint, micros), plan.Cast(add(plan.AggCount, bigint, micros), hugeint)
	left := rem(sum, n)
	return retype(plus(quo(sum, n), oneIf(test(plan.OpGt, plus(left, left), n))), instant.Type)
}

var microsPerDay = num(calendar.Day)

func intervalOf(months, days, micros *plan.Expr) *plan.Expr {
	whole := applied("+", applied("to_months", plan.Cast(months, integer)), applied("to_days", plan.Cast(days, integer)))
	return applied("+", whole, applied("to_microseconds", plan.Cast(micros, bigint)))
}

// meanInterval divides each field, and passes what is left of the months on to the days, and of those to the time.
// As in DuckDB, the microseconds that are left over are then added whole.
func meanInterval(span *plan.Expr, add addAggregate) *plan.Expr {
	part := func(name string) *plan.Expr { return applied("date_part", plan.StringLit(name), span) }
	huge := func(e *plan.Expr) *plan.Expr { return plan.Cast(e, hugeint) }
	count := add(plan.AggCount, bigint, part("day"))
	months := add(plan.AggSum, hugeint, plus(times(part("year"), num(12)), part("month")))
	days, length := add(plan.AggSum, hugeint, part("day")), add(plan.AggSum, hugeint, OrderKey(span))
	n, month := huge(count), huge(num(calendar.DaysPerMonth))
	day, spareDays := huge(microsPerDay), times(rem(months, n), month)
	micros := minus(length, times(plus(times(months, month), days), day))
	spareMicros := quo(times(plus(rem(days, n), rem(spareDays, n)), day), n)
	return intervalOf(quo(months, n), plus(quo(days, n), quo(spareDays, n)), plus(plus(quo(micros, n), rem(micros, n)), spareMicros))
}

func product(a plan.Agg, add addAggregate) *plan.Expr {
	x := a.Args[0]
	size := plan.Call("pow", double, float(2), add("sum", double, plan.Call("log2", double, plan.Call("abs", double, x))))
	negatives := add("count", bigint, provided(versusZero(plan.OpLt, x), x))
	return times(size, when(versusZero(plan.OpEq, rem(negatives, num(2))), float(1), float(-1)))
}
