package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that take some of a list's elements.

const (
	listWhere = "list_where"
	nullPick  = "the list that picks elements has a NULL"
)

// sliceBounds turns the places of a slice's first and last item, among count, into how many to skip and to keep.
func sliceBounds(count, from, to int64) (skip, keep int64) {
	if from < 0 {
		from += count + 1
	}
	if to < 0 {
		to += count + 1
	}
	skip = max(from, 1) - 1
	return skip, max(to, skip) - skip
}

var (
	sliceList = map3("slice_list", "list_slice.cuh", func(list string, from, to int64) string {
		skip, keep := sliceBounds(packed.Count(list), from, to)
		list = packed.Skip(list, skip)
		return list[:len(list)-len(packed.Skip(list, keep))]
	})
	sliceText = map3("slice_text", "list_slice.cuh", func(s string, from, to int64) string {
		skip, keep := sliceBounds(countChars(s), from, to)
		return slice(s, skip, keep)
	})
	reverseList = try1("reverse_list", "list_slice.cuh", "", func(c *Call, list string) (string, error) {
		return c.build(len(list), func(b []byte) []byte {
			b, end := b[:len(list)], len(list)
			for element := range packed.Elements(list) {
				end -= copy(b[end-len(element):], element)
			}
			return b
		})
	})
	// strideList keeps the first element and every one so many after it. The step's sign does not matter.
	strideList = try2("stride_list", "list_slice.cuh", "the step of a slice cannot be 0", func(c *Call, list string, step int64) (string, error) {
		if step == 0 {
			return "", errRow
		}
		return c.write(func(b []byte) []byte {
			for i := int64(0); list != ""; i++ {
				var element string
				if element, list = packed.Next(list); i%step == 0 {
					b = append(b, element...)
				}
			}
			return b
		})
	})
	maskList = try2("mask_list", "list_slice.cuh", nullPick, func(c *Call, list, mask string) (string, error) {
		if firstPlace(mask, packed.Null) > 0 {
			return "", errPacked
		}
		return c.write(func(b []byte) []byte {
			for flag := range packed.Elements(mask) {
				var element string
				if element, list = packed.Next(list); flag == packed.True {
					b = append(b, orNullElement(element)...)
				}
			}
			return b
		})
	})
)

func init() {
	bounds := func(of plan.Kind, more ...plan.Kind) overload {
		return takes(slices.Concat([]plan.Kind{of, anyKind, anyKind}, more)...).gives(of).binds(onPlaces)
	}
	lists.declare("list_slice, array_slice", "The elements or characters from one place to another, both included, and perhaps in steps. "+
		"Also written `l[a:b]` and `l[a:b:step]`.",
		bounds(plan.List).runs(sliceList), bounds(plan.String).runs(sliceText), bounds(plan.List, plan.Int64).expands(sliceInSteps))
	extend("list_extract", takes(plan.String, plan.Int64).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
		return sliceText.of(varchar, e.Args[0], e.Args[1], e.Args[1])
	}), takes(plan.Struct, plan.String).binds(bindMember), takes(plan.Struct, plan.Int64).binds(bindMember))
	one := takes(plan.List).gives(plan.List)
	without := func(from, to int64) overload {
		return one.expands(func(e *plan.Expr) *plan.Expr { return sliceList.of(e.Type, e.Args[0], num(from), num(to)) })
	}
	lists.declare("array_pop_back", "Without its last element.", without(1, -2))
	lists.declare("array_pop_front", "Without its first element.", without(2, -1))
	lists.declare("list_reverse, array_reverse", "The elements in the opposite order.", one.runs(reverseList))
	lists.declare(listWhere+", array_where", "The elements at the places where a second list has true.",
		takes(plan.List, listOf(plan.Bool)).gives(plan.List).runs(maskList))
	lists.declare("list_select, array_select", "The elements at some places, from 1; NULL where there is none.",
		takes(plan.List, listOf(plan.Int64)).gives(plan.List).expands(func(e *plan.Expr) *plan.Expr {
			list := e.Args[0]
			return unlessNull(mapList(e.Args[1], func(i *plan.Expr) *plan.Expr {
				element := ListElement(list, ListOffsets(list), minus(when(versusZero(plan.OpGt, i), i, num(0)), num(1)))
				return when(isNull(i), failure(element.Type, nullPick), element)
			}), list)
		}))
}

// onPlaces casts the arguments after the first to BIGINT.
func onPlaces(e *plan.Expr) (*plan.Expr, error) {
	for i, a := range e.Args[1:] {
		if !a.Type.IsNumber() && a.Type.Kind != plan.Null && !adapts(a, bigint) {
			return nil, fault.New(fault.Query, "%s needs a number here, not %s; add a cast", e.Name, a.Type)
		}
		e.Args[i+1] = coerce(a, bigint)
	}
	return e, nil
}

func sliceInSteps(e *plan.Expr) *plan.Expr {
	list, from, to, step := e.Args[0], e.Args[1], e.Args[2], e.Args[3]
	backward := reverseList.of(e.Type, sliceList.of(e.Type, list, to, from))
	return strideList.of(e.Type, when(versusZero(plan.OpLt, step), backward, sliceList.of(e.Type, list, from, to)), step)
}
