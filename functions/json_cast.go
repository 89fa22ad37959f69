package functions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file converts JSON to other types.

const jsonMisfit = "a JSON value does not fit the type that it is converted to"

// A rigour is how closely JSON must fit a type.
type rigour int

const (
	leniently rigour = iota // what does not fit is NULL
	strictly                // it is an error, and so is a missing key
	entirely                // so is a key that the struct lacks
)

var jsonChecked = try1("json_checked", "json_find.cuh", "malformed JSON", func(_ *Call, s string) (string, error) {
	return check(s, jsontext.Valid(s))
})

func init() {
	declareCast(plan.String, plan.JSON, through(jsonChecked))
	declareCast(plan.JSON, plan.String, through(sameBytes))
	declareImplicit(plan.String, plan.JSON)
	declareImplicit(plan.JSON, plan.String)
	declareCommon(plan.String, plan.JSON, plan.JSON)
	declareCastRule(func(from, to plan.Type) expansion {
		if from != jsonType {
			return nil
		}
		return func(e *plan.Expr) *plan.Expr { return fromJSON(jsonRoot.of(jsonType, e.Args[0]), to, entirely) }
	})

	transform := func(how rigour) overload {
		return takes(plan.JSON, plan.String).binds(bindStructure).expands(func(e *plan.Expr) *plan.Expr {
			return fromJSON(jsonRoot.of(jsonType, e.Args[0]), e.Type, how)
		})
	}
	jsonTopic.declare("from_json, json_transform",
		"A value of the type that a constant such as `'{\"a\": [\"INTEGER\"]}'` pictures, with NULL for what does not fit.", transform(leniently))
	jsonTopic.declare("from_json_strict, json_transform_strict", "As `from_json`, but what does not fit is an error.", transform(strictly))
}

// fromJSON converts a value, which may be absent.
func fromJSON(v *plan.Expr, t plan.Type, how rigour) *plan.Expr {
	misfit := failure(t, jsonMisfit)
	if how == leniently {
		misfit = plan.NullOf(t)
	}
	var value *plan.Expr
	switch {
	case t.Kind == plan.Struct:
		var members []*plan.Expr
		for _, m := range t.Members() {
			members = append(members, fromJSON(jsonMember.of(jsonType, v, plan.StringLit(m.Name)), m.Type, how))
		}
		if value = packAll(t, members...); how == entirely {
			value = when(test(plan.OpEq, jsonCount.of(bigint, v), num(int64(len(members)))), value, misfit)
		}
	case t == plan.ListOf(varchar):
		value = when(isKind(v, jsontext.Array), jsonList.of(t, v, num(jsontext.Text)), misfit)
	case t.Kind == plan.List:
		value = when(isKind(v, jsontext.Array), elementsFromJSON(v, t.Element(), how), misfit)
	case t.Kind == plan.Map:
		keys := plan.Cast(jsonList.of(plan.ListOf(varchar), v, num(jsontext.Key)), plan.ListOf(mapPart(t, 0)))
		values := elementsFromJSON(gathered(v, "$.*"), mapPart(t, 1), how)
		value = when(isKind(v, jsontext.Object), callOf("map", keys, values), misfit)
	default:
		if value = scalarFromJSON(v, t); how == leniently && t != varchar && t != jsonType {
			value = plan.Call(plan.OpTry, t, value)
		}
	}
	present := test(plan.OpGt, jsonKind.of(bigint, v), num(jsontext.Null))
	return plan.Call(plan.OpCase, t, present, value, isKind(v, jsontext.Absent), misfit, plan.NullOf(t))
}

func elementsFromJSON(array *plan.Expr, t plan.Type, how rigour) *plan.Expr {
	return mapArray(array, func(v *plan.Expr) *plan.Expr { return fromJSON(v, t, how) })
}

func scalarFromJSON(v *plan.Expr, t plan.Type) *plan.Expr {
	if t == jsonType {
		return jsonWrite.of(t, v, num(jsontext.Minified))
	}
	s := jsonWrite.of(varchar, v, num(jsontext.Text))
	value := plan.Cast(s, t)
	switch {
	case t == boolean:
		isNumber := test(plan.OpIn, jsonKind.of(bigint, v), num(jsontext.Unsigned), num(jsontext.Signed), num(jsontext.Float))
		return when(isNumber, plan.Cast(plan.Cast(s, double), t), value)
	case t.IsInteger() && t != hugeint:
		value = when(isKind(v, jsontext.Float), plan.Cast(plan.Cast(s, double), t), value)
	case !t.IsNumber():
		return value
	}
	return when(isKind(v, jsontext.Bool), plan.Cast(test(plan.OpEq, s, plan.StringLit("true")), t), value)
}

func bindStructure(e *plan.Expr) (_ *plan.Expr, err error) {
	structure := e.Args[1]
	if !isLiteral(structure) || !jsontext.Valid(structure.Value.Str) {
		return nil, fault.At(fault.Query, structure.Pos, `the structure of %s must be constant JSON, such as '{"a": ["INTEGER"]}'`, e.Name)
	}
	e.Type, err = pictured(jsontext.Root(structure.Value.Str))
	return e, fault.Place(err, structure.Pos)
}

func textOfJSON(v string) string {
	return draft.String(func(w *draft.Writer) { jsontext.Write(w, v, jsontext.Text) })
}

// pictured is the type that a structure stands for.
func pictured(structure string) (plan.Type, error) {
	var names []string
	var members []*plan.Expr
	for key, child := range jsontext.Children(structure) {
		t, err := pictured(child)
		if err != nil {
			return t, err
		}
		names, members = append(names, textOfJSON(key)), append(members, plan.NullOf(t))
	}
	switch kind := jsontext.KindOf(structure); {
	case kind == jsontext.String:
		return typeCalled(strings.ToUpper(textOfJSON(structure)))
	case kind == jsontext.Array && len(members) == 1:
		return plan.ListOf(members[0].Type), nil
	case kind == jsontext.Object && len(members) > 0 && !slices.Contains(names, ""):
		shape, err := BindStruct(names, members, 0)
		if err != nil {
			return plan.Type{}, err
		}
		return shape.Type, nil
	}
	return plan.Type{}, fault.New(fault.Query, "%.40s is not a type's name, an array of one structure, or an object of some", structure)
}

var otherTypeNames = map[string]plan.Type{
	"INT": integer, "TEXT": varchar, "STRING": varchar, "BOOL": boolean, "REAL": plan.Of(plan.Float32), "DATETIME": timestamp,
	"DECIMAL": plan.DecimalOf(18, 3), "NULL": jsonType,
}

func typeCalled(name string) (plan.Type, error) {
	if element, ok := strings.CutSuffix(name, "[]"); ok && len(name) < 40 {
		t, err := typeCalled(element)
		return plan.ListOf(t), err
	}
	if t, ok := otherTypeNames[name]; ok {
		return t, nil
	}
	var precision, scale uint8
	if _, err := fmt.Sscanf(name, "DECIMAL(%d,%d)", &precision, &scale); err == nil && precision-1 < plan.MaxPrecision && scale <= precision {
		return plan.DecimalOf(int(precision), int(scale)), nil
	}
	for kind := plan.Bool; kind < plan.List; kind++ {
		if t := plan.Of(kind); t.String() == name && kind != plan.Decimal {
			return t, nil
		}
	}
	return plan.Type{}, fault.New(fault.Unsupported, "the type %.40q is not supported in a JSON structure; take a VARCHAR and cast that", name)
}
