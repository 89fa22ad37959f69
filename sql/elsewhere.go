package sql

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// elsewhere binds a tree that was parsed from some other text, called what. Its positions mean nothing in this statement,
// so its errors and its plan all point at pos.
func elsewhere[T any](b *binder, pos fault.Pos, what string, bind func() T) T {
	parameters, away := b.parameters, b.away
	defer func() {
		b.parameters, b.away = parameters, away
		r := recover()
		if f, ok := r.(failure); ok && fault.KindOf(f.err) != 0 && !errors.Is(f.err, context.Canceled) {
			r = failure{fault.At(fault.KindOf(f.err), pos, "in %s: %w", what, f.err)}
		}
		if r != nil {
			panic(r)
		}
	}()
	b.parameters, b.away = nil, true
	bound := bind()
	if !away { // or else the outermost will move it all again
		move(reflect.ValueOf(bound), pos, map[any]bool{})
	}
	return bound
}

// move sets every position in a plan. It goes by reflection, so that no kind of node or expression can be missed.
func move(v reflect.Value, pos fault.Pos, seen map[any]bool) {
	switch v.Kind() {
	case reflect.Interface:
		if v.Type() != reflect.TypeFor[plan.Table]() {
			move(v.Elem(), pos, seen)
		}
	case reflect.Pointer:
		if !seen[v.Interface()] {
			seen[v.Interface()] = true
			move(v.Elem(), pos, seen)
		}
	case reflect.Slice:
		for i := range v.Len() {
			move(v.Index(i), pos, seen)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanInterface() {
				move(v.Field(i), pos, seen)
			}
		}
	case reflect.Int32:
		if v.Type() == reflect.TypeFor[fault.Pos]() && v.CanSet() && !v.IsZero() {
			v.SetInt(int64(pos))
		}
	}
}

// generated binds a query that the binder wrote for the construct called what. Such a text assumes the default settings.
func (b *binder) generated(text string, s scope, what string, pos fault.Pos) plan.Node {
	defer func(old Settings) { b.env.Settings = old }(b.env.Settings)
	b.env.Settings = Settings{TimeZone: b.env.Settings.Zone()}
	b.allow(len(text))
	return elsewhere(b, pos, what, func() plan.Node { return b.query(must(syntax.Parse(text))[0].Query, s).node })
}

// input is a scope in which a generated query finds the values as the table "input", with columns of these names.
func (b *binder) input(from plan.Node, values []*plan.Expr) (_ scope, names []string) {
	for i := range values {
		names = append(names, fmt.Sprint("c", i))
	}
	c := &cte{CTE: &syntax.CTE{Alias: syntax.Alias{Name: syntax.NameAt("input", 0)}}, key: "input"}
	c.shared = &plan.CTE{Name: c.key, Root: b.project(from, values, names)}
	return scope{ctes: c}, names
}
