package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// inlineCTEs puts a CTE's plan in place of its readers if there is only one, or if it is no dearer to compute than to read.
// Filters can then reach its scans.
func inlineCTEs(o *optimizer) {
	readers := o.readers()
	o.rewriteNodes(func(n plan.Node) plan.Node {
		ref, ok := n.(*plan.CTERef)
		if !ok || len(readers[ref.CTE]) > 1 && !justScans(ref.CTE.Root) {
			return n
		}
		root, stored := ref.CTE.Root, ref.CTE.Root.Columns()
		if len(readers[ref.CTE]) > 1 {
			root = o.clone(root, nil)
		}
		cols := root.Columns()
		values := mapped(ref.From, func(id plan.ColumnID) *plan.Expr { return plan.Ref(cols[indexOf(stored, id)]) })
		return &plan.Project{Input: root, Cols: slices.Clone(ref.Cols), Values: values}
	})
}

// readers lists the references to each CTE.
func (o *optimizer) readers() map[*plan.CTE][]*plan.CTERef {
	found := map[*plan.CTE][]*plan.CTERef{}
	for _, root := range o.roots() {
		plan.Walk(*root, func(n plan.Node) {
			if ref, ok := n.(*plan.CTERef); ok {
				found[ref.CTE] = append(found[ref.CTE], ref)
			}
		})
	}
	return found
}

// justScans reports whether node is one source under filters, with nothing computed.
func justScans(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Scan, *plan.Series, *plan.Working:
		return true
	case *plan.Filter:
		return !volatile(n.Cond) && justScans(n.Input)
	case *plan.Project:
		return all(n.Values, isColumn) && justScans(n.Input)
	}
	return false
}
