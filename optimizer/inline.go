package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// inlineCTEs puts a CTE's plan in place of its readers if there is only one, or if it is no dearer to compute than to read.
// Filters can then reach its scans.
func inlineCTEs(o *optimizer) {
	o.inline(func(c *plan.CTE, readers int) bool {
		return readers == 1 || justScans(c.Root) && (!c.ByColumns || !sharesWork(c.Root))
	})
}

// sharesWork reports whether readers of different columns of node would each do the same: test a condition, or parse text.
func sharesWork(node plan.Node) (shares bool) {
	plan.Walk(node, func(n plan.Node) {
		if s, ok := n.(*plan.Scan); ok {
			t, ok := s.Table.(plan.Surveyed)
			shares = shares || ok && t.IsSurveyed()
		}
		shares = shares || is[*plan.Filter](n)
	})
	return shares
}

// inlineProducts inlines the joins of tables that give far more rows than they read. Storing those costs about as much as
// making them again, and keeps key filters out.
func inlineProducts(o *optimizer) {
	const mostReaders, growth = 4, 2
	if o.inline(func(c *plan.CTE, readers int) bool {
		plain, read := readers <= mostReaders, 0.0
		plan.Walk(c.Root, func(n plan.Node) {
			if s, ok := n.(*plan.Scan); ok {
				read += float64(s.Table.Rows())
			} else {
				plain = plain && (is[*plan.Join](n) || is[*plan.Filter](n) || is[*plan.Project](n)) && !nodeIsVolatile(n)
			}
		})
		return plain && o.estimate(c.Root).rows > growth*read
	}) {
		pushFilters(o)
	}
}

// inline replaces the readers of the chosen CTEs, and reports whether there were any.
func (o *optimizer) inline(chosen func(c *plan.CTE, readers int) bool) (changed bool) {
	readers := o.readers()
	if len(readers) == 0 {
		return false
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		ref, ok := n.(*plan.CTERef)
		if !ok || !chosen(ref.CTE, len(readers[ref.CTE])) {
			return n
		}
		root, copied := ref.CTE.Root, len(readers[ref.CTE]) > 1
		if copied && justScans(root) {
			root = scanOf(root, ref.From)
		}
		stored := root.Columns()
		if changed = true; copied {
			root = o.clone(root, nil)
		}
		cols := root.Columns()
		values := mapped(ref.From, func(id plan.ColumnID) *plan.Expr { return plan.Ref(cols[indexOf(stored, id)]) })
		return &plan.Project{Input: root, Cols: slices.Clone(ref.Cols), Values: values}
	})
	return changed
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

// scanOf is node, which justScans, without the columns that are not wanted. A wide table may have a reader for each column.
func scanOf(node plan.Node, wanted []plan.ColumnID) plan.Node {
	switch n := node.(type) {
	case *plan.Scan:
		scan := *n
		scan.Fields, scan.Cols = nil, nil
		for _, i := range placesOfAll(n.Cols, wanted) {
			scan.Fields, scan.Cols = append(scan.Fields, n.Fields[i]), append(scan.Cols, n.Cols[i])
		}
		return &scan
	case *plan.Filter:
		return &plan.Filter{Input: scanOf(n.Input, slices.Concat(wanted, idsOf(columnsRead(n.Cond)))), Cond: n.Cond}
	case *plan.Project:
		p := &plan.Project{}
		for _, i := range placesOfAll(n.Cols, wanted) {
			p.Cols, p.Values = append(p.Cols, n.Cols[i]), append(p.Values, n.Values[i])
		}
		p.Input = scanOf(n.Input, idsOf(columnsRead(p.Values...)))
		return p
	}
	return node
}
