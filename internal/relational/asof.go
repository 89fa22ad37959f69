package relational

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// AsOf is a join that gives each left row the nearest right row with equal keys on one side of it in time.
type AsOf struct {
	Kind        plan.JoinKind // from InnerJoin to AntiJoin
	Left, Right plan.Node
	Keys        []plan.JoinKey
	// A pair matches only if LeftTime Op RightTime, where Op is OpGe, OpGt, OpLe or OpLt. The two have one type.
	LeftTime, RightTime *plan.Expr
	Op                  string
}

// Build has a new column for each that a plan.Join of that kind would have. It sorts the rows of both sides together, and each
// left row looks back to the last right row, so the cost is that of one sort.
func (j AsOf) Build(q *plan.Query) plan.Node {
	lefts, rights := j.Left.Columns(), j.Right.Columns()
	union := j.bothSides(q)
	cols := refs(union.Cols)
	ownRight, rest := cols[len(lefts):][:len(rights)], cols[len(lefts)+len(rights):]
	isLeft, time, keys := rest[0], rest[1], rest[2:]

	w := &plan.Window{Input: union, Partition: keys}
	// A left row with no time comes first, where nothing is behind it.
	w.Order = []plan.SortKey{{Expr: time, Desc: j.Op == plan.OpLe || j.Op == plan.OpLt, NullsFirst: true}}
	w.Ties = []plan.SortKey{{Expr: isLeft, Desc: j.Op == plan.OpGt || j.Op == plan.OpLt}}
	isRight := test(plan.OpNot, isLeft)
	offered := plan.And(isRight, test(plan.OpNot, test(plan.OpIsNull, time)))
	behind := func(t plan.Type, name, function string, args ...*plan.Expr) *plan.Expr {
		return over(q, w, name, t, plan.WindowCall{Agg: plan.Agg{Func: function, Args: args, Filter: offered}, Frame: rowsSoFar})
	}
	offers := behind(bigint, "offers", plan.AggCount)
	matched := plan.And(isLeft, positive(offers))

	rows := &plan.Filter{Input: w, Cond: matched}
	out := Keep(rows, union.Cols[:len(lefts)])
	switch j.Kind {
	case plan.SemiJoin:
		return out
	case plan.AntiJoin:
		rows.Cond = plan.And(isLeft, test(plan.OpNot, positive(offers)))
		return out
	case plan.LeftJoin, plan.FullJoin:
		rows.Cond = isLeft
	}
	keepsRight := j.Kind == plan.RightJoin || j.Kind == plan.FullJoin
	for i, c := range rights {
		value := behind(c.Type, c.Name, "last", ownRight[i])
		if keepsRight {
			value = when(isLeft, value, ownRight[i])
		}
		Add(q, out, c.Name, value)
	}
	if keepsRight {
		// A right row and the left rows that take it have the same number of offers behind them.
		takers := &plan.Window{Input: w, Partition: append(slices.Clone(keys), offers)}
		taken := over(q, takers, "taken", bigint, plan.WindowCall{Agg: plan.Agg{Func: plan.AggCount, Filter: matched}})
		rows.Input, rows.Cond = takers, test(plan.OpOr, rows.Cond, plan.And(isRight, test(plan.OpNot, positive(taken))))
	}
	return out
}

// bothSides has the left columns, the right columns, whether the row is from the left, its time, and its keys. A right row
// with a key that equals nothing has no time.
func (j AsOf) bothSides(q *plan.Query) *plan.UnionAll {
	left, right, union := Keep(j.Left, nil), Keep(j.Right, nil), &plan.UnionAll{}
	add := func(name string, l, r *plan.Expr) {
		Add(q, left, name, l)
		Add(q, right, name, r)
		union.Cols = append(union.Cols, q.NewColumn(name, l.Type))
	}
	for _, c := range j.Left.Columns() {
		add(c.Name, plan.Ref(c), plan.NullOf(c.Type))
	}
	for _, c := range j.Right.Columns() {
		add(c.Name, plan.NullOf(c.Type), plan.Ref(c))
	}
	add("left", plan.BoolLit(true), plan.BoolLit(false))
	time := j.RightTime
	for _, k := range j.Keys {
		if !k.NullsEqual {
			time = when(test(plan.OpIsNull, k.Right), plan.NullOf(time.Type), time)
		}
	}
	add("time", j.LeftTime, time)
	for _, k := range j.Keys {
		add("key", k.Left, k.Right)
	}
	union.Arms = []plan.Node{left, right}
	return union
}
