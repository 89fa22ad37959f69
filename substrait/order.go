package substrait

import (
	"slices"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

// keepOrder sorts again after a filter or project whose expressions have a subquery. Both keep their input's order in
// Substrait, but a subquery becomes a join, which does not.
func (r *reader) keepOrder(node plan.Node, exprs ...*plan.Expr) plan.Node {
	if !slices.ContainsFunc(exprs, hasSubquery) {
		return node
	}
	if keys := r.orderOf(node); len(keys) > 0 {
		return &plan.Sort{Input: node, Keys: keys}
	}
	return node
}

// overWindows puts windows under the project that reads them. Each sorts the rows anew, so their order must be restored.
func (r *reader) overWindows(node *plan.Project, windows []*plan.Window) plan.Node {
	if len(windows) == 0 {
		return r.keepOrder(node, node.Values...)
	}
	keys := r.orderOf(node)
	for _, w := range windows {
		w.Input, node.Input = node.Input, w
	}
	if len(keys) == 0 {
		return node
	}
	return &plan.Sort{Input: node, Keys: keys}
}

func hasSubquery(e *plan.Expr) bool {
	return e.Kind == plan.ExprSubquery || slices.ContainsFunc(e.Args, hasSubquery)
}

// orderOf gives the keys that node's rows are sorted by, if any, and adds to node the columns that they need.
func (r *reader) orderOf(node plan.Node) (keys []plan.SortKey) {
	switch n := node.(type) {
	case *plan.Sort:
		return slices.Clone(n.Keys)
	case *plan.Filter:
		return r.orderOf(n.Input)
	case *plan.Limit:
		return r.orderOf(n.Input)
	case *plan.Project:
		keys = r.orderOf(n.Input)
		r.spend(len(keys))
		for i, key := range keys {
			keys[i].Expr = plan.Ref(relational.Add(r.out, n, "order", key.Expr))
		}
	case *plan.CTERef:
		keys = r.orderOf(n.CTE.Root)
		for i, key := range keys {
			col := r.out.NewColumn("order", key.Expr.Type)
			n.From, n.Cols = append(n.From, key.Expr.Column), append(n.Cols, col)
			keys[i].Expr = plan.Ref(col)
		}
	}
	return keys
}
