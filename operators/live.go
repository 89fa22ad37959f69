package operators

import (
	"maps"
	"slices"

	"github.com/gqe/gqe/plan"
)

type columnSet map[plan.ColumnID]bool

func (s columnSet) addExprs(exprs ...*plan.Expr) {
	for _, e := range exprs {
		e.Walk(func(e *plan.Expr) bool {
			if e.Kind == plan.ExprColumn {
				s[e.Column] = true
			}
			return true
		})
	}
}

func (s columnSet) addNode(n plan.Node) {
	for _, e := range n.Exprs() {
		s.addExprs(*e)
	}
}

// among keeps the columns that are in the set.
func (s columnSet) among(cols []plan.Column) []plan.Column {
	return slices.DeleteFunc(slices.Clone(cols), func(c plan.Column) bool { return !s[c.ID] })
}

// usedAbove is a new set with at least those of target's columns that the running stage reads after it.
func (r *Runner) usedAbove(target plan.Node) columnSet {
	var search func(n plan.Node, used columnSet) columnSet
	search = func(n plan.Node, used columnSet) columnSet {
		if n == target {
			return used
		}
		for _, in := range n.Inputs() {
			below := columnSet{}
			switch n.(type) {
			case *plan.UnionAll, *plan.Limit:
				below = allOf(*in)
			case *plan.Project, *plan.Aggregate:
			default:
				below = maps.Clone(used)
			}
			below.addNode(n)
			if found := search(*in, below); found != nil {
				return found
			}
		}
		return nil
	}
	return search(r.stage.Root, allOf(r.stage.Root))
}

func allOf(n plan.Node) columnSet {
	s := columnSet{}
	for _, c := range n.Columns() {
		s[c.ID] = true
	}
	return s
}
