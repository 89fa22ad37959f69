package functions

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func init() {
	numbers.declare("factorial", "The product of the numbers from 1 to the argument, which must be from 0 to 33.",
		takes(plan.Int32).gives(plan.Int128).expands(factorial))
}

// factorial looks its answer up, since so few fit.
func factorial(e *plan.Expr) *plan.Expr {
	n := e.Args[0]
	cases := []*plan.Expr{isNull(n), plan.NullOf(hugeint)}
	for i, value, fits := int64(0), wide.From(1), true; fits; i++ {
		cases = append(cases, test(plan.OpEq, n, held(integer, wide.From(i))), held(hugeint, value))
		value, fits = value.MulChecked(wide.From(i + 1))
	}
	failure := plan.Call(plan.OpFail, hugeint, plan.StringLit("factorial takes a number from 0 to 33"))
	return plan.Call(plan.OpCase, hugeint, append(cases, failure)...)
}
