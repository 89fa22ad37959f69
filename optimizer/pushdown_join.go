package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// pushIntoJoin is j filtered by conds.
func (o *optimizer) pushIntoJoin(j *plan.Join, conds []*plan.Expr) plan.Node {
	dropPadding(j, conds)
	if followsRight(j.Kind) {
		flip(j)
	}
	if simpler, rest := o.asSemiOrAnti(j, conds); simpler != nil {
		return o.push(simpler, rest)
	}
	if j.Kind == plan.InnerJoin {
		conds = slices.Concat(conds, o.mirrored(slices.Concat(plan.Conjuncts(j.Cond), conds)))
	}
	own := mapped(plan.Conjuncts(j.Cond), func(c *plan.Expr) *plan.Expr { return o.plainEquality(j, c) })
	if j.Kind == plan.InnerJoin {
		own, conds = withoutRepeats(append(own, conds...)), nil
	}
	left, right := &side{node: j.Left, cols: j.Left.Columns()}, &side{node: j.Right, cols: j.Right.Columns()}

	// The join's own conditions may filter a side whose unmatched rows it drops, and those above it one that it does not pad.
	keepsLeft, keepsRight := keepsUnmatched(j.Kind)
	var droppable []*side
	if !keepsLeft {
		droppable = append(droppable, left)
	}
	if !keepsRight {
		droppable = append(droppable, right)
	}
	carried := carriedOver(slices.Concat(own, conds))
	own = o.deal(own, droppable...)
	if j.Kind != plan.FullJoin {
		conds = o.deal(conds, left)
		o.deal(carried, droppable...)
	}
	for _, s := range droppable {
		dropPaddingBelow(s.node, own)
	}
	j.Left, j.Right = o.push(left.node, left.conds), o.push(right.node, right.conds)
	j.Cond = plan.And(slices.DeleteFunc(own, func(c *plan.Expr) bool { return isBool(c, true) })...)
	return filtered(j, conds)
}

// side is an input of a join, with the conditions on their way into it.
type side struct {
	node  plan.Node
	cols  []plan.Column
	conds []*plan.Expr
}

// deal hands each condition to the side that can evaluate it. It returns the rest, after handing on what they imply.
func (o *optimizer) deal(conds []*plan.Expr, sides ...*side) (rest []*plan.Expr) {
	for _, c := range conds {
		if i := slices.IndexFunc(sides, func(s *side) bool { return readsOnly(c, s.cols) && o.canSink(c, s.node) }); i >= 0 {
			sides[i].conds = append(sides[i].conds, c)
		} else {
			rest = append(rest, c)
		}
	}
	for _, c := range rest {
		for _, s := range sides {
			if c.Is(plan.OpOr) {
				s.conds = append(s.conds, plan.Conjuncts(o.impliedOn(c, s.cols))...)
			}
		}
	}
	return rest
}

// plainEquality turns IS NOT DISTINCT FROM into =, which key filters need, if no NULL can meet another.
func (o *optimizer) plainEquality(j *plan.Join, c *plan.Expr) *plan.Expr {
	known := func(e *plan.Expr) bool { return o.neverNull(j.Left, e) || o.neverNull(j.Right, e) }
	if c.Is(plan.OpSame) && slices.ContainsFunc(c.Args, known) {
		return test(plan.OpEq, c.Args...)
	}
	return c
}

// dropPadding stops an outer join from padding a side with NULLs, if conds would reject all such rows.
func dropPadding(j *plan.Join, conds []*plan.Expr) {
	padsLeft, padsRight := padsWithNulls(j.Kind)
	if !padsLeft && !padsRight {
		return
	}
	cond := plan.And(conds...)
	padsLeft = padsLeft && !rejectsNulls(cond, j.Left.Columns())
	padsRight = padsRight && !rejectsNulls(cond, j.Right.Columns())
	switch {
	case padsLeft && padsRight:
	case padsLeft:
		j.Kind = plan.RightJoin
	case padsRight:
		j.Kind = plan.LeftJoin
	default:
		j.Kind = plan.InnerJoin
	}
}

// dropPaddingBelow applies dropPadding to the joins whose columns node passes on.
func dropPaddingBelow(node plan.Node, conds []*plan.Expr) {
	if len(conds) == 0 {
		return
	}
	switch n := node.(type) {
	case *plan.Join:
		dropPadding(n, conds)
		dropPaddingBelow(n.Left, conds)
		dropPaddingBelow(n.Right, conds)
	case *plan.Filter:
		dropPaddingBelow(n.Input, conds)
	case *plan.Project:
		var known []*plan.Expr
		for i, c := range n.Cols {
			if isColumn(n.Values[i]) && rejectsNulls(plan.And(conds...), []plan.Column{c}) {
				known = append(known, not(isNull(n.Values[i])))
			}
		}
		dropPaddingBelow(n.Input, known)
	}
}

// asSemiOrAnti finds a condition that only asks whether a row had a match. It gives a plan with j's columns that needs
// no such condition, and the others; or nil.
func (o *optimizer) asSemiOrAnti(j *plan.Join, conds []*plan.Expr) (plan.Node, []*plan.Expr) {
	for i, c := range conds {
		var cols []plan.Column
		var values []*plan.Expr
		switch {
		case j.Kind == plan.MarkJoin && c.Column == j.Mark.ID:
			j.Kind, cols, values = plan.SemiJoin, []plan.Column{j.Mark}, []*plan.Expr{plan.BoolLit(true)}
		case j.Kind == plan.MarkJoin && c.Is(plan.OpNot) && c.Args[0].Column == j.Mark.ID:
			j.Kind, cols, values = plan.AntiJoin, []plan.Column{j.Mark}, []*plan.Expr{plan.BoolLit(false)}
		case j.Kind == plan.LeftJoin && c.Is(plan.OpIsNull) && o.showsMatch(j, c.Args[0]):
			j.Kind, cols = plan.AntiJoin, union(nil, j.Right.Columns()...)
			values = mapped(typesOf(cols), plan.NullOf)
		default:
			continue
		}
		// The columns move to the Project, so the join's side needs new ones.
		j.Mark = plan.Column{}
		old := j.Right.Columns()
		j.Right = o.clone(j.Right, nil)
		j.Cond = o.substitute(j.Cond, replacing(old, refs(j.Right.Columns())))
		out := extend(j)
		out.Cols, out.Values = append(out.Cols, cols...), append(out.Values, values...)
		return out, slices.Delete(slices.Clone(conds), i, i+1)
	}
	return nil, nil
}

// showsMatch reports whether e is NULL in just the rows of a left join that had no match.
func (o *optimizer) showsMatch(j *plan.Join, e *plan.Expr) bool {
	return isColumn(e) && has(j.Right.Columns(), e.Column) && (rejectsNulls(j.Cond, columnsRead(e)) || o.neverNull(j.Right, e))
}
