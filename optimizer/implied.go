package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// impliedOn is a condition over cols alone that holds wherever cond does and cannot fail, or nil.
func (o *optimizer) impliedOn(cond *plan.Expr, cols []plan.Column) *plan.Expr {
	if readsOnly(cond, cols) && !o.canFail(cond) {
		return cond
	}
	if !cond.Is(plan.OpAnd) && !cond.Is(plan.OpOr) {
		return nil
	}
	var terms []*plan.Expr
	for _, a := range cond.Args {
		if term := o.impliedOn(a, cols); term != nil {
			terms = append(terms, term)
		} else if cond.Is(plan.OpOr) {
			return nil
		}
	}
	if len(terms) == 0 {
		return nil
	}
	return o.connected(cond.Name, terms)
}

// equatesColumns reports whether e makes two columns the same value.
func equatesColumns(e *plan.Expr) bool {
	return e.Is(plan.OpEq) && isColumn(e.Args[0]) && isColumn(e.Args[1]) && e.Args[0].Type == e.Args[1].Type
}

// boundsColumn reports whether e compares a column with a few constants.
func boundsColumn(e *plan.Expr) bool {
	return (isComparison(e) || e.Is(plan.OpIn)) && isColumn(e.Args[0]) && len(e.Args) <= longList && all(e.Args[1:], isLiteral)
}

// carriedOver lists the new bounds that follow from those among conds, by the equalities between columns among them.
func carriedOver(conds []*plan.Expr) []*plan.Expr {
	equalities, _ := partition(conds, equatesColumns)
	bounds, _ := partition(conds, boundsColumn)
	given := len(bounds)
	for i := 0; i < len(bounds) && len(bounds) < maxCompared; i++ {
		b := bounds[i]
		for _, eq := range equalities {
			for side, column := range eq.Args {
				if column.Column == b.Args[0].Column {
					bounds = appendNew(bounds, withArgs(b, slices.Concat([]*plan.Expr{eq.Args[1-side]}, b.Args[1:])...))
				}
			}
		}
	}
	return bounds[given:]
}

// mirrored restates each of an inner join's conditions on one column for the column that it is not distinct from. Groupings that
// read their input twice are joined so, and both readings should skip the groups that HAVING drops.
func (o *optimizer) mirrored(conds []*plan.Expr) (more []*plan.Expr) {
	twins := substitution{}
	for _, c := range conds {
		if !c.Is(plan.OpSame) || !equatesColumns(test(plan.OpEq, c.Args...)) {
			continue
		}
		// Equal floats, intervals and nested values may be spelled differently, which a condition can tell.
		if t := c.Args[0].Type; t.Kind == plan.String || t.HeldAsInteger() && t.Kind != plan.Interval {
			twins[c.Args[0].Column], twins[c.Args[1].Column] = c.Args[1], c.Args[0]
		}
	}
	if len(twins) == 0 {
		return nil
	}
	for _, c := range conds {
		if read := columnsRead(c); len(read) == 1 && twins[read[0].ID] != nil && !hasSubquery(c) && !o.canFail(c) {
			more = append(more, o.substitute(c, twins))
		}
	}
	return more
}
