package functions

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the aggregates that are made of moments.

const statistics topic = "Statistical aggregates"

// moments are the sums over a call's values: x is its last argument, and y its first. A row with a NULL counts for none.
type moments struct {
	x, y *plan.Expr
	add  addAggregate
}

func momentsOf(a plan.Agg, add addAggregate) moments {
	x, y := a.Args[len(a.Args)-1], a.Args[0]
	if len(a.Args) > 1 {
		x, y = unlessNull(x, y), unlessNull(y, x)
	}
	return moments{x, y, add}
}

func (m moments) count() *plan.Expr { return m.add(plan.AggCount, bigint, m.x) }
func (m moments) n() *plan.Expr     { return plan.Cast(m.count(), double) }
func (m moments) xy() *plan.Expr    { return m.add(plan.AggComoment, double, m.x, m.y) }
func (m moments) xx() *plan.Expr    { return m.add(plan.AggComoment, double, m.x, m.x) }
func (m moments) yy() *plan.Expr    { return m.add(plan.AggComoment, double, m.y, m.y) }

func (m moments) mean(value *plan.Expr) *plan.Expr {
	return ratio(m.add(plan.AggSum, double, value), m.n())
}

// per divides a sum by the number of values less lost.
func (m moments) per(sum *plan.Expr, lost int64) *plan.Expr {
	return provided(test(plan.OpGt, m.count(), num(lost)), ratio(sum, minus(m.n(), float(float64(lost)))))
}

func init() {
	one, two := takes(plan.Float64).gives(plan.Float64), takes(plan.Float64, plan.Float64).gives(plan.Float64)
	type formula = func(m moments) *plan.Expr
	declare := func(names, doc string, o overload, compute formula) *function {
		f := statistics.declare(names, doc, o)
		f.decompose = func(a plan.Agg, add addAggregate) *plan.Expr { return compute(momentsOf(a, add)) }
		return f
	}
	spread := func(names, doc string, o overload, compute formula) { declare(names, doc, o, compute).spread = true }
	root := func(x *plan.Expr) *plan.Expr { return applied("sqrt", x) }
	correlation := func(m moments) *plan.Expr { return ratio(m.xy(), times(root(m.xx()), root(m.yy()))) }

	spread("var_samp, variance", "The variance of a sample. NULL for fewer than two values.", one, func(m moments) *plan.Expr { return m.per(m.xx(), 1) })
	spread("var_pop", "The variance of a population.", one, func(m moments) *plan.Expr { return m.per(m.xx(), 0) })
	spread("stddev_samp, stddev", "The square root of `var_samp`.", one, func(m moments) *plan.Expr { return root(m.per(m.xx(), 1)) })
	spread("stddev_pop", "The square root of `var_pop`.", one, func(m moments) *plan.Expr { return root(m.per(m.xx(), 0)) })
	spread("sem", "The standard error of the mean, from `stddev_pop`.", one, func(m moments) *plan.Expr { return ratio(root(m.xx()), m.n()) })
	spread("skewness", "The skewness of a sample.", one, skewness)
	spread("kurtosis", "The excess kurtosis of a sample.", one, sampleKurtosis)
	spread("kurtosis_pop", "The excess kurtosis of a population.", one, func(m moments) *plan.Expr { return minus(kurtosis(m), float(3)) })

	spread("covar_samp", "The covariance of a sample.", two, func(m moments) *plan.Expr { return m.per(m.xy(), 1) })
	spread("covar_pop", "The covariance of a population.", two, func(m moments) *plan.Expr { return m.per(m.xy(), 0) })
	spread("corr", "The correlation coefficient. NaN if either argument is constant.", two, correlation)
	spread("regr_slope", "The slope of the least-squares line of y on x. Like all `regr_` functions it takes (y, x).", two,
		func(m moments) *plan.Expr { return ratio(m.xy(), m.xx()) })
	spread("regr_r2", "The square of `corr`. NULL if x is constant, and otherwise 1 if y is.", two, func(m moments) *plan.Expr {
		r := correlation(m)
		return provided(versusZero(plan.OpNe, m.xx()), when(versusZero(plan.OpEq, m.yy()), float(1), times(r, r)))
	})
	spread("regr_sxx", "The sum of the squares of x's distances from its mean.", two, moments.xx)
	spread("regr_syy", "The same for y.", two, moments.yy)
	spread("regr_sxy", "The sum of the products of the two distances.", two, moments.xy)
	declare("regr_intercept", "Where the least-squares line has x = 0. NULL if the slope is NaN.", two, func(m moments) *plan.Expr {
		slope := ratio(m.xy(), m.xx())
		return provided(not(applied("isnan", slope)), minus(m.mean(m.y), times(slope, m.mean(m.x))))
	})
	declare("regr_avgx", "The mean of x, over the rows that have both.", two, func(m moments) *plan.Expr { return m.mean(m.x) })
	declare("regr_avgy", "The mean of y, over the rows that have both.", two, func(m moments) *plan.Expr { return m.mean(m.y) })
	declare("regr_count", "The number of rows that have both.", two.gives(plan.Uint32),
		func(m moments) *plan.Expr { return plan.Cast(m.count(), plan.Of(plan.Uint32)) }).counts = true

	declare("geomean, geometric_mean", "The geometric mean.", one, func(m moments) *plan.Expr { return applied("exp", m.mean(applied("ln", m.x))) })
	declare("weighted_avg, wavg", "The mean of the first argument, weighted by the second.", two, func(m moments) *plan.Expr {
		return ratio(m.add(plan.AggSum, double, times(m.x, m.y)), m.add(plan.AggSum, double, m.x))
	})
}

