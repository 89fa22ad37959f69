package relational

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// ReadWorking reads r's rows inside its step: those of the round before, or all so far.
func ReadWorking(q *plan.Query, r *plan.Recursive, all bool) *plan.Working {
	w := &plan.Working{ID: r.ID, All: all}
	for i, c := range r.Cols {
		w.From, w.Cols = append(w.From, i), append(w.Cols, q.NewColumn(c.Name, c.Type))
	}
	return w
}

// WithoutRepeats makes r drop each row that it has given before, as UNION does without ALL.
func WithoutRepeats(q *plan.Query, r *plan.Recursive) {
	r.Seed = distinct(q, r.Seed)
	fresh, seen := distinct(q, r.Step), ReadWorking(q, r, true)
	same := make([]*plan.Expr, len(r.Cols))
	for i, c := range fresh.Columns() {
		same[i] = test(plan.OpSame, functions.OrderKey(plan.Ref(c)), functions.OrderKey(plan.Ref(seen.Cols[i])))
	}
	r.Step = &plan.Join{Kind: plan.AntiJoin, Left: fresh, Right: seen, Cond: plan.And(same...)}
}

func distinct(q *plan.Query, input plan.Node) plan.Node {
	groups, cols := groupByAll(q, input)
	return Keep(groups, cols)
}

// groupByAll groups equal rows. cols stand for the input's columns afterwards.
func groupByAll(q *plan.Query, input plan.Node) (groups *plan.Aggregate, cols []plan.Column) {
	groups = &plan.Aggregate{Input: input}
	for _, c := range input.Columns() {
		cols = append(cols, GroupBy(q, groups, c.Name, plan.Ref(c)))
	}
	return groups, cols
}
