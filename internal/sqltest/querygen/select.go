package querygen

import (
	"regexp"
	"slices"

	"github.com/gqe/gqe/plan"
)

// block is a SELECT while it is being drawn.
type block struct {
	// scope is what the select list may read.
	scope scope
	rows  int
	key   []*node
	// offered has what the select list should show, if it is free to.
	offered []expr
	clauses []any
	isTotal bool
}

// block draws a SELECT with columns of the types, or of any if there are none.
func (g *generator) block(outer *scope, most int, types []plan.Type, shape shape) *selection {
	source := g.source(outer, most)
	b := &block{scope: source.scope(outer), rows: source.rows, key: source.key, clauses: []any{" from ", source.node}}
	g.where(b)
	if shape == oneRow || g.chance(0.35) {
		g.group(b, types, shape)
	}
	keepsRow := outer == nil || !b.isTotal // or else DuckDB loses that of an empty input, under a window or DISTINCT
	if shape != oneRow && g.chance(0.2) && keepsRow {
		g.windows(b)
	}

	q := &selection{rows: b.rows, isTotal: b.isTotal}
	for _, e := range g.selectList(b, types) {
		q.items = append(q.items, item{expr: e, name: g.name("c"), dropped: new(bool)})
	}
	if b.key != nil && len(b.key) <= 2 && types == nil && g.chance(0.4) {
		q.key = g.showKey(q, b)
	}
	var distinct *node
	if g.chance(0.12) && !q.isRough() && keepsRow {
		distinct = optional("distinct ")
		q.merge()
	}
	items := list(", ")
	for _, it := range q.items {
		items.kids = append(items.kids, droppedWith(it.dropped, it.expr, " as ", it.name))
	}
	q.node = cat(append([]any{"select ", distinct, items}, b.clauses...)...)
	if b.key != nil && distinct == nil && shape == anyRows && g.chance(0.15) {
		g.orderByKey(q, b)
	}
	return q
}

// orderByKey sorts by what need not be shown, and leaves no ties.
func (g *generator) orderByKey(q *selection, b *block) {
	own, unsorted := b.scope, new(bool)
	own.outer = nil
	terms := list(", ")
	for range g.IntN(3) {
		if e, ok := g.column(own, func(e expr) bool { return !e.constant }); ok {
			terms.kids = append(terms.kids, optional(e.kids[0], g.direction()))
		}
	}
	for _, k := range b.key {
		terms.kids = append(terms.kids, cat(k, g.direction()))
	}
	for i := range q.items {
		q.items[i].sorted = unsorted
	}
	q.node = cat(q.node, droppedWith(unsorted, " order by ", terms, g.maybe(0.7, " limit ", pick(g, 1, 2, 5, 20, 1100), g.maybe(0.2, " offset 2"))))
	q.isOrdered = true
}

// showKey adds the key's columns to the select list, if they are plain ones of its scope.
func (g *generator) showKey(q *selection, b *block) (key []*node) {
	var shown []item
	for _, k := range b.key {
		i := slices.IndexFunc(b.scope.columns, func(c expr) bool { return c.String() == k.String() })
		if i < 0 {
			return nil
		}
		it := item{expr: b.scope.columns[i], name: g.name("c"), dropped: new(bool)}
		shown, key = append(shown, it), append(key, cat(it.name))
	}
	q.items = append(q.items, shown...)
	return key
}

func (g *generator) where(b *block) {
	terms := list(" and ")
	if outer := b.scope.outer; outer != nil {
		for range pick(g, 0, 1, 1, 1, 2) {
			terms.kids = append(terms.kids, optional(g.link(b.scope, *outer, pick(g, " = ", " = ", g.comparison()))))
		}
	}
	for range pick(g, 0, 0, 0, 0, 1, 1, 1, 2) {
		terms.kids = append(terms.kids, optional(g.predicate(b.scope, 2)))
	}
	if terms.kids != nil {
		b.clauses = append(b.clauses, optional(" where ", terms))
	}
}

var columnName = regexp.MustCompile(`^\w+\.\w+$`)

