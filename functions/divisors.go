package functions

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// commonDivisor is the greatest, or its negative.
var commonDivisor = map2("common_divisor", "divisors.cuh", func(a, b wide.Int) wide.Int {
	for b != (wide.Int{}) {
		_, remainder := a.QuoRem(b)
		a, b = b, remainder
	}
	return a
})

func init() {
	two := takes(anyKind, anyKind)
	numbers.declare("gcd, greatest_common_divisor", "The greatest common divisor.", two.expands(func(e *plan.Expr) *plan.Expr {
		return plan.Call("abs", e.Type, commonDivisor.of(e.Type, e.Args...))
	}).over(plan.Int64, plan.Int128)...)
	numbers.declare("lcm, least_common_multiple", "The least common multiple.", two.expands(func(e *plan.Expr) *plan.Expr {
		divisor := commonDivisor.of(e.Type, e.Args...)
		divisor = plus(divisor, oneIf(versusZero(plan.OpEq, divisor)))
		return plan.Call("abs", e.Type, times(quo(e.Args[0], divisor), e.Args[1]))
	}).over(plan.Int64, plan.Int128)...)
}
