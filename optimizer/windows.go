package optimizer

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// decomposeWindows leaves only the window operator's own functions, in as few Windows as it can.
func decomposeWindows(o *optimizer) {
	// The lower ones of Windows that lie on each other wait for the top one.
	waits := map[plan.Node]bool{}
	for _, root := range o.roots() {
		o.walkDeep(*root, func(n plan.Node) {
			if w, ok := n.(*plan.Window); ok && !waits[w] {
				for _, lower := range independentWindows(w)[1:] {
					waits[lower] = true
				}
			}
		})
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if w, ok := n.(*plan.Window); ok && !waits[w] {
			return o.decomposeCalls(independentWindows(w))
		}
		return n
	})
}

// independentWindows lists top and the Windows directly below it, as far as none reads the calls of another.
func independentWindows(top *plan.Window) []*plan.Window {
	found := []*plan.Window{top}
	for {
		lower, ok := found[len(found)-1].Input.(*plan.Window)
		if !ok || slices.ContainsFunc(found, func(w *plan.Window) bool { return readsCalls(exprsOf(w), lower) }) {
			return found
		}
		found = append(found, lower)
	}
}

func readsCalls(exprs []*plan.Expr, w *plan.Window) bool {
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool {
		return contains(e, func(e *plan.Expr) bool {
			return isColumn(e) && slices.ContainsFunc(w.Calls, func(c plan.WindowCall) bool { return c.Col.ID == e.Column })
		})
	})
}

// decomposeCalls replaces Windows that lie on each other, given from the top down.
func (o *optimizer) decomposeCalls(windows []*plan.Window) plan.Node {
	cols := windows[0].Columns()
	var exprs []**plan.Expr
	for _, w := range windows {
		exprs = append(exprs, w.Exprs()...)
	}
	stack := &windowStack{optimizer: o, input: o.computeOnce(windows[len(windows)-1].Input, exprs)}
	results := extend(stack.input)
	values := map[plan.ColumnID]*plan.Expr{}
	var listed []func(plan.Node) plan.Node
	for _, w := range slices.Backward(windows) {
		for _, c := range w.Calls {
			for _, e := range c.Exprs() { // a call may read earlier ones
				*e = (*e).Rewrite(func(e *plan.Expr) *plan.Expr { return cmp.Or(values[e.Column], e) })
			}
			if functions.NeedsList(c) {
				place := plan.Ref(o.compute(results, stack.place(w, rowNumber())))
				listed = append(listed, func(n plan.Node) plan.Node { return o.listFrames(n, w, place, c) })
				continue
			}
			values[c.Col.ID] = functions.DecomposeWindow(w, c, stack.place)
			results.Cols, results.Values = append(results.Cols, c.Col), append(results.Values, values[c.Col.ID])
		}
	}
	results.Input = stack.build()
	var out plan.Node = results
	for _, add := range listed {
		out = add(out)
	}
	return restrict(out, cols)
}

// computeOnce replaces those of exprs that must not be repeated with columns, which it adds to input.
func (o *optimizer) computeOnce(input plan.Node, exprs []**plan.Expr) plan.Node {
	below := extend(input)
	for _, e := range exprs {
		if hasSubquery(*e) || volatile(*e) {
			if i := slices.IndexFunc(below.Values, (*e).Equal); i >= 0 {
				*e = plan.Ref(below.Cols[i])
			} else {
				*e = plan.Ref(o.compute(below, *e))
			}
		}
	}
	if len(below.Cols) == len(input.Columns()) {
		return input
	}
	return below
}
