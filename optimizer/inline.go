package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// inlineCTEs puts a CTE's plan in place of its readers if there is only one, or if it is no dearer to compute than to read.
// Filters can then reach its scans.
func inlineCTEs(o *optimizer) {
	readers := map[*plan.CTE]int{}
	for _, root := range o.roots() {
		plan.Walk(*root, func(n plan.Node) {
			if ref, ok := n.(*plan.CTERef); ok {
				readers[ref.CTE]++
			}
		})
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		ref, ok := n.(*plan.CTERef)
		if !ok || readers[ref.CTE] > 1 && !justScans(ref.CTE.Root) {
			return n
		}
		root, stored := ref.CTE.Root, ref.CTE.Root.Columns()
		if readers[ref.CTE] > 1 {
			root = o.clone(root, nil)
		}
		cols := root.Columns()
		values := mapped(ref.From, func(id plan.ColumnID) *plan.Expr { return plan.Ref(cols[indexOf(stored, id)]) })
		return &plan.Project{Input: root, Cols: slices.Clone(ref.Cols), Values: values}
	})
}

// justScans reports whether node is one source under filters, with nothing computed.
func justScans(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Scan, *plan.Series:
		return true
	case *plan.Filter:
		return justScans(n.Input)
	case *plan.Project:
		return all(n.Values, isColumn) && justScans(n.Input)
	}
	return false
}
