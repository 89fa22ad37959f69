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
	groups := &plan.Aggregate{Input: u}
	cols := make([]plan.Column, len(u.Cols))
	for i, c := range u.Cols {
		cols[i] = GroupBy(q, groups, c.Name, plan.Ref(c))
	}
	if op == Union && len(cols) > 0 {
		return Keep(groups, cols)
	}
	copies := copiesOf(op, countByArm(q, u, groups))
	var out plan.Node = &plan.Filter{Input: groups, Cond: positive(copies)}
	if op == IntersectAll || op == ExceptAll || op == ExceptIfInEach {
		out = repeat(q, out, cols, copies)
	}
	return Keep(out, cols)
}

// countByArm marks each row of u with its arm, and has groups count each arm's rows.
func countByArm(q *plan.Query, u *plan.UnionAll, groups *plan.Aggregate) (counts []*plan.Expr) {
	arm := q.NewColumn("arm", bigint)
	u.Cols = append(u.Cols[:len(u.Cols):len(u.Cols)], arm)
	for i, input := range u.Arms {
		marked, number := Keep(input, input.Columns()), plan.IntLit(int64(i))
		Add(q, marked, arm.Name, number)
		u.Arms[i] = marked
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

// No node makes a number of rows that depends on a value, so repeat spells the number in digits of this many bits.
const (
	digitBits = 6
	digits    = 6
)

// repeat gives cols of each row of input copies times. For each digit, a join splits a row that stands for n copies
// into as many as 64 that share them.
func repeat(q *plan.Query, input plan.Node, cols []plan.Column, copies *plan.Expr) plan.Node {
	const base = 1 << digitBits
	tooMany := plan.Call(plan.OpFail, bigint, plan.StringLit("a set operation cannot repeat one row more than 2^36 times"))
	copies = when(test(plan.OpGt, copies, plan.IntLit(1<<(digitBits*digits))), tooMany, copies)
	for digit := digits - 1; digit >= 0; digit-- {
		share := plan.IntLit(1 << (digitBits * digit))
		rows := Keep(input, cols)
		left := plan.Ref(Add(q, rows, "copies", copies))
		last := plan.Ref(Add(q, rows, "last", arithmetic(plan.OpQuo, arithmetic(plan.OpSub, copies, plan.IntLit(1)), share)))

		// The pairs (last, part) with part <= last, as one series so that no optimizer pulls them apart.
		series := &plan.Series{Col: q.NewColumn("pair", bigint), Step: 1, Count: base * base}
		high, low := arithmetic(plan.OpQuo, plan.Ref(series.Col), plan.IntLit(base)), arithmetic(plan.OpRem, plan.Ref(series.Col), plan.IntLit(base))
		pairs := Keep(&plan.Filter{Input: series, Cond: test(plan.OpLe, low, high)}, nil)
		key, part := plan.Ref(Add(q, pairs, "last", high)), plan.Ref(Add(q, pairs, "part", low))

		input = &plan.Join{Kind: plan.LeftJoin, Left: rows, Right: pairs, Cond: test(plan.OpEq, last, key)}
		copies = least(share, arithmetic(plan.OpSub, left, arithmetic(plan.OpMul, part, share)))
	}
	return input
}
