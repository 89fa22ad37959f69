package relational

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// Windows collects calls of window functions and aggregates over the same rows. The zero value has none.
type Windows struct{ nodes []*plan.Window }

// Add types a call as functions.BindWindow does, computes it unless an equal one already is, and refers to its result.
// The keys of order must have been through functions.OrderKey.
func (ws *Windows) Add(q *plan.Query, partition []*plan.Expr, order []plan.SortKey, c plan.WindowCall) (*plan.Expr, error) {
	order = functions.WindowOrder(order, c.Frame)
	c, err := functions.BindWindow(c, order)
	if err != nil {
		return nil, err
	}
	w := ws.node(partition, order)
	for _, other := range w.Calls {
		if other.Computes(c) {
			return plan.Ref(other.Col), nil
		}
	}
	c.Col = q.NewColumn(c.Func, c.Col.Type)
	w.Calls = append(w.Calls, c)
	return plan.Ref(c.Col), nil
}

// RowNumber numbers the rows of each partition from 1. Rows that order leaves tied keep their input order.
func (ws *Windows) RowNumber(q *plan.Query, partition []*plan.Expr, order []plan.SortKey) *plan.Expr {
	number, _ := ws.Add(q, partition, order, plan.WindowCall{Agg: plan.Agg{Func: "row_number"}}) // it has no argument to be wrong
	return number
}

func (ws *Windows) node(partition []*plan.Expr, order []plan.SortKey) *plan.Window {
	keys := make([]*plan.Expr, len(partition))
	for i, key := range partition {
		keys[i] = functions.OrderKey(key)
	}
	for _, w := range ws.nodes {
		if slices.EqualFunc(w.Partition, keys, (*plan.Expr).Equal) && plan.SameOrder(w.Order, order) {
			return w
		}
	}
	w := &plan.Window{Partition: keys, Order: slices.Clone(order)}
	ws.nodes = append(ws.nodes, w)
	return w
}

// Empty reports whether there is no call.
func (ws *Windows) Empty() bool { return len(ws.nodes) == 0 }

// ReadBy reports whether e, or a subquery in it, reads the result of a call.
func (ws *Windows) ReadBy(e *plan.Expr) (found bool) {
	e.Walk(func(e *plan.Expr) bool {
		for _, w := range ws.nodes {
			found = found || slices.ContainsFunc(w.Calls, func(c plan.WindowCall) bool { return c.Col.ID == e.Column })
		}
		if e.Kind == plan.ExprSubquery && !ws.Empty() {
			plan.Walk(e.Subquery.Root, func(n plan.Node) {
				found = found || slices.ContainsFunc(n.Exprs(), func(e **plan.Expr) bool { return ws.ReadBy(*e) })
			})
		}
		return !found
	})
	return found
}

// Over is input with a further column for each call. It ends the use of ws.
func (ws *Windows) Over(input plan.Node) plan.Node {
	for _, w := range ws.nodes {
		w.Input, input = input, w
	}
	return input
}
