package substrait

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// This file has the functions of rows in order: window functions, and the aggregates that gather or rank their values.

const windows group = "Window functions"

func init() {
	for names, arguments := range map[string][2]int{
		"row_number rank dense_rank percent_rank cume_dist": {0, 0}, "ntile": {1, 1}, "lead lag": {1, 3},
	} {
		for name := range strings.FieldsSeq(names) {
			windows.aggregate(name, arguments[0], arguments[1], same(name)).windowOnly = true
		}
	}
	windows.aggregate("nth_value", 2, 2, same("nth_value"), choice("on_domain_error", "NULL")).windowOnly = true
	for _, end := range []string{"first", "last"} {
		windows.aggregate(end+"_value "+end, 1, 1, func(c *call) *plan.Expr {
			if c.role == overWindow && c.name != end {
				return c.over(c.name, c.args...)
			}
			return c.over(end, c.args...) // DuckDB and DataFusion also have them as aggregates
		})
	}

	measures.aggregate("array_agg list", 1, 1, same("list"))
	measures.aggregate("string_agg group_concat listagg", 1, 2, func(c *call) *plan.Expr {
		if len(c.args) == 2 {
			c.args[1] = c.fixed(1, varchar)
		}
		return c.over("string_agg", c.args...)
	})
	measures.aggregate("mode", 1, 1, same("mode"))
	measures.aggregate("median", 1, 1, func(c *call) *plan.Expr { return c.over("median", c.divisible(c.args[0], c.returns)) }).enums = 1
	measures.aggregate("quantile", 2, 2, quantile).enums = 2
	for _, name := range []string{"quantile_cont", "quantile_disc"} {
		measures.aggregate(name, 2, 2, same(name))
	}
}

// divisible is x in a type whose quantiles round well to an integer result. Those of integers are DOUBLEs, with too few digits.
func (c *call) divisible(x *plan.Expr, result plan.Type) *plan.Expr {
	if x.Type.IsInteger() && result.IsInteger() {
		return c.convert(x, plan.DecimalOf(plan.MaxPrecision, 6))
	}
	return x
}

// quantile gives the boundaries between so many bins of sorted values.
func quantile(c *call) *plan.Expr {
	const mostBins = 10_000
	if len(c.words) != 2 || !slices.Contains([]string{"NEITHER", "MINIMUM", "MAXIMUM", "BOTH"}, c.words[0]) {
		c.fail("quantile needs its boundaries and precision, as enumeration arguments")
	}
	x, n := c.args[1], c.fixed(0, bigint).Value.Int.Int64()
	if len(c.order) != 1 || c.order[0].Desc || !c.order[0].Expr.Equal(x) || n < 2 || n > mostBins {
		c.refuse("quantile is supported for 2 to %d bins, and with one ascending sort by its values", mostBins)
	}
	var fractions []*plan.Expr
	for i := range n + 1 {
		if 0 < i && i < n || c.words[0] == "BOTH" || i == 0 && c.words[0] == "MINIMUM" || i == n && c.words[0] == "MAXIMUM" {
			fractions = append(fractions, float(float64(i)/float64(n)))
		}
	}
	bounds := c.over("quantile_cont", c.divisible(x, x.Type), message.Packed(plan.ListOf(double), fractions...))
	bounds = c.convert(bounds, plan.ListOf(x.Type))
	return when(c.bind(plan.OpEq, c.over("count"), c.over("count", x)), bounds, plan.NullOf(bounds.Type))
}
