package relational

import (
	"math/rand/v2"

	"github.com/gqe/gqe/plan"
)

var rowsSoFar = plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}}

// over adds a call to w, and refers to its result.
func over(q *plan.Query, w *plan.Window, name string, t plan.Type, call plan.WindowCall) *plan.Expr {
	call.Col = q.NewColumn(name, t)
	w.Calls = append(w.Calls, call)
	return plan.Ref(call.Col)
}

// RowNumber makes w number each partition's rows from 1.
func RowNumber(q *plan.Query, w *plan.Window) *plan.Expr {
	return over(q, w, "number", bigint, plan.WindowCall{Agg: plan.Agg{Func: "row_number"}})
}

// RowCount makes w count each partition's rows.
func RowCount(q *plan.Query, w *plan.Window) *plan.Expr {
	return over(q, w, "rows", bigint, plan.WindowCall{Agg: plan.Agg{Func: plan.AggCount}})
}

// FirstOfEach keeps the first row, in the given order, of each set of rows with equal keys.
func FirstOfEach(q *plan.Query, input plan.Node, keys []*plan.Expr, order []plan.SortKey) plan.Node {
	var ws Windows
	first := test(plan.OpEq, ws.RowNumber(q, keys, order), plan.IntLit(1))
	return Keep(&plan.Filter{Input: ws.Over(input), Cond: first}, input.Columns())
}

// SideBySide pairs the rows of two inputs by their position. The shorter is filled with NULLs.
func SideBySide(q *plan.Query, left, right plan.Node) plan.Node {
	l, r := &plan.Window{Input: left}, &plan.Window{Input: right}
	i, j := RowNumber(q, l), RowNumber(q, r)
	pairs := &plan.Join{Kind: plan.FullJoin, Left: l, Right: r, Cond: test(plan.OpEq, i, j)}
	sorted := &plan.Sort{Input: pairs, Keys: []plan.SortKey{{Expr: plan.Call(plan.OpCoalesce, bigint, i, j)}}}
	return Keep(sorted, (&plan.Join{Left: left, Right: right}).Columns())
}

// lots is how many values a lot can have. It is a prime.
const lots = 1<<61 - 1

// drawLots adds a last column, spread evenly from 0 up to lots. With a seed that is not negative, it depends only on that and
// on the row's position, not on how the rows are divided into batches.
func drawLots(q *plan.Query, input plan.Node, seed int64) (plan.Node, *plan.Expr) {
	out := Keep(input, input.Columns())
	col := q.NewColumn("lot", bigint)
	if seed < 0 {
		bits := plan.Call(plan.OpRandom, bigint, plan.IntLit(-int64(col.ID)))
		define(out, col, plan.Call("&", bigint, bits, plan.IntLit(lots)))
		return out, plan.Ref(col)
	}
	// At any four positions, the values of a random cubic modulo a prime are independent.
	numbered, random := &plan.Window{Input: input}, rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // it must repeat
	huge := func(n int64) *plan.Expr { return plan.Lit(plan.Of(plan.Int128), plan.IntValue(n)) }
	position, value := plan.Cast(RowNumber(q, numbered), plan.Of(plan.Int128)), huge(random.Int64N(lots))
	for range 3 {
		value = arithmetic(plan.OpRem, arithmetic(plan.OpAdd, arithmetic(plan.OpMul, value, position), huge(random.Int64N(lots))), huge(lots))
	}
	out.Input = numbered
	define(out, col, plan.Cast(value, bigint))
	return out, plan.Ref(col)
}

// SampleByChance keeps each row with a probability. A negative seed stands for none.
func SampleByChance(q *plan.Query, input plan.Node, chance float64, seed int64) plan.Node {
	drawn, lot := drawLots(q, input, seed)
	return Keep(&plan.Filter{Input: drawn, Cond: test(plan.OpLt, lot, plan.IntLit(int64(chance*lots)))}, input.Columns())
}

// SampleRows keeps so many rows, chosen at random.
func SampleRows(q *plan.Query, input plan.Node, rows, seed int64) plan.Node {
	drawn, lot := drawLots(q, input, seed)
	return Keep(&plan.Limit{Input: &plan.Sort{Input: drawn, Keys: []plan.SortKey{{Expr: lot}}}, Count: rows}, input.Columns())
}

// SampleShare keeps a share of the rows, to the nearest row, chosen at random.
func SampleShare(q *plan.Query, input plan.Node, share float64, seed int64) plan.Node {
	drawn, lot := drawLots(q, input, seed)
	w, double := &plan.Window{Input: drawn, Order: []plan.SortKey{{Expr: lot}}}, plan.Of(plan.Float64)
	wanted := arithmetic(plan.OpMul, plan.Cast(RowCount(q, w), double), plan.Lit(double, plan.Value{Float: share}))
	wanted = arithmetic(plan.OpAdd, wanted, plan.Lit(double, plan.Value{Float: 0.5}))
	return Keep(&plan.Filter{Input: w, Cond: test(plan.OpLe, plan.Cast(RowNumber(q, w), double), wanted)}, input.Columns())
}
