package wanted

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

// Columns has, for some columns, a set outside which no row passes.
type Columns map[plan.ColumnID]Set

// By finds what conditions, all of which must be true, ask of single columns by comparing them with constants.
func By(conditions ...*plan.Expr) Columns { return joined(conditions, true, true) }

// when confines the columns of the rows for which e is truth, and so is not NULL.
func when(e *plan.Expr, truth bool) Columns {
	switch {
	case e.Kind == plan.ExprColumn:
		return when(plan.Call(plan.OpNe, e.Type, e, &plan.Expr{Kind: plan.ExprLiteral, Type: e.Type}), truth)
	case e.Kind != plan.ExprCall || len(e.Args) == 0:
		return nil
	case e.Name == plan.OpNot:
		return when(e.Args[0], !truth)
	case e.Name == plan.OpAnd || e.Name == plan.OpOr:
		return joined(e.Args, truth, truth == (e.Name == plan.OpAnd))
	}
	op, column, constants := e.Name, e.Args[0], e.Args[1:]
	if mirrored, ok := mirror[op]; ok && column.Kind == plan.ExprLiteral {
		op, column, constants = mirrored, e.Args[1], e.Args[:1]
	}
	if column.Kind != plan.ExprColumn {
		return nil
	}
	values := make([]plan.Value, len(constants))
	for i, c := range constants {
		alike := c.Type == column.Type || c.Type.HeldAsInteger() && column.Type.HeldAsInteger()
		switch {
		case c.Kind != plan.ExprLiteral || c.Value.Null || !alike || c.Type.IsNested():
			return nil
		case c.Type.IsFloat():
			values[i].Float = c.Value.Float
		case c.Type.HeldAsBytes():
			values[i].Str = c.Value.Str
		default:
			values[i].Int = c.Value.Int
		}
	}
	s, exact, ok := passing(op, values)
	if !ok || !truth && !exact {
		return nil
	}
	if !truth {
		s = s.Others()
		s.Null = s.Null && op == plan.OpSame
	}
	return Columns{column.Column: s}
}

// joined is when for all of the terms, or else for any.
func joined(terms []*plan.Expr, truth, all bool) Columns {
	sets := map[plan.ColumnID][]Set{}
	for _, term := range terms {
		for column, s := range when(term, truth) {
			sets[column] = append(sets[column], s)
		}
	}
	out := Columns{}
	for column, list := range sets {
		if all {
			out[column] = intersection(list...)
		} else if len(list) == len(terms) {
			out[column] = Union(list...)
		}
	}
	return out
}

// passing has the first arguments for which op is true. Unless it is exact, it has others too.
func passing(op string, rest []plan.Value) (_ Set, exact, ok bool) {
	if len(rest) == 0 {
		return Set{Null: true}, true, op == plan.OpIsNull
	}
	switch v := rest[0]; op {
	case plan.OpEq, plan.OpSame, plan.OpIn:
		points := make([]Set, len(rest))
		for i, v := range rest {
			points[i] = of(below(v), above(v))
		}
		return Union(points...), true, true
	case plan.OpNe:
		return Union(of(bottom, below(v)), of(above(v), top)), true, true
	case plan.OpLt:
		return of(bottom, below(v)), true, true
	case plan.OpLe:
		return of(bottom, above(v)), true, true
	case plan.OpGt:
		return of(above(v), top), true, true
	case plan.OpGe:
		return of(below(v), top), true, true
	case "starts_with":
		return Strings(v.Str, v.Str), true, true
	case "like":
		prefix := v.Str[:strings.IndexAny(v.Str+"%", "%_")]
		return Strings(prefix, prefix), false, len(rest) == 1 // a third argument is an escape character
	}
	return Set{}, false, false
}

// mirror gives the comparison that holds with the arguments swapped.
var mirror = map[string]string{
	plan.OpEq: plan.OpEq, plan.OpNe: plan.OpNe, plan.OpSame: plan.OpSame,
	plan.OpLt: plan.OpGt, plan.OpLe: plan.OpGe, plan.OpGt: plan.OpLt, plan.OpGe: plan.OpLe,
}
