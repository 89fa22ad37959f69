package functions

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the casts between nested types, and their common types.

func init() {
	declareCastRule(func(from, to plan.Type) expansion {
		switch {
		case from.IsNested() && to.IsNested() && castsByParts(from, to):
			return func(e *plan.Expr) *plan.Expr {
				if sameForm(from, to) {
					return reread(e.Args[0], to)
				}
				return castParts(e.Args[0], to, coerce)
			}
		case from.IsNested() && to.Kind == plan.String && canCast(from, withLeaves(from, varchar)):
			return func(e *plan.Expr) *plan.Expr { return nestedToText(e.Args[0]) }
		case from.Kind == plan.String && to.IsNested() && canCast(withLeaves(to, varchar), to):
			return func(e *plan.Expr) *plan.Expr { return nestedFromText(e.Args[0], to) }
		}
		return nil
	})
}

// deepestCast bounds the lists inside lists that a cast goes through, since each doubles its work on a GPU.
const deepestCast = 8

func listDepth(t plan.Type) (depth int) {
	if t.IsNested() {
		for _, m := range t.Members() {
			depth = max(depth, listDepth(m.Type))
		}
	}
	if t.Kind == plan.List || t.Kind == plan.Map {
		depth++
	}
	return depth
}

func canCast(from, to plan.Type) bool {
	_, ok := castExpansion(from, to)
	return ok
}

func isUnnamed(t plan.Type) bool { return slices.Contains(memberNames(t), "") }

// mapParts is a nested type with what change gives in place of the type of its elements, its keys and values, or each member.
func mapParts(t plan.Type, change func(plan.Type) plan.Type) plan.Type {
	switch t.Kind {
	case plan.List:
		return plan.ListOf(change(t.Element()))
	case plan.Map:
		return plan.MapOf(change(mapPart(t, 0)), change(mapPart(t, 1)))
	default:
		return plan.StructOf(mapSlice(t.Members(), func(m plan.Member) plan.Member {
			return plan.Member{Name: m.Name, Type: change(m.Type)}
		})...)
	}
}

func withParts(t, part plan.Type) plan.Type {
	return mapParts(t, func(plan.Type) plan.Type { return part })
}

// mapLeaves is t with what change gives in place of each type inside it that is not nested.
func mapLeaves(t plan.Type, change func(plan.Type) plan.Type) plan.Type {
	if !t.IsNested() {
		return change(t)
	}
	return mapParts(t, func(part plan.Type) plan.Type { return mapLeaves(part, change) })
}

func withLeaves(t, leaf plan.Type) plan.Type {
	return mapLeaves(t, func(plan.Type) plan.Type { return leaf })
}

// sources gives, for each member of one struct, the member of another that it is cast from, or -1. Members go by name
// if both have names, and otherwise by place. It is false if there is no such cast.
func sources(from, to plan.Type) (places []int, ok bool) {
	names, wanted := memberNames(from), memberNames(to)
	for i, name := range wanted {
		if isUnnamed(from) || isUnnamed(to) {
			places, ok = append(places, i), len(names) == len(wanted)
		} else {
			places = append(places, findMember(names, name))
			ok = ok || places[i] >= 0
		}
	}
	return places, ok
}

// allParts reports whether two nested types have parts that correspond, and whether each pair passes a test.
func allParts(from, to plan.Type, pass func(from, to plan.Type) bool) bool {
	if from.Kind != to.Kind {
		return false
	}
	if from.Kind != plan.Struct {
		return pass(from.Element(), to.Element())
	}
	places, ok := sources(from, to)
	members := from.Members()
	for i, m := range to.Members() {
		ok = ok && (places[i] < 0 || pass(members[places[i]].Type, m.Type))
	}
	return ok
}

func castsByParts(from, to plan.Type) bool {
	if from.Kind == plan.Struct && to.Kind == plan.Map {
		return !isUnnamed(from) && canCast(varchar, mapPart(to, 0)) &&
			!slices.ContainsFunc(from.Members(), func(m plan.Member) bool { return !canCast(m.Type, mapPart(to, 1)) })
	}
	return allParts(from, to, canCast)
}

// sameForm reports whether every value of one type is packed as the value that it is cast to is.
func sameForm(from, to plan.Type) bool {
	switch {
	case from == to || from.Kind == plan.Null || from.Kind == plan.Float32 && to.Kind == plan.Float64:
		return true
	case from.IsExact() && to.IsExact():
		return from.Scale == to.Scale && from.Range().Within(to.Range())
	case from.Kind == plan.Struct && to.Kind == plan.Struct:
		places, _ := sources(from, to)
		if len(places) != len(from.Members()) || !slices.IsSorted(places) || slices.Contains(places, -1) {
			return false
		}
	}
	return from.IsNested() && allParts(from, to, sameForm)
}

