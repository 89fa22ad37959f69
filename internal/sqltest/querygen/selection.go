package querygen

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// selection is a query or a subquery.
type selection struct {
	node  *node
	items []item
	rows  int
	// key, unless it is nil, has the names of columns that tell all its rows apart.
	key []*node
	// isOrdered says that it ends with ORDER BY.
	isOrdered bool
	// isTotal says that it has aggregates and no keys.
	isTotal bool
}

// item is a column of a selection.
type item struct {
	expr
	name    string
	dropped *bool
	// sorted is nil unless ORDER BY decides the sequence of its values, and then says whether that has been dropped.
	sorted *bool
}

// shape is how many rows a selection may have.
type shape uint8

const (
	anyRows shape = iota
	oneRow        // or none
)

func (q *selection) isRough() bool {
	return slices.ContainsFunc(q.items, func(it item) bool { return it.rough })
}

// merge notes that equal values have been taken for the same.
func (q *selection) merge() {
	for i, it := range q.items {
		q.items[i].expr = it.merged()
	}
}

// bare is the selection as a relation with no alias.
func (q *selection) bare(text *node) relation {
	r := relation{node: text, rows: q.rows, key: q.key}
	for _, it := range q.items {
		r.columns = append(r.columns, expr{node: cat(it.name), typ: it.typ, bound: it.bound, stored: it.stored, tied: it.tied, rough: it.rough})
	}
	return r
}

func (q *selection) as(alias string, text *node) relation { return aliased(q.bare(text), alias) }

// statement draws a whole query.
func (g *generator) statement() *selection {
	ctes, with := list(", "), "with "
	recursive := g.chance(0.25)
	for g.chance(0.2) {
		name := g.name("w")
		var q *selection
		if recursive && ctes.kids == nil {
			q, with = g.recursion(name), "with recursive "
		} else if q = g.selection(nil, 300, nil); recursive {
			// DuckDB would take a UNION here for a recursion.
			q = &selection{node: cat("from (", q.node, ")"), items: q.items, rows: q.rows, key: q.key}
		}
		g.ctes, g.fuel = append(g.ctes, q.bare(cat(name))), max(g.fuel, 2)
		ctes.kids = append(ctes.kids, optional(name, " as (", q.node, ")"))
	}
	q := *g.selection(nil, mostRows, nil)
	if q.items = slices.Clone(q.items); g.chance(0.3) && !q.isOrdered {
		g.sort(&q)
	}
	if ctes.kids != nil {
		q.node = cat(optional(with, ctes, " "), q.node)
	}
	return &q
}

func (g *generator) selection(outer *scope, most int, types []plan.Type) *selection {
	return g.shaped(outer, most, types, anyRows)
}

func (g *generator) shaped(outer *scope, most int, types []plan.Type, shape shape) *selection {
	first := shape == oneRow && g.chance(0.3)
	if first {
		shape = anyRows
	}
	q := g.block(outer, most, types, shape)
	for shape == anyRows && g.fuel > 0 && !q.isRough() && g.chance(0.2) {
		q = g.setOperation(q, outer, most, types == nil)
	}
	if first {
		g.limit(q, cat(" limit 1"))
	} else if !q.isRough() && g.chance(0.15) {
		g.limit(q, optional(" limit ", pick(g, 0, 1, 1, 2, 3, 3, 5, 5, 10, 10, 50, 1100), g.maybe(0.2, " offset ", g.IntN(4))))
	}
	if outer == nil {
		g.query.parts = append(g.query.parts, q)
	}
	return q
}

func (g *generator) setOperation(left *selection, outer *scope, most int, mayWiden bool) *selection {
	var types []plan.Type
	for _, it := range left.items {
		t := it.typ
		if other := pick(g, plainTypes...); mayWiden && g.chance(0.5) && compares(expr{typ: t}, expr{typ: other}) {
			t = other
		}
		types = append(types, t)
	}
	right := g.block(outer, most, types, anyRows)
	if outer != nil && (left.isTotal || right.isTotal) {
		return left // DuckDB loses that arm's row where its input is empty
	}
	q := &selection{items: slices.Clone(left.items), rows: left.rows + right.rows}
	for i, it := range right.items {
		q.items[i].sorted = nil
		q.items[i].expr = oneOf(nil, []expr{left.items[i].expr, it.expr})
		if it.typ != left.items[i].typ {
			t, _ := functions.CommonType(left.items[i].typ, it.typ)
			q.items[i].expr = from(t, nil)
		}
		// A column goes from both arms or from neither.
		for _, n := range right.node.within() {
			if n.dropped == it.dropped {
				n.dropped = left.items[i].dropped
			}
		}
	}
	q.merge()
	operator := pick(g, "union all", "union all", "union all", "union", "union", "intersect", "intersect all", "except", "except all")
	q.node = cat("(", left.node, ")", optional(" ", operator, " (", right.node, ")"))
	return q
}

// limit orders by every column, so that rows that tie are the same.
func (g *generator) limit(q *selection, limit *node) {
	if q.isOrdered {
		q.node = cat("from (", q.node, ")")
	}
	q.isOrdered = true
	terms, unsorted := list(", "), new(bool)
	if limit.dropped == nil {
		unsorted = nil
	}
	for _, i := range g.Perm(len(q.items)) {
		terms.kids = append(terms.kids, droppedWith(q.items[i].dropped, q.items[i].name, g.direction()))
		q.items[i].sorted = unsorted
	}
	q.merge()
	q.node = cat(q.node, droppedWith(unsorted, " order by ", terms, limit))
}

// sort orders by some columns, and leaves ties.
func (g *generator) sort(q *selection) {
	terms, unsorted := list(", "), new(bool)
	for _, i := range g.Perm(len(q.items))[:1+g.IntN(len(q.items))] {
		if it := &q.items[i]; !it.rough {
			terms.kids = append(terms.kids, droppedWith(it.dropped, it.name, g.direction()))
			it.expr, it.sorted = it.merged(), unsorted
		}
	}
	if terms.kids != nil {
		q.node = cat(q.node, droppedWith(unsorted, " order by ", terms))
	}
}

// recursion draws one whose first column counts its rounds, of which there are at most three.
func (g *generator) recursion(name string) *selection {
	types := []plan.Type{integer, g.anyType()}
	start, other := g.stored(40), g.stored(6)
	q := &selection{rows: (start.rows + 1) * 50}
	first, next := list(", ", cat("0 as n")), list(", ", cat("p.n + 1"))
	q.items = []item{{expr: expr{typ: integer, bound: 4}, name: "n"}}
	for _, t := range types {
		q.items = append(q.items, item{expr: expr{typ: t}.merged(), name: g.name("c")})
	}
	last := q.as("p", nil)
	both := scope{columns: slices.Concat(last.columns, other.columns), light: true}
	for _, it := range q.items[1:] {
		first.kids = append(first.kids, cat(g.of(start.scope(nil).lightened(), it.typ, 0), " as ", it.name))
		next.kids = append(next.kids, g.of(both, it.typ, 1).node)
	}
	q.node = cat("select ", first, " from ", start.node, pick(g, " union ", " union all "), "select ", next, " from ", name, " p",
		pick(g, " join ", " left join "), other.node, " on ", g.link(last.scope(nil), other.scope(nil), pick(g, " = ", g.comparison())),
		" where p.n < 2", g.maybe(0.3, " and ", g.predicate(both, 1)))
	return q
}
