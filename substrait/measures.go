package substrait

import (
	"cmp"

	"github.com/gqe/gqe/plan"
)

const measures group = "Aggregates"

func init() {
	measures.aggregate("count", 0, 1, func(c *call) *plan.Expr {
		if len(c.args) == 1 && c.args[0].Kind == plan.ExprLiteral && !c.args[0].Value.Null && !c.distinct {
			return c.over("count")
		}
		return c.over("count", c.args...)
	}, overflow)
	measures.aggregate("approx_count_distinct approx_distinct", 1, 1, func(c *call) *plan.Expr {
		c.distinct = true
		return c.over("count", c.args...)
	})
	measures.aggregate("sum", 1, 1, sum, checked)
	measures.aggregate("sum0", 1, 1, func(c *call) *plan.Expr {
		e := sum(c)
		return c.bind(plan.OpCoalesce, e, plan.Lit(e.Type, plan.Value{}))
	}, checked)
	measures.aggregate("avg mean", 1, 1, func(c *call) *plan.Expr {
		if !c.args[0].Type.IsExact() || !c.returns.IsExact() {
			return c.over("avg", c.args...)
		}
		total, count := c.over("sum", c.args...), c.over("count", c.args...)
		if c.returns.IsInteger() && total.Type.IsInteger() {
			return c.bind(plan.OpQuo, total, count)
		}
		return c.quotient(total, c.nullIfZero(count), int(c.returns.Scale))
	}, checked)
	for _, name := range []string{"min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor"} {
		measures.aggregate(name, 1, 1, same(name))
	}
	measures.aggregate("any_value", 1, 1, same("any_value"), choice("ignore_nulls", "TRUE FALSE"))
	measures.aggregate("product", 1, 1, func(c *call) *plan.Expr {
		if c.returns.IsExact() {
			c.refuse("an exact product is not supported; cast the values to fp64")
		}
		return c.over("product", c.doubles()...)
	}, rounding)
	for name, prefix := range map[string]string{"variance var": "var", "std_dev stddev": "stddev"} {
		measures.aggregate(name, 1, 1, spread(prefix), rounding, choice("distribution", "SAMPLE POPULATION")).enums = 1
	}
	for _, name := range []string{"corr", "covar_samp", "covar_pop", "regr_slope", "regr_intercept", "regr_r2"} {
		measures.aggregate(name, 2, 2, func(c *call) *plan.Expr { return c.over(name, c.doubles()...) }, rounding)
	}
	for _, name := range []string{"var_samp", "var_pop", "stddev_samp", "stddev_pop"} {
		measures.aggregate(name, 1, 1, same(name))
	}
}

// sum has the specification's type where Isthmus declares the argument's, which few sums would fit.
func sum(c *call) *plan.Expr {
	e := c.over("sum", c.args...)
	switch t := c.returns; {
	case t.Kind == plan.Decimal && t == c.args[0].Type:
		c.returns = e.Type
	case t.Kind == plan.Null && c.args[0].Type.IsInteger():
		if c.returns = bigint; c.args[0].Type.Kind >= plan.Uint8 {
			c.returns = plan.Of(plan.Uint64)
		}
	case t.Kind >= plan.Int8 && t.Kind < plan.Int64:
		c.returns = bigint
	}
	return e
}

func spread(prefix string) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr {
		distribution := cmp.Or(append(c.words, c.chosen["distribution"], "SAMPLE")...)
		suffix, ok := map[string]string{"SAMPLE": "_samp", "POPULATION": "_pop"}[distribution]
		if !ok {
			c.fail("the distribution is SAMPLE or POPULATION, not %s", distribution)
		}
		return c.over(prefix+suffix, c.doubles()...)
	}
}
