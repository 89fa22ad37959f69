package querygen

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/gqe/gqe/plan"
)

var firstOrLast = regexp.MustCompile(`^(first|last)\(`)

// window draws a window function. Without a key, which tells all the rows apart, it draws only those that treat peers alike.
func (g *generator) window(s scope, key []*node) expr {
	s.outer = nil
	var partition, order, frame *node
	if g.chance(0.6) {
		partition = optional("partition by ", list(", ", g.sortable(s).node, g.maybe(0.2, g.sortable(s))))
	}
	terms := list(", ", cat(g.sortable(s), g.direction()), g.maybe(0.3, g.sortable(s), g.direction()))
	total := key != nil && g.chance(0.6)
	if total {
		terms.kids[0].dropped = new(bool)
		for _, k := range key {
			terms.kids = append(terms.kids, cat(k, pick(g, "", " desc")))
		}
	}
	order = cat(" order by ", terms)

	var call expr
	switch n := g.IntN(10); {
	case n < 2:
		call = g.ranking(s, total)
	case n < 5 && total:
		call, frame = g.fetch(s), g.frame("rows", g.rowOffset(s))
	default:
		// FIRST and LAST are other functions over a window.
		for call = g.aggregate(s.lightened()); firstOrLast.MatchString(call.String()); {
			call = g.aggregate(s.lightened())
		}
		switch by, ok := g.column(s, isRangeKey); {
		case total:
			frame = g.frame("rows", g.rowOffset(s))
		case ok && g.chance(0.4):
			order, frame = cat(" order by ", expr{node: cat(by.kids[0])}, g.direction()), g.frame("range", g.rangeOffset(by.typ))
		case g.chance(0.5):
			frame = g.frame("groups", g.rowOffset(s))
		case g.chance(0.5):
			order = nil
		}
	}
	call.heavy = true
	return call.spelled(cat(call.kids[0], " over (", partition, order, frame, ")"))
}

func isRangeKey(e expr) bool {
	return e.bound > 0 && fits(e.bound+10, e.typ) || e.typ == double || e.typ == date || e.typ == timestamp
}

// maybe gives, by chance, a node that may be dropped, and otherwise one that is.
func (g *generator) maybe(p float64, parts ...any) *node {
	n := optional(parts...)
	*n.dropped = !g.chance(p)
	return n
}

func (g *generator) ranking(s scope, total bool) expr {
	names := []string{"rank()", "dense_rank()", "percent_rank()", "cume_dist()"}
	if total {
		names = append(names, "row_number()", "row_number()", "row_number()", fmt.Sprintf("ntile(%d)", 1+g.IntN(7)))
	}
	place := g.IntN(len(names))
	if place == 2 || place == 3 {
		return from(double, cat(names[place]))
	}
	return expr{typ: bigint, bound: float64(s.rows + 8)}.spelled(cat(names[place]))
}

// fetch draws a function that gives another row's value.
func (g *generator) fetch(s scope) expr {
	s = s.lightened()
	x, nulls := g.any(s, 1), g.maybe(0.3, " ignore nulls")
	values := []expr{x}
	var n *node
	switch name := pick(g, "lag", "lead", "first_value", "last_value", "nth_value"); {
	case name == "nth_value":
		n = cat(name, "(", x, ", ", 1+g.IntN(3), nulls, ")")
	case slices.Contains([]string{"lag", "lead"}, name) && g.chance(0.6):
		values = append(values, g.of(s, x.typ, 0))
		n = cat(name, "(", x, ", ", g.small(s), g.maybe(0.5, ", ", values[1]), nulls, ")")
	default:
		n = cat(name, "(", x, nulls, ")")
	}
	return oneOf(n, values)
}

func (g *generator) rowOffset(s scope) func() *node {
	return func() *node {
		if e, ok := g.column(s.lightened(), func(e expr) bool { return e.typ == integer && e.bound > 0 }); ok && g.chance(0.1) {
			return format("coalesce(abs($1) % 5, 1)", e)
		}
		return cat(pick(g, 0, 1, 1, 2, 3, 7, 100))
	}
}

func (g *generator) rangeOffset(t plan.Type) func() *node {
	return func() *node {
		if !t.IsNumber() {
			return cat("interval ", pick(g, "'0 days'", "1 day", "36 hours", "1 month"))
		}
		return cat(pick(g, 0, 1, 2, 5))
	}
}

func (g *generator) frame(unit string, offset func() *node) *node {
	if g.chance(0.15) {
		return nil
	}
	bounds := []*node{cat("unbounded preceding"), cat(offset(), " preceding"), cat("current row"), cat(offset(), " following"), cat("unbounded following")}
	first := g.IntN(4)
	last := max(1, first+g.IntN(5-first))
	end := bounds[last]
	if last == first && last != 2 {
		end = cat(offset(), []string{1: " preceding", 3: " following"}[last])
	}
	// Peers differ in their other columns, but each row's own frame is determined all the same.
	return optional(" ", unit, " between ", bounds[first], " and ", end, g.maybe(0.2, " exclude ", pick(g, "current row", "group", "ties")))
}
