package querygen

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

func (g *generator) comparison() string {
	return pick(g, " = ", " = ", " <> ", " <> ", " < ", " <= ", " > ", " >= ", " is distinct from ", " is not distinct from ")
}

// compares reports whether two expressions have a common type that holds the values of both.
func compares(a, b expr) bool {
	narrow := func(e expr) bool {
		return e.bound > 0 && e.bound < 1e6 && e.typ.Kind != plan.Float32 && e.typ.Scale <= 10
	}
	moment := func(e expr) bool { return e.typ == date || e.typ == timestamp }
	modest := func(e expr) bool { return e.typ.IsExact() && e.typ.Kind != plan.Int128 && e.typ.Precision <= 18 }
	floats := a.typ.IsNumber() && b.typ.IsNumber() && (a.typ.IsFloat() || b.typ.IsFloat())
	return a.typ == b.typ || a.typ.IsInteger() && b.typ.IsInteger() || narrow(a) && narrow(b) || moment(a) && moment(b) ||
		modest(a) && modest(b) || floats
}

// like draws something to compare with an expression.
func (g *generator) like(s scope, a expr, depth int) expr {
	e, ok := g.column(s, func(e expr) bool { return compares(a, e) })
	switch {
	case ok && g.chance(0.3):
	case g.chance(0.5):
		e = g.of(s, a.typ, depth)
	default:
		return g.constantLike(a)
	}
	if e.String() == a.String() && g.chance(0.9) {
		return g.constantLike(a)
	}
	return e
}

func (g *generator) constantLike(a expr) expr {
	if !a.constant && a.typ.Kind >= plan.Date && a.typ.Kind <= plan.Interval && g.chance(0.2) {
		// A string takes the type that it meets.
		return expr{node: cat(quote(g.value(a.typ, false))), typ: varchar, constant: true}
	}
	if a.stored != nil && g.chance(0.7) {
		return expr{typ: a.typ, bound: a.bound, tied: a.tied, constant: true}.spelled(spell(pick(g, a.stored...), a.typ))
	}
	if a.typ.IsNumber() && g.chance(0.4) {
		if e := g.literal(pick(g, integer, integer, bigint, decimals[0], double)); compares(a, e) {
			return e
		}
	}
	return g.literal(a.typ)
}

func (g *generator) comparables(s scope, depth int) (a, b expr) {
	a = g.any(s, depth)
	return a, g.like(s, a, depth)
}

// predicate draws a condition that cannot fail.
func (g *generator) predicate(s scope, depth int) expr {
	less, not := max(depth-1, 0), pick(g, "", " not")
	switch n := g.IntN(20); {
	case n < 5 && depth > 0:
		a, b := g.predicate(s, less), g.predicate(s, less)
		return from(boolean, format(pick(g, "($1 and $2)", "($1 or $2)", "($1 or $2)"), a, b), a, b)
	case n < 6 && depth > 0:
		a := g.predicate(s, less)
		return from(boolean, format(pick(g, "(not $1)", "(not $1)", "($1 is"+not+" true)", "($1 is"+not+" false)"), a), a)
	case n < 10 && depth > 0 && g.affords(s):
		return g.subqueryPredicate(s)
	case n == 10 || n == 11:
		a := g.any(s, less)
		return from(boolean, cat("(", a, pick(g, " is null)", " is not null)", " is not null)")), a)
	case n == 12:
		a := g.any(s, less)
		lo, hi := g.of(s, a.typ, 0), g.literal(a.typ)
		return from(boolean, cat("(", a, not, " between ", lo, " and ", hi, ")"), a, lo)
	case n == 13:
		a := g.any(s, less)
		first := g.like(s, a, 0)
		if !compares(a, first) {
			first = g.literal(a.typ)
		}
		items := list(", ", first.node)
		// A long list becomes a join.
		for range pick(g, 1, 2, 3, 5, 8, 40) {
			item := g.literal(first.typ)
			if first.typ == a.typ && g.chance(0.3) {
				item = g.like(scope{}, a, 0)
			}
			if item.typ == first.typ && (!strings.HasPrefix(item.String(), "null") || g.chance(0.3)) {
				items.kids = append(items.kids, optional(item))
			}
		}
		return from(boolean, cat("(", a, not, " in (", items, "))"), a, first)
	case n == 14:
		a := g.of(s, varchar, less)
		return from(boolean, cat("(", a, not, pick(g, " like ", " like ", " ilike "), pick(g, likePatterns...), ")"), a)
	case n == 15:
		if e, ok := g.column(s, isType(boolean)); ok {
			return e
		}
	case n == 17 && g.chance(0.4):
		a, b := g.any(s, 0), g.any(s, 0)
		if !usable(plan.ListOf(a.typ)) || !usable(plan.ListOf(b.typ)) {
			break
		}
		if g.chance(0.5) && !s.light && g.fuel > 0 {
			e := from(boolean, cat("(", a, pick(g, " = any ", " < all ", " <> all "), "(", g.of(s.lightened(), plan.ListOf(a.typ), 0), "))"))
			e.heavy = true
			return e
		}
		c, d := g.of(s, a.typ, 0), g.of(s, b.typ, 0)
		return from(boolean, cat("((", a, ", ", b, ")", g.comparison(), "(", c, ", ", d, "))"), a, b, c, d)
	case n == 16 && depth > 0 && g.chance(3*g.variety):
		if e, ok := g.call(s, &boolean, depth, false); ok {
			return e
		}
	}
	a, b := g.comparables(s, less)
	return from(boolean, cat("(", a, g.comparison(), b, ")"), a, b)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a[:min(len(a), 4)], func(v string) bool { return slices.Contains(b, v) })
}

// link draws a comparison between a column of each of two scopes, most often of the kind that keys have.
func (g *generator) link(left, right scope, operator string) expr {
	left.outer, right.outer = nil, nil
	for range 4 {
		suits := anything
		if g.chance(0.5) {
			suits = func(e expr) bool { return e.typ.IsInteger() || e.typ.Kind == plan.String }
		}
		a, ok := g.column(left.lightened(), suits)
		if !ok {
			continue
		}
		if g.chance(0.15) {
			a = g.of(left.lightened(), a.typ, 1)
		}
		b, ok := g.column(right.lightened(), func(b expr) bool { return a.typ == b.typ && overlap(a.stored, b.stored) })
		if !ok || g.chance(0.3) {
			b, ok = g.column(right.lightened(), func(b expr) bool { return compares(a, b) })
		}
		if ok {
			if g.chance(0.5) {
				a, b = b, a
			}
			return from(boolean, cat("(", a, operator, b, ")"))
		}
	}
	return from(boolean, cat("true"))
}