// group leaves only the keys and aggregates in scope.
func (g *generator) group(b *block, types []plan.Type, shape shape) {
	rows, own := b.scope, b.scope.lightened()
	own.outer = nil
	b.scope.columns, b.key = nil, nil
	var keys []expr
	for range pick(g, 0, 1, 1, 1, 2, 2, 3) {
		k := g.sortable(own).merged()
		if shape != oneRow && !slices.ContainsFunc(keys, func(o expr) bool { return o.String() == k.String() }) {
			keys = append(keys, k)
		}
	}
	for _, k := range keys {
		// A subquery may read a key only if that is a column.
		k.heavy = !columnName.MatchString(k.String())
		b.offered, b.key = append(b.offered, k), append(b.key, k.node)
	}
	if keys == nil {
		b.rows, b.isTotal = 1, true
	} else {
		g.groupBy(b, keys)
	}
	for range 1 + g.IntN(3) {
		b.offered = append(b.offered, g.aggregate(rows))
	}
	for _, t := range types {
		x := g.of(own, t, 1)
		call := oneOf(format(pick(g, "min($1)", "max($1)"), x), []expr{x}).merged()
		call.heavy = true
		b.offered = append(b.offered, call.spelled(call.node))
	}
	b.scope.columns = b.offered
	// With no keys, it is the aggregate that makes the block one row.
	if g.chance(0.2) || keys == nil && types != nil {
		having := optional(" having ", g.predicate(b.scope, 2))
		if keys == nil && types != nil {
			having = cat(" having count(*) >= 0", g.maybe(0.2, " and ", g.predicate(b.scope.lightened(), 1)))
		}
		b.clauses = append(b.clauses, having)
	}
}

func (g *generator) groupBy(b *block, keys []expr) {
	all := list(", ", b.key...)
	if !g.chance(0.2) {
		b.clauses = append(b.clauses, " group by ", all)
		return
	}
	// In a correlated subquery with no rows, DuckDB loses the row of the empty set.
	sets, mayBeEmpty := list(", ", cat("(", all, ")")), b.scope.outer == nil
	for range 1 + g.IntN(3) {
		if set := slices.DeleteFunc(slices.Clone(b.key), func(*node) bool { return g.chance(0.5) }); len(set) > 0 || mayBeEmpty {
			sets.kids = append(sets.kids, optional("(", list(", ", set...), ")"))
		}
	}
	by := cat("grouping sets (", sets, ")")
	if mayBeEmpty {
		by = pick(g, by, cat("rollup (", all, ")"), cat("cube (", all, ")"))
	}
	b.clauses = append(b.clauses, " group by ", by)
	b.offered = append(b.offered, expr{typ: bigint, bound: 8, heavy: true}.spelled(cat("grouping(", all, ")")))
	b.key, b.rows = nil, (b.rows+1)<<max(2, len(keys))
}

func (g *generator) windows(b *block) {
	rows := b.scope
	var calls []expr
	for range pick(g, 1, 1, 2, 3) {
		calls = append(calls, g.window(rows, b.key))
	}
	b.offered = slices.Concat(calls, b.offered)
	b.scope.columns = slices.Concat(rows.columns, calls, calls)
	if call := calls[0]; g.chance(0.25) && !call.rough {
		b.clauses = append(b.clauses, optional(" qualify ", expr{node: call.kids[0]}, g.comparison(), g.constantLike(call)))
	}
}

func (g *generator) selectList(b *block, types []plan.Type) (items []expr) {
	for _, t := range types {
		items = append(items, g.of(b.scope, t, pick(g, 0, 0, 1)))
	}
	if types != nil {
		return items
	}
	items = slices.Clone(b.offered)
	for n := 1 + g.IntN(4); len(items) < n; {
		if c := pick(g, b.scope.columns...); c.rough {
			items = append(items, c)
		} else {
			items = append(items, g.any(b.scope, pick(g, 0, 1, 2)))
		}
	}
	return items
}

// calculation draws a query that only computes functions of a table's rows.
func (g *generator) calculation() *selection {
	source, q, items := g.stored(300), &selection{}, list(", ")
	for range 1 + g.IntN(3) {
		e, ok := g.call(source.scope(nil), nil, pick(g, 1, 1, 2, 3), true)
		if !ok {
			e = g.any(source.scope(nil), 2)
		}
		q.items = append(q.items, item{expr: e, dropped: new(bool)})
	}
	q.items = append(q.items, item{expr: source.id, dropped: new(bool)})
	for _, it := range q.items {
		items.kids = append(items.kids, droppedWith(it.dropped, it.expr))
	}
	q.node = cat("select ", items, " from ", source.node)
	return q
}
