package sql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Definition is a table's columns, and the rules that its rows must keep. It is read-only once made.
type Definition struct {
	Fields  []plan.Field
	NotNull []int    // fields
	Keys    []Key    // a row with a NULL in a key equals no other
	Checks  []string // as SQL

	checks   []syntax.Expr
	defaults map[int]syntax.Expr // by field
}

// Key is fields whose values no two rows share.
type Key struct {
	Fields  []int
	Primary bool
	Index   string // the folded name of the index that asks for it, if one does
}

// WithKeys is a copy of d that has other keys.
func (d Definition) WithKeys(keys []Key) *Definition {
	d.Keys = keys
	return &d
}

// Repeated is a query for the values, as text, of one key that several rows of a table share.
func (k Key) Repeated(ctx context.Context, table plan.Table, env Env) (*plan.Query, error) {
	return bind(ctx, Statement{tree: &syntax.Statement{}}, env, func(b *binder) *plan.Query {
		from := b.scan(table, table.Name(), 0)
		input, names := b.input(from.node, mapped(k.Fields, func(i int) *plan.Expr { return from.columns[i].read(0) }))
		text := fmt.Sprintf("select %s::varchar from input where %s is not null group by %s having count(*) > 1 limit 1",
			strings.Join(names, "::varchar, "), strings.Join(names, " is not null and "), strings.Join(names, ", "))
		return b.result(b.generated(text, input, "the check of a key", 0))
	})
}

// field finds a column that a statement names.
func (d *Definition) field(name syntax.Name) int {
	names := mapped(d.Fields, func(f plan.Field) string { return f.Name })
	i := slices.IndexFunc(names, func(n string) bool { return syntax.Fold(n) == syntax.Fold(name.Text) })
	if i < 0 {
		fail(name.Pos(), "the table has no column %q%s", name.Text, suggest(name.Text, names, "columns"))
	}
	return i
}

// fields finds each of a list of columns, which may not repeat.
func (d *Definition) fields(names []syntax.Name) (found []int) {
	for _, name := range names {
		i := d.field(name)
		if slices.Contains(found, i) {
			fail(name.Pos(), "the column %q is named twice; leave one out", name.Text)
		}
		found = append(found, i)
	}
	return found
}

func creation(c syntax.Creation) *Create {
	return &Create{Object: objectNamed(c.Name), Replace: c.Replace, IfAbsent: c.IfAbsent, Temporary: c.Temporary}
}

func (b *binder) createTable(c *syntax.CreateTable) *Create {
	out := creation(c.Creation)
	if c.Query == nil {
		out.Table = b.define(c)
		return out
	}
	out.Rows, out.Table = b.result(b.queryNamed(c.Query, out.Name, c.Names)), &Definition{}
	for _, col := range out.Rows.Root.Columns() {
		out.Table.Fields = append(out.Table.Fields, plan.Field{Name: col.Name, Type: col.Type})
	}
	return out
}

// queryNamed binds a query by itself, and gives its columns names that differ.
func (b *binder) queryNamed(q *syntax.Query, table string, leading []syntax.Name) plan.Node {
	node := b.query(q, scope{}).node
	columns := renamed(columnsOf(node), syntax.Alias{Name: syntax.NameAt(table, q.Pos()), Columns: leading}).columns
	return b.project(node, refs(node), mapped(columns, func(c *column) string { return c.name }))
}

