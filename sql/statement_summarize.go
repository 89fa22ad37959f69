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

// summarize computes every aggregate in one row, and then picks from it a row for each column.
func (b *binder) summarize(from source, pos fault.Pos) plan.Node {
	values := mapped(from.columns, func(c *column) *plan.Expr { return c.read(pos) })
	input, names := b.input(from.node, values)
	var rows, aggregates, picks []string
	for i, c := range from.columns {
		rows = append(rows, fmt.Sprintf("(%d, %s, %s)", i, quoted(c.name), quoted(typeText(c.value.Type))))
	}
	for _, s := range summaries {
		var cases []string
		for i, v := range values {
			if s.applies == nil || s.applies(v.Type) {
				cases = append(cases, fmt.Sprintf("when %d then a%d", i, len(aggregates)))
				aggregates = append(aggregates, fmt.Sprint(strings.ReplaceAll(s.value, "#", names[i]), " as a", len(aggregates)))
			}
		}
		pick := "null::varchar"
		if cases != nil {
			pick = "case i " + strings.Join(cases, " ") + " end"
		}
		picks = append(picks, fmt.Sprintf("%s as %q", pick, s.name))
	}
	return b.generated(fmt.Sprintf("select column_name, column_type, %s from (select %s from input), (values %s) t(i, column_name, column_type) order by i",
		strings.Join(picks, ", "), strings.Join(aggregates, ", "), strings.Join(rows, ", ")), input, "SUMMARIZE", pos)
}
