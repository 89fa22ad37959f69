package substrait

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

const lists group = "Lists"

func init() {
	lists.scalar("transform", 2, 2, transformed).lambda = true
	lists.scalar("filter", 2, 2, func(c *call) *plan.Expr {
		flags := c.flags()
		flags.Args[1] = c.bind(plan.OpCoalesce, flags.Args[1], plan.BoolLit(false))
		return c.bind("list_where", c.args[0], flags)
	}).lambda = true
	lists.scalar("any_match", 2, 2, func(c *call) *plan.Expr { return c.someIs(true) }).lambda = true
	lists.scalar("all_match", 2, 2, func(c *call) *plan.Expr { return c.bind(plan.OpNot, c.someIs(false)) }).lambda = true
	lists.scalar("cardinality", 1, 1, func(c *call) *plan.Expr {
		if c.args[0].Type.Kind == plan.List {
			return c.bind("length", c.args...)
		}
		return c.bind("cardinality", c.args...)
	})
	lists.scalar("sort", 1, 1, func(c *call) *plan.Expr {
		direction, nulls, chosen := strings.Cut(c.chosen["direction"], "_NULLS_")
		if !chosen {
			direction, nulls = "ASC", "FIRST"
		}
		return c.bind("list_sort", c.args[0], plan.StringLit(direction), plan.StringLit("NULLS "+nulls))
	}, choice("direction", "ASC_NULLS_FIRST ASC_NULLS_LAST DESC_NULLS_FIRST DESC_NULLS_LAST"))
	lists.scalar("index_in", 2, 2, func(c *call) *plan.Expr {
		return c.unlessAnyNull(c.bind(plan.OpSub, c.convert(c.bind("list_position", c.args[1], c.args[0]), bigint), plan.IntLit(1)))
	}, choice("nan_equality", "NAN_IS_NAN"))
}

func transformed(c *call) *plan.Expr { return c.args[1] }

// flags is the list of what a lambda that is a condition gives.
func (c *call) flags() *plan.Expr {
	if t := c.args[1].Type.Element(); t != boolean {
		c.fail("the lambda of %s must give a boolean, not %s", c.name, t)
	}
	return c.args[1]
}

// someIs reports whether the lambda gives a value for any element. Failing that, it is NULL if the lambda ever is.
func (c *call) someIs(value bool) *plan.Expr {
	flags := c.flags()
	unknown := c.bind(plan.OpLt, c.bind("list_count", flags), c.bind("length", flags))
	return c.bind(plan.OpOr, c.bind("list_contains", flags, plan.BoolLit(value)), when(unknown, plan.NullOf(boolean), plan.BoolLit(false)))
}
