package functions

import (
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func TestSmallArgumentsTakeShortcuts(t *testing.T) {
	column := func(t plan.Type) *plan.Expr { return plan.Ref(plan.Column{ID: 1, Type: t}) }
	n, money, scale := column(integer), column(plan.DecimalOf(38, 2)), held(integer, wide.From(2))
	for _, c := range []struct {
		call         *plan.Expr
		small, large wide.Range
		becomes      string
	}{
		{callOf("wrapping_add", n, n), wide.Between(-1<<30, 1<<30-1), wide.Between(0, 1<<30), plan.OpAdd},
		{callOf("wrapping_multiply", n, n), wide.Between(-46340, 46340), wide.Between(0, 46341), plan.OpMul},
		{callOf("floored_quotient", n, n), wide.Between(0, 9), wide.Between(-1, 9), plan.OpQuo},
		{callOf("plain_cast", n, plan.NullOf(plan.Of(plan.Uint8)), plan.StringLit("no")), wide.Between(0, 255), wide.Between(0, 256), ""},
		{callOf("rounded_product", money, money, scale), wide.Between(0, 1<<25), wide.Between(0, 1<<26), smallQuotient.Name},
		{callOf("rounded_quotient", money, money, scale), wide.Between(1, 1<<30), wide.Between(0, 1), smallQuotient.Name},
	} {
		within := func(r wide.Range) RangeOf {
			return func(arg *plan.Expr) wide.Range {
				if isLiteral(arg) {
					return wide.Point(arg.Value.Int)
				}
				return r
			}
		}
		if short, _ := Shortcut(c.call, within(c.small)); short == nil || short.Name != c.becomes || short.Type != c.call.Type {
			t.Errorf("%s within %v becomes %+v, not %q", c.call.Name, c.small, short, c.becomes)
		}
		if short, _ := Shortcut(c.call, within(c.large)); short != nil {
			t.Errorf("%s within %v takes a shortcut", c.call.Name, c.large)
		}
	}
}
