package querygen

import (
	"fmt"
	"math"
	"slices"

	"github.com/gqe/gqe/plan"
)

// expr is an expression, with what is known of its values.
type expr struct {
	*node
	typ plan.Type
	// bound, unless it is zero, is above the size of a number, which if it is a float has few enough bits to add exactly.
	bound float64
	// tied says that only its value is determined and not its spelling: 0.0 may be -0.0, and 1 month may be 30 days.
	tied bool
	// rough says that its last digits are not determined, so that it can be shown but not compared.
	rough    bool
	constant bool
	// stored has values that a column of a table takes, so that a comparison with a constant can hold.
	stored []string
	// heavy says that it has a subquery, an aggregate or a window function, which TRY refuses.
	heavy bool
}

// spelled gives an expression its text, which any expression within it that is as well known may replace.
func (e expr) spelled(n *node) expr {
	e.node = cat(n)
	e.class = fmt.Sprint(e.typ, e.bound > 0, e.tied, e.rough)
	if e.typ == boolean {
		e.plain = []string{"true", "false"}
	}
	return e
}

// from is an expression of a type that is computed from some others.
func from(t plan.Type, n *node, args ...expr) expr {
	e := expr{typ: t, tied: holdsFloat(t)}
	for _, a := range args {
		e.heavy = e.heavy || a.heavy
		e.tied = e.tied || a.tied && t.Kind == plan.Interval
	}
	return e.spelled(n)
}

// oneOf is an expression whose value is that of one of some others of its type.
func oneOf(n *node, choices []expr, others ...expr) expr {
	e := from(choices[0].typ, n, slices.Concat(choices, others)...)
	for _, c := range choices {
		if e.bound = max(e.bound, c.bound); c.bound == 0 {
			e.bound = 0
			break
		}
	}
	return e.spelled(n)
}

// merged is a value after equal ones have been taken for the same.
func (e expr) merged() expr {
	e.tied = holdsFloat(e.typ) || e.typ.Kind == plan.Interval
	return e
}

// scope is what an expression may read.
type scope struct {
	columns []expr
	outer   *scope
	// rows is at least how many rows compute the expression, which limits the size of its subqueries.
	rows int
	// light forbids what is heavy.
	light bool
	// inCall says that a TRY around it would turn its failure into a value, which would then depend on the plan.
	inCall bool
}

func (s scope) lightened() scope {
	s.light = true
	return s
}

// column draws a column that is not rough and suits, if there is one.
func (g *generator) column(s scope, suits func(expr) bool) (expr, bool) {
	if s.outer != nil && g.chance(0.15) {
		outer := *s.outer
		outer.light = s.light
		if e, ok := g.column(outer, suits); ok {
			return e, true
		}
	}
	var fit []expr
	for _, c := range s.columns {
		if !c.rough && (!c.heavy || !s.light) && suits(c) {
			fit = append(fit, c)
		}
	}
	if fit == nil {
		return expr{}, false
	}
	e := pick(g, fit...)
	return e.spelled(e.node), true
}

func anything(expr) bool { return true }

// any draws an expression of whatever type.
func (g *generator) any(s scope, depth int) expr {
	e, ok := g.column(s, anything)
	switch {
	case depth > 0 && g.chance(g.variety):
		if e, ok := g.call(s, nil, depth, false); ok {
			return e
		}
	case ok && (depth == 0 || g.chance(0.6)):
		return e
	case ok && g.chance(0.2):
		return g.mixed(s, e)
	case ok && g.chance(0.7):
		return g.of(s, e.typ, depth)
	}
	return g.of(s, g.anyType(), depth)
}

// of draws an expression of a type.
func (g *generator) of(s scope, t plan.Type, depth int) expr {
	if depth > 0 && g.chance(g.variety*0.7) {
		if e, ok := g.call(s, &t, depth, false); ok {
			return e
		}
	}
	if depth > 0 && g.chance(0.5) {
		switch n := g.IntN(10); {
		case t == boolean:
			return g.predicate(s, depth)
		case n < 2 && g.affords(s):
			return g.scalarSubquery(s, t)
		case n < 6 && t.IsNumber():
			if e, ok := g.arithmetic(s, depth); ok && e.typ == t {
				return e
			}
		}
		return g.conditional(s, t, depth)
	}
	if e, ok := g.column(s, isType(t)); ok && g.chance(0.85) {
		return e
	}
	// Most casts of text give NULL.
	text := g.chance(0.15)
	if e, ok := g.column(s.lightened(), func(e expr) bool { return castable(e, t) && (text || e.typ != varchar) }); ok && g.chance(0.6) {
		return g.cast(e, t)
	}
	return g.literal(t)
}

func (g *generator) conditional(s scope, t plan.Type, depth int) expr {
	a, b := g.of(s, t, depth-1), g.of(s, t, depth-1)
	switch g.IntN(6) {
	case 0, 1:
		return oneOf(format("coalesce($1, $2)", a, b), []expr{a, b})
	case 2:
		return oneOf(format("nullif($1, $2)", a, b), []expr{a}, b)
	case 3:
		if t.Kind != plan.Interval && t.Kind != plan.JSON {
			return oneOf(format(pick(g, "least", "greatest")+"($1, $2)", a, b), []expr{a, b})
		}
	case 4:
		x, y := g.comparables(s, 0)
		return oneOf(format("case $1 when $2 then $3 else $4 end", x, y, a, b), []expr{a, b}, x, y)
	}
	when := g.predicate(s, depth-1)
	if g.chance(0.2) {
		next, c := g.predicate(s, 0), g.literal(t)
		return oneOf(format("case when $1 then $2 when $3 then $4 else $5 end", when, a, next, c, b), []expr{a, b, c}, when, next)
	}
	if g.chance(0.3) {
		return oneOf(format("case when $1 then $2 end", when, a), []expr{a}, when)
	}
	return oneOf(format("case when $1 then $2 else $3 end", when, a, b), []expr{a, b}, when)
}

