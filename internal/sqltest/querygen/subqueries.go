package querygen

import "github.com/gqe/gqe/plan"

// affords reports whether an expression may have a subquery.
func (g *generator) affords(s scope) bool { return !s.light && g.fuel > 0 && s.rows*6 <= 20*mostRows }

// subquery draws one that is most often correlated.
func (g *generator) subquery(s scope, types []plan.Type, shape shape) *selection {
	var visible []expr
	for _, c := range s.columns {
		if !c.heavy {
			visible = append(visible, c)
		}
	}
	s.columns = visible
	if g.chance(0.25) {
		return g.shaped(nil, mostRows, types, shape)
	}
	return g.shaped(&s, min(mostRows, 20*mostRows/s.rows), types, shape)
}

func (g *generator) scalarSubquery(s scope, t plan.Type) expr {
	if t.Kind == plan.List && g.chance(0.5) {
		q := g.subquery(s, []plan.Type{t.Element()}, anyRows)
		return expr{typ: t, heavy: true}.merged().spelled(cat("list_sort(array(", q.node, "))"))
	}
	if g.chance(0.15) {
		return g.lookUp(s, t)
	}
	q := g.subquery(s, []plan.Type{t}, oneRow)
	e := q.items[0].expr
	e.heavy, e.constant = true, false
	return e.spelled(cat("(", q.node, ")"))
}

// lookUp draws a subquery that has at most one row, though no plan shows that.
func (g *generator) lookUp(s scope, t plan.Type) expr {
	g.fuel--
	table := g.stored(300)
	key, e := g.of(s.lightened(), integer, 0), g.of(table.scope(nil).lightened(), t, 1)
	n := cat("(select ", e, " from ", table.node, " where ", table.id, " = ", key, ")")
	e.heavy, e.constant = true, false
	return e.spelled(n)
}

func (g *generator) subqueryPredicate(s scope) expr {
	e, not := expr{typ: boolean, heavy: true}, pick(g, "", "not ")
	if g.chance(0.4) {
		return e.spelled(cat("(", not, "exists (", g.subquery(s, nil, anyRows).node, "))"))
	}
	a := g.any(s, 0)
	rows := func() *node {
		if a.typ.IsNested() { // DuckDB can then give NULL for a correlated subquery that has no rows
			return g.selection(nil, mostRows, []plan.Type{a.typ}).node
		}
		return g.subquery(s, []plan.Type{a.typ}, anyRows).node
	}
	switch g.IntN(6) {
	case 0:
		return e.spelled(cat("(", a, g.comparison(), g.scalarSubquery(s, a.typ), ")"))
	case 1, 2:
		operator := pick(g, " = ", " <> ", " < ", " <= ", " > ", " >= ") + pick(g, "any", "all")
		return e.spelled(cat("(", a, operator, " (", rows(), "))"))
	case 3:
		// DuckDB refuses several columns from a correlated subquery.
		b := g.any(s, 0)
		return e.spelled(cat("((", a, ", ", b, ") ", not, "in (", g.selection(nil, mostRows, []plan.Type{a.typ, b.typ}).node, "))"))
	}
	return e.spelled(cat("(", a, " ", not, "in (", rows(), "))"))
}
