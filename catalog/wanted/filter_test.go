package wanted

import (
	"math"
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func call(op string, args ...*plan.Expr) *plan.Expr {
	return plan.Call(op, plan.Of(plan.Bool), args...)
}

func TestFiltersLetThroughWhatSQLDoes(t *testing.T) {
	column := func(id plan.ColumnID, k plan.Kind) *plan.Expr { return plan.Ref(plan.Column{ID: id, Type: plan.Of(k)}) }
	n, s, x, flag, other := column(1, plan.Int64), column(1, plan.String), column(1, plan.Float64), column(1, plan.Bool), column(2, plan.Int64)
	literal := func(like *plan.Expr, v plan.Value) *plan.Expr {
		return &plan.Expr{Kind: plan.ExprLiteral, Type: like.Type, Value: v}
	}
	i := func(v int64) *plan.Expr { return literal(n, plan.IntValue(v)) }
	f := func(v float64) *plan.Expr { return literal(x, plan.Value{Float: v}) }
	not := func(e *plan.Expr) *plan.Expr { return call(plan.OpNot, e) }
	text := plan.StringLit

	probes := map[*plan.Expr][]Set{}
	for v := range int64(4) {
		probes[n] = append(probes[n], Integers(wide.Between(v, v)))
	}
	probes[flag] = probes[n][:2]
	probes[s] = []Set{String(""), String("a"), String("a\xff"), String("b")}
	probes[x] = []Set{Floats(math.Inf(-1), -1, false), Floats(0, 0, false), Floats(1, math.Inf(1), false), Floats(1, 0, true)}
	for _, c := range []struct {
		of, filter *plan.Expr
		want       string // whether NULL may pass, and then each probe
	}{
		{n, call(plan.OpLt, n, i(2)), "-++--"},
		{n, call(plan.OpLt, i(2), n), "----+"},
		{n, not(call(plan.OpLe, n, i(2))), "----+"},
		{n, call(plan.OpNe, n, i(1)), "-+-++"},
		{n, call(plan.OpIn, n, i(3), i(0), i(3)), "-+--+"},
		{n, not(call(plan.OpIn, n, i(3), i(0))), "--++-"},
		{n, call(plan.OpIn, n, i(3), other), "+++++"},
		{n, call(plan.OpIsNull, n), "+----"},
		{n, not(call(plan.OpIsNull, n)), "-++++"},
		{n, not(call(plan.OpSame, n, i(1))), "++-++"},
		{n, call(plan.OpSame, n, literal(n, plan.Value{Null: true})), "+++++"},
		{n, call(plan.OpAnd, call(plan.OpGe, n, i(1)), call(plan.OpLe, n, i(2))), "--++-"},
		{n, not(call(plan.OpAnd, call(plan.OpGe, n, i(1)), call(plan.OpLe, n, i(2)))), "-+--+"},
		{n, call(plan.OpOr, call(plan.OpIsNull, n), call(plan.OpEq, n, i(1))), "+-+--"},
		{n, call(plan.OpOr, call(plan.OpIsNull, other), call(plan.OpEq, n, i(1))), "+++++"},
		{n, not(call(plan.OpAnd, call(plan.OpIsNull, other), call(plan.OpEq, n, i(1)))), "+++++"},
		{flag, flag, "--+"},
		{flag, not(flag), "-+-"},
		{s, call("like", s, text("a_%")), "--++-"},
		{s, call("like", s, text("%b")), "-++++"},
		{s, call("like", s, text("ab%"), text("a")), "+++++"},
		{s, not(call("like", s, text("a_"))), "+++++"},
		{s, not(call("starts_with", s, text("a"))), "-+--+"},
		{x, call(plan.OpGt, x, f(math.Inf(1))), "----+"},
		{x, call(plan.OpEq, x, f(math.Copysign(0, -1))), "--+--"},
		{x, call(plan.OpLt, x, f(math.NaN())), "-+++-"},
	} {
		set, confined := By(c.filter)[1]
		got := ""
		for _, probe := range append([]Set{{Null: true}}, probes[c.of]...) {
			got += map[bool]string{false: "-", true: "+"}[!confined || set.Meets(probe)]
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.filter, got, c.want)
		}
	}
}
