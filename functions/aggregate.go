package functions

import (
	"math"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

const aggregates topic = "Aggregates"

// addAggregate makes one of count, sum, min and max, and gives a reference to its result.
type addAggregate = func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr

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

// IsAggregate reports whether name, in either case, is an aggregate function.
func IsAggregate(name string) bool {
	f := declared[strings.ToLower(name)]
	return f != nil && f.decompose != nil
}

// BindAggregate is Bind for an aggregate: it gives the name that plans use, the cast arguments and the result's type.
// count(*) is count with no arguments.
func BindAggregate(name string, args []*plan.Expr, pos fault.Pos) (string, []*plan.Expr, plan.Type, error) {
	if len(args) == 1 && args[0].Type.Kind == plan.Opaque {
		return "", nil, plan.Type{}, fault.At(fault.Unsupported, pos, "%s cannot take a column of a type that gqe does not read", name)
	}
	call, err := bindCall(name, args, pos)
	if err == nil && !IsAggregate(name) {
		err = fault.At(fault.Query, pos, "%s is not an aggregate function", name)
	}
	if err != nil {
		return "", nil, plan.Type{}, err
	}
	return call.Name, call.Args, call.Type, nil
}

// DecomposeAggregate computes a from count, sum, min and max. It makes each of those by calling add, which applies a's
// Distinct and Filter and gives a reference to the result. A sum's argument is exact or a DOUBLE, and that of min or max
// is never an INTERVAL.
func DecomposeAggregate(a plan.Agg, add func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr) *plan.Expr {
	var results []*plan.Expr
	e := declared[a.Func].decompose(a, func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
		for _, arg := range args {
			place(arg, a.Args, a.Pos)
		}
		results = append(results, add(fn, t, args...))
		return results[len(results)-1]
	})
	return place(e, results, a.Pos)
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