func (b *binder) define(c *syntax.CreateTable) *Definition {
	d, taken := &Definition{checks: c.Checks, defaults: map[int]syntax.Expr{}}, map[string]bool{}
	row := &plan.Values{}
	for i, col := range c.Columns {
		if taken[syntax.Fold(col.Name.Text)] {
			fail(col.Name.Pos(), "the table would have two columns named %q; rename one", col.Name.Text)
		}
		taken[syntax.Fold(col.Name.Text)] = true
		f := plan.Field{Name: col.Name.Text, Type: typeNamed(col.Type)}
		d.Fields, row.Cols = append(d.Fields, f), append(row.Cols, b.out.NewColumn(f.Name, f.Type))
		if col.NotNull {
			d.NotNull = append(d.NotNull, i)
		}
		if col.Default != nil {
			d.defaults[i] = col.Default
			checkSelfContained(b.defaultOf(d, i), "DEFAULT", col.Default.Pos())
		}
	}
	for _, key := range c.Keys {
		fields := d.fields(key.Columns)
		if key.Primary && slices.ContainsFunc(d.Keys, func(k Key) bool { return k.Primary }) {
			fail(key.Pos(), "a table has at most one PRIMARY KEY; make the others UNIQUE")
		} else if key.Primary {
			d.NotNull = append(d.NotNull, fields...)
		}
		d.Keys = append(d.Keys, Key{Fields: fields, Primary: key.Primary})
	}
	for i, check := range b.checks(d, objectNamed(c.Name).Name, row) {
		checkSelfContained(check, "CHECK", c.Checks[i].Pos())
		d.Checks = append(d.Checks, syntax.Format(c.Checks[i]))
	}
	return d
}

func checkSelfContained(e *plan.Expr, c clause, pos fault.Pos) {
	if contains(e, plan.ExprSubquery) {
		fail(pos, "%s cannot have a subquery", c)
	}
}

// defaultOf is the value of a field that a statement gives none.
func (b *binder) defaultOf(d *Definition, field int) *plan.Expr {
	e, t := d.defaults[field], d.Fields[field].Type
	if e == nil {
		return plan.NullOf(t)
	}
	return cast(b.expr(e, scope{}.inner("DEFAULT")), t, e.Pos())
}

// checks binds a table's checks over rows that start with its columns.
func (b *binder) checks(d *Definition, table string, rows plan.Node) []*plan.Expr {
	s := scope{}.over(named(table, columnsOf(rows)[:len(d.Fields)]), "CHECK")
	return mapped(d.checks, func(e syntax.Expr) *plan.Expr { return b.condition(e, s) })
}

func (b *binder) createIndex(c *syntax.CreateIndex) *CreateIndex {
	out := &CreateIndex{Object: Object{c.Name.Text, c.Name.Pos()}, IfAbsent: c.IfAbsent, Table: objectNamed(c.Table)}
	s := scope{}.over(b.scan(b.existing(out.Table), out.Table.Name, c.Table.Pos()).namespace, "an index")
	var names []syntax.Name
	for _, term := range c.Terms {
		b.expr(term.Expr, s)
		if column, ok := term.Expr.(*syntax.Column); ok {
			names = append(names, column.Path[len(column.Path)-1])
		} else if c.Unique {
			refuse(term.Expr.Pos(), "a UNIQUE index on an expression is not supported; store its value in a column")
		}
	}
	if c.Unique {
		out.Unique = b.changeable(out.Table).fields(names)
	}
	return out
}

// existing finds the table that a statement acts on, which cannot be a view or a file.
func (b *binder) existing(o Object) plan.Table {
	table, ok := b.env.Tables.Table(o.Name)
	if !ok && b.defined().View(o.Name) != nil {
		fail(o.Pos, "%q is a view; name a table", o.Name)
	} else if !ok {
		fail(o.Pos, "no table %q%s", o.Name, suggest(o.Name, b.env.Tables.TableNames(), "tables"))
	}
	return table
}

// changeable finds a table whose rows the engine holds itself.
func (b *binder) changeable(o Object) *Definition {
	d := b.defined().Definition(b.existing(o))
	if d == nil {
		refuse(o.Pos, "changing the registered table %q is not supported; change a copy, made by CREATE TABLE copy AS FROM %[1]s", o.Name)
	}
	for _, f := range d.Fields {
		if f.Type.Kind == plan.Opaque {
			refuse(o.Pos, "changing a table that has the column %q is not supported: %s; copy the other columns", f.Name, f.Reason)
		}
	}
	return d
}
