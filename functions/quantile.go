package functions

import (
	"math"
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// instantKinds are held as microseconds.
var instantKinds = []plan.Kind{plan.Timestamp, plan.TimestampTZ, plan.Time}

// multiplyAdd is a function that the engine adds to plans.
const multiplyAdd = "multiply_add"

func init() {
	numbers.declare(multiplyAdd, "a × b + c, rounded once, as quantiles need. DuckDB has no such function.",
		takes(plan.Float64, plan.Float64, plan.Float64).gives(plan.Float64).runs(map3(multiplyAdd, "", math.FMA).calls("fma")))
	// A fraction keeps its type, as DuckDB reckons exactly with a decimal one.
	of := func(result func(plan.Type) plan.Type, kinds []plan.Kind, more ...plan.Kind) (all []overload) {
		for _, k := range kinds {
			all = append(all, takes(append([]plan.Kind{k, anyKind}, more...)...).binds(bindFractions(result)))
		}
		return all
	}
	dated := append([]plan.Kind{plan.Date}, instantKinds...)
	sampled := []plan.Kind{plan.Int16, plan.Int32, plan.Int64, plan.Int128, plan.Decimal, plan.Float64}
	sampledToo := append([]plan.Kind{plan.Int8, plan.Float32}, sampled...)
	statistics.declare("quantile_cont", "The value at a constant fraction of the way from the least to the greatest, between two neighbours if "+
		"need be. A list of fractions gives a list, and a negative one counts from the greatest.", of(midwayType, slices.Concat(numberKinds, dated))...).follows(quantiles(continuous))
	statistics.declare("quantile_disc, quantile", "As `quantile_cont`, but the least value that has that fraction at or below it.",
		takes(anyKind, anyKind).binds(bindFractions(ownType))).follows(quantiles(discrete))
	statistics.declare("approx_quantile", "A quantile that takes each value to lie in the middle of its share. It is not approximate.",
		of(ownType, slices.Concat(sampled, dated))...).overRows = quantiles(centred)
	statistics.declare("reservoir_quantile", "The lower of the values that `quantile_cont` lies between. It uses every row, whatever size of sample is given.",
		of(ownType, sampledToo)...).also(of(ownType, sampledToo, plan.Int32)...).overRows = quantiles(lower)
	statistics.declare("median", "`quantile_cont` at 0.5, or `quantile_disc` for a type with nothing between its values.",
		takes(anyKind).becomes(func(e *plan.Expr) *plan.Expr { return plan.Call(e.Name, midwayType(e.Type), e.Args...) })).
		overRows = func(r rows) *plan.Expr { return median(r, r.Args[0], r.Col.Type) }

	mad := statistics.declare("mad", "The median distance from the median.", takes(plan.Float64).gives(plan.Float64), takes(plan.Float32).gives(plan.Float32)).
		also(takes(anyKind).gives(plan.Float64).over(integerKinds...)...).also(takes(plan.Decimal).gives(plan.Decimal)).
		also(takes(anyKind).gives(plan.Interval).over(append(instantKinds, plan.Date)...)...)
	mad.overRows, mad.needsList = medianDistance, always
}

func ownType(t plan.Type) plan.Type { return t }

// midwayType is the type of a value between two of type t.
func midwayType(t plan.Type) plan.Type {
	switch {
	case t.IsInteger() || t.Kind == plan.Null:
		return double
	case t == date:
		return timestamp
	}
	return t
}

func bindFractions(result func(plan.Type) plan.Type) func(*plan.Expr) (*plan.Expr, error) {
	return func(e *plan.Expr) (*plan.Expr, error) {
		const wanted = "the second argument of %s must be a constant from -1 to 1, or a list of them"
		if !isLiteral(e.Args[1]) {
			return nil, fault.New(fault.Query, wanted, e.Name)
		}
		for _, f := range fractionsIn(e.Args[1]) {
			if !isLiteral(f.Expr) || !f.Type.IsNumber() || !(math.Abs(f.value()) <= 1) {
				return nil, fault.New(fault.Query, wanted, e.Name)
			}
		}
		if e.Type = result(e.Args[0].Type); e.Args[1].Type.Kind == plan.List {
			e.Type = plan.ListOf(e.Type)
		}
		return e, nil
	}
}

// fraction is a literal number.
type fraction struct{ *plan.Expr }

func fractionsIn(e *plan.Expr) (all []fraction) {
	if e.Type.Kind != plan.List {
		return []fraction{{e}}
	}
	for t, v := range packed.Parts(e.Type, e.Value.Str) {
		all = append(all, fraction{plan.Lit(t, v)})
	}
	return all
}

func (f fraction) value() float64 {
	if f.Type.IsFloat() {
		return f.Value.Float
	}
	return f.Value.Int.Float64() / math.Pow10(int(f.Type.Scale))
}

func (f fraction) size() *plan.Expr { return float(math.Abs(f.value())) }

var half = fraction{float(0.5)}

// ranking is a frame's values in order.
type ranking struct {
	count *plan.Expr
	at    func(place *plan.Expr) *plan.Expr // place is a BIGINT, from 0
}

func (r rows) ranking(value *plan.Expr, desc bool) ranking {
	r, pick := r.having(value).picker(ascending(value))
	count := r.count()
	return ranking{count, func(place *plan.Expr) *plan.Expr {
		if desc {
			place = minus(minus(count, num(1)), place)
		}
		return pick(value, place)
	}}
}

// A quantileRule finds the value, of type t, at the size of a fraction.
type quantileRule func(k ranking, f fraction, t plan.Type) *plan.Expr

func quantiles(rule quantileRule) func(rows) *plan.Expr {
	return func(r rows) *plan.Expr {
		one := func(f fraction, t plan.Type) *plan.Expr {
			desc := len(r.OrderBy) == 1 && r.OrderBy[0].Desc
			return rule(r.ranking(r.Args[0], desc != (f.value() < 0)), f, t)
		}
		if r.Args[1].Type.Kind != plan.List {
			return one(fraction{r.Args[1]}, r.Col.Type)
		}
		list := bytesLit(r.Col.Type, "")
		if fractions := fractionsIn(r.Args[1]); len(fractions) > 0 {
			list = plan.Call("list_value", r.Col.Type)
			for _, f := range fractions {
				list.Args = append(list.Args, one(f, r.Col.Type.Element()))
			}
		}
		return provided(versusZero(plan.OpGt, r.ranking(r.Args[0], false).count), list)
	}
}

func wholePart(x *plan.Expr) *plan.Expr { return plan.Cast(applied("floor", x), bigint) }

func discrete(k ranking, f fraction, _ plan.Type) *plan.Expr {
	n := plan.Cast(k.count, double)
	above := wholePart(minus(n, times(n, f.size())))
	if f.Type.IsExact() && f.Type.Scale <= 18 {
		unit, size := wide.Pow10(int(f.Type.Scale)), f.Value.Int.Int64()
		rest := held(hugeint, unit.Sub(wide.From(max(size, -size))))
		above = plan.Cast(quo(times(plan.Cast(k.count, hugeint), rest), held(hugeint, unit)), bigint)
	}
	return k.at(applied("greatest", minus(minus(k.count, above), num(1)), num(0)))
}

// along is how many steps a fraction of the way from the first value to the last is.
func (k ranking) along(f fraction) *plan.Expr {
	return times(plan.Cast(minus(k.count, num(1)), double), f.size())
}

func lower(k ranking, f fraction, _ plan.Type) *plan.Expr { return k.at(wholePart(k.along(f))) }

func continuous(k ranking, f fraction, t plan.Type) *plan.Expr { return k.between(k.along(f), t) }

func centred(k ranking, f fraction, t plan.Type) *plan.Expr {
	place := minus(times(plan.Cast(k.count, double), f.size()), float(0.5))
	return k.between(applied("greatest", applied("least", place, k.along(fraction{float(1)})), float(0)), t)
}

// between is the value, of type t, at a place that need not be whole.
func (k ranking) between(place *plan.Expr, t plan.Type) *plan.Expr {
	below := wholePart(place)
	low, high := plan.Cast(k.at(below), t), plan.Cast(k.at(plan.Cast(applied("ceil", place), bigint)), t)
	share := minus(place, plan.Cast(below, double))
	value := blend(low, high, share)
	if t.Kind == plan.Decimal && t.Precision > 18 {
		// A DOUBLE has too few digits for these, so as in DuckDB only their difference becomes one, if that fits 128 bits.
		from, to := retype(low, hugeint), retype(high, hugeint)
		step := plan.Cast(applied("trunc", times(plan.Cast(plan.Call(plan.OpSub, hugeint, to, from), double), share)), hugeint)
		near := test(plan.OpLt, applied("abs", minus(onLine(high), onLine(low))), float(1.7e38))
		value = when(near, retype(plan.Call(plan.OpAdd, hugeint, from, step), t), value)
	}
	return when(versusZero(plan.OpEq, share), low, value)
}

// onLine is a number, date or time as a DOUBLE, in units of its last digit.
func onLine(e *plan.Expr) *plan.Expr {
	if !e.Type.IsFloat() {
		e = retype(e, hugeint)
	}
	return plan.Cast(e, double)
}

// blend is the value that lies a share of the way from a to b. As in DuckDB it is found in floating point, and then
// a time is rounded and any other exact value cut short.
func blend(a, b, share *plan.Expr) *plan.Expr {
	t := a.Type
	from, to := onLine(a), onLine(b)
	mixed := applied(multiplyAdd, from, minus(float(1), share), times(to, share))
	switch {
	case t.IsFloat():
		return plan.Cast(mixed, t)
	case slices.Contains(instantKinds, t.Kind):
		mixed = applied("round", mixed)
	default:
		mixed = applied("trunc", applied(multiplyAdd, share, minus(to, from), from))
	}
	// Past the ends of the type there is no such value, unless only rounding has carried it there.
	limits := t.Range()
	inside := plan.And(test(plan.OpGt, mixed, float(limits.Lo.Float64())), test(plan.OpLt, mixed, float(limits.Hi.Float64())))
	nearer := when(test(plan.OpLt, share, float(0.5)), a, b)
	amid := plan.And(versusZero(plan.OpGe, share), test(plan.OpLe, share, float(1)))
	return when(inside, retype(plan.Cast(mixed, hugeint), t), provided(amid, nearer))
}

func median(r rows, value *plan.Expr, t plan.Type) *plan.Expr {
	switch {
	case t == interval:
		k := r.ranking(value, false)
		lengths := ranking{k.count, func(place *plan.Expr) *plan.Expr { return retype(OrderKey(k.at(place)), timestamp) }}
		even := versusZero(plan.OpEq, rem(k.count, num(2)))
		return when(even, intervalOfLength(continuous(lengths, half, timestamp)), lower(k, half, t))
	case t.IsNumber() || slices.Contains(instantKinds, t.Kind):
		return continuous(r.ranking(value, false), half, t)
	}
	return discrete(r.ranking(value, false), half, t)
}

// intervalOfLength is the microseconds that hold e, as days and a time.
func intervalOfLength(e *plan.Expr) *plan.Expr {
	micros := retype(e, bigint)
	return intervalOf(num(0), quo(micros, microsPerDay), rem(micros, microsPerDay))
}

func medianDistance(r rows) *plan.Expr {
	t := midwayType(r.Args[0].Type)
	value, middle := plan.Cast(r.Args[0], t), median(r, r.Args[0], t)
	if t.IsFloat() {
		return median(r, applied("abs", minus(value, middle)), t)
	}
	distance := applied("abs", minus(retype(value, hugeint), retype(middle, hugeint)))
	if t.Kind != plan.Decimal {
		return intervalOfLength(median(r, retype(distance, timestamp), timestamp))
	}
	wider := sumType(t) // a distance may be twice the largest value
	return plan.Cast(median(r, retype(distance, wider), wider), t)
}
