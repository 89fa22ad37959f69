package optimizer

import (
	"math"

	"github.com/gqe/gqe/plan"
)

// topN tells a sort under a limit how many rows are wanted.
func topN(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if l, ok := n.(*plan.Limit); ok && l.Count > 0 && l.Offset <= math.MaxInt64-l.Count {
			wantOnly(l.Input, l.Offset+l.Count)
		}
		return n
	})
}

func wantOnly(node plan.Node, rows int64) {
	switch n := node.(type) {
	case *plan.Sort:
		n.Top = rows
	case *plan.Project:
		wantOnly(n.Input, rows)
	case *plan.UnionAll:
		for _, arm := range n.Arms {
			wantOnly(arm, rows)
		}
	}
}
