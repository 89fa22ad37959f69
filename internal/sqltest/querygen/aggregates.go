package querygen

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

var (
	// ordered aggregates depend on the order of their rows.
	ordered = strings.Fields("any_value first last list string_agg mode")
	// summing aggregates would overflow or lose digits, depending on the order of their rows, unless their numbers are tame.
	summing = strings.Fields(`sum avg fsum favg product geomean corr covar_pop covar_samp kurtosis kurtosis_pop mad median quantile_cont
		regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy sem skewness stddev_pop stddev_samp var_pop
		var_samp weighted_avg`)
	// picking aggregates give one of their argument's values.
	picking = strings.Fields("min max any_value first last mode")
	// macros are so in DuckDB, where they take no clauses.
	macros = strings.Fields("json_group_array json_group_object geomean weighted_avg")
)

// aggregate draws a call over the rows of a scope.
func (g *generator) aggregate(s scope) expr {
	s.outer = nil // an aggregate of outer columns alone would belong to the outer query
	for {
		name := pick(g, "count", "count", "sum", "sum", "min", "max", "avg")
		if g.chance(0.35) {
			name = pick(g, declared().aggregates...).Name
		}
		all := declared().aggregates
		if e, ok := g.aggregateCall(s, all[slices.IndexFunc(all, func(d functions.Declaration) bool { return d.Name == name })]); ok {
			return e
		}
	}
}

func (g *generator) aggregateCall(s scope, d functions.Declaration) (expr, bool) {
	args, ok := g.aggregateArguments(s, d)
	t, bound := typeOf(callTemplate(d.Name, len(args)), args)
	if !ok || !bound || slices.Contains(macros, d.Name) {
		return expr{}, false
	}
	e := expr{typ: t, heavy: true}.merged()
	switch {
	case d.Name == "count":
		e.bound = float64(s.rows + 1)
	case d.Name == "sum":
		e.bound = args[0].bound * float64(s.rows+1)
	case slices.Contains(picking, d.Name) && t == args[0].typ:
		e.bound = args[0].bound
	default:
		e.rough = holdsFloat(t) && (d.Name == "entropy" || slices.Contains(summing, d.Name))
	}

	var distinct, order, filter *node
	inside := list(", ")
	for _, a := range args {
		inside.kids = append(inside.kids, a.node)
	}
	if args == nil {
		inside = cat("*")
	} else if g.chance(0.15) && (d.Name != "string_agg" || !args[0].merged().tied) && (args[0].typ.Kind != plan.Interval || d.Name == "count") {
		distinct = optional("distinct ")
	}
	if slices.Contains(ordered, d.Name) {
		if args[0].constant {
			return expr{}, false
		}
		terms := list(", ", cat(args[0], g.direction()))
		if distinct == nil && g.chance(0.5) {
			terms.kids = slices.Insert(terms.kids, 0, optional(g.sortable(s), g.direction()))
		}
		order = cat(" order by ", terms)
	}
	if g.chance(0.15) {
		filter = optional(" filter (where ", g.predicate(s.lightened(), 1), ")")
	}
	return e.spelled(cat(d.Name, "(", distinct, inside, order, ")", filter)), true
}

func (g *generator) aggregateArguments(s scope, d functions.Declaration) (args []expr, ok bool) {
	signature := pick(g, d.Signatures...)
	if (d.Name == "min" || d.Name == "max") && g.chance(0.8) || d.Name == "histogram" {
		signature = d.Signatures[0]
	}
	for i, kind := range signature.Params {
		var a expr
		switch choices := vocabulary(d.Name, i, kind); {
		case choices != nil:
			a = word(pick(g, choices...))
		case strings.HasPrefix(d.Name, "arg_") && i == 1:
			// Rows that tie in the second argument then agree in the first.
			key := g.sortable(s.lightened())
			if a = args[0]; g.chance(0.7) && usable(plan.ListOf(key.typ)) && usable(plan.ListOf(a.typ)) {
				a = expr{node: format("{'a': $1, 'b': $2}", key, a), typ: plan.StructOf(plan.Member{Name: "a", Type: key.typ}, plan.Member{Name: "b", Type: a.typ})}
			}
			args[0].class, args[0].plain = "", nil
			a.node = cat(a)
		case slices.Contains(summing, d.Name):
			a = g.addend(s, d.Name, kind)
		case kind == functions.AnyKind:
			a = g.any(s, 1)
		default:
			a = g.of(s, g.parameterType(kind, integer), 1)
		}
		if a.typ.Kind == plan.JSON && d.Name != "count" || d.Name == "string_agg" && tellsApart(d.Name, varchar, a.merged()) {
			return nil, false
		}
		args = append(args, a)
	}
	return args, true
}

// addend draws what can be summed in any order.
func (g *generator) addend(s scope, name string, kind plan.Kind) expr {
	exact := func(e expr) bool { return e.typ.IsExact() && e.typ.Kind != plan.Int128 && e.typ.Precision <= 18 }
	if e, ok := g.column(s, exact); ok && (name == "sum" || name == "avg") && g.chance(0.3) {
		return e
	}
	if e, ok := g.column(s, isType(decimals[4])); ok && (name == "median" || name == "quantile_cont") {
		return e
	}
	if kind >= plan.Date && kind <= plan.Interval && g.chance(0.5) {
		return g.tameMoment(s, plan.Of(kind))
	}
	if name == "product" {
		e := g.tame(s, 0)
		return from(double, format("sign($1)::double", e), e)
	}
	return g.tame(s, 1)
}

// tameMoment draws a finite moment or an interval that varies with a row.
func (g *generator) tameMoment(s scope, t plan.Type) expr {
	n, ok := g.column(s, func(e expr) bool { return e.typ == integer && e.bound > 0 && e.bound < 1e5 })
	if !ok {
		n = word("1")
	}
	return from(t, cat("(", quote(g.value(t, false)), "::", t, " + to_minutes(", n, " * 1000))::", t), n)
}

// sortable draws a term for ORDER BY, where a constant would be taken for a position.
func (g *generator) sortable(s scope) expr {
	if e := g.any(s.lightened(), pick(g, 0, 0, 1)); !e.constant {
		return e
	}
	return from(integer, cat("(0 + 0)"))
}

func (g *generator) direction() string {
	return pick(g, "", "", " desc") + pick(g, "", "", "", " nulls first", " nulls last")
}
