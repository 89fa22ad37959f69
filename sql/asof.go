package sql

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

// mirrored is the comparison that holds when its operands change places.
var mirrored = map[string]string{
	plan.OpLt: plan.OpGt, plan.OpLe: plan.OpGe, plan.OpGt: plan.OpLt, plan.OpGe: plan.OpLe, plan.OpEq: plan.OpEq, plan.OpSame: plan.OpSame,
}

// asOf is j with only the nearest match of each left row. Its columns stand for j's, in order.
func (b *binder) asOf(j *plan.Join, pos fault.Pos) plan.Node {
	reads := func(e *plan.Expr, side plan.Node) bool {
		return relational.Reads(&plan.Filter{Input: oneRow(), Cond: e}, side)
	}
	only := func(e *plan.Expr, side, other plan.Node) bool { return reads(e, side) && !reads(e, other) }
	a := relational.AsOf{Kind: j.Kind, Left: j.Left, Right: j.Right}
	var ofLeft, ofRight, ofBoth []*plan.Expr
	for _, term := range plan.Conjuncts(j.Cond) {
		op, args := term.Name, term.Args
		compares := term.Kind == plan.ExprCall && mirrored[op] != ""
		if compares && reads(args[1], j.Left) {
			op, args = mirrored[op], []*plan.Expr{args[1], args[0]}
		}
		switch {
		case !reads(term, j.Right):
			ofLeft = append(ofLeft, term)
		case !reads(term, j.Left):
			ofRight = append(ofRight, term)
		case !compares || !only(args[0], j.Left, j.Right) || !only(args[1], j.Right, j.Left):
			ofBoth = append(ofBoth, term)
		case op == plan.OpEq || op == plan.OpSame:
			a.Keys = append(a.Keys, plan.JoinKey{Left: args[0], Right: args[1], NullsEqual: op == plan.OpSame})
		case a.Op != "":
			fail(term.Pos, "an ASOF JOIN takes only one inequality between its sides; put the others in WHERE")
		default:
			a.Op, a.LeftTime, a.RightTime = op, args[0], args[1]
		}
	}
	if a.Op == "" {
		fail(pos, "an ASOF JOIN needs an inequality between its sides, such as a.time >= b.time")
	}
	if ofBoth != nil {
		return b.nearestOfAllPairs(j, a, ofBoth[0].Pos)
	}
	a.LeftTime, a.RightTime = nullUnless(ofLeft, a.LeftTime), nullUnless(ofRight, a.RightTime)
	return a.Build(b.out)
}

func nullUnless(conditions []*plan.Expr, value *plan.Expr) *plan.Expr {
	if conditions == nil {
		return value
	}
	return plan.Call(plan.OpCase, value.Type, plan.And(conditions...), value, plan.NullOf(value.Type))
}

// nearestOfAllPairs is for a condition that only a pair of rows can decide, so that the nearest row need not be the match.
func (b *binder) nearestOfAllPairs(j *plan.Join, a relational.AsOf, pos fault.Pos) plan.Node {
	switch j.Kind {
	case plan.SemiJoin, plan.AntiJoin:
		return j
	case plan.RightJoin, plan.FullJoin:
		refuse(pos, "in an ASOF RIGHT or FULL JOIN, a condition on both sides other than an equality or the inequality is not supported")
	}
	numbered := &plan.Window{Input: j.Left}
	pairs := &plan.Join{Kind: j.Kind, Left: numbered, Right: j.Right, Cond: j.Cond}
	nearest := plan.SortKey{Expr: a.RightTime, Desc: a.Op == plan.OpGe || a.Op == plan.OpGt}
	row := relational.RowNumber(b.out, numbered)
	return relational.Keep(relational.FirstOfEach(b.out, pairs, []*plan.Expr{row}, []plan.SortKey{nearest}), j.Columns())
}
