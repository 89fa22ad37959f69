package functions

import (
	"sync/atomic"

	"github.com/gqe/gqe/plan"
)

func init() {
	numbers.declare("random", "A number from 0 up to but not including 1, fresh for each row.",
		takes().gives(plan.Float64).becomes(func(*plan.Expr) *plan.Expr {
			// 53 bits fit a DOUBLE exactly, so the result never rounds up to 1.
			centred := plan.Cast(plan.Call(plan.OpQuo, bigint, randomBits(), num(1<<11)), double)
			return arithmetic(plan.OpAdd, arithmetic(plan.OpMul, centred, float(0x1p-53)), float(0.5))
		}))
}

// randomCalls numbers the calls of plan.OpRandom. A place in the text would not do, since one may be bound several times.
var randomCalls atomic.Int64

// randomBits is a call of plan.OpRandom that differs from every other. Its literal is above zero. It belongs in a bound
// expression and not in an expansion, where the optimizer would not see it.
func randomBits() *plan.Expr { return plan.Call(plan.OpRandom, bigint, num(randomCalls.Add(1))) }