// MeasuresSpread reports whether an aggregate, by the name that plans use, is the same when a constant is taken from
// every value of an argument. DecomposeAggregate is accurate for such a one only if the values lie around zero.
func MeasuresSpread(name string) bool { return declared[name].spread }

// IsVariance reports whether a follows from the count and the variance of its one argument. That may then be a BIGINT among the
// SmallIntegers, in place of a DOUBLE.
func IsVariance(a plan.Agg) bool {
	return MeasuresSpread(a.Func) && len(a.Args) == 1 &&
		madeOf(plan.Agg{Func: a.Func, Args: []*plan.Expr{float(0)}}, func(fn string, _ plan.Type) bool { return fn == plan.AggCount || fn == plan.AggComoment })
}

// SmallIntegers are those of which a group's count, times the sum of their squares, fits 128 bits for up to 2^39 rows.
var SmallIntegers = wide.Between(-1<<24, 1<<24)

// comomentFromSums is plan.AggComoment of two values that are NULL in the same rows.
func comomentFromSums(x, y *plan.Expr, add addAggregate) *plan.Expr {
	if huge := plan.Of(plan.Int128); x.Type.IsExact() {
		n, sum := add(plan.AggCount, bigint, x), add(plan.AggSum, huge, x)
		scaled := plan.Call(plan.OpMul, huge, plan.Cast(n, huge), add(plan.AggSum, huge, plan.Call(plan.OpMul, bigint, x, x)))
		return ratio(plan.Cast(plan.Call(plan.OpSub, huge, scaled, plan.Call(plan.OpMul, huge, sum, sum)), double), plan.Cast(n, double))
	}
	sum := func(value *plan.Expr) *plan.Expr { return add(plan.AggSum, double, value) }
	moment := minus(sum(times(x, y)), ratio(times(sum(x), sum(y)), plan.Cast(add(plan.AggCount, bigint, x), double)))
	if x.Equal(y) {
		return when(versusZero(plan.OpLt, moment), float(0), moment)
	}
	return moment
}

// central is the mean of the power, from 2 to 4, of x's distance from its mean.
func (m moments) central(power int) *plan.Expr {
	// Horner's rule, on the binomial expansion.
	mean, raised := m.mean(m.x), m.x
	total, binomial := times(mean, float(float64(power-1))), float64(power)
	for k := 2; k <= power; k++ {
		raised, binomial = times(raised, m.x), binomial*float64(power-k+1)/float64(k)
		total = minus(times(float(binomial), m.mean(raised)), times(total, mean))
	}
	return total
}

// standardized is a central moment in units of the deviation. It is NULL if all values are equal.
func (m moments) standardized(power int) *plan.Expr {
	varies := test(plan.OpLt, m.add(plan.AggMin, double, m.x), m.add(plan.AggMax, double, m.x))
	variance := m.central(2)
	return provided(plan.And(varies, versusZero(plan.OpGt, variance)), ratio(m.central(power), applied("pow", variance, float(float64(power)/2))))
}

func skewness(m moments) *plan.Expr {
	n := m.n()
	return m.per(times(m.standardized(3), applied("sqrt", times(n, minus(n, float(1))))), 2)
}

func kurtosis(m moments) *plan.Expr { return m.standardized(4) }

func sampleKurtosis(m moments) *plan.Expr {
	less := func(k float64) *plan.Expr { return minus(m.n(), float(k)) }
	return m.per(ratio(times(less(1), minus(times(less(-1), kurtosis(m)), times(float(3), less(1)))), less(2)), 3)
}