// mixed draws a choice between an expression and one that may be of another type.
func (g *generator) mixed(s scope, a expr) expr {
	b, ok := g.column(s, func(b expr) bool { return compares(a, b) })
	if !ok || a.typ.Kind == plan.Interval || a.typ.Kind == plan.JSON {
		return a
	}
	template := pick(g, "coalesce($1, $2)", "greatest($1, $2)", "case when $1 < $2 then $2 else $1 end")
	t, ok := typeOf(template, []expr{a, b})
	if !ok {
		return a
	}
	return from(t, format(template, a, b), a, b)
}

// tame draws a number that has a bound.
func (g *generator) tame(s scope, depth int) expr {
	if depth > 0 && g.chance(0.3) {
		if e, ok := g.arithmetic(s, depth); ok {
			return e
		}
	}
	if e, ok := g.column(s, func(e expr) bool { return e.bound > 0 }); ok && g.chance(0.9) {
		return e
	}
	if g.chance(0.2) {
		return expr{typ: plan.DecimalOf(2, 1), bound: 10, constant: true}.spelled(cat(g.IntN(9)+1, ".5"))
	}
	return expr{typ: integer, bound: 10, constant: true}.spelled(cat(g.IntN(10)))
}

// arithmetic draws some that cannot fail, and so needs no TRY to hide it from the optimizer.
func (g *generator) arithmetic(s scope, depth int) (expr, bool) {
	a, b, n := g.tame(s, depth-1), g.tame(s, depth-1), 1+g.IntN(5)
	template, bound := pick(g, "($1 + $2)", "($1 - $2)"), a.bound+b.bound
	switch g.IntN(7) {
	case 6:
		if a.typ.IsInteger() && b.typ.IsInteger() {
			template, bound = pick(g, "case when $2 <> 0 then $1 // $2 end", "case when $2 = 0 then $1 else $1 % $2 end", "($1 // nullif($2, 0))"), a.bound
		}
	case 0:
		template, bound = "($1 * $2)", a.bound*b.bound
	case 1:
		template, bound = fmt.Sprintf(pick(g, "($1 %% %d)", "($1 + %d)", "(%d - $1)", "($1 * %d)", "($1 * -%d)"), n), a.bound*5+5
	case 2:
		template, bound = pick(g, "abs($1)", "(- $1)"), a.bound
		if a.typ.IsInteger() && g.chance(0.5) {
			template = fmt.Sprintf("($1 // %d)", n)
		}
	}
	t, ok := typeOf(template, []expr{a, b})
	if !ok || !fits(bound, t) || t.Kind == plan.Float32 || t.IsFloat() && (a.typ.Scale > 0 || b.typ.Scale > 0) {
		return expr{}, false
	}
	e := from(t, format(template, a, b), a, b)
	e.bound = bound
	return e.spelled(e.node), true
}

// fits reports whether a type holds every number of either sign within a bound.
func fits(bound float64, t plan.Type) bool {
	switch {
	case bound == 0 || bound > 1e9 || !t.IsNumber():
		return false
	case t.Kind == plan.Decimal:
		return bound < math.Pow10(int(t.Precision-t.Scale)) && t.Scale <= 10
	}
	return t.IsFloat() || t.Range().Lo.Float64() <= -bound
}

// castable reports whether both engines have a cast, and spell its result alike.
func castable(e expr, to plan.Type) bool {
	moment := func(t plan.Type) bool { return t.Kind >= plan.Date && t.Kind <= plan.TimestampTZ }
	number := func(t plan.Type) bool { return t.IsNumber() || t == boolean }
	switch t := e.typ; {
	case t == to:
		return false
	case to.Kind == plan.TimestampTZ && slices.Contains(e.stored, beforeChrist):
		return false // DuckDB counts an instant's years backward there
	case to.Kind == plan.JSON && t.Kind == plan.List && t.Element().Kind == plan.JSON:
		return false // DuckDB spells a NULL there as SQL does
	case to == varchar || to.Kind == plan.JSON:
		return !e.tied && !holds(t, plan.Float32) && (to == varchar || t.Kind != plan.Blob)
	case t.Kind == plan.List && to.Kind == plan.List:
		return castable(expr{typ: t.Element(), tied: e.tied}, to.Element())
	default:
		return t == varchar || number(t) && number(to) || moment(t) && moment(to)
	}
}

func (g *generator) cast(e expr, to plan.Type) expr {
	if fits(e.bound, to) && (e.typ.IsInteger() || !to.IsFloat()) {
		c := from(to, cat(e, "::", to), e)
		c.bound = e.bound + 1
		return c.spelled(c.node)
	}
	return from(to, cat("try_cast(", e, " as ", to, ")"), e)
}
