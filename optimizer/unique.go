package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// exactlyOneRow reports whether n always gives one row.
func exactlyOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Values:
		return len(n.Rows) == 1
	case *plan.CTERef:
		return exactlyOneRow(n.CTE.Root)
	case *plan.Project, *plan.Window:
		return exactlyOneRow(*n.Inputs()[0])
	}
	return false
}

// unique reports whether n is known to have at most one row for each value of cols. With none, it has at most one row.
func (o *optimizer) unique(n plan.Node, cols []plan.Column) bool {
	// Each join may ask twice about its right side.
	const maxJoins = 10
	return o.uniqueWithin(maxJoins, n, cols)
}

func (o *optimizer) uniqueWithin(joins int, n plan.Node, cols []plan.Column) bool {
	switch n := n.(type) {
	case *plan.Scan:
		for i, c := range n.Cols {
			if has(cols, c.ID) && o.stats(n, i).Unique {
				return true
			}
		}
	case *plan.CTERef:
		var stored []plan.Column
		for i, c := range n.Cols {
			if has(cols, c.ID) {
				stored = append(stored, plan.Column{ID: n.From[i]})
			}
		}
		return joins > 0 && o.uniqueWithin(joins-1, n.CTE.Root, stored)
	case *plan.Series:
		return n.Count <= 1 || n.Step != 0 && has(cols, n.Col.ID)
	case *plan.Values:
		return len(n.Rows) <= 1
	case *plan.Aggregate:
		return all(n.KeyCols, func(c plan.Column) bool { return has(cols, c.ID) })
	case *plan.Limit:
		return n.Count == 0 || n.Count == 1 || o.uniqueWithin(joins, n.Input, cols)
	case *plan.Sort, *plan.Window:
		return o.uniqueWithin(joins, *n.Inputs()[0], cols)
	case *plan.Repeat:
		return has(cols, n.Copy.ID) && o.uniqueWithin(joins, n.Input, cols)
	case *plan.Filter:
		// A column that must equal a value from outside the input has one value.
		inner := n.Input.Columns()
		for _, c := range plan.Conjuncts(n.Cond) {
			for i, a := range c.Args {
				if c.Is(plan.OpEq) && isColumn(a) && !readsAny(c.Args[1-i], inner) && !volatile(c) {
					cols = append(columnsRead(a), cols...)
				}
			}
		}
		return o.uniqueWithin(joins, n.Input, cols)
	case *plan.Project:
		var below []plan.Column
		for i, c := range n.Cols {
			if has(cols, c.ID) && isColumn(n.Values[i]) {
				below = append(below, plan.Column{ID: n.Values[i].Column})
			}
		}
		return o.uniqueWithin(joins, n.Input, below)
	case *plan.Join:
		return joins > 0 && !n.Lateral && o.uniqueJoin(joins-1, n, cols)
	}
	return false
}

// keysOf is j's keys. They are remembered, since unique asks about one join many times.
func (o *optimizer) keysOf(j *plan.Join) []plan.JoinKey {
	if len(j.Keys) > 0 {
		return j.Keys
	}
	form := joinForm{j.Left, j.Right, j.Cond}
	keys, known := o.keys[form]
	if !known {
		keys, _ = splitKeys(j)
		o.keys[form] = keys
	}
	return keys
}

type joinForm struct {
	left, right plan.Node
	cond        *plan.Expr
}

func (o *optimizer) uniqueJoin(joins int, j *plan.Join, cols []plan.Column) bool {
	left, right := j.Left, j.Right
	keys := o.keysOf(j)
	// A row of one side fixes the other's keys.
	leftFixed, rightFixed := slices.Clone(cols), slices.Clone(cols)
	for _, k := range keys {
		if isColumn(k.Left) {
			leftFixed = append(leftFixed, plan.Column{ID: k.Left.Column})
		}
		if isColumn(k.Right) {
			rightFixed = append(rightFixed, plan.Column{ID: k.Right.Column})
		}
	}
	if followsRight(j.Kind) {
		left, right, rightFixed = right, left, leftFixed
	}
	switch j.Kind {
	case plan.FullJoin:
		return false
	case plan.InnerJoin:
		if o.uniqueWithin(joins, right, cols) {
			return o.uniqueWithin(joins, left, leftFixed)
		}
		for _, k := range keys {
			if isColumn(k.Left) && has(cols, k.Right.Column) {
				cols = append(slices.Clip(cols), plan.Column{ID: k.Left.Column})
			}
		}
		fallthrough
	case plan.LeftJoin, plan.RightJoin:
		return o.uniqueWithin(joins, right, rightFixed) && o.uniqueWithin(joins, left, cols)
	}
	return o.uniqueWithin(joins, left, cols)
}
