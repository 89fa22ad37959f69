package substrait

import (
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// This file has nested types. Substrait's structs go by the places of their members, and gqe's by the names if there are any.
// So a struct has names only if its type has gqe's variation, and where it leaves a table or enters the result.

// nestedType reads a list, map or struct type, which is made of these others.
func (r *reader) nestedType(kind plan.Kind, variation uint32, parts ...*pb.Type) (plan.Type, error) {
	defer r.ascend(r.descend(strings.ToLower(plan.Of(kind).String()), single))
	r.spend(len(parts)) // through aliases, a short plan can have a huge type
	types := make([]plan.Type, len(parts))
	for i, part := range parts {
		var err error
		if types[i], err = r.tryType(part); err != nil {
			return types[i], err
		}
	}
	if kind == plan.Struct {
		return r.structOf(types, variation)
	}
	return r.varied(madeOf(kind, types, nil), variation)
}

// madeOf undoes message.Parts. A struct's members get the names, if there are any.
func madeOf(kind plan.Kind, parts []plan.Type, names []string) plan.Type {
	switch kind {
	case plan.List:
		return plan.ListOf(parts[0])
	case plan.Map:
		return plan.MapOf(parts[0], parts[1])
	default:
		members := message.Map(parts, func(t plan.Type) plan.Member { return plan.Member{Type: t} })
		for i, name := range names {
			members[i].Name = name
		}
		return plan.StructOf(members...)
	}
}

func (r *reader) structOf(members []plan.Type, variation uint32) (plan.Type, error) {
	if variation == 0 {
		return madeOf(plan.Struct, members, nil), nil
	}
	names, ok := extension.MemberNames(r.variations[variation])
	if !ok {
		return plan.Of(plan.Opaque), fault.New(fault.Unsupported, "the variation %d of a struct is not supported", variation)
	}
	if len(names) != len(members) {
		r.fail("the struct has %d names for %d fields", len(names), len(members))
	}
	return madeOf(plan.Struct, members, r.distinctNames(names)), nil
}

func (r *reader) distinctNames(names []string) []string {
	seen := map[string]bool{}
	for _, name := range names {
		if name != "" && seen[strings.ToLower(name)] || (name == "") != (names[0] == "") {
			r.fail("the fields of a struct must have different names, or none; these are %q", names)
		}
		seen[strings.ToLower(name)] = true
	}
	return names
}

// named is t with its members called as message.InnerNames lists them. With nil for names, they have none.
func (r *reader) named(t plan.Type, names []string) plan.Type {
	var rename func(t plan.Type) plan.Type
	rename = func(t plan.Type) plan.Type {
		if !t.IsNested() {
			return t
		}
		r.spend(1)
		var own []string
		parts := message.Map(message.Parts(t), func(part plan.Type) plan.Type {
			if t.Kind == plan.Struct && len(names) > 0 {
				own, names = append(own, names[0]), names[1:]
			}
			return rename(part)
		})
		return madeOf(t.Kind, parts, r.distinctNames(own))
	}
	return rename(t)
}

// byPlace is convert, but pairs the members of structs by their places, whatever they are called.
func (r *reader) byPlace(e *plan.Expr, t plan.Type) *plan.Expr {
	if e.Type != t && e.Type.IsNested() {
		e = r.convert(r.convert(e, r.named(e.Type, nil)), r.named(t, nil))
	}
	return r.convert(e, t)
}

// nameResult gives the result's columns, and the members of their structs, the names that the root lists depth first.
// It gives the former. Some producers list only those.
func (r *reader) nameResult(result *plan.Project, names []string) (outer []string) {
	if len(names) == len(result.Cols) {
		return names
	}
	if need := len(message.Names(result.Cols)); len(names) != need {
		r.fail("the root has %d names for %d fields", len(names), need)
	}
	for i, c := range result.Cols {
		next := 1 + len(message.InnerNames(c.Type))
		t := r.named(c.Type, names[1:next])
		result.Cols[i].Type, result.Values[i] = t, r.byPlace(result.Values[i], t)
		outer, names = append(outer, names[0]), names[next:]
	}
	return outer
}
