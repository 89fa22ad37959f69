package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func (b *binder) insert(c *syntax.Insert) *Change {
	target := objectNamed(c.Table)
	d := b.changeable(target)
	given := d.fields(c.Columns)
	if c.Columns == nil && (c.Rows == nil || c.Rows[0].Items != nil) {
		for i := range d.Fields {
			given = append(given, i)
		}
	}
	checkWidth := func(n int, at syntax.Node) {
		if n != len(given) {
			fail(at.Pos(), "INSERT needs %s here, but is given %d; list the columns after the table's name", counted(len(given), "value"), n)
		}
	}
	var input plan.Node
	if c.Query == nil {
		cols := mapped(given, func(i int) plan.Column { return b.out.NewColumn(d.Fields[i].Name, d.Fields[i].Type) })
		input = b.rowsOf(cols, mapped(c.Rows, func(row *syntax.Row) []*plan.Expr {
			checkWidth(len(row.Items), row)
			values := make([]*plan.Expr, len(given))
			for i, e := range row.Items {
				values[i] = b.assigned(e, scope{}.inner("VALUES"), target, d, given[i])
			}
			return values
		}))
	} else {
		r := b.query(c.Query, scope{})
		if input = r.node; c.ByName {
			given = d.fields(mapped(r.names(), func(name string) syntax.Name { return syntax.NameAt(name, c.Query.Pos()) }))
		}
		checkWidth(len(input.Columns()), c.Query)
	}
	values, inputs := make([]*plan.Expr, len(d.Fields)), refs(input)
	for i, f := range d.Fields {
		if at := slices.Index(given, i); at >= 0 {
			values[i] = cast(inputs[at], f.Type, target.Pos)
		} else {
			values[i] = b.assigned(nil, scope{}, target, d, i)
		}
	}
	return &Change{target, Insert, b.result(b.checked(target, d, input, values))}
}

// assigned is the value that e gives to a field: its default, if e is nil.
func (b *binder) assigned(e syntax.Expr, s scope, table Object, d *Definition, field int) *plan.Expr {
	if e == nil {
		return elsewhere(b, table.Pos, "the default of "+d.Fields[field].Name, func() *plan.Expr { return b.defaultOf(d, field) })
	}
	value := cast(b.expr(e, s), d.Fields[field].Type, e.Pos())
	b.expect(value, 0)
	return value
}

// checked computes a table's columns, and then its checks.
func (b *binder) checked(table Object, d *Definition, input plan.Node, values []*plan.Expr, passed ...plan.Column) plan.Node {
	rows := b.project(input, values, mapped(d.Fields, func(f plan.Field) string { return f.Name }))
	out := relational.Keep(rows, rows.Cols)
	for _, check := range elsewhere(b, table.Pos, "a CHECK", func() []*plan.Expr { return b.checks(d, table.Name, rows) }) {
		relational.Add(b.out, out, "check", check)
	}
	for _, c := range passed {
		relational.Add(b.out, out, c.Name, plan.Ref(relational.Add(b.out, rows, c.Name, plan.Ref(c))))
	}
	return out
}

// update binds an UPDATE or a DELETE as the query that gives the table's new rows.
func (b *binder) update(c *syntax.Update) *Change {
	target := objectNamed(c.Table)
	d, name := b.changeable(target), target.Name
	if c.Alias.Text != "" {
		name = c.Alias.Text
	}
	from := b.scan(b.existing(target), name, target.Pos)
	s, values := scope{}.over(from.namespace, "UPDATE"), refs(from.node)
	chosen := plan.BoolLit(true)
	if c.Where != nil {
		chosen = call(plan.OpSame, c.Where.Pos(), b.condition(c.Where, s.in(inWhere)), chosen)
	}
	if c.Set == nil {
		return &Change{target, Delete, b.result(b.checked(target, d, &plan.Filter{Input: from.node, Cond: negatedIf(true, chosen)}, values))}
	}
	marked := relational.Keep(from.node, from.node.Columns())
	mark := relational.Add(b.out, marked, "chosen", chosen)
	for i, field := range d.fields(mapped(c.Set, func(it syntax.Item) syntax.Name { return it.Alias })) {
		values[field] = plan.Call(plan.OpCase, d.Fields[field].Type, plan.Ref(mark), b.assigned(c.Set[i].Expr, s, target, d, field), values[field])
	}
	return &Change{target, Update, b.result(b.checked(target, d, marked, values, mark))}
}
