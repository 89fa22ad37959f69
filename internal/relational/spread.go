package relational

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// Group is a, ready for the optimizer. A front end passes every grouping that may have a variance through it.
//
// A variance from sums of squares loses its digits when the values lie close together, far from zero. So the input is
// read twice: first for each group's mean, which is then taken from the values.
func Group(q *plan.Query, a *plan.Aggregate) (plan.Node, error) {
	first := slices.IndexFunc(a.Aggs, isSpread)
	if first < 0 {
		return a, nil
	}
	rows := Keep(a.Input, a.Input.Columns())
	keyAt := len(rows.Cols)
	for _, key := range a.Keys {
		Add(q, rows, "key", key)
	}
	if g := a.Aggs[first]; Correlated(&plan.Aggregate{Input: rows, Aggs: a.Aggs}) {
		return nil, fault.At(fault.Unsupported, g.Pos, "%s in a correlated subquery is not supported; group in a subquery and join to it", g.Func)
	}
	// A subquery in an argument reads the input's columns, so arguments are computed before the rows are shared.
	at := func(e *plan.Expr) int { Add(q, rows, "value", e); return len(rows.Cols) - 1 }
	argsAt, filterAt := make([][]int, len(a.Aggs)), make([]int, len(a.Aggs))
	for i, g := range a.Aggs {
		if isSpread(g) && g.Distinct {
			return nil, fault.At(fault.Unsupported, g.Pos, "%s with DISTINCT is not supported; take the distinct values in a subquery", g.Func)
		}
		for _, arg := range g.Args {
			if g.Filter != nil {
				arg = when(g.Filter, arg, plan.NullOf(arg.Type))
			}
			argsAt[i] = append(argsAt[i], at(arg))
		}
		if g.Filter != nil {
			filterAt[i] = at(g.Filter)
		}
	}

	shared := &plan.CTE{Name: "values", Root: rows}
	once, again := ReadShared(q, shared), ReadShared(q, shared)
	means, out := &plan.Aggregate{Input: once}, &plan.Aggregate{KeyCols: a.KeyCols, Aggs: slices.Clone(a.Aggs)}
	var sameKeys []*plan.Expr
	for i := range a.Keys {
		key := plan.Ref(again.Cols[keyAt+i])
		out.Keys = append(out.Keys, key)
		sameKeys = append(sameKeys, test(plan.OpSame, key, plan.Ref(GroupBy(q, means, "key", plan.Ref(once.Cols[keyAt+i])))))
	}
	for i := range out.Aggs {
		g := &out.Aggs[i]
		g.Args = nil
		for _, column := range argsAt[i] {
			g.Args = append(g.Args, plan.Ref(again.Cols[column]))
		}
		if g.Filter != nil {
			g.Filter = plan.Ref(again.Cols[filterAt[i]])
		}
		if isSpread(*g) {
			mean := plan.Agg{Col: q.NewColumn("mean", g.Col.Type), Func: "avg", Args: []*plan.Expr{plan.Ref(once.Cols[argsAt[i][0]])}}
			means.Aggs = append(means.Aggs, mean)
			g.Args[0] = arithmetic(plan.OpSub, g.Args[0], plan.Ref(mean.Col))
		}
	}
	out.Input = &plan.Join{Left: again, Right: means, Cond: plan.And(sameKeys...)}
	return out, nil
}

func isSpread(g plan.Agg) bool { return functions.MeasuresSpread(g.Func) }
