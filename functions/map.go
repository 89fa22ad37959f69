package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// A map is held as the list of its entries.
const (
	mapEntries     = "map_entries"
	mapFromEntries = "map_from_entries"
)

// findValue is the value, as an element, of the first entry with a key. It is empty if there is none.
var findValue = map2("find_value", "list_read.cuh", func(entries, wanted string) string {
	for entry := range packed.Elements(entries) {
		if key, value := packed.Next(packed.Inside(entry)); key == wanted {
			return value
		}
	}
	return ""
})

func init() {
	one := takes(plan.Map)
	structs.declare("map", "A map from a list of keys, which must be distinct and not NULL, and one of values. Also written `MAP {k: v}`.",
		takes().gives(plan.Map).becomes(func(e *plan.Expr) *plan.Expr { return bytesLit(e.Type, "") }),
		takes(plan.List, plan.List).gives(plan.Map).becomes(func(e *plan.Expr) *plan.Expr {
			return plan.Call(e.Name, plan.MapOf(e.Args[0].Type.Element(), e.Args[1].Type.Element()), e.Args...)
		}).expands(mapOfLists))
	structs.declare(mapFromEntries, "A map from a list of structs, each a key and a value.",
		takes(plan.List).gives(plan.Map).binds(bindFromEntries).expands(func(e *plan.Expr) *plan.Expr {
			return withKeys(reread(e.Args[0], e.Type), column(e.Args[0], 0))
		}))
	structs.declare(mapEntries, "A map's entries, as a list of structs with a `key` and a `value`.",
		one.gives(plan.List).becomes(func(e *plan.Expr) *plan.Expr { return asList(e.Args[0]) }).
			expands(func(e *plan.Expr) *plan.Expr { return reread(e.Args[0], e.Type) }))
	for i, name := range []string{"keys", "values"} {
		structs.declare("map_"+name, "A list of a map's "+name+".", one.gives(plan.List).becomes(func(e *plan.Expr) *plan.Expr {
			return plan.Call(e.Name, plan.ListOf(mapPart(e.Args[0].Type, i)), e.Args...)
		}).expands(func(e *plan.Expr) *plan.Expr { return column(e.Args[0], i) }))
	}
	structs.declare("cardinality", "How many entries a map has.", one.gives(plan.Uint64).runs(countElements))

	lookUp := func(result func(value plan.Type) plan.Type, expand func(e, found *plan.Expr) *plan.Expr) overload {
		return takes(plan.Map, anyKind).binds(func(e *plan.Expr) (*plan.Expr, error) {
			m, value := e.Args[0], mapPart(e.Args[0].Type, 1)
			key, err := elementType(mapPart(m.Type, 0), e.Args[1])
			if err != nil {
				return nil, err
			}
			return plan.Call(e.Name, result(value), coerce(m, plan.MapOf(key, value)), coerce(e.Args[1], key)), nil
		}).expands(func(e *plan.Expr) *plan.Expr { return expand(e, findValue.of(rawBytes, e.Args[0], pack(e.Args[1]))) })
	}
	structs.declare("map_extract_value", "The value for a key, or NULL. Also written `m[k]`.",
		lookUp(func(t plan.Type) plan.Type { return t }, func(e, found *plan.Expr) *plan.Expr { return unpack(found, e.Type) }))
	structs.declare("map_extract, element_at", "A list of the value for a key, or an empty list.",
		lookUp(plan.ListOf, func(e, found *plan.Expr) *plan.Expr { return reread(found, e.Type) }))
	hasKey := lookUp(func(plan.Type) plan.Type { return boolean }, func(e, found *plan.Expr) *plan.Expr {
		return unlessNull(versusZero(plan.OpNe, sizeOf(found)), e.Args[1])
	}).gives(plan.Bool)
	structs.declare("map_contains", "Whether a map has a key. Also written `k IN m`.", hasKey)
	extend("contains", hasKey)
	structs.declare("map_contains_value", "Whether a map has a value.", takes(plan.Map, anyKind).gives(plan.Bool).binds(func(e *plan.Expr) (*plan.Expr, error) {
		values := plan.Call("map_values", plan.ListOf(mapPart(e.Args[0].Type, 1)), e.Args[0])
		return bindCall("list_contains", []*plan.Expr{values, e.Args[1]}, 0)
	}))
	structs.declare("map_contains_entry", "Whether a map has a key with a value.",
		takes(plan.Map, anyKind, anyKind).gives(plan.Bool).binds(func(e *plan.Expr) (*plan.Expr, error) {
			return bindCall("list_contains", []*plan.Expr{asList(e.Args[0]), newStruct([]string{"key", "value"}, e.Args[1:])}, 0)
		}))
	structs.declare("map_concat", "Joins maps, leaving out those that are NULL. A key keeps its first place and takes its last value.",
		takes(plan.Map, plan.Map).orMore().gives(plan.Map).binds(unifiedLists).expands(joinMaps))
}

// mapPart is the type of a map's keys, for 0, or of its values.
func mapPart(t plan.Type, i int) plan.Type { return t.Element().Members()[i].Type }

// asList is a list as it is, and a map as the list of its entries.
func asList(e *plan.Expr) *plan.Expr {
	if e.Type.Kind != plan.Map {
		return e
	}
	return plan.Call(mapEntries, plan.ListOf(e.Type.Element()), e)
}

// column is the list of one member of each struct in a list or map.
func column(list *plan.Expr, member int) *plan.Expr {
	return mapList(list, func(entry *plan.Expr) *plan.Expr { return Member(entry, member) })
}

// withKeys is a map, once its keys are known to be sound.
func withKeys(m, keys *plan.Expr) *plan.Expr {
	unsound := test(plan.OpNe, ListLength(distinctOf(keys)), ListLength(keys))
	return when(unsound, failure(m.Type, "the keys of a map must be distinct, and not NULL"), m)
}

func mapOfLists(e *plan.Expr) *plan.Expr {
	keys, values := e.Args[0], e.Args[1]
	count := ListLength(keys)
	m := withKeys(zipTo(e.Type, count, keys, values), keys)
	return unlessNull(when(test(plan.OpNe, count, ListLength(values)), failure(e.Type, "a map needs as many values as keys"), m), keys, values)
}

func bindFromEntries(e *plan.Expr) (*plan.Expr, error) {
	entry := e.Args[0].Type.Element()
	switch members := entry.Members(); {
	case entry.Kind == plan.Null:
		e.Args[0] = coerce(e.Args[0], plan.ListOf(e.Type.Element()))
	case entry.Kind == plan.Struct && len(members) == 2:
		e.Type = plan.MapOf(members[0].Type, members[1].Type)
	default:
		return nil, fault.New(fault.Query, "%s takes a list of structs with two members, not %s", e.Name, e.Args[0].Type)
	}
	return e, nil
}

func joinMaps(e *plan.Expr) *plan.Expr {
	all := reread(pairwise(mapSlice(e.Args, orEmpty), joinLists), plan.ListOf(e.Type.Element()))
	keys, lastFirst := column(all, 0), reverseList.of(all.Type, all)
	each := lambdaOver(keys)
	firsts := each.Filter(test(plan.OpEq, findElement.of(bigint, keys, pack(each.Element())), each.Place()))
	merged := mapList(firsts, func(key *plan.Expr) *plan.Expr {
		return concatenate.of(e.Type.Element(), pack(key), findValue.of(rawBytes, lastFirst, pack(key)))
	})
	return unlessNull(reread(merged, e.Type), plan.Call(plan.OpCoalesce, e.Type, slices.Clone(e.Args)...))
}
