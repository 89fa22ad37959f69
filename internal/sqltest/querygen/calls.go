package querygen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// declarations holds the functions that both engines have and whose results are determined.
type declarations struct{ scalars, aggregates []functions.Declaration }

var declared = sync.OnceValue(func() (all declarations) {
	for _, d := range functions.Declarations() {
		switch {
		case strings.Contains(d.Doc, "DuckDB has no such function") || strings.HasPrefix(d.Name, "ticks_") || slices.Contains(leftOut, d.Name):
		case d.Aggregate:
			all.aggregates = append(all.aggregates, d)
		case !d.Window:
			all.scalars = append(all.scalars, d)
		}
	}
	return all
})

// call draws a function or a form that gives the wanted type, if there is one. Its result is rough only if that is allowed.
func (g *generator) call(s scope, want *plan.Type, depth int, mayBeRough bool) (expr, bool) {
	inCall := s.inCall
	s.light, s.inCall = true, true
	for range 12 {
		name, template, args := g.drawCall(s, want, depth)
		if template == "" {
			continue
		}
		t, ok := typeOf(template, args)
		rough := slices.Contains(inexact, name) && holdsFloat(t)
		if !ok || differs(name, args) || want != nil && t != *want || rough && !mayBeRough || slices.ContainsFunc(args, func(a expr) bool { return tellsApart(name, t, a) }) {
			continue
		}
		// A few are left bare, since TRY compiles to other code.
		switch {
		case slices.Contains(infallible, name) && !mayBeRough && !slices.ContainsFunc(args, isCast(args)):
		case g.chance(0.04) && !inCall:
			g.query.MayFail = true
		default:
			template = "try(" + template + ")"
		}
		e := from(t, format(template, args...), args...)
		e.rough = rough
		return e.spelled(e.node), true
	}
	return expr{}, false
}

// isCast tells the arguments that might fail on their way to another argument's type.
func isCast(args []expr) func(expr) bool {
	return func(a expr) bool {
		return a.typ != args[0].typ && (a.typ != integer && a.typ != bigint || args[0].typ != varchar)
	}
}

// differs reports whether a call is one that DuckDB refuses, or that the manual lists as differing from DuckDB's.
func differs(name string, args []expr) bool {
	has := func(kind plan.Kind) bool {
		return slices.ContainsFunc(args, func(a expr) bool { return a.typ.Kind == kind })
	}
	if name == "date_part" || name == "struct_extract_at" || strings.Contains(name, "json") { // DuckDB loses a constant NULL's type
		if slices.ContainsFunc(args, mayFoldToNull) {
			return true
		}
	}
	switch name {
	case "from_json", "from_json_strict": // DuckDB spells a very large or small number anew
		return args[1].String() == `'"VARCHAR"'` && args[0].stored == nil && !args[0].constant
	case "multiply": // DuckDB refuses a factor beyond 32 bits
		return has(plan.Interval) && slices.ContainsFunc(args, func(a expr) bool { return a.typ.IsNumber() && a.typ != integer && a.bound == 0 })
	case "mod": // of a type's least value by -1
		return args[0].bound == 0 && !args[0].typ.IsFloat() && !args[1].constant || strings.Contains(args[1].String(), "'-1'")
	case "age": // of an infinite instant, or from today
		return len(args) == 1 || has(plan.TimestampTZ) && slices.ContainsFunc(args, mayBeInfinite)
	case "strftime": // DuckDB ignores the zone if the format comes first
		return args[1].typ.Kind == plan.TimestampTZ
	case "make_date", "make_timestamp", "make_timestamptz": // of the integers that hold infinity, or lie beyond it
		if name == "make_timestamptz" && len(args) > 1 { // DuckDB refuses fields beyond 32 bits, and years that gqe can hold
			return slices.ContainsFunc(args[:5], func(a expr) bool { return a.bound == 0 })
		}
		return len(args) == 1 && (args[0].typ != integer || name == "make_date") && args[0].bound == 0
	case "bit_count": // 128 bits
		return has(plan.Int128) || has(plan.Uint64)
	case "can_cast_implicitly":
		return holds(args[1].typ, plan.JSON)
	case "timezone", "timezone_hour", "timezone_minute": // the first day of year 1 may become an instant before Christ
		return has(plan.Date) || slices.ContainsFunc(args, func(a expr) bool { return strings.Contains(a.String(), "'0001-01-01") })
	case "subtract": // DuckDB widens a constant that its type cannot negate
		return len(args) == 1 && args[0].bound == 0 && args[0].stored == nil && strings.Contains(args[0].String(), "'-")
	case "list_extract", "struct_extract":
		return has(plan.Struct) && (name == "list_extract" || !strings.HasPrefix(args[1].String(), "'"))
	case "array_to_string":
		return len(args) == 1
	case "list_string_agg":
		return len(args) == 2
	case "divide":
		return has(plan.Interval)
	}
	return false
}

