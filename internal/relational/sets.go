package relational

import (
	"github.com/gqe/gqe/plan"
)

// SetOp says how often a row comes out, given how often each arm has it. NULL equals NULL.
type SetOp uint8

// The set operations. Those without All give a row at most once.
const (
	Union          SetOp = iota // it is in any arm
	Intersect                   // it is in every arm
	IntersectAll                // as often as in the arm that has it least
	IntersectAny                // it is in the first arm and in any other
	Except                      // it is in the first arm and in no other
	ExceptAll                   // as often as in the first arm, less all the others
	ExceptIfInEach              // as often as in the first arm, unless it is in every other
)

// Combine applies op to the arms of u. The result's columns stand for u's, in order.
func Combine(q *plan.Query, op SetOp, u *plan.UnionAll) plan.Node {
	groups, cols := groupByAll(q, u)
	if op == Union && len(cols) > 0 {
		return Keep(groups, cols)
	}
	copies := copiesOf(op, countByArm(q, op, u, groups))
	var out plan.Node = &plan.Filter{Input: groups, Cond: positive(copies)}
	if op == IntersectAll || op == ExceptAll || op == ExceptIfInEach {
		out = &plan.Repeat{Input: out, Times: copies, Copy: q.NewColumn("copy", bigint)}
	}
	return Keep(out, cols)
}

// countByArm marks each row of u with its arm, and has groups count each arm's rows. Where op needs only the total of those
// after the first, they count as one, or else every arm would compute every count.
func countByArm(q *plan.Query, op SetOp, u *plan.UnionAll, groups *plan.Aggregate) (counts []*plan.Expr) {
	arm := q.NewColumn("arm", bigint)
	u.Cols = append(u.Cols[:len(u.Cols):len(u.Cols)], arm)
	for i, input := range u.Arms {
		place := i
		if op == Except || op == ExceptAll || op == IntersectAny {
			place = min(i, 1)
		}
		marked, number := Keep(input, input.Columns()), plan.IntLit(int64(place))
		Add(q, marked, arm.Name, number)
		if u.Arms[i] = marked; place < len(counts) {
			continue
		}
		count := plan.Agg{Col: q.NewColumn("count", bigint), Func: plan.AggCount, Filter: test(plan.OpEq, plan.Ref(arm), number)}
		groups.Aggs, counts = append(groups.Aggs, count), append(counts, plan.Ref(count.Col))
	}
	return counts
}

// copiesOf is positive for the rows that op keeps, and for an op that keeps duplicates it is their number.
func copiesOf(op SetOp, counts []*plan.Expr) *plan.Expr {
	first, others, none := counts[0], counts[1:], plan.IntLit(0)
	switch op {
	case Intersect, IntersectAll:
		return least(counts...)
	case IntersectAny:
		return least(first, total(others))
	case Except:
		return when(positive(total(others)), none, first)
	case ExceptAll:
		return arithmetic(plan.OpSub, first, total(others))
	case ExceptIfInEach:
		return when(positive(least(others...)), none, first)
	default:
		return total(counts)
	}
}

func positive(e *plan.Expr) *plan.Expr { return test(plan.OpGt, e, plan.IntLit(0)) }

func least(values ...*plan.Expr) *plan.Expr {
	if len(values) == 1 {
		return values[0]
	}
	return plan.Call("least", bigint, values...)
}

func total(values []*plan.Expr) *plan.Expr {
	if len(values) == 1 {
		return values[0]
	}
	return arithmetic(plan.OpAdd, total(values[:len(values)/2]), total(values[len(values)/2:]))
}
