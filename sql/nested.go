package sql

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// nestedForm binds the forms that make and take apart lists, structs and maps. It is nil for any other.
func (b *binder) nestedForm(e syntax.Expr, s scope) *plan.Expr {
	pos := e.Pos()
	switch e := e.(type) {
	case *syntax.List:
		return call("list_value", pos, b.exprs(e.Items, s)...)
	case *syntax.Row:
		return call("row", pos, b.exprs(e.Items, s)...)
	case *syntax.Index:
		return b.index(b.expr(e.Arg, s), b.expr(e.Key, s), pos)
	case *syntax.Slice:
		return b.slice(e, s)
	case *syntax.Field:
		return field(b.expr(e.Arg, s), e.Name)
	case *syntax.Method:
		if isOwnSchema(e.Of.Path) && !s.has(e.Of.Path) {
			return b.form(e.Call, s)
		}
		return b.form(e.Call.On(e.Of), s)
	case *syntax.Try:
		return b.try(e, s)
	case *syntax.ArrayOf:
		return b.arrayOf(e, s)
	case *syntax.Named:
		refuse(pos, "a named argument is not supported here; leave out %q", e.Name.Text+" :=")
	case *syntax.Lambda:
		fail(pos, "a lambda is allowed only as an argument of list_transform, list_filter and list_reduce")
	}
	return nil
}

func (b *binder) try(e *syntax.Try, s scope) *plan.Expr {
	if cast, ok := e.Arg.(*syntax.Cast); ok && e.IsCast {
		if rounded := b.castToUnit(cast, s, functions.BindTryCast); rounded != nil {
			return rounded
		}
		return must(functions.BindTryCast(b.expr(cast.Arg, s), typeNamed(cast.Type), e.Pos()))
	}
	arg := b.expr(e.Arg, s)
	return plan.Call(plan.OpTry, arg.Type, arg).At(e.Pos())
}

func (b *binder) index(arg, key *plan.Expr, pos fault.Pos) *plan.Expr {
	switch arg.Type.Kind {
	case plan.Struct:
		return call("struct_extract", pos, arg, b.folded(key))
	case plan.Map:
		return call("map_extract_value", pos, arg, key)
	case plan.JSON:
		return call("json_extract", pos, arg, key)
	default:
		return call("array_extract", pos, arg, key)
	}
}

func (b *binder) slice(e *syntax.Slice, s scope) *plan.Expr {
	arg := b.expr(e.Arg, s)
	bound := func(written syntax.Expr, forward, backward int64) *plan.Expr {
		switch {
		case written != nil:
			return b.expr(written, s)
		case e.Step == nil:
			return plan.IntLit(forward)
		}
		rising := call(plan.OpGt, e.Pos(), b.expr(e.Step, s), plan.IntLit(0))
		return call(plan.OpCase, e.Pos(), rising, plan.IntLit(forward), plan.IntLit(backward))
	}
	args := []*plan.Expr{arg, bound(e.From, 1, -1), bound(e.To, -1, 1)}
	if e.Step != nil {
		args = append(args, b.expr(e.Step, s))
	}
	return call("array_slice", e.Pos(), args...)
}

func fieldAt(value *plan.Expr, path []syntax.Name) *plan.Expr {
	for _, name := range path {
		value = field(value, name)
	}
	return value
}

func field(arg *plan.Expr, name syntax.Name) *plan.Expr {
	key, pos := plan.StringLit(name.Text), name.Pos()
	switch arg.Type.Kind {
	case plan.Map:
		return call("map_extract_value", pos, arg, key)
	case plan.JSON:
		return call("json_extract", pos, arg, plan.StringLit(`$."`+name.Text+`"`))
	case plan.Struct, plan.Null:
	default:
		fail(pos, "no field %q: the value before the dot has the type %s, and only a STRUCT, MAP or JSON has fields", name.Text, arg.Type)
	}
	return call("struct_extract", pos, arg, key)
}

// has reports whether a path names a column or an alias, here or further out.
func (s scope) has(path []syntax.Name) bool {
	for ; s.block != nil; s = s.outer {
		if s.find(path) != nil || len(path) == 1 && findAlias(s.items[:s.aliases], path[0].Text) >= 0 {
			return true
		}
	}
	return false
}

// withoutBrackets are the functions that a name calls if no column has it.
var withoutBrackets = strings.Fields(`current_date current_time current_timestamp localtime localtimestamp current_user
	current_role current_catalog current_schema session_user user`)

// otherName binds a name that is no column or alias: a field of one, a table's row, or a function without brackets.
// It is nil for a name that is none of those.
func (b *binder) otherName(c *syntax.Column, s scope) *plan.Expr {
	for n := len(c.Path) - 1; n > 0; n-- {
		if s.has(c.Path[:n]) {
			head := *c
			head.Path = c.Path[:n]
			value, _ := b.name(&head, s)
			return fieldAt(value, c.Path[n:])
		}
	}
	if row := b.tableRow(c, s); row != nil {
		return row
	}
	if name := syntax.Fold(c.Path[0].Text); len(c.Path) == 1 && slices.Contains(withoutBrackets, name) {
		return b.form(syntax.CallAt(c, name), s)
	}
	return nil
}

// tableRow is a struct of all the columns of the table that c names, or nil.
func (b *binder) tableRow(c *syntax.Column, from scope) *plan.Expr {
	for s := from; s.block != nil; s = s.outer {
		columns, isTable := s.under(c.Path)
		if !isTable {
			continue
		}
		values := mapped(columns, func(col *column) *plan.Expr {
			member := *c
			member.Path = append(slices.Clip(c.Path), syntax.Name{Text: col.name})
			return b.expr(&member, from)
		})
		return must(functions.BindStruct(mapped(columns, func(col *column) string { return col.name }), values, c.Pos()))
	}
	return nil
}

// nestedCall binds the calls whose arguments are more than values. It is nil for any other.
func (b *binder) nestedCall(e *syntax.Call, s scope) *plan.Expr {
	if _, takesLambda := lambdaFunctions[e.Name]; takesLambda {
		return b.lambdaCall(e, s)
	}
	switch e.Name {
	case "struct_pack":
		names, values := b.members(e.Args, s)
		return must(functions.BindStruct(names, values, e.Pos()))
	case "struct_insert", "struct_update":
		if len(e.Args) < 2 {
			fail(e.Pos(), "%s takes a struct, and then name := value once or more", e.Name)
		}
		names, values := b.members(e.Args[1:], s)
		return call(e.Name, e.Pos(), b.expr(e.Args[0], s), must(functions.BindStruct(names, values, e.Pos())))
	case "list_reduce", "array_reduce", "reduce":
		return b.reduce(e, s)
	}
	return b.listAggregate(e, s)
}

func (b *binder) members(args []syntax.Expr, s scope) (names []string, values []*plan.Expr) {
	for _, arg := range args {
		switch e := arg.(type) {
		case *syntax.Named:
			names, arg = append(names, e.Name.Text), e.Value
		case *syntax.Column:
			names = append(names, e.Path[len(e.Path)-1].Text)
		default:
			fail(arg.Pos(), "a member of a struct needs a name; write name := value")
		}
		values = append(values, b.expr(arg, s))
	}
	return names, values
}
