package sql

import (
	"fmt"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func (b *binder) values(v *syntax.Values, outer scope) relation {
	s, width := outer.inner("VALUES"), len(v.Rows[0].Items)
	limitColumns(width, v.Pos())
	rows := mapped(v.Rows, func(row *syntax.Row) []*plan.Expr {
		if len(row.Items) != width {
			fail(row.Pos(), "this row of VALUES has %s, but the first has %d", counted(len(row.Items), "value"), width)
		}
		return b.exprs(row.Items, s)
	})
	cols := make([]plan.Column, width)
	for j := range cols {
		// A leading NULL of the first row's type keeps that row's literal from adapting to later ones.
		cells := []*plan.Expr{plan.NullOf(rows[0][j].Type)}
		for _, row := range rows {
			cells = append(cells, row[j])
		}
		cells = must(functions.Unify(cells, v.Rows[0].Items[j].Pos()))
		for i, row := range rows {
			row[j] = cells[i+1]
		}
		cols[j] = b.out.NewColumn(fmt.Sprint("col", j), cells[0].Type)
	}
	return relation{node: b.rowsOf(cols, rows)}
}

// rowsOf gives rows whose values have the types of cols.
func (b *binder) rowsOf(cols []plan.Column, rows [][]*plan.Expr) plan.Node {
	if slices.ContainsFunc(rows, func(row []*plan.Expr) bool { return slices.ContainsFunc(row, varies) }) {
		union := &plan.UnionAll{Cols: cols}
		names := relation{node: union}.names()
		for _, row := range rows {
			union.Arms = append(union.Arms, b.project(oneRow(), row, names))
		}
		if len(rows) == 1 {
			return union.Arms[0]
		}
		return union
	}
	node := &plan.Values{Cols: cols, Rows: make([][]plan.Value, len(rows))}
	for i, row := range rows {
		node.Rows[i] = make([]plan.Value, len(cols))
		for j, cell := range row {
			node.Rows[i][j] = b.constant(cell, "VALUES", cell.Pos)
		}
	}
	return node
}

// constant computes an expression that the clause c needs before the query runs.
func (b *binder) constant(e *plan.Expr, c clause, pos fault.Pos) plan.Value {
	if e.Kind == plan.ExprLiteral {
		return e.Value
	}
	if varies(e) {
		refuse(pos, "a column or a subquery in %s is not supported; use a constant", c)
	}
	if e.Kind == plan.ExprCast && e.Type.IsInteger() {
		// The commonest case by far, LIMIT 10 among them, needs no program.
		if arg := e.Args[0]; arg.Kind == plan.ExprLiteral && arg.Type.IsInteger() && e.Type.Range().Has(arg.Value.Int) {
			return arg.Value
		}
	}
	check(b.ctx.Err())
	v, err := b.env.Evaluate(e)
	check(fault.Place(err, pos))
	return v
}

func varies(e *plan.Expr) bool { return contains(e, plan.ExprColumn) || contains(e, plan.ExprSubquery) }

func contains(e *plan.Expr, kind plan.ExprKind) bool {
	return e.Kind == kind || slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return contains(arg, kind) })
}

func isRandom(e *plan.Expr) bool { return e.Is(plan.OpRandom) || slices.ContainsFunc(e.Args, isRandom) }