var qualifiedName = regexp.MustCompile(`\b[a-z]\d+\.`)

func mayFoldToNull(e expr) bool {
	text := e.String()
	return strings.Contains(text, "null::") || strings.Contains(text, "(") && !qualifiedName.MatchString(text)
}

func mayBeInfinite(e expr) bool {
	infinite := func(text string) bool { return strings.Contains(text, "infinity") }
	return e.stored == nil && !e.constant || slices.ContainsFunc(e.stored, infinite) || infinite(e.String())
}

// tellsApart reports whether a call could show a difference in an argument that either engine is free to make.
func tellsApart(name string, result plan.Type, arg expr) bool {
	spells := holds(result, plan.String, plan.JSON) && !holdsFloat(result)
	switch {
	case arg.typ.Kind == plan.Interval:
		return arg.tied || name == "hash" || name == "least" || name == "greatest"
	case name == "hash" && arg.typ.IsNested():
		return true
	}
	return arg.tied && (spells || slices.Contains(seeSigns, name)) || spells && holds(arg.typ, plan.Float32)
}

// drawCall gives no template if what it drew cannot have the wanted type.
func (g *generator) drawCall(s scope, want *plan.Type, depth int) (name, template string, args []expr) {
	// The parameters that take any type mostly share one, or lists of it.
	element := g.anyType()
	if e, ok := g.column(s, anything); ok && g.chance(0.7) {
		element = e.typ
	}
	if want != nil && g.chance(0.7) {
		element = *want
	}
	if element.Kind == plan.List && g.chance(0.8) {
		element = element.Element()
	}
	if g.chance(0.15) {
		template, args = g.form(s, element, depth)
		return "", template, args
	}
	for range 30 {
		d := pick(g, declared().scalars...)
		if g.chance(0.15) {
			d = declaration(pick(g, "add", "subtract", "multiply", "divide", "mod", "/", "round", "date_trunc", "date_diff"))
		} else if g.chance(0.15) {
			d = declaration(pick(g, infallible...))
		}
		signature := pick(g, d.Signatures...)
		if want == nil || signature.Result == want.Kind || signature.Result == functions.AnyKind && g.chance(0.3) {
			args = g.arguments(s, d.Name, signature, element, depth-1)
			return d.Name, callTemplate(d.Name, len(args)), args
		}
	}
	return "", "", nil
}

func declaration(name string) functions.Declaration {
	all := declared().scalars
	return all[slices.IndexFunc(all, func(d functions.Declaration) bool { return d.Name == name })]
}

func (g *generator) arguments(s scope, name string, signature functions.Signature, element plan.Type, depth int) (args []expr) {
	params := signature.Params
	if signature.Repeats {
		params = append(slices.Clone(params), slices.Repeat(params[len(params)-1:], g.IntN(3))...)
	}
	for i, kind := range params {
		if choices := vocabulary(name, i, kind); choices != nil {
			args = append(args, word(pick(g, choices...)))
			continue
		}
		t := g.parameterType(kind, element)
		if t.IsNumber() && kind != functions.AnyKind && g.chance(0.2) {
			t = pick(g, plainTypes...) // for implicit casts; the binder refuses the others
		}
		if !usable(t) {
			t = integer
		}
		if t.IsInteger() && slices.Contains(sized, name) {
			args = append(args, g.small(s))
		} else {
			args = append(args, g.of(s, t, depth))
		}
	}
	return args
}

func (g *generator) parameterType(kind plan.Kind, element plan.Type) plan.Type {
	switch kind {
	case functions.AnyKind:
		if g.chance(0.1) {
			return g.anyType()
		}
		return element
	case plan.Decimal:
		return pick(g, decimals...)
	case plan.List:
		return plan.ListOf(element)
	case plan.Struct:
		return pair
	case plan.Map:
		return plan.MapOf(varchar, integer)
	}
	return plan.Of(kind)
}

