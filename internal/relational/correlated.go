package relational

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// outside is the columns that n reads and does not define, and whether it reads the rows of a recursion around it.
func outside(n plan.Node) (columns map[plan.ColumnID]bool, working bool) {
	columns = map[plan.ColumnID]bool{}
	defined, recursions := map[plan.ColumnID]bool{}, map[int]bool{}
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Recursive:
			recursions[n.ID] = true
		case *plan.Working:
			working = working || !recursions[n.ID]
		}
		for _, c := range n.Columns() {
			defined[c.ID] = true
		}
		for _, e := range n.Exprs() {
			(*e).Walk(func(e *plan.Expr) bool {
				switch e.Kind {
				case plan.ExprColumn:
					columns[e.Column] = true
				case plan.ExprSubquery:
					plan.Walk(e.Subquery.Root, visit)
				}
				return true
			})
		}
	}
	plan.Walk(n, visit)
	for id := range defined {
		delete(columns, id)
	}
	return columns, working
}

// Correlated reports whether n reads a column of an enclosing query or the rows of a recursion, and so cannot be a CTE.
func Correlated(n plan.Node) bool {
	columns, working := outside(n)
	return working || len(columns) > 0
}

// Reads reports whether n reads a column of other.
func Reads(n, other plan.Node) bool {
	columns, _ := outside(n)
	return len(columns) > 0 && slices.ContainsFunc(other.Columns(), func(c plan.Column) bool { return columns[c.ID] })
}
