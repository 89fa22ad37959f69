package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Copy writes a query's rows to a file, or to a folder of them.
type Copy struct {
	Path    string
	Pos     fault.Pos // of the path
	Rows    *plan.Query
	Keys    []int // the columns of PARTITION_BY; rows that agree on them come together
	Options []CopyOption
}

// CopyOption is an option with its values computed. Only those that shape the query have been checked.
type CopyOption struct {
	Name   string // folded
	Values []string
	Pos    fault.Pos
}

func (*Copy) action() {}

// Copies reports whether a resolved statement's Action is a *Copy.
func (s Statement) Copies() bool {
	_, ok := s.tree.Command.(*syntax.Copy)
	return ok
}

func (b *binder) copyTo(c *syntax.Copy) *Copy {
	text := func(e syntax.Expr) string {
		value := cast(b.expr(e, scope{}.inner("COPY")), plan.Of(plan.String), e.Pos())
		v := b.constant(value, "COPY", e.Pos())
		if v.Null && b.env.Expect == nil {
			fail(e.Pos(), "COPY's path and options cannot be NULL; give a value")
		}
		return v.Str
	}
	out, rows := &Copy{Path: text(c.Path), Pos: c.Path.Pos()}, b.copied(c)
	patterns := map[plan.Kind]*plan.Expr{}
	for _, written := range c.Options {
		o := CopyOption{syntax.Fold(written.Name.Text), mapped(written.Values, text), written.Name.Pos()}
		switch out.Options = append(out.Options, o); o.Name {
		case "partition_by":
			out.Keys = partitionKeys(o, rows.Columns())
		case "dateformat", "date_format":
			patterns[plan.Date] = o.pattern()
		case "timestampformat", "timestamp_format":
			patterns[plan.Timestamp], patterns[plan.TimestampTZ] = o.pattern(), o.pattern()
		}
	}
	if out.Keys != nil {
		rows = groupedBy(rows, out.Keys, out.Pos)
	}
	values := refs(rows)
	for i, v := range values {
		if pattern := patterns[v.Type.Kind]; pattern != nil && !slices.Contains(out.Keys, i) {
			values[i] = call("strftime", pattern.Pos, v, pattern)
		}
	}
	out.Rows = b.result(b.converted(relation{node: rows}, values))
	return out
}

func (o CopyOption) pattern() *plan.Expr {
	if len(o.Values) != 1 {
		fail(o.Pos, "this option takes one pattern, such as '%%d.%%m.%%Y'")
	}
	return plan.Lit(plan.Of(plan.String), plan.Value{Str: o.Values[0]}).At(o.Pos)
}

func (b *binder) copied(c *syntax.Copy) plan.Node {
	if c.Query != nil {
		return b.query(c.Query, scope{}).node
	}
	from := b.source(c.Table, scope{})
	columns := from.columns
	if c.Columns != nil {
		names := mapped(columns, func(c *column) string { return c.name })
		columns = mapped(c.Columns, func(name syntax.Name) *column { return from.columns[placeOf(name.Text, names, name.Pos())] })
	}
	values := mapped(columns, func(of *column) *plan.Expr {
		if of.value == nil {
			refuse(c.Table.Pos(), "column %q cannot be read: %s; list the others after the table's name", of.name, of.reason)
		}
		return of.value
	})
	return b.project(from.node, values, mapped(columns, func(c *column) string { return c.name }))
}

func placeOf(name string, names []string, pos fault.Pos) int {
	i := slices.IndexFunc(names, func(own string) bool { return syntax.Fold(own) == syntax.Fold(name) })
	if i < 0 {
		fail(pos, "no column %q%s", name, suggest(name, names, "columns"))
	}
	return i
}

func partitionKeys(o CopyOption, columns []plan.Column) (keys []int) {
	if len(o.Values) == 0 {
		fail(o.Pos, "PARTITION_BY takes a list of columns")
	}
	names := mapped(columns, func(c plan.Column) string { return c.Name })
	for _, name := range o.Values {
		key := placeOf(name, names, o.Pos)
		if slices.Contains(keys, key) {
			fail(o.Pos, "PARTITION_BY names %q twice; leave one out", name)
		}
		keys = append(keys, key)
	}
	return keys
}

// groupedBy sorts, so that each partition is written whole and in the query's order, with one file open however many there are.
func groupedBy(rows plan.Node, keys []int, pos fault.Pos) plan.Node {
	return &plan.Sort{Input: rows, Keys: mapped(keys, func(i int) plan.SortKey {
		key := plan.Ref(rows.Columns()[i])
		// Equal values of these types, such as 0.0 and -0.0, may be spelled differently, and so have different folders.
		if t := key.Type; t.IsFloat() || t.IsNested() || t.Kind == plan.Interval {
			key = cast(key, plan.Of(plan.String), pos)
		}
		return plan.SortKey{Expr: key}
	})}
}
