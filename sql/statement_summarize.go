package sql

import (
	"fmt"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// summaries are SUMMARIZE's columns: each one's name, its aggregate of the column #, and the types that have it.
var summaries = []struct {
	name, value string
	applies     func(plan.Type) bool // nil for all
}{
	{"min", "min(#)::varchar", nil},
	{"max", "max(#)::varchar", nil},
	{"approx_unique", "approx_count_distinct(#)", nil},
	{"avg", "avg(#)::varchar", isQuantity},
	{"std", "stddev(#)::varchar", plan.Type.IsNumber},
	{"q25", "approx_quantile(#, 0.25)::varchar", isQuantity},
	{"q50", "approx_quantile(#, 0.5)::varchar", isQuantity},
	{"q75", "approx_quantile(#, 0.75)::varchar", isQuantity},
	{"count", "count(*)", nil},
	{"null_percentage", "((1 - count(#) / nullif(count(*), 0)) * 100)::decimal(9, 2)", nil},
}

func isQuantity(t plan.Type) bool { return t.IsNumber() || t.Kind >= plan.Date && t.Kind <= plan.Time }

// summarize has an arm for each column, which reads only that column.
func (b *binder) summarize(from source, pos fault.Pos) plan.Node {
	values := mapped(from.columns, func(c *column) *plan.Expr { return c.read(pos) })
	all, _ := b.input(from.node, values)
	table, arms := all.ctes.shared, &plan.UnionAll{}
	table.ByColumns = true
	for i, c := range table.Root.Columns() {
		one := &plan.CTERef{From: []plan.ColumnID{c.ID}, Cols: []plan.Column{b.out.NewColumn(c.Name, c.Type)}}
		input, names := b.input(one, refs(one))
		items := []string{fmt.Sprint(i, "::bigint"), quoted(from.columns[i].name), quoted(typeText(c.Type))}
		for _, s := range summaries {
			if s.applies == nil || s.applies(c.Type) {
				items = append(items, strings.ReplaceAll(s.value, "#", names[0]))
			} else {
				items = append(items, "null::varchar")
			}
		}
		arms.Arms = append(arms.Arms, b.generated("select "+strings.Join(items, ", ")+" from input", input, "SUMMARIZE", pos))
		one.CTE = table // only now, or generated would walk through all of it for each arm
	}
	arms.Cols = mapped(arms.Arms[0].Columns(), func(c plan.Column) plan.Column { return b.out.NewColumn("", c.Type) })
	input, names := b.input(arms, refs(arms))
	items := []string{names[1] + " as column_name", names[2] + " as column_type"}
	for i, s := range summaries {
		items = append(items, fmt.Sprintf("%s as %q", names[3+i], s.name))
	}
	return b.generated("select "+strings.Join(items, ", ")+" from input order by "+names[0], input, "SUMMARIZE", pos)
}
