package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// listFrames adds to input a call over w that no function of the window operator serves. Unless a function of a list
// gives it, each row is repeated for each row of its frame, and the copies are then a partition of their own. place
// numbers the rows of w's partitions.
func (o *optimizer) listFrames(input plan.Node, w *plan.Window, place *plan.Expr, c plan.WindowCall) plan.Node {
	cols := append(slices.Clone(input.Columns()), c.Col)
	if a := functions.Simplest(c.Agg); len(a.Args) == 1 && !a.Distinct && a.OrderBy == nil {
		list := o.query.NewColumn("frame", plan.ListOf(a.Args[0].Type))
		frame := plan.Call(plan.OpCoalesce, list.Type, plan.Ref(list), plan.Lit(list.Type, plan.Value{}))
		if value := functions.StatisticOf(a.Func, frame); value != nil {
			lists := o.framesAs(list, a.Args[0], input, w, place, c)
			lists.Cols, lists.Values = append(lists.Cols, c.Col), append(lists.Values, value.At(c.Pos))
			return restrict(lists, cols)
		}
	}
	inner := plan.WindowCall{Agg: c.Agg}
	inner.Args, inner.OrderBy, inner.Filter = slices.Clone(c.Args), slices.Clone(c.OrderBy), nil
	varying := slices.DeleteFunc(inner.Exprs(), func(e **plan.Expr) bool { return isLiteral(*e) })
	values := append(mapped(varying, func(e **plan.Expr) *plan.Expr { return *e }), place)
	row, _ := functions.Bind("row", values, c.Pos) // it takes any values

	list := o.query.NewColumn("frame", plan.ListOf(row.Type))
	lists := o.framesAs(list, row, input, w, place, c)
	offsets := plan.Ref(o.compute(lists, functions.ListOffsets(plan.Ref(list))))
	size := plan.Ref(o.compute(lists, orZero(functions.ListLength(plan.Ref(list)))))

	// A row whose frame is empty has one copy, which does not count.
	one, number := plan.IntLit(1), o.query.NewColumn("copy", countType)
	copies := extend(&plan.Repeat{Input: lists, Times: ifElse(test(plan.OpGt, size, one), size, one), Copy: number})
	element := functions.ListElement(plan.Ref(list), offsets, plan.Ref(number))
	for i, e := range varying {
		*e = plan.Ref(o.compute(copies, functions.Member(element, i)))
	}
	inner.Filter = test(plan.OpLt, plan.Ref(number), size)
	frames := &plan.Window{
		Input: copies, Partition: append(slices.Clone(w.Partition), place), Order: []plan.SortKey{{Expr: plan.Ref(number)}},
		Calls: []plan.WindowCall{inner},
	}
	first := test(plan.OpEq, plan.Ref(number), plan.IntLit(0))
	return restrict(&plan.Filter{Input: o.decomposeCalls([]*plan.Window{frames}), Cond: first}, cols)
}

// framesAs adds to input the list of value over each of c's frames.
func (o *optimizer) framesAs(list plan.Column, value *plan.Expr, input plan.Node, w *plan.Window, place *plan.Expr, c plan.WindowCall) *plan.Project {
	c.Agg = plan.Agg{Col: list, Func: "list", Args: []*plan.Expr{value}, Filter: c.Filter, Pos: c.Pos}
	return extend(o.decomposeCalls([]*plan.Window{{
		Input: input, Partition: w.Partition, Order: w.Order, Ties: []plan.SortKey{{Expr: place}}, Calls: []plan.WindowCall{c},
	}}))
}
