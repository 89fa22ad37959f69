package substrait

import "github.com/gqe/gqe/plan"

const (
	logic      group = "Boolean"
	comparison group = "Comparison"
)

func init() {
	logic.scalar("and", 0, many, func(c *call) *plan.Expr { return c.connect(plan.OpAnd, c.args) })
	logic.scalar("or", 0, many, func(c *call) *plan.Expr { return c.connect(plan.OpOr, c.args) })
	logic.scalar("not", 1, 1, same(plan.OpNot))
	logic.scalar("and_not", 2, 2, func(c *call) *plan.Expr { return c.bind(plan.OpAnd, c.args[0], c.bind(plan.OpNot, c.args[1])) })
	logic.scalar("xor", 2, 2, func(c *call) *plan.Expr { return c.bind(plan.OpNe, c.convertAll(c.args, boolean)...) })

	for name, op := range map[string]string{
		"equal": plan.OpEq, "not_equal": plan.OpNe, "lt": plan.OpLt, "lte": plan.OpLe, "gt": plan.OpGt, "gte": plan.OpGe,
		"is_not_distinct_from": plan.OpSame, "is_distinct_from": "is distinct from", "nullif": "nullif",
	} {
		comparison.scalar(name, 2, 2, same(op))
	}
	comparison.scalar("between", 3, 3, func(c *call) *plan.Expr { return c.between(c.args[0], c.args[1], c.args[2]) })
	comparison.scalar("is_null", 1, 1, same(plan.OpIsNull))
	comparison.scalar("is_not_null", 1, 1, func(c *call) *plan.Expr { return c.isNotNull(c.args[0]) })
	comparison.scalar("is_true", 1, 1, is(plan.OpSame, true))
	comparison.scalar("is_false", 1, 1, is(plan.OpSame, false))
	comparison.scalar("is_not_true", 1, 1, is("is distinct from", true))
	comparison.scalar("is_not_false", 1, 1, is("is distinct from", false))
	comparison.scalar("is_nan isnan", 1, 1, onDoubles("isnan"))
	comparison.scalar("is_finite", 1, 1, onDoubles("isfinite"))
	comparison.scalar("is_infinite", 1, 1, onDoubles("isinf"))
	comparison.scalar("coalesce", 1, many, func(c *call) *plan.Expr { return c.bind(plan.OpCoalesce, c.unify(c.args)...) })
	for _, name := range []string{"least", "greatest"} {
		skipping := func(c *call) *plan.Expr { return c.bind(name, c.unify(c.args)...) }
		comparison.scalar(name+"_skip_null", 1, many, skipping)
		comparison.scalar(name, 1, many, func(c *call) *plan.Expr {
			if c.producer.duckDB || c.producer.dataFusion { // they write their own function under this name
				return skipping(c)
			}
			return c.unlessAnyNull(skipping(c))
		})
	}
}

func is(op string, value bool) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr { return c.bind(op, c.args[0], plan.BoolLit(value)) }
}

func (c *call) isNotNull(e *plan.Expr) *plan.Expr {
	return c.bind(plan.OpNot, c.bind(plan.OpIsNull, e))
}

func (c *call) unlessAnyNull(e *plan.Expr) *plan.Expr {
	present := make([]*plan.Expr, len(c.args))
	for i, a := range c.args {
		present[i] = c.isNotNull(a)
	}
	return when(plan.And(present...), e, plan.NullOf(e.Type))
}
