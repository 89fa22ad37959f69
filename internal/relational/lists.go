package relational

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// Lists unnests lists side by side: a row comes out once for each element of its longest. The zero value has none.
type Lists struct {
	lists    []*plan.Expr
	elements []plan.Column
}

// Has reports whether list has been added.
func (l *Lists) Has(list *plan.Expr) bool { return slices.ContainsFunc(l.lists, list.Equal) }

// Add refers to the elements of a list, a map or an untyped NULL. They are NULL past its end.
func (l *Lists) Add(q *plan.Query, list *plan.Expr) *plan.Expr {
	if i := slices.IndexFunc(l.lists, list.Equal); i >= 0 {
		return plan.Ref(l.elements[i])
	}
	t := list.Type
	if t.Kind != plan.Null {
		t = t.Element()
	}
	element := q.NewColumn("unnest", t)
	l.lists, l.elements = append(l.lists, list), append(l.elements, element)
	return plan.Ref(element)
}

// Over has input's columns and then the elements. If there is a list, it is a projection of a plan.Repeat.
func (l *Lists) Over(q *plan.Query, input plan.Node) plan.Node {
	if l.lists == nil {
		return input
	}
	computed := Keep(input, input.Columns())
	for _, list := range l.lists {
		Add(q, computed, "list", list)
	}
	indexed := Keep(computed, computed.Cols)
	repeat := &plan.Repeat{Input: indexed, Times: plan.IntLit(0), Copy: q.NewColumn("copy", bigint)}
	out := Keep(repeat, input.Columns())
	var lengths []*plan.Expr
	for i, list := range refs(computed.Cols[len(out.Cols):]) {
		element := plan.NullOf(list.Type)
		if list.Type.Kind != plan.Null {
			offsets := plan.Ref(Add(q, indexed, "offsets", functions.ListOffsets(list)))
			element, lengths = functions.ListElement(list, offsets, plan.Ref(repeat.Copy)), append(lengths, functions.ListLength(list))
		}
		define(out, l.elements[i], element)
	}
	if len(lengths) == 1 {
		repeat.Times = lengths[0]
	} else if len(lengths) > 1 {
		repeat.Times = plan.Call("greatest", bigint, lengths...)
	}
	return out
}
