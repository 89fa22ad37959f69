package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
)

// This file treats a list as a set that remembers the order in which its elements came. NULL is an element like any other.

// firstsOf is a list's elements without their repeats.
func firstsOf(list string) []string {
	sorted := sortedElements(list, 0, make([]placedElement, 0, 16))
	placed := make([]string, len(sorted))
	for i, e := range sorted {
		if i == 0 || e.element != sorted[i-1].element {
			placed[e.place-1] = e.element
		}
	}
	return slices.DeleteFunc(placed, func(element string) bool { return element == "" })
}

func (c *Call) keepElements(elements []string) (string, error) {
	return c.write(func(b []byte) []byte {
		for _, element := range elements {
			b = append(b, element...)
		}
		return b
	})
}

var (
	firstOccurrences = try1("first_occurrences", "list_ordered_set.cuh", "", func(c *Call, list string) (string, error) {
		return c.keepElements(firstsOf(list))
	})
	swapRemove = try2("swap_remove", "list_ordered_set.cuh", "", func(c *Call, list, others string) (string, error) {
		kept, places := firstsOf(list), map[string]int{}
		for i, element := range kept {
			places[element] = i
		}
		for other := range packed.Elements(others) {
			if at, found := places[other]; found {
				last := kept[len(kept)-1]
				kept[at], places[last] = last, at
				kept = kept[:len(kept)-1]
				delete(places, other)
			}
		}
		return c.keepElements(kept)
	})
)

func init() {
	lists.declare("list_first_occurrences", "Without repeats, in order. One NULL stays. DuckDB has no such function.",
		takes(plan.List).gives(plan.List).runs(firstOccurrences))
	lists.declare("list_swap_remove", "`list_first_occurrences` without each element of a second list, whose place the last element takes. "+
		"DuckDB has no such function.", takes(plan.List, plan.List).gives(plan.List).binds(unifiedLists).runs(swapRemove))
}
