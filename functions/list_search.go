package functions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that search and sort lists. Elements compare by their bytes.

// The bits that say what sortList does.
const (
	sortDescending = 1 << iota
	sortNullsFirst
	sortPlaces   // it gives each element's place rather than the element
	sortDistinct // it leaves out repeats and NULLs
)

// firstPlace is where a list first has an element, from 1; or 0.
func firstPlace(list, wanted string) int64 {
	for place := int64(1); list != ""; place++ {
		var element string
		if element, list = packed.Next(list); element == wanted {
			return place
		}
	}
	return 0
}

type placedElement struct {
	element string
	place   int64
}

func sortedElements(list string, how int64, room []placedElement) []placedElement {
	for element := range packed.Elements(list) {
		room = append(room, placedElement{element, int64(len(room)) + 1})
	}
	slices.SortFunc(room, func(a, b placedElement) int {
		order, reversed := strings.Compare(a.element, b.element), how&sortDescending != 0
		if packed.IsNull(a.element) || packed.IsNull(b.element) {
			reversed = how&sortNullsFirst != 0
		}
		if reversed {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.place, b.place))
	})
	return room
}

var (
	findElement = map2("find_element", "list_search.cuh", firstPlace).between(0, longestString)
	sortList    = try2("sort_list", "list_search.cuh", "", func(c *Call, list string, how int64) (string, error) {
		return c.write(func(b []byte) []byte {
			sorted := sortedElements(list, how, make([]placedElement, 0, 16))
			for i, e := range sorted {
				switch {
				case how&sortDistinct != 0 && (packed.IsNull(e.element) || i > 0 && e.element == sorted[i-1].element):
				case how&sortPlaces != 0:
					b = packed.AppendInt(b, e.place)
				default:
					b = append(b, e.element...)
				}
			}
			return b
		})
	})
	// sharedElements takes two lists that ascend.
	sharedElements = try2("shared_elements", "list_search.cuh", "", func(c *Call, list, others string) (string, error) {
		return c.write(func(b []byte) []byte {
			other := ""
			for element := range packed.Elements(list) {
				for other < element && others != "" {
					other, others = packed.Next(others)
				}
				if other == element {
					b = append(b, element...)
				}
			}
			return b
		})
	})
)

func init() {
	search := takes(plan.List, anyKind).binds(onElement)
	contains := search.gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr { return holdsValue(e.Args[0], e.Args[1]) })
	lists.declare("list_contains, list_has, array_contains, array_has", "Whether any element equals a value. Also written `x IN l`.", contains)
	extend("contains", contains)
	lists.declare("list_position, list_indexof, array_position, array_indexof", "Where a value, even NULL, first is, from 1; or NULL.",
		search.gives(plan.Int32).expands(func(e *plan.Expr) *plan.Expr { return placeOf(e.Args[0], e.Args[1]) }))

	pair := takes(plan.List, plan.List).gives(plan.Bool).binds(func(e *plan.Expr) (*plan.Expr, error) {
		call, err := unifiedLists(e)
		if err != nil {
			return nil, err
		}
		return test(e.Name, call.Args...), nil
	})
	includes := func(whole, part int) overload {
		return pair.expands(func(e *plan.Expr) *plan.Expr {
			wanted := distinctOf(e.Args[part])
			return test(plan.OpEq, sharedElements.of(wanted.Type, wanted, distinctOf(e.Args[whole])), wanted)
		})
	}
	lists.declare("list_has_any, array_has_any, &&", "Whether two lists share an element other than NULL.", pair.expands(func(e *plan.Expr) *plan.Expr {
		return versusZero(plan.OpNe, sizeOf(sharedElements.of(anyList, distinctOf(e.Args[0]), distinctOf(e.Args[1]))))
	}))
	lists.declare("list_has_all, array_has_all, @>", "Whether the first list has each element of the second, but for NULLs.", includes(0, 1))
	lists.declare("<@", "Whether the second list has each element of the first, but for NULLs.", includes(1, 0))
	lists.declare("list_intersect, array_intersect", "Once each, in no promised order, the elements other than NULL that two lists share.",
		takes(plan.List, plan.List).gives(plan.List).binds(unifiedLists).expands(func(e *plan.Expr) *plan.Expr {
			return sharedElements.of(e.Type, distinctOf(e.Args[0]), distinctOf(orEmpty(e.Args[1])))
		}))
	lists.declare("list_distinct, array_distinct", "Without repeats or NULLs, in no promised order.",
		takes(plan.List).gives(plan.List).expands(func(e *plan.Expr) *plan.Expr { return distinctOf(e.Args[0]) }))
	lists.declare("list_unique, array_unique", "How many different elements there are, but for NULL.",
		takes(plan.List).gives(plan.Uint64).expands(func(e *plan.Expr) *plan.Expr { return countElements.of(e.Type, distinctOf(e.Args[0])) }))

	lists.declare("list_sort, array_sort", "In order: `'ASC'` or `'DESC'`, and then `'NULLS LAST'` or `'NULLS FIRST'`.",
		sorts(plan.List, 0, directions, nullOrders)...)
	lists.declare("list_reverse_sort, array_reverse_sort", "In descending order, with `'NULLS LAST'` or `'NULLS FIRST'`.",
		sorts(plan.List, sortDescending, nullOrders)...)
	lists.declare("list_grade_up, array_grade_up, grade_up", "The places of the elements, in the order of `list_sort`.",
		sorts(listOf(plan.Int64), sortPlaces, directions, nullOrders)...)
}

