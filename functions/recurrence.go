package functions

import "github.com/gqe/gqe/plan"

// This file has the functions in which each row multiplies what the rows before it have made.

// LowProduct is the low 64 bits of a product, by which the window operator joins two results of plan.AggProduct.
var LowProduct = map2("low_product", "bits.cuh", func(a, b int64) int64 { return a * b })

func init() {
	aggregates.declare(plan.AggProduct, "The product, by multiplying. That of integers wraps at 64 bits. DuckDB has no such function.",
		takes(anyKind).over(plan.Int64, plan.Float64)...).decompose = basic(plan.AggProduct)

	f := windows.declare(plan.AggDecayedSum, "The first argument, plus the second times the result of the row before. The second must not be "+
		"negative, and a row with a NULL changes nothing. An infinite result stays so. DuckDB has no such function.",
		takes(plan.Float64, plan.Float64).gives(plan.Float64))
	f.checkWindow = ownOrderIsWhole
	f.follows(func(r rows) *plan.Expr {
		factor := failing(versusZero(plan.OpLt, r.Args[1]), "the factor of decayed_sum must not be negative", r.Args[1])
		return r.sorted(r.OrderBy).within(upToRow).add(plan.AggDecayedSum, double, r.Args[0], factor)
	})
}
