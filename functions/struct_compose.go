package functions

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that make a struct from others, or look through its members. Each becomes plainer calls.

func init() {
	one, pair := takes(plan.Struct), takes(plan.Struct, plan.Struct).gives(plan.Struct)
	structs.declare("struct_concat", "A struct with the members of all.", one.orMore().gives(plan.Struct).binds(joinStructs))
	structs.declare("struct_insert", "With more members, each written `name := value`.", pair.binds(joinStructs))
	structs.declare("struct_update", "With other values for some members, or more members, each written `name := value`.", pair.binds(updateStruct))
	structs.declare("struct_keys", "The names of the members.", one.gives(listOf(plan.String)).becomes(func(e *plan.Expr) *plan.Expr {
		return unlessNull(packAll(e.Type, mapSlice(memberNames(e.Args[0].Type), plan.StringLit)...), e.Args[0])
	}))
	structs.declare("struct_values", "The members without their names.", one.gives(plan.Struct).becomes(func(e *plan.Expr) *plan.Expr {
		values := membersOf(e.Args[0])
		return unlessNull(newStruct(make([]string, len(values)), values), e.Args[0])
	}))
	search := func(name string, result plan.Kind) overload {
		return takes(plan.Struct, anyKind).gives(result).binds(func(e *plan.Expr) (*plan.Expr, error) {
			values, err := bindCall("list_value", membersOf(e.Args[0]), 0)
			if err != nil {
				return nil, err
			}
			return bindCall(name, []*plan.Expr{unlessNull(values, e.Args[0]), e.Args[1]}, 0)
		})
	}
	structs.declare("struct_contains, struct_has", "Whether any member equals a value.", search("list_contains", plan.Bool))
	structs.declare("struct_position, struct_indexof", "The place of the first member that has a value, or NULL.", search("list_position", plan.Int32))
}

func membersOf(s *plan.Expr) []*plan.Expr {
	values := make([]*plan.Expr, len(s.Type.Members()))
	for i := range values {
		values[i] = Member(s, i)
	}
	return values
}

func joinStructs(e *plan.Expr) (*plan.Expr, error) {
	var names []string
	var values []*plan.Expr
	for _, s := range e.Args {
		names, values = append(names, memberNames(s.Type)...), append(values, membersOf(s)...)
	}
	if !slices.Contains(names, "") {
		return BindStruct(names, values, 0)
	}
	if slices.Max(names) != "" {
		return nil, fault.New(fault.Query, "%s cannot mix members that have names with those that have none; add a cast", e.Name)
	}
	return newStruct(names, values), nil
}

func updateStruct(e *plan.Expr) (*plan.Expr, error) {
	names, values := memberNames(e.Args[0].Type), membersOf(e.Args[0])
	if slices.Contains(names, "") || isUnnamed(e.Args[1].Type) {
		return nil, fault.New(fault.Query, "%s needs members that have names; add a cast", e.Name)
	}
	for i, name := range memberNames(e.Args[1].Type) {
		if at := findMember(names, name); at >= 0 {
			names[at], values[at] = name, Member(e.Args[1], i)
		} else {
			names, values = append(names, name), append(values, Member(e.Args[1], i))
		}
	}
	return BindStruct(names, values, 0)
}