func distinctOf(list *plan.Expr) *plan.Expr { return sortList.of(list.Type, list, num(sortDistinct)) }

func holdsValue(list, value *plan.Expr) *plan.Expr {
	return unlessNull(versusZero(plan.OpNe, findElement.of(bigint, list, pack(value))), value)
}

func placeOf(list, value *plan.Expr) *plan.Expr {
	at := findElement.of(bigint, list, pack(value))
	return when(versusZero(plan.OpNe, at), retype(at, integer), plan.NullOf(integer))
}

// elementType is the type in which a value is compared with others of type t.
func elementType(t plan.Type, value *plan.Expr) (plan.Type, error) {
	return meet([]*plan.Expr{plan.Ref(plan.Column{Type: t}), value}, orderable, "compare")
}

// onElement casts a list and a value so that the value could be an element.
func onElement(e *plan.Expr) (*plan.Expr, error) {
	t, err := elementType(e.Args[0].Type.Element(), e.Args[1])
	if err != nil {
		return nil, err
	}
	return plan.Call(e.Name, e.Type, coerce(e.Args[0], plan.ListOf(t)), coerce(e.Args[1], t)), nil
}

// A sortOption gives the bit of sortList that each of its words sets.
type sortOption map[string]int64

var (
	directions = sortOption{"asc": 0, "ascending": 0, "desc": sortDescending, "descending": sortDescending}
	nullOrders = sortOption{"nulls last": 0, "nulls first": sortNullsFirst}
)

// sorts gives an overload for each number of options that may be written.
func sorts(result plan.Kind, how int64, options ...sortOption) (overloads []overload) {
	read := func(e *plan.Expr) (int64, error) {
		bits := how
		for i, word := range e.Args[1:] {
			bit, known := options[i][strings.ReplaceAll(strings.ToLower(word.Value.Str), "_", " ")]
			if !known || !isLiteral(word) {
				return 0, fault.New(fault.Query, "the order of %s must be a constant: 'ASC' or 'DESC', and 'NULLS FIRST' or 'NULLS LAST'", e.Name)
			}
			bits |= bit
		}
		return bits, nil
	}
	for n := range len(options) + 1 {
		params := append([]plan.Kind{plan.List}, slices.Repeat([]plan.Kind{plan.String}, n)...)
		overloads = append(overloads, takes(params...).gives(result).binds(func(e *plan.Expr) (*plan.Expr, error) {
			_, err := read(e)
			return e, err
		}).expands(func(e *plan.Expr) *plan.Expr {
			bits, _ := read(e)
			return sortList.of(e.Type, e.Args[0], num(bits))
		}))
	}
	return overloads
}
