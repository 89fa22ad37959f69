package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that put lists together.

const listConcat = "list_concat"

var flattenList = rewriter("flatten_list", "list_read.cuh", packed.Inside)

func init() {
	lists.declare(listConcat+", list_cat, array_concat, array_cat", "Joins lists, leaving out those that are NULL. `concat` does the same; "+
		"`||` is NULL if either is.", takes(plan.List).orMore().gives(plan.List).binds(unifiedLists).expands(func(e *plan.Expr) *plan.Expr {
		return reread(pairwise(mapSlice(e.Args, orEmpty), joinLists), e.Type)
	}))
	adds := func(at int, atEnd bool) overload {
		params := []plan.Kind{plan.List, plan.List}
		params[at] = anyKind
		return takes(params...).binds(func(e *plan.Expr) (*plan.Expr, error) {
			list, element := e.Args[1-at], e.Args[at]
			parts := []*plan.Expr{list, plan.Call("list_value", plan.ListOf(element.Type), element)}
			if !atEnd {
				slices.Reverse(parts)
			}
			return bindCall(listConcat, parts, 0)
		})
	}
	lists.declare("list_append, array_append, array_push_back", "With one more element at the end.", adds(1, true))
	lists.declare("list_prepend, array_prepend", "With one more element at the start.", adds(0, false))
	lists.declare("array_push_front", "The same as `list_prepend`, with the list first.", adds(1, false))
	extend("repeat", takes(plan.List, plan.Int64).gives(plan.List).runs(repeatString))
	lists.declare("flatten", "Joins the lists in a list.", takes(plan.List).binds(bindFlatten).runs(flattenList))
	lists.declare("list_resize, array_resize", "Cut to a length, or filled out with a value or with NULLs.",
		takes(plan.List, anyKind).gives(plan.List).binds(bindResize),
		takes(plan.List, anyKind, anyKind).gives(plan.List).binds(bindResize).expands(resize))
	lists.declare("list_zip, array_zip", "A struct of each list's first element, then of each one's second, and so on to the end of the longest; "+
		"or of the shortest, if a last argument is true.", takes(anyKind).orMore().binds(bindZip).expands(zip))
}

func mapSlice[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func orEmpty(list *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCoalesce, list.Type, list, bytesLit(list.Type, ""))
}

func joinLists(a, b *plan.Expr) *plan.Expr { return concatenate.of(a.Type, a, b) }

// unifiedLists casts a call's arguments to their common type, which is also its result's.
func unifiedLists(e *plan.Expr) (*plan.Expr, error) {
	t, err := meet(e.Args, CommonType, "mix")
	if err != nil {
		return nil, err
	}
	return plan.Call(e.Name, t, coerceAll(e.Args, t)...), nil
}

// onTextOrLists binds || or concat.
func onTextOrLists(e *plan.Expr) (*plan.Expr, error) {
	if !slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return a.Type.Kind == plan.List }) {
		return onText(e)
	}
	if i := slices.IndexFunc(e.Args, func(a *plan.Expr) bool { return a.Type.Kind != plan.List && a.Type.Kind != plan.Null }); i >= 0 {
		return nil, fault.New(fault.Query, "cannot join a list with a value of type %s; add a cast, or use list_append", e.Args[i].Type)
	}
	if e.Name == "concat" {
		return bindCall(listConcat, e.Args, 0)
	}
	return unifiedLists(e)
}

func bindFlatten(e *plan.Expr) (*plan.Expr, error) {
	switch inner := e.Args[0].Type.Element(); inner.Kind {
	case plan.List:
		e.Type = inner
	case plan.Null:
	default:
		return nil, fault.New(fault.Query, "flatten takes a list of lists, not %s", e.Args[0].Type)
	}
	return e, nil
}

func bindResize(e *plan.Expr) (*plan.Expr, error) {
	filler := plan.NullOf(e.Type.Element())
	if len(e.Args) == 3 {
		filler = e.Args[2]
	}
	filler, err := BindCast(filler, e.Type.Element(), 0)
	if err != nil {
		return nil, err
	}
	if e, err = onPlaces(plan.Call(e.Name, e.Type, e.Args[:2]...)); err != nil {
		return nil, err
	}
	return plan.Call(e.Name, e.Type, e.Args[0], e.Args[1], filler), nil
}

func resize(e *plan.Expr) *plan.Expr {
	list, size := e.Args[0], plan.Call(plan.OpCoalesce, bigint, e.Args[1], num(0))
	added := repeatString.of(e.Type, pack(e.Args[2]), minus(size, ListLength(list)))
	resized := joinLists(sliceList.of(e.Type, list, num(1), size), added)
	return when(versusZero(plan.OpLt, size), failure(e.Type, "the length of a list cannot be negative"), resized)
}

// bindZip gives the call a last argument that says whether it stops at the shortest list.
func bindZip(e *plan.Expr) (*plan.Expr, error) {
	inputs, shortest := e.Args, plan.BoolLit(false)
	if last := len(inputs) - 1; last > 0 && inputs[last].Type == boolean {
		inputs, shortest = inputs[:last], inputs[last]
	}
	members := make([]plan.Member, len(inputs))
	for i, list := range inputs {
		switch list.Type.Kind {
		case plan.Null:
			inputs[i] = coerce(list, anyList)
		case plan.List:
			members[i].Type = list.Type.Element()
		default:
			return nil, fault.New(fault.Query, "list_zip takes lists, not %s", list.Type)
		}
	}
	return plan.Call(e.Name, plan.ListOf(plan.StructOf(members...)), append(slices.Clip(inputs), shortest)...), nil
}

func zip(e *plan.Expr) *plan.Expr {
	last := len(e.Args) - 1
	lengths := mapSlice(e.Args[:last], func(list *plan.Expr) *plan.Expr { return ListLength(orEmpty(list)) })
	length := when(e.Args[last], plan.Call("least", bigint, lengths...), plan.Call("greatest", bigint, lengths...))
	return zipTo(e.Type, length, e.Args[:last]...)
}

// zipTo is a list or map of type t, with so many structs of the elements at one place in some lists.
func zipTo(t plan.Type, length *plan.Expr, inputs ...*plan.Expr) *plan.Expr {
	return reread(mapList(series(bigint, num(0), length, num(0), num(1), false), func(i *plan.Expr) *plan.Expr {
		elements := mapSlice(inputs, func(list *plan.Expr) *plan.Expr {
			list = orEmpty(list)
			return presentElement.of(rawBytes, listElement.of(rawBytes, list, ListOffsets(list), i))
		})
		return reread(pairwise(elements, joinLists), t.Element())
	}), t)
}
