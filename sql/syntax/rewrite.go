package syntax

import "reflect"

// Rewrite is e with some of its parts replaced, copying only what changes. It enters no query. replace sees each part before
// those inside it, and gives nil to go on into them. Otherwise it gives one expression, or any number if the part is in a list.
func Rewrite(e Expr, replace func(part Expr, inList bool) []Expr) Expr {
	out, _ := rewriter(replace).value(reflect.ValueOf(&e).Elem())
	return out.Interface().(Expr)
}

// Walk visits e and then, while visit returns true, its parts. It enters no query.
func Walk(e Expr, visit func(Expr) bool) {
	Rewrite(e, func(part Expr, _ bool) []Expr {
		if visit(part) {
			return nil
		}
		return []Expr{part}
	})
}

// rewriter finds a node's parts by reflection, so that a new kind of node needs no case here.
type rewriter func(part Expr, inList bool) []Expr

func (r rewriter) value(v reflect.Value) (_ reflect.Value, changed bool) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() || v.Type() == reflect.TypeFor[*Query]() {
			break
		}
		e, ok := v.Interface().(Expr)
		if !ok {
			return r.inside(reflect.ValueOf(v.Interface()))
		}
		if out := r.expr(e, false)[0]; reflect.TypeOf(out).AssignableTo(v.Type()) {
			return reflect.ValueOf(out), out != e
		}
	case reflect.Struct:
		return r.fields(v)
	case reflect.Slice:
		return r.elements(v)
	}
	return v, false
}

func (r rewriter) inside(pointer reflect.Value) (_ reflect.Value, changed bool) {
	if inner, changed := r.value(reflect.Indirect(pointer)); changed {
		return inner.Addr(), true
	}
	return pointer, false
}

func (r rewriter) expr(e Expr, inList bool) []Expr {
	if out := r(e, inList); out != nil {
		return out
	}
	out, _ := r.inside(reflect.ValueOf(e))
	return []Expr{out.Interface().(Expr)}
}

func (r rewriter) fields(v reflect.Value) (out reflect.Value, changed bool) {
	out = v
	for i := range v.NumField() {
		if !v.Field(i).CanInterface() {
			continue
		}
		if field, differs := r.value(v.Field(i)); differs {
			if !changed {
				out, changed = reflect.New(v.Type()).Elem(), true
				out.Set(v)
			}
			out.Field(i).Set(field)
		}
	}
	return out, changed
}

func (r rewriter) elements(v reflect.Value) (out reflect.Value, changed bool) {
	if list, ok := v.Interface().([]Expr); ok {
		var all []Expr
		for _, e := range list {
			parts := []Expr{e}
			if e != nil {
				parts = r.expr(e, true)
			}
			all, changed = append(all, parts...), changed || len(parts) != 1 || parts[0] != e
		}
		return reflect.ValueOf(all), changed
	}
	out = reflect.Zero(v.Type())
	for i := range v.Len() {
		element, differs := r.value(v.Index(i))
		out, changed = reflect.Append(out, element), changed || differs
	}
	return out, changed
}
