package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// reader makes the table function that reads files of a format. Its arguments are a path or a list of them, and then options.
func reader(format reading.Format) tableFunction {
	return func(b *binder, call *syntax.Call, s scope) source {
		var paths []string
		if len(call.Args) > 0 {
			paths = option{b, s, "a path", call.Args[0]}.texts()
		}
		if len(paths) == 0 {
			fail(call.Pos(), "%s takes a path, or a list of one or more", call.Name)
		}
		o := reading.Options{Format: format}
		for _, arg := range call.Args[1:] {
			name, value := optionOf(arg)
			set := readerOptions[format][name]
			switch {
			case name == "":
				refuse(arg.Pos(), "this option of %s is not supported; for several files, write ['a', 'b']", call.Name)
			case set == nil:
				refuse(arg.Pos(), "the option %s of %s is not supported%s", name, call.Name,
					suggest(name, slices.Sorted(maps.Keys(readerOptions[format])), "options"))
			}
			set(&o, option{b, s, name, value})
		}
		return b.scanFiles(reading.Join(o, paths), call.Name, call.Args[0].Pos())
	}
}

// optionOf reads name = value, or name := value. The name is empty for anything else.
func optionOf(arg syntax.Expr) (name string, value syntax.Expr) {
	switch arg := arg.(type) {
	case *syntax.Named:
		return syntax.Fold(arg.Name.Text), arg.Value
	case *syntax.Binary:
		if left, ok := arg.Left.(*syntax.Column); ok && arg.Op == "=" && len(left.Path) == 1 {
			return syntax.Fold(left.Path[0].Text), arg.Right
		}
	}
	return "", nil
}

// option is an argument of a reader.
type option struct {
	b     *binder
	scope scope
	name  string
	value syntax.Expr
}

func (o option) with(value syntax.Expr) option { return option{o.b, o.scope, o.name, value} }

func (o option) constant(what string, kinds func(plan.Type) bool) (plan.Value, plan.Type) {
	e := o.b.expr(o.value, o.scope)
	v := o.b.constant(e, o.scope.clause, o.value.Pos())
	if v.Null || !kinds(e.Type) {
		fail(o.value.Pos(), "%s must be %s", o.name, what)
	}
	return v, e.Type
}

func (o option) text() string {
	v, _ := o.constant("a string in single quotes", func(t plan.Type) bool { return t.Kind == plan.String })
	return v.Str
}

// texts takes a string, or a list of them.
func (o option) texts() []string {
	if list, ok := o.value.(*syntax.List); ok {
		return mapped(list.Items, func(item syntax.Expr) string { return o.with(item).text() })
	}
	return []string{o.text()}
}

func (o option) oneOf(choices ...string) string {
	v := strings.ToLower(o.text())
	if !slices.Contains(choices, v) {
		fail(o.value.Pos(), "%s must be one of '%s'", o.name, strings.Join(choices, "', '"))
	}
	return v
}

func (o option) integer() int64 {
	v, _ := o.constant("an integer", plan.Type.IsInteger)
	return v.Int.Int64()
}

func (o option) flag() bool {
	v, t := o.constant("true or false", func(t plan.Type) bool { return t.Kind == plan.Bool || t.IsInteger() || t.Kind == plan.String })
	if t.Kind == plan.String {
		return o.oneOf("true", "false") == "true"
	}
	return v.Int.Int64() != 0
}

// character gives 0 for the empty string.
func (o option) character() *byte {
	v := strings.Replace(o.text(), `\t`, "\t", 1)
	if len(v) > 1 || v == "\n" || v == "\r" {
		refuse(o.value.Pos(), "%s must be one ASCII character, and no line end", o.name)
	}
	return new((v + "\x00")[0])
}

// types takes {'name': 'TYPE'}, or a list of types.
func (o option) types() []reading.Typed {
	members, ok := o.value.(*syntax.Call)
	if !ok || members.Name != "struct_pack" {
		return mapped(o.texts(), func(name string) reading.Typed { return reading.Typed{Type: o.typeNamed(name)} })
	}
	return mapped(members.Args, func(arg syntax.Expr) reading.Typed {
		name, ok := arg.(*syntax.Named)
		if !ok {
			fail(arg.Pos(), "write %s as {'name': 'TYPE'}", o.name)
		}
		member := o.with(name.Value)
		return reading.Typed{Name: name.Name.Text, Type: member.typeNamed(member.text())}
	})
}

func (o option) typeNamed(name string) plan.Type {
	written, ok := syntax.TypeAt(o.value, name)
	if !ok {
		fail(o.value.Pos(), "'%s' is not a type; write one such as 'INTEGER'", name)
	}
	t := typeNamed(written)
	if t.IsNested() || t.Kind == plan.Null || t.Kind == plan.Blob {
		refuse(o.value.Pos(), "%s in %s is not supported; read the column as VARCHAR or JSON, and cast it", t, o.name)
	}
	return t
}
