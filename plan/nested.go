package plan

import (
	"slices"
	"strings"
	"unique"

	"github.com/gqe/gqe/internal/keyword"
)

// Member is a part of a nested type.
type Member struct {
	Name string
	Type Type
}

// link is a list of members in a form that lets types compare with ==.
type link struct {
	Member
	next unique.Handle[link]
}

var noMembers unique.Handle[link]

func nested(k Kind, members ...Member) Type {
	t := Type{Kind: k}
	for _, m := range slices.Backward(members) {
		t.members = unique.Make(link{m, t.members})
	}
	return t
}

// ListOf is the type of lists of element.
func ListOf(element Type) Type { return nested(List, Member{Type: element}) }

// StructOf is the type of structs with these members, whose names are all empty if they have none.
func StructOf(members ...Member) Type { return nested(Struct, members...) }

// MapOf is the type of maps, which are held as lists of their entries.
func MapOf(key, value Type) Type {
	return nested(Map, Member{Type: StructOf(Member{"key", key}, Member{"value", value})})
}

// IsNested reports whether t is a list, struct or map.
func (t Type) IsNested() bool { return t.Kind >= List && t.Kind <= Map }

// Element is the type of a list's elements, or of a map's entries.
func (t Type) Element() Type { return t.members.Value().Type }

// Members lists a struct's members.
func (t Type) Members() (members []Member) {
	for at := t.members; at != noMembers; at = at.Value().next {
		members = append(members, at.Value().Member)
	}
	return members
}

func (t Type) nestedName() string {
	kind, members := kindNames[t.Kind], t.Members()
	if t.Kind == Map {
		members = t.Element().Members()
	}
	parts := make([]string, len(members))
	for i, m := range members {
		if parts[i] = m.Type.String(); m.Type.Kind == Null {
			parts[i] = `"NULL"`
		}
		if t.Kind == Struct && m.Name == "" {
			kind = "TUPLE"
		} else if t.Kind == Struct {
			parts[i] = keyword.Quote(m.Name) + " " + parts[i]
		}
	}
	if t.Kind == List {
		return parts[0] + "[]"
	}
	return kind + "(" + strings.Join(parts, ", ") + ")"
}
