package explain

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

func (d describer) window(n *plan.Window) string {
	text := joined(len(n.Calls), ", ", func(i int) string {
		c := n.Calls[i]
		call := d.call(c.Agg)
		if c.Earlier != nil {
			call += " once each"
		}
		return call + d.frame(c.Frame) + " as " + d.column(c.Col)
	})
	if len(n.Partition) > 0 {
		text += " partition by " + d.list(n.Partition)
	}
	if keys := slices.Concat(n.Order, n.Ties); len(keys) > 0 {
		text += " order by " + d.order(keys)
	}
	return text
}

// frame is empty for a whole partition.
func (d describer) frame(f plan.Frame) string {
	if f.Start.Kind == plan.Unbounded && f.End.Kind == plan.Unbounded && f.Exclude == plan.ExcludeNothing {
		return ""
	}
	bound := func(b plan.Bound, edge string) string {
		switch {
		case b.Kind == plan.Unbounded:
			return edge
		case b.Kind == plan.CurrentRow:
			return "current"
		case f.Unit == plan.FrameRange:
			return d.expr(b.Offset)
		case b.Kind == plan.Preceding:
			return d.expr(b.Offset) + " preceding"
		}
		return d.expr(b.Offset) + " following"
	}
	return [...]string{" rows ", " groups ", " range "}[f.Unit] + bound(f.Start, "first") + " to " + bound(f.End, "last") +
		[...]string{"", " without the row", " without its group", " without its ties"}[f.Exclude]
}
