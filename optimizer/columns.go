package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

func indexOf(cols []plan.Column, id plan.ColumnID) int {
	for i := range cols {
		if cols[i].ID == id {
			return i
		}
	}
	return -1
}

// placesOf is indexOf for many IDs.
func placesOf(cols []plan.Column) func(plan.ColumnID) int {
	if len(cols) <= 64 {
		return func(id plan.ColumnID) int { return indexOf(cols, id) }
	}
	places := make(map[plan.ColumnID]int, len(cols))
	for i, c := range slices.Backward(cols) {
		places[c.ID] = i + 1
	}
	return func(id plan.ColumnID) int { return places[id] - 1 }
}

// placesOfAll lists in order where cols has any of ids.
func placesOfAll(cols []plan.Column, ids []plan.ColumnID) (places []int) {
	for _, id := range ids {
		if i := indexOf(cols, id); i >= 0 {
			places = append(places, i)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func has(cols []plan.Column, id plan.ColumnID) bool { return indexOf(cols, id) >= 0 }

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func all[T any](items []T, f func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !f(item) })
}

func refs(cols []plan.Column) []*plan.Expr { return mapped(cols, plan.Ref) }

func idsOf(cols []plan.Column) []plan.ColumnID {
	return mapped(cols, func(c plan.Column) plan.ColumnID { return c.ID })
}

func typesOf(cols []plan.Column) []plan.Type {
	return mapped(cols, func(c plan.Column) plan.Type { return c.Type })
}

// fresh makes a new column like each of cols.
func (o *optimizer) fresh(cols []plan.Column) []plan.Column {
	return mapped(cols, func(c plan.Column) plan.Column { return o.query.NewColumn(c.Name, c.Type) })
}

// columnFor makes a new column to hold e.
func (o *optimizer) columnFor(e *plan.Expr) plan.Column {
	if e.Kind == plan.ExprColumn {
		return o.query.NewColumn(e.Name, e.Type)
	}
	return o.query.NewColumn("", e.Type)
}

// inputColumns lists the columns that n's expressions may read, besides those of enclosing queries.
func inputColumns(n plan.Node) []plan.Column {
	if w, ok := n.(*plan.Window); ok {
		return w.Columns()
	}
	var cols []plan.Column
	for _, in := range n.Inputs() {
		cols = append(cols, (*in).Columns()...)
	}
	return cols
}

// columnsRead lists the columns that exprs read, once each, with those that their subqueries read from outside.
func columnsRead(exprs ...*plan.Expr) []plan.Column {
	var cols []plan.Column
	for _, e := range exprs {
		e.Walk(func(e *plan.Expr) bool {
			switch e.Kind {
			case plan.ExprColumn:
				cols = union(cols, plan.Column{ID: e.Column, Name: e.Name, Type: e.Type})
			case plan.ExprSubquery:
				cols = union(cols, outerColumns(e.Subquery.Root)...)
			}
			return true
		})
	}
	return cols
}

// outerColumns lists the columns of enclosing queries that n or its descendants read.
func outerColumns(n plan.Node) []plan.Column {
	cols := ownOuterColumns(n)
	for _, in := range n.Inputs() {
		cols = union(cols, outerColumns(*in)...)
	}
	if isLateral(n) {
		return without(cols, n.(*plan.Join).Left.Columns())
	}
	return cols
}

// ownOuterColumns lists the columns of enclosing queries that n's own expressions read.
func ownOuterColumns(n plan.Node) []plan.Column {
	read := columnsRead(exprsOf(n)...)
	if len(read) == 0 {
		return nil
	}
	return without(read, inputColumns(n))
}

// without removes others from cols, in place.
func without(cols, others []plan.Column) []plan.Column {
	place := placesOf(others)
	return slices.DeleteFunc(cols, func(c plan.Column) bool { return place(c.ID) >= 0 })
}

func correlated(n plan.Node) bool { return len(outerColumns(n)) > 0 }

func exprsOf(n plan.Node) []*plan.Expr {
	return mapped(n.Exprs(), func(e **plan.Expr) *plan.Expr { return *e })
}

func union(cols []plan.Column, more ...plan.Column) []plan.Column {
	for _, c := range more {
		if !has(cols, c.ID) {
			cols = append(cols, c)
		}
	}
	return cols
}

// readFrom lists those of cols that exprs read.
func readFrom(cols []plan.Column, exprs ...*plan.Expr) []plan.Column {
	return slices.DeleteFunc(columnsRead(exprs...), func(c plan.Column) bool { return !has(cols, c.ID) })
}

// readsOnly reports whether every column that e reads is one of cols.
func readsOnly(e *plan.Expr, cols []plan.Column) bool {
	switch e.Kind {
	case plan.ExprColumn:
		return has(cols, e.Column)
	case plan.ExprSubquery:
		return all(columnsRead(e), func(c plan.Column) bool { return has(cols, c.ID) })
	}
	return all(e.Args, func(a *plan.Expr) bool { return readsOnly(a, cols) })
}

func readsAny(e *plan.Expr, cols []plan.Column) bool { return len(readFrom(cols, e)) > 0 }
