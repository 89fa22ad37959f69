package functions

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// This file gives 'infinity' and '-infinity' their meaning in every call and cast that is declared for dates or timestamps.
// Their expansions know only finite moments, and are put behind a guard here.

// UnlessInfinite names the call that is its first argument, or its second in the rows where any later one is an infinite
// moment. A NULL that makes the first NULL makes the call NULL. Only expansions make it, and lowering leaves it out when
// the moments' ranges show them to be finite.
const UnlessInfinite = "unless_infinite"

func unlessInfinite(finite, otherwise *plan.Expr, moments ...*plan.Expr) *plan.Expr {
	if len(moments) == 0 {
		return finite
	}
	return plan.Call(UnlessInfinite, finite.Type, append([]*plan.Expr{finite, otherwise}, moments...)...)
}

func chooseByInfinity(e *plan.Expr) *plan.Expr {
	var tests []*plan.Expr
	for _, moment := range e.Args[2:] {
		tests = append(tests, test(plan.OpEq, moment, endOfTime(moment.Type, 1)), test(plan.OpEq, moment, endOfTime(moment.Type, -1)))
	}
	return when(test(plan.OpOr, tests...), e.Args[1], e.Args[0])
}

func endOfTime(t plan.Type, sign int64) *plan.Expr {
	return plan.Lit(t, plan.IntValue(sign*t.Infinity()))
}

func isMoment(t plan.Type) bool { return t.Infinity() != 0 }

// takesMoment reports whether o names a moment among its parameters. One that takes any type does not look inside it.
func (o overload) takesMoment() bool {
	return slices.ContainsFunc(o.params, func(k plan.Kind) bool { return isMoment(plan.Of(k)) })
}

// convertsMoment is false for a cast to text, since the kernels that spell moments know the infinite ones.
func convertsMoment(from, to plan.Type) bool {
	return from != to && isMoment(from) && (isMoment(to) || to == timeOfDay)
}

func (f expansion) guardedIf(needed bool) expansion {
	if f == nil || !needed {
		return f
	}
	return func(e *plan.Expr) *plan.Expr { return guarded(e, f(e)) }
}

func (f zonedExpansion) guardedIf(needed bool) zonedExpansion {
	if f == nil || !needed {
		return f
	}
	return func(e *plan.Expr, z timeZone) *plan.Expr { return guarded(e, f(e, z)) }
}

// guarded computes e, given how to for finite moments. Unless it is named here, a call that gives a moment keeps the
// infinity of the first that it takes, and any other is NULL.
func guarded(e, finite *plan.Expr) *plan.Expr {
	moments := slices.DeleteFunc(slices.Clone(e.Args), func(a *plan.Expr) bool { return !isMoment(a.Type) })
	instead := func(value *plan.Expr) *plan.Expr {
		return unlessInfinite(finite, unlessNull(value, e.Args...), moments...)
	}
	bySign := func(above, below *plan.Expr) *plan.Expr { return when(versusZero(plan.OpGt, moments[0]), above, below) }
	switch {
	case e.Is("isinf"), e.Is("isfinite"):
		return instead(plan.BoolLit(e.Is("isinf")))
	case e.Is("strftime"):
		return instead(bySign(plan.StringLit("infinity"), plan.StringLit("-infinity")))
	case e.Is("subtract") && e.Type == interval:
		return instead(failure(e.Type, "cannot subtract infinite timestamps; test them with isfinite"))
	case e.Is("range"), e.Is("generate_series"):
		return instead(failure(e.Type, InfiniteSeries))
	case e.Is("last_day"), !isMoment(e.Type):
		return unlessInfinite(finite, plan.NullOf(e.Type), moments...)
	}
	if (e.Is("add") || e.Is("subtract") || ShiftsDate(e)) && mayOverflow(finite, e.Args) {
		finite = unlessInfinite(finite, failure(e.Type, "overflow: the result is out of range for "+e.Type.String()), finite)
	}
	kept := unlessNull(bySign(endOfTime(e.Type, 1), endOfTime(e.Type, -1)), e.Args...)
	return unlessInfinite(unlessInfinite(finite, kept, moments[0]), plan.NullOf(e.Type), moments[1:]...)
}

// mayOverflow reports whether a sum must be kept from reaching infinity. One that cannot leave its type is checked only if it
// is known to, since the optimizer does not move what can fail.
func mayOverflow(sum *plan.Expr, terms []*plan.Expr) bool {
	r, _ := unchecked(sum)
	return canFailAbove(sum, terms) || r.Lo == r.Hi && sum.Type.InfiniteName(r.Lo.Int64()) != ""
}

// InfiniteSeries is the failure of a series over time that has no start or no end.
const InfiniteSeries = "a series cannot start or stop at infinity"

// ShiftsDate reports whether e adds days to a date or takes them from it. Unlike other uses of those operators, it must
// be expanded.
func ShiftsDate(e *plan.Expr) bool {
	return e.Type == date && (e.Is(plan.OpAdd) || e.Is(plan.OpSub)) && (e.Args[0].Type == date || e.Args[1].Type == date)
}

func shiftDate(e *plan.Expr) *plan.Expr {
	return guarded(e, plan.Call(e.Name, date, asDays(e.Args[0]), asDays(e.Args[1])))
}

func asDays(x *plan.Expr) *plan.Expr {
	if x.Type == date {
		return retype(x, integer)
	}
	return x
}
