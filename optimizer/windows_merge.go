package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// mergeWindows moves a Window's calls into the one below it, if one sort serves both. The Projects between go above.
func mergeWindows(o *optimizer) {
	o.rewriteNodes(func(n plan.Node) plan.Node {
		upper, ok := n.(*plan.Window)
		if !ok {
			return n
		}
		out := extend(upper)
		moved := shallowCopy(upper).(*plan.Window)
		for p, ok := moved.Input.(*plan.Project); ok; p, ok = moved.Input.(*plan.Project) {
			values := replacing(p.Cols, p.Values)
			if nodeIsVolatile(p) || slices.ContainsFunc(p.Values, hasSubquery) {
				return n
			}
			o.substituteIn(moved, values)
			o.substituteIn(out, values)
			if moved.Input = p.Input; !areSmall(slices.Concat(exprsOf(moved), out.Values)) {
				return n
			}
		}
		lower, ok := moved.Input.(*plan.Window)
		if !ok || !sameKeys(lower.Partition, moved.Partition) || !shareOrder(lower, moved) {
			return n
		}
		lower.Calls, out.Input = append(lower.Calls, moved.Calls...), lower
		return out
	})
}

// shareOrder reports whether lower, whose order it may set, can compute the calls of upper.
func shareOrder(lower, upper *plan.Window) bool {
	indifferent := func(w *plan.Window) bool { return len(w.Order)+len(w.Ties) == 0 && all(w.Calls, takesAnyOrder) }
	switch {
	case indifferent(upper), plan.SameOrder(lower.Order, upper.Order) && plan.SameOrder(lower.Ties, upper.Ties):
		return true
	case indifferent(lower) && !readsCalls(exprsOf(&plan.Window{Order: upper.Order, Ties: upper.Ties}), lower):
		lower.Order, lower.Ties = upper.Order, upper.Ties
		return true
	}
	return false
}

// areSmall bounds what a chain of Projects, each of which may read a column many times, is made into.
func areSmall(exprs []*plan.Expr) bool {
	const mostNodes = 400
	return all(exprs, func(e *plan.Expr) bool {
		nodes := 0
		return !contains(e, func(*plan.Expr) bool { nodes++; return nodes > mostNodes })
	})
}
