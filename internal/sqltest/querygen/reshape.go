package querygen

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// values draws rows of constants.
func (g *generator) values() relation {
	alias, types := g.name("v"), []plan.Type{integer, g.anyType(), g.anyType()}
	r, rows := relation{rows: 1 + g.IntN(5)}, list(", ")
	for range r.rows {
		rows.kids = append(rows.kids, optional("(", g.literal(types[0]), ", ", g.literal(types[1]), ", ", g.literal(types[2]), ")"))
	}
	for i, t := range types {
		r.columns = append(r.columns, from(t, cat(alias, ".col", i)))
	}
	r.node = cat("(values ", rows, ") ", alias)
	return r
}

// using draws a join whose sides share a column, inside a subquery that keeps the name from meeting others.
func (g *generator) using(left relation, room int) relation {
	g.fuel--
	right := g.stored(room)
	a, ok := g.column(left.scope(nil), anything)
	if !ok {
		return left
	}
	b, ok := g.column(right.scope(nil), func(b expr) bool { return a.typ == b.typ })
	if !ok {
		return left
	}
	q := &selection{rows: max(left.rows*right.rows, left.rows+right.rows)}
	key := item{expr: oneOf(nil, []expr{a, b}).merged(), name: g.name("k")}
	side := func(r relation, k expr) *node {
		items := list(", ", cat(k, " as ", key.name))
		for range 2 {
			it := item{expr: pick(g, r.columns...), name: g.name("c")}
			q.items, items.kids = append(q.items, it), append(items.kids, optional(it.expr, " as ", it.name))
		}
		return cat("(select ", items, " from ", r.node, ")")
	}
	kind, on := pick(g, "", "left ", "right ", "full "), " using ("+key.name+")"
	if g.chance(0.3) {
		kind, on = "natural "+kind, ""
	}
	text := cat("(from ", side(left, a), " ", kind, "join ", side(right, b), on, ")")
	q.items = append(q.items, key)
	return q.as(g.name("s"), text)
}

// reshaped draws a table under PIVOT, UNPIVOT, DISTINCT ON, or UNNEST in a select list.
func (g *generator) reshaped(most int) relation {
	t := g.stored(most / 4)
	s, q := t.scope(nil).lightened(), &selection{rows: 4 * t.rows}
	add := func(e expr) *node {
		q.items = append(q.items, item{expr: e.merged(), name: g.name("c")})
		return cat(q.items[len(q.items)-1].name)
	}
	a, b := g.sortable(s), g.sortable(s)
	var text *node
	switch g.IntN(4) {
	case 0:
		text = cat("from (select ", a, " as ", add(a), ", ", t.columns[1], " as k, ", b, " as v from ", t.node, ") pivot (max(v) for k in (",
			"0 as ", add(b), ", 1 as ", add(b), ", 3 as ", add(b), "))")
	case 1:
		b = g.of(s, a.typ, 1)
		text = cat("from (select ", t.id, " as ", add(t.id), ", ", a, " as x, ", b, " as y from ", t.node, ") unpivot ",
			pick(g, "", "include nulls "), "(", add(oneOf(nil, []expr{a, b})), " for ", add(expr{typ: varchar}), " in (x, y))")
	case 2:
		text = cat("select distinct on (", a, ") ", a, " as ", add(a), ", ", b, " as ", add(b), " from ", t.node,
			" order by ", g.maybe(0.5, g.sortable(s), g.direction(), ", "), t.id, g.direction())
	default:
		a = g.of(s, pick(g, slices.DeleteFunc(slices.Clone(nestedTypes), func(t plan.Type) bool { return t.Kind != plan.List })...), 0)
		b = g.of(s, plan.ListOf(integer), 0)
		text = cat("select ", t.id, " as ", add(t.id), ", unnest(", a, ") as ", add(expr{typ: a.typ.Element()}),
			", unnest(", b, ") as ", add(expr{typ: integer}), " from ", t.node)
	}
	return q.as(g.name("s"), cat("(", text, ")"))
}