// castParts converts a nested value by casting each of its parts. It makes only calls that a plan may have.
func castParts(x *plan.Expr, to plan.Type, cast func(*plan.Expr, plan.Type) *plan.Expr) *plan.Expr {
	switch {
	case x.Type.Kind == plan.Struct && to.Kind == plan.Map:
		var entries []*plan.Expr
		for i, name := range memberNames(x.Type) {
			key, value := cast(plan.StringLit(name), mapPart(to, 0)), cast(Member(x, i), mapPart(to, 1))
			entries = append(entries, plan.Call(rowOf, to.Element(), key, value))
		}
		list := bytesLit(plan.ListOf(to.Element()), "")
		if entries != nil {
			list = plan.Call("list_value", list.Type, entries...)
		}
		return unlessNull(plan.Call(mapFromEntries, to, list), x)
	case to.Kind == plan.Struct:
		places, _ := sources(x.Type, to)
		values := make([]*plan.Expr, len(places))
		for i, m := range to.Members() {
			if values[i] = plan.NullOf(m.Type); places[i] >= 0 {
				values[i] = cast(Member(x, places[i]), m.Type)
			}
		}
		if x.Is(rowOf) {
			return plan.Call(rowOf, to, values...)
		}
		return unlessNull(plan.Call(rowOf, to, values...), x)
	case x.Is("list_value"):
		return plan.Call(x.Name, to, mapSlice(x.Args, func(a *plan.Expr) *plan.Expr { return cast(a, to.Element()) })...)
	}
	list := mapList(x, func(element *plan.Expr) *plan.Expr { return cast(element, to.Element()) })
	if to.Kind == plan.Map {
		return plan.Call(mapFromEntries, to, list)
	}
	return list
}

// hasInstants reports whether a type has a TIMESTAMP WITH TIME ZONE in it.
func hasInstants(t plan.Type) bool { return instantsAsText(t) != t }

func instantsAsText(t plan.Type) plan.Type {
	return mapLeaves(t, func(leaf plan.Type) plan.Type {
		if leaf == timestampTZ {
			return varchar
		}
		return leaf
	})
}

// castInSession writes out a cast of instants inside a nested value, so that the session's zone can be put into each.
// It is nil for any other cast.
func castInSession(x *plan.Expr, to plan.Type) *plan.Expr {
	switch from := x.Type; {
	case !from.IsNested() && !to.IsNested(), !hasInstants(from) && !hasInstants(to), sameForm(from, to):
	case from.IsNested() && to.IsNested():
		return castParts(x, to, coerce)
	case to.Kind == plan.String:
		return plan.Cast(coerce(x, instantsAsText(from)), to)
	case from.Kind == plan.String:
		return coerce(plan.Cast(x, instantsAsText(to)), to)
	}
	return nil
}

// BindTryCast converts x as TRY_CAST does: what cannot be converted becomes NULL, in a list or struct only that part.
func BindTryCast(x *plan.Expr, to plan.Type, pos fault.Pos) (*plan.Expr, error) {
	cast, err := BindCast(x, to, pos)
	if err != nil || x.Type == to || cast.Kind == plan.ExprLiteral {
		return cast, err
	}
	return place(tryCast(x, to), []*plan.Expr{x}, pos), nil
}

func tryCast(x *plan.Expr, to plan.Type) *plan.Expr {
	try := func(e *plan.Expr) *plan.Expr { return plan.Call(plan.OpTry, to, e) }
	switch {
	case x.Type == to || x.Type.IsNested() && sameForm(x.Type, to):
		return plan.Cast(x, to)
	case x.Type.IsNested() && to.Kind == plan.Map:
		return try(castParts(x, to, tryCast))
	case x.Type.IsNested() && to.IsNested():
		return castParts(x, to, tryCast)
	case x.Type.Kind == plan.String && to.IsNested() && withParts(to, varchar) != to:
		return tryCast(tryCast(x, withParts(to, varchar)), to)
	}
	return try(coerce(x, to))
}

// commonNested is the type that two nested types share, if the types of their parts have one by common.
func commonNested(a, b plan.Type, common func(a, b plan.Type) (plan.Type, bool)) (plan.Type, bool) {
	switch {
	case a.Kind != b.Kind, max(listDepth(a), listDepth(b)) > deepestCast && !sameForm(a, b) && !sameForm(b, a):
		return a, false
	case a.Kind != plan.Struct:
		element, ok := common(a.Element(), b.Element())
		if !ok || a.Kind == plan.List {
			return plan.ListOf(element), ok
		}
		entry := element.Members()
		return plan.MapOf(entry[0].Type, entry[1].Type), true
	}
	members, names, byPlace := a.Members(), memberNames(a), isUnnamed(a) || isUnnamed(b)
	if byPlace && len(members) != len(b.Members()) {
		return a, false
	}
	for i, m := range b.Members() {
		if !byPlace {
			i = findMember(names, m.Name)
		}
		if i < 0 {
			members = append(members, m)
			continue
		}
		t, ok := common(members[i].Type, m.Type)
		if !ok {
			return a, false
		}
		if members[i].Type = t; members[i].Name == "" {
			members[i].Name = m.Name
		}
	}
	return plan.StructOf(members...), true
}
