package querygen

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// mostRows limits what a query may compute, counting a subquery's rows once for each outer row.
const mostRows = 6000

// relation is what FROM reads.
type relation struct {
	node    *node
	columns []expr
	// rows is at least as many as it has.
	rows int
	// key, unless it is nil, is columns that tell all its rows apart.
	key []*node
	// id, if it has a node, is a column that does so alone, and is never NULL.
	id expr
}

func (r relation) scope(outer *scope) scope {
	s := scope{columns: r.columns, outer: outer, rows: max(r.rows, 1)}
	if outer != nil {
		s.rows *= outer.rows
	}
	return s
}

// source draws tables and their joins, with no more than about so many rows.
func (g *generator) source(outer *scope, most int) relation {
	r := g.single(outer, most)
	for g.fuel > 0 && g.chance(0.5) {
		r = g.join(r, outer, most)
	}
	return r
}

func (g *generator) single(outer *scope, most int) relation {
	g.fuel--
	switch n := g.IntN(10); {
	case n < 3 && g.fuel >= 0:
		g.fuel++
		if g.chance(0.7) {
			outer = nil
		}
		q := g.selection(outer, most, nil)
		return q.as(g.name("s"), cat("(", q.node, ")"))
	case n < 7 && len(g.ctes) > 0:
		if cte := pick(g, g.ctes...); cte.rows <= most {
			return aliased(cte, g.name("r"))
		}
	case n == 8 && g.chance(0.3):
		return g.values()
	case n == 8 && g.chance(0.3) && most >= 30:
		return g.reshaped(most)
	case n == 9 && g.chance(0.2):
		name, rows := g.name("r"), g.IntN(min(most, 30)+1)
		id := expr{node: cat(name, ".i"), typ: bigint, bound: 31}
		return relation{node: cat("range(", rows, ") ", name, "(i)"), columns: []expr{id}, rows: rows, key: []*node{id.node}, id: id}
	}
	return g.stored(most)
}

func (g *generator) stored(most int) relation {
	t := g.tables[0]
	for range 3 {
		if other := pick(g, g.tables...); other.Rows() <= most && (other.Rows() > 1 || g.chance(0.3)) {
			t = other
			break
		}
	}
	r := relation{node: cat(t.Name), rows: t.Rows()}
	for _, c := range t.columns {
		r.columns = append(r.columns, expr{node: cat(c.name), typ: c.typ, bound: c.bound, stored: c.pool, tied: c.typ.IsNested() && holdsFloat(c.typ)})
	}
	r = aliased(r, g.name("r"))
	r.id, r.key = r.columns[0], []*node{r.columns[0].node}
	return r
}

// aliased names a relation whose columns are bare names.
func aliased(r relation, alias string) relation {
	named := relation{node: cat(r.node, " ", alias), rows: r.rows, columns: slices.Clone(r.columns)}
	for i, c := range r.columns {
		named.columns[i].node = cat(alias, ".", c)
	}
	for _, k := range r.key {
		named.key = append(named.key, cat(alias, ".", k))
	}
	return named
}

func (g *generator) join(left relation, outer *scope, most int) relation {
	room := most / max(left.rows, 1)
	kind := pick(g, "", "", "", "left", "left", "right", "full", "semi", "anti", "cross", "lateral", "unnest", "asof")
	switch {
	case g.chance(0.06) && room >= 6:
		return g.using(left, room)
	case kind == "unnest":
		return g.unnest(left)
	case kind == "asof":
		return g.asOf(left, most)
	case kind == "lateral" && room >= 6:
		inner := left.scope(outer)
		q := g.selection(&inner, room, nil)
		right := q.as(g.name("s"), cat("lateral (", q.node, ")"))
		return joined(left, right, pick(g, " cross join ", " left join "), nil)
	case kind == "lateral" || kind == "cross" && room < 6:
		kind = ""
	}

	var right relation
	var on *node
	if room < 6 || g.chance(0.2) && kind != "cross" {
		// A unique key on the right keeps the rows from multiplying.
		g.fuel--
		right = g.stored(most)
		on = cat(g.of(left.scope(nil).lightened(), integer, pick(g, 0, 0, 1)), " = ", right.id)
	} else if right = g.single(nil, room); g.fuel > 0 && g.chance(0.2) {
		right = g.join(right, nil, room)
		right.node = cat("(", right.node, ")")
	}
	if kind == "cross" {
		return joined(left, right, " cross join ", nil)
	}
	if kind != "" && kind != "left" {
		outer = nil // DuckDB refuses the others where they read an enclosing query
	}
	r := joined(left, right, " "+kind+" join ", g.joinCondition(left, right, on, outer, kind == ""))
	if on != nil {
		r.rows = left.rows + right.rows
	}
	switch kind {
	case "semi", "anti":
		left.node = r.node
		return left
	case "full":
		// A row of either side whose key is all NULL would look like a row of the other.
		if left.id.node == nil || right.id.node == nil {
			r.key = nil
		}
	}
	return r
}

func (g *generator) joinCondition(left, right relation, key *node, outer *scope, inner bool) *node {
	l, r := left.scope(nil), right.scope(nil)
	both := scope{columns: slices.Concat(left.columns, right.columns), rows: l.rows * r.rows, light: !inner && g.chance(0.8)}
	if outer != nil {
		both.rows *= outer.rows
	}
	if inner {
		both.outer = outer
	}
	if key == nil {
		key = g.link(l, r, pick(g, " = ", " = ", " = ", " = ", " is not distinct from ", g.comparison())).node
	}
	terms := list(" and ", key)
	for g.chance(0.3) {
		switch g.IntN(4) {
		case 0:
			terms.kids = append(terms.kids, optional(g.predicate(both, 2)))
		case 1:
			terms.kids = append(terms.kids, optional("(", g.link(l, r, g.comparison()), " or ", g.predicate(both, 0), ")"))
		default:
			terms.kids = append(terms.kids, optional(g.link(l, r, g.comparison())))
		}
	}
	return terms
}

// joined may be shrunk to either of its sides.
func joined(left, right relation, how string, on *node) relation {
	if on == nil && how == " left join " {
		on = cat("true")
	}
	if on != nil {
		on = cat(" on ", on)
	}
	left.node.class, right.node.class = "source", "source"
	r := relation{node: cat(left.node, how, right.node, on), columns: slices.Concat(left.columns, right.columns)}
	r.node.class, r.rows = "source", max(left.rows*right.rows, left.rows+right.rows)
	if left.key != nil && right.key != nil {
		r.key = slices.Concat(left.key, right.key)
	}
	return r
}

func (g *generator) unnest(left relation) relation {
	g.fuel--
	l, ok := g.column(left.scope(nil), func(e expr) bool { return e.typ.Kind == plan.List })
	if !ok {
		return left
	}
	name := g.name("u")
	element := from(l.typ.Element(), cat(name, ".x"))
	right := relation{node: cat("unnest(", l, ") ", name, "(x)"), columns: []expr{element}, rows: 4}
	return joined(left, right, pick(g, " cross join ", " left join "), nil)
}

// asOf orders by the right side's id, which has no ties.
func (g *generator) asOf(left relation, most int) relation {
	g.fuel--
	right := g.stored(most)
	l, ok := g.column(left.scope(nil), func(e expr) bool { return e.typ.IsInteger() })
	if !ok {
		return left
	}
	on := cat(l, pick(g, " >= ", " > ", " <= ", " < "), right.id, g.maybe(0.6, " and ", g.link(left.scope(nil), right.scope(nil), " = ")))
	r := joined(left, right, pick(g, " asof join ", " asof left join "), on)
	r.rows = left.rows
	return r
}
