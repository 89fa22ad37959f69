package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// show binds DESCRIBE, SUMMARIZE or SHOW. What it describes may name the CTEs around it, but no outer column.
func (b *binder) show(s *syntax.Show, outer scope) relation {
	switch s.What {
	case "TABLES":
		return relation{node: b.texts("name", mapped(b.relationNames(), func(name string) []string { return []string{name} })...)}
	case "DATABASES":
		return relation{node: b.texts("database_name", []string{"memory"})}
	case "ALL TABLES":
		return relation{node: b.allTables(s.Pos())}
	}
	if t, ok := s.Of.(*syntax.Table); ok && s.What == "SHOW" {
		name := dotted(t.Path)
		if _, isTable := b.env.Tables.Table(name); !isTable && settings[syntax.Fold(name)].get != nil {
			return relation{node: b.project(oneRow(), []*plan.Expr{b.settingValue(name, t.Pos())}, []string{name})}
		}
	}
	var from source
	if query, ok := s.Of.(*syntax.Derived); ok { // whose columns keep their names, though they repeat
		from.node = b.query(query.Query, scope{ctes: outer.ctes}).node
		from.columns = columnsOf(from.node)
	} else {
		from = b.source(s.Of, scope{ctes: outer.ctes})
	}
	if s.What == "SUMMARIZE" {
		return relation{node: b.summarize(from, s.Pos())}
	}
	return relation{node: b.describe(from)}
}

// texts is constant rows of VARCHARs, in which an empty string is NULL.
func (b *binder) texts(names string, rows ...[]string) plan.Node {
	return &plan.Values{
		Cols: mapped(strings.Fields(names), func(name string) plan.Column { return b.out.NewColumn(name, plan.Of(plan.String)) }),
		Rows: mapped(rows, func(row []string) []plan.Value {
			return mapped(row, func(s string) plan.Value { return plan.Value{Str: s, Null: s == ""} })
		}),
	}
}

// typeText spells a type as DESCRIBE does.
func typeText(t plan.Type) string {
	if t.Kind == plan.Null {
		return `"NULL"`
	}
	return t.String()
}

func (b *binder) describe(from source) plan.Node {
	rules := b.rulesOf(from.node)
	return b.texts("column_name column_type null key default extra", mapped(from.columns, func(c *column) []string {
		if c.value == nil {
			return []string{c.name, typeText(plan.Of(plan.Opaque)), "YES", "", "", c.reason}
		}
		r, ok := rules[c.value.Column]
		if !ok {
			r = []string{"YES", "", ""}
		}
		return slices.Concat([]string{c.name, typeText(c.value.Type)}, r, []string{""})
	})...)
}

// rulesOf gives DESCRIBE's null, key and default for each column that is passed on from a defined table.
func (b *binder) rulesOf(n plan.Node) map[plan.ColumnID][]string {
	rules := map[plan.ColumnID][]string{}
	switch n := n.(type) {
	case *plan.Filter, *plan.Sort, *plan.Limit:
		return b.rulesOf(*n.Inputs()[0])
	case *plan.Project:
		below := b.rulesOf(n.Input)
		for i, v := range n.Values {
			if r, ok := below[v.Column]; ok && v.Kind == plan.ExprColumn {
				rules[n.Cols[i].ID] = r
			}
		}
	case *plan.Scan:
		if d := b.defined().Definition(n.Table); d != nil {
			for i, field := range n.Fields {
				rules[n.Cols[i].ID] = d.rules(field)
			}
		}
	}
	return rules
}

func (d *Definition) rules(field int) []string {
	null, key, value := "YES", "", ""
	if slices.Contains(d.NotNull, field) {
		null = "NO"
	}
	for _, k := range d.Keys {
		if k.Index == "" && slices.Contains(k.Fields, field) && key != "PRI" {
			if key = "UNI"; k.Primary {
				key = "PRI"
			}
		}
	}
	if e := d.defaults[field]; e != nil {
		value = syntax.Format(e)
	}
	return []string{null, key, value}
}

func quoted(s string) string { return plan.Value{Str: s}.Literal(plan.Of(plan.String)) }

func (b *binder) allTables(pos fault.Pos) plan.Node {
	rows := []string{"(0, '', [''], [''])"} // gives the types, even if there is no table
	for i, name := range b.relationNames() {
		var fields []plan.Field
		if table, ok := b.env.Tables.Table(name); ok {
			fields = table.Fields()
		} else if view := b.defined().View(name); view != nil {
			fields = view.Fields
		}
		list := func(spell func(plan.Field) string) string { return strings.Join(mapped(fields, spell), ", ") }
		rows = append(rows, fmt.Sprintf("(%d, %s, [%s], [%s])", i+1, quoted(name),
			list(func(f plan.Field) string { return quoted(f.Name) }), list(func(f plan.Field) string { return quoted(typeText(f.Type)) })))
	}
	return b.generated(`select 'memory' as "database", 'main' as "schema", name, column_names, column_types, false as "temporary"
		from (values `+strings.Join(rows, ", ")+`) t(i, name, column_names, column_types) where i > 0`, scope{}, "SHOW ALL TABLES", pos)
}
