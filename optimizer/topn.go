package optimizer

import (
	"math"

	"github.com/gqe/gqe/plan"
)

// topN tells a sort or a recursion under a limit how many rows are wanted. A recursion may have no other end.
func topN(o *optimizer) {
	readers := o.readers()
	var wantOnly func(node plan.Node, rows int64)
	wantOnly = func(node plan.Node, rows int64) {
		switch n := node.(type) {
		case *plan.Sort:
			if !o.RequiredOnly {
				n.Top = rows
			}
		case *plan.Recursive:
			n.Top = rows
		case *plan.CTERef:
			if len(readers[n.CTE]) == 1 {
				wantOnly(n.CTE.Root, rows)
			}
		case *plan.Project, *plan.UnionAll:
			for _, in := range n.Inputs() {
				wantOnly(*in, rows)
			}
		}
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if l, ok := n.(*plan.Limit); ok && l.Count > 0 && l.Offset <= math.MaxInt64-l.Count {
			wantOnly(l.Input, l.Offset+l.Count)
		}
		return n
	})
}
