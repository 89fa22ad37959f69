package functions

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

const structs topic = "Structs and maps"

// The functions that plans make and read structs with. The names of members are in the types.
const (
	rowOf    = "row"
	memberAt = "struct_extract_at"
)

func init() {
	unnamed := func(e *plan.Expr) *plan.Expr { return newStruct(make([]string, len(e.Args)), e.Args) }
	structs.declare(rowOf, "A struct whose members have no names, also written `(a, b)`. `struct_pack(a := 1)` and `{'a': 1}` name them.",
		takes().gives(plan.Struct).becomes(unnamed), takes(anyKind).orMore().gives(plan.Struct).becomes(unnamed).expands(packArguments))
	structs.declare(memberAt, "The member at a constant place, from 1.",
		takes(plan.Struct, plan.Int64).binds(bindMember).expands(func(e *plan.Expr) *plan.Expr {
			return elementAt(e.Args[0], e.Args[1], e.Type)
		}))
	structs.declare("struct_extract", "The member with a constant name or place. Also written `s.name` and `s['name']`.",
		takes(plan.Struct, plan.String).binds(bindMember), takes(plan.Struct, plan.Int64).binds(bindMember))
}

// BindStruct makes a struct whose members have these names.
func BindStruct(names []string, values []*plan.Expr, pos fault.Pos) (*plan.Expr, error) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			return nil, fault.At(fault.Query, pos, "a struct has two members called %q; rename one", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return newStruct(names, values).At(pos), nil
}

func newStruct(names []string, values []*plan.Expr) *plan.Expr {
	members := make([]plan.Member, len(values))
	for i, v := range values {
		members[i] = plan.Member{Name: names[i], Type: v.Type}
	}
	return constantIfAll(plan.Call(rowOf, plan.StructOf(members...), values...))
}

// Member is a struct's member number i, from 0.
func Member(s *plan.Expr, i int) *plan.Expr {
	if s.Is(rowOf) && s.Args[i].Kind != plan.ExprLiteral {
		return s.Args[i]
	}
	return plan.Call(memberAt, s.Type.Members()[i].Type, s, num(int64(i+1)))
}

func memberNames(t plan.Type) (names []string) {
	for _, m := range t.Members() {
		names = append(names, m.Name)
	}
	return names
}

// findMember is the place of a name among others, or -1.
func findMember(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return other != "" && strings.EqualFold(other, name) })
}

func bindMember(e *plan.Expr) (*plan.Expr, error) {
	s, key := e.Args[0], e.Args[1]
	names := memberNames(s.Type)
	switch place, _ := intLiteral(key); {
	case s.Kind == plan.ExprLiteral && s.Value.Null && names == nil:
		return plan.NullOf(plan.Of(plan.Null)), nil
	case !isLiteral(key):
		return nil, fault.New(fault.Query, "the name or place of a struct's member must be a constant other than NULL")
	case key.Type.Kind != plan.String && (place < 1 || place > int64(len(names))):
		return nil, fault.New(fault.Query, "%s has no member number %d; they count from 1", s.Type, place)
	case key.Type.Kind != plan.String:
		return Member(s, int(place-1)), nil
	}
	i := findMember(names, key.Value.Str)
	if i < 0 {
		return nil, fault.New(fault.Query, "no member %q in %s%s", key.Value.Str, s.Type, fault.DidYouMean(key.Value.Str, names))
	}
	return Member(s, i), nil
}
