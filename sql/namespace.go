package sql

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// column is something in FROM that a name can refer to.
type column struct {
	name, key string // key is the folded name
	otherKey  string // a second name, which * does not show
	table     string
	merged    bool       // USING made it, so it hides the other columns of its name
	value     *plan.Expr // nil if the column cannot be read
	reason    string     // why not
}

func newColumn(name string, value *plan.Expr) *column {
	return &column{name: name, key: syntax.Fold(name), value: value}
}

func columnsOf(n plan.Node) []*column {
	return mapped(n.Columns(), func(c plan.Column) *column { return newColumn(c.Name, plan.Ref(c)) })
}

func (c *column) read(pos fault.Pos) *plan.Expr {
	if c.value == nil {
		refuse(pos, "reading the column %q is not supported: %s; select the other columns by name", c.name, c.reason)
	}
	return c.value.At(pos)
}

// namespace is the names that a FROM clause, or a part of one, gives.
type namespace struct {
	tables  []table
	columns []*column // what * and a bare name see: USING makes two columns one
}

type table struct {
	name     string
	columns  []*column
	unlisted *unlisted
}

// named makes columns one table. Those that share a name get a number, as DuckDB gives it: a, a_1, a_2.
func named(name string, columns []*column) namespace {
	repeats := make(map[string]int, len(columns))
	columns = mapped(columns, func(old *column) *column {
		c := *old
		c.merged = false
		for c.table = name; repeats[c.key] > 0; c.key = syntax.Fold(c.name) {
			c.name = fmt.Sprint(old.name, "_", repeats[old.key])
			repeats[old.key]++
		}
		repeats[c.key] = 1
		return &c
	})
	return namespace{[]table{{name: name, columns: columns}}, columns}
}

// renamed is named, with new names for the leading columns.
func renamed(columns []*column, alias syntax.Alias) namespace {
	if len(alias.Columns) > len(columns) {
		fail(alias.Columns[len(columns)].Pos(), "%q has %s, but is given %d names",
			alias.Name.Text, counted(len(columns), "column"), len(alias.Columns))
	}
	columns = slices.Clone(columns)
	for i, name := range alias.Columns {
		reason := columns[i].reason
		columns[i] = newColumn(name.Text, columns[i].value)
		columns[i].reason = reason
	}
	return named(alias.Name.Text, columns)
}

func (n namespace) plus(other namespace) namespace {
	return namespace{slices.Concat(n.tables, other.tables), slices.Concat(n.columns, other.columns)}
}

// moved is n with each column of from replaced by the one in the same place in to.
func (n namespace) moved(from, to []plan.Column) namespace {
	places := make(map[plan.ColumnID]plan.Column, len(from))
	for i, c := range from {
		places[c.ID] = to[i]
	}
	move := func(old *column) *column {
		c := *old
		c.value = c.value.Rewrite(func(e *plan.Expr) *plan.Expr {
			if col, ok := places[e.Column]; ok {
				return plan.Ref(col)
			}
			return e
		})
		return &c
	}
	return namespace{mapped(n.tables, func(t table) table {
		if u := t.unlisted; u != nil && u.column != nil {
			t.unlisted = &unlisted{move(u.column), u.attempt}
		}
		return table{t.name, mapped(t.columns, move), t.unlisted}
	}), mapped(n.columns, move)}
}

// under lists the columns that follow some qualifiers, as in t.*. It is false if there is no such table.
func (n namespace) under(qualifiers []syntax.Name) (columns []*column, found bool) {
	last := len(qualifiers) - 1
	if last < 0 {
		return n.columns, true
	}
	key := syntax.Fold(qualifiers[last].Text)
	for _, t := range n.tables {
		if syntax.Fold(t.name) == key && isOwnSchema(qualifiers[:last]) {
			columns, found = append(columns, t.columns...), true
		}
	}
	return columns, found
}

// find is the column with a name, or nil. It fails if there are several.
func (n namespace) find(path []syntax.Name) (found *column) {
	last := len(path) - 1
	columns, _ := n.under(path[:last])
	name := path[last].Text
	key := syntax.Fold(name)
	if columns = withKey(columns, key); columns == nil {
		columns = n.unlistedUnder(path)
	}
	for _, c := range columns {
		switch {
		case found == nil:
			found = c
		case syntax.Fold(found.table) == syntax.Fold(c.table):
			fail(path[0].Pos(), "the column %q is ambiguous, as two tables are called %q; rename one with AS", name, c.table)
		default:
			fail(path[0].Pos(), "the column %q is ambiguous; write %s.%s or %s.%s", name, found.table, found.name, c.table, c.name)
		}
	}
	return found
}

// divided gives, for each folded name, the columns that it may mean, in their tables.
func (n namespace) divided() map[string]*namespace {
	parts := map[string]*namespace{}
	each := func(columns []*column, add func(*namespace, *column)) {
		for _, c := range columns {
			for _, key := range slices.Compact([]string{c.key, cmp.Or(c.otherKey, c.key)}) {
				if parts[key] == nil {
					parts[key] = &namespace{}
				}
				add(parts[key], c)
			}
		}
	}
	each(n.columns, func(part *namespace, c *column) { part.columns = append(part.columns, c) })
	for _, t := range n.tables {
		each(t.columns, func(part *namespace, c *column) {
			part.tables = append(part.tables, table{name: t.name, columns: []*column{c}})
		})
	}
	return parts
}

// withKey lists the columns that a folded name may mean.
func withKey(columns []*column, key string) (all []*column) {
	var merged []*column
	for _, c := range columns {
		if c.key != key && (c.otherKey != key || key == "") {
			continue
		}
		if all = append(all, c); c.merged {
			merged = append(merged, c)
		}
	}
	if merged != nil {
		return merged
	}
	return all
}

// isOwnSchema reports whether qualifiers name the one place that has tables, which DuckDB calls memory.main.
func isOwnSchema(qualifiers []syntax.Name) bool {
	switch syntax.Fold(dotted(qualifiers)) {
	case "", "main", "memory", "memory.main":
		return true
	}
	return false
}
