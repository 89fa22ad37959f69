package relational

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// MaxGroupingSets bounds the sets of one grouping, each of which costs a copy of the input.
const MaxGroupingSets = 4096

// GroupingSets groups a's input once for each of sets, which list indexes into a.Keys. The result has a's columns, where
// a key is NULL in the sets that lack it, and then which, a BIGINT that numbers the row's set from 0.
func GroupingSets(q *plan.Query, a *plan.Aggregate, sets [][]int, which plan.Column) plan.Node {
	numbers := &plan.Series{Col: q.NewColumn("set", bigint), Step: 1, Count: int64(len(sets))}
	number := plan.Ref(numbers.Col)
	all := &plan.Aggregate{Input: &plan.Join{Left: a.Input, Right: numbers}, Aggs: slices.Clone(a.Aggs), KeyCols: slices.Clone(a.KeyCols)}
	if slices.ContainsFunc(a.Aggs, functions.FollowsInput) { // whose order a join need not keep
		all.Input = &plan.Repeat{Input: a.Input, Times: plan.IntLit(numbers.Count), Copy: numbers.Col}
	}
	for i, key := range a.Keys {
		all.Keys = append(all.Keys, OnlyInSets(number, sets, i, key))
	}
	if !slices.ContainsFunc(sets, isEmpty) {
		all.Keys, all.KeyCols = append(all.Keys, number), append(all.KeyCols, which)
		return Keep(all, append(a.Columns(), which))
	}

	// A set with no keys has its one row even if the input has none.
	found := plan.Ref(GroupBy(q, all, "set", number))
	out := Keep(nil, a.KeyCols)
	for i, g := range a.Aggs {
		all.Aggs[i].Col = q.NewColumn(g.Col.Name, g.Col.Type)
		value := plan.Ref(all.Aggs[i].Col)
		if functions.ZeroIfEmpty(g.Func) {
			value = plan.Call(plan.OpCoalesce, value.Type, value, plan.Lit(value.Type, plan.Value{}))
		}
		define(out, g.Col, value)
	}
	totals := &plan.Values{Cols: []plan.Column{q.NewColumn("set", bigint)}}
	for i, set := range sets {
		if isEmpty(set) {
			totals.Rows = append(totals.Rows, []plan.Value{plan.IntValue(int64(i))})
		}
	}
	wanted := plan.Ref(totals.Cols[0])
	out.Input = &plan.Join{Kind: plan.FullJoin, Left: all, Right: totals, Cond: test(plan.OpEq, found, wanted)}
	define(out, which, plan.Call(plan.OpCoalesce, bigint, found, wanted))
	return out
}

func isEmpty(set []int) bool { return len(set) == 0 }

// inSets is the condition that the set numbered which has the key with that index.
func inSets(which *plan.Expr, sets [][]int, key int) *plan.Expr {
	args := []*plan.Expr{which}
	for i, set := range sets {
		if slices.Contains(set, key) {
			args = append(args, plan.IntLit(int64(i)))
		}
	}
	if having := len(args) - 1; having == 0 || having == len(sets) {
		return plan.BoolLit(having > 0)
	}
	return test(plan.OpIn, args...)
}

// OnlyInSets is value in the sets that have the key, and otherwise NULL.
func OnlyInSets(which *plan.Expr, sets [][]int, key int, value *plan.Expr) *plan.Expr {
	has := inSets(which, sets, key)
	if has.Equal(plan.BoolLit(true)) {
		return value
	}
	return when(has, value, plan.NullOf(value.Type))
}

// MaxMaskedKeys is the most keys that AbsentKeys takes.
const MaxMaskedKeys = 63

// AbsentKeys is a BIGINT with a bit for each of keys, the last lowest, which is set if the set numbered which lacks it.
func AbsentKeys(which *plan.Expr, sets [][]int, keys []int) *plan.Expr {
	bits := []*plan.Expr{plan.IntLit(0)}
	for i, key := range keys {
		bits = append(bits, when(inSets(which, sets, key), plan.IntLit(0), plan.IntLit(1<<(len(keys)-1-i))))
	}
	return total(bits)
}