// small draws an integer that is safe to take for a size.
func (g *generator) small(s scope) expr {
	if e, ok := g.column(s, func(e expr) bool { return e.typ == integer && e.bound > 0 && e.bound <= tameBound }); ok && g.chance(0.5) {
		return e
	}
	return word(fmt.Sprint(g.IntN(12) - 3))
}

var identifier = regexp.MustCompile(`^[a-z_0-9]+$`)

func callTemplate(name string, count int) string {
	var args []string
	for i := range count {
		args = append(args, fmt.Sprint("$", i+1))
	}
	if (name == "like" || name == "ilike") && count == 3 {
		return "($1 " + name + " $2 escape $3)"
	}
	if operator, ok := operators[name]; ok {
		name = operator
	} else if identifier.MatchString(name) {
		return name + "(" + strings.Join(args, ", ") + ")"
	}
	if count == 1 {
		return "(" + name + " $1)"
	}
	return "(" + strings.Join(args, " "+name+" ") + ")"
}

// form draws an expression that has a syntax of its own.
func (g *generator) form(s scope, element plan.Type, depth int) (template string, args []expr) {
	if !usable(plan.ListOf(element)) {
		element = integer
	}
	of := func(t plan.Type) expr { return g.of(s, t, depth-1) }
	switch g.IntN(10) {
	case 9:
		return pick(g, "[$1[1], $1[-1]]", "list_zip($1, $2)", "list_aggregate($1, 'max')", "map_from_entries([('k', $1), ('l', $2)])['l']",
			"$1[-1:1:-1]", "flatten([$1, $2])"), []expr{bracketed(of(plan.ListOf(element))), of(plan.ListOf(element))}
	case 0, 1:
		e, to := g.any(s, depth-1), g.anyType()
		if !castable(e, to) {
			return "", nil
		}
		return "cast($1 as " + to.String() + ")", []expr{e}
	case 2:
		return pick(g, "$1[$2]", "$1[$2:$3]", "$1[$2:]", "$1[:$3]"),
			[]expr{bracketed(of(pick(g, varchar, plan.ListOf(element), plan.ListOf(element)))), g.small(s), g.small(s)}
	case 3:
		return pick(g, "{'a': $1, 'b': $2}", "[$1, $3]", "map([$2], [$1])", "struct_insert({'a': $1}, z := $2)", "($1, $2)"),
			[]expr{of(element), of(varchar), of(element)}
	case 4:
		return pick(g, "$1.a", "$1.b", "$1['a']", "struct_update($1, a := $1.b)"), []expr{bracketed(of(pair))}
	case 5:
		return pick(g, "list_sort(list_distinct($1))", "list_sort(list_intersect($1, $2))", "($1 || $2)", "($3 in $1)"),
			[]expr{of(plan.ListOf(element)), of(plan.ListOf(element)), of(element)}
	case 6:
		return pick(g, "printf('%5d|%-6s|%x', $1, $2, $1)", "format('{:>7}|{}|{:,}', $2, $1, $1)", "printf('%.2f|%e|%8.3f', $3, $3, $3)",
			"format('{:.1f}|{:+g}', $3, $3)"), []expr{of(pick(g, integer, bigint)), of(varchar), from(double, cat("(", g.tame(s, 1), " / 7 + 0.0)::double"))}
	}
	return g.lambda(s, element, depth)
}

func bracketed(e expr) expr { return e.spelled(cat("(", e, ")")) }

// lambda draws a list function whose body reads its parameter about as often as all the columns.
func (g *generator) lambda(s scope, element plan.Type, depth int) (template string, args []expr) {
	name, inner := g.name("x"), s
	parameter := expr{node: cat(name), typ: element, tied: holdsFloat(element)}
	inner.columns = slices.Concat(s.columns, slices.Repeat([]expr{parameter}, 1+len(s.columns)))
	source := g.of(s, plan.ListOf(element), depth-1)
	if g.chance(0.4) {
		return "list_filter($1, lambda " + name + ": $2)", []expr{source, g.predicate(inner, depth-1)}
	}
	return "list_transform($1, lambda " + name + ": $2)", []expr{source, g.any(inner, max(1, depth-1))}
}
