package functions

import (
	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file makes JSON, from other types and from other JSON.

// mostRealDigits is the precision up to which a DECIMAL is written as a DOUBLE. A longer one keeps its digits.
const mostRealDigits = 15

var (
	jsonQuote = draft1("json_quote", "json_write.cuh", "", func(w *draft.Writer, s string) bool { jsontext.Quote(w, s); return true })
	jsonFloat = draft1("json_float", "json_write.cuh", "", func(w *draft.Writer, v float64) bool { jsontext.WriteFloat(w, v); return true })

	// jsonJoin puts commas between the elements of a list of JSON.
	jsonJoin = draft1("json_join", "json_write.cuh", "", func(w *draft.Writer, list string) bool {
		for element := range packed.Elements(list) {
			if w.Size > 0 {
				w.Byte(',')
			}
			w.Text(packed.Inside(element))
		}
		return true
	})

	jsonContains  = map2("json_contains", "", jsontext.Contains).calls("")
	jsonPretty    = draft1("json_pretty", "", "", func(w *draft.Writer, v string) bool { jsontext.Pretty(w, v, 0); return true }).calls("")
	jsonMerge     = draft2("json_merge_patch", "", "", func(w *draft.Writer, v, patch string) bool { w.Text(jsontext.Merge(v, patch)); return true }).calls("")
	jsonStructure = draft1("json_structure", "", "", func(w *draft.Writer, v string) bool { w.Text(jsontext.Structure(v)); return true }).calls("")
)

func init() {
	converts := func(e *plan.Expr) *plan.Expr { return toJSON(e.Args[0]) }
	declareCastRule(func(_, to plan.Type) expansion {
		if to != jsonType {
			return nil
		}
		return converts
	})
	jsonTopic.declare("to_json, json_quote, row_to_json, array_to_json", "A value as JSON. A VARCHAR becomes a JSON string, where a cast would read it.",
		takes(anyKind).gives(plan.JSON).expands(converts))

	array := takes().gives(plan.JSON).expands(func(e *plan.Expr) *plan.Expr { return container("[", nil, e.Args, "]") })
	object := takes().gives(plan.JSON).binds(checkKeys).expands(func(e *plan.Expr) *plan.Expr {
		var keys, values []*plan.Expr
		for i := 0; i < len(e.Args); i += 2 {
			keys, values = append(keys, e.Args[i]), append(values, e.Args[i+1])
		}
		return container("{", keys, values, "}")
	})
	andMore := func(o overload) []overload {
		more := o.orMore()
		more.params = []plan.Kind{anyKind}
		return []overload{o, more}
	}
	jsonTopic.declare("json_array", "An array of the arguments.", andMore(array)...)
	jsonTopic.declare("json_object", "An object of keys and values in turn.", andMore(object)...)

	onMinified := func(k *Kernel) expansion {
		return func(e *plan.Expr) *plan.Expr {
			args := make([]*plan.Expr, len(e.Args))
			for i, a := range e.Args {
				args[i] = toJSON(a)
			}
			return k.of(e.Type, args...)
		}
	}
	jsonTopic.declare("json_contains", "Whether a value, or any within it, has all that the second has.",
		takes(plan.JSON, plan.JSON).gives(plan.Bool).expands(onMinified(jsonContains)))
	jsonTopic.declare("json_pretty", "Over several lines, indented.", takes(plan.JSON).gives(plan.String).expands(onMinified(jsonPretty)))
	jsonTopic.declare("json_structure", "The shape of a value, as `from_json` takes it.", takes(plan.JSON).gives(plan.JSON).expands(onMinified(jsonStructure)))
	jsonTopic.declare("json_merge_patch", "Applies patches in turn, as RFC 7396 has them. A NULL patch gives NULL, until the next.",
		takes(plan.JSON, plan.JSON).orMore().gives(plan.JSON).expands(func(e *plan.Expr) *plan.Expr {
			v := toJSON(e.Args[0])
			for _, patch := range e.Args[1:] {
				v = plan.Call(plan.OpCoalesce, jsonType, jsonMerge.of(jsonType, v, toJSON(patch)), toJSON(patch))
			}
			return v
		}))
}

func checkKeys(e *plan.Expr) (*plan.Expr, error) {
	for i := 0; i < len(e.Args); i += 2 {
		if e.Args[i].Type != varchar || i+1 == len(e.Args) {
			return nil, fault.At(fault.Query, e.Args[i].Pos, "json_object takes a VARCHAR key and a value in turn; add a cast, or the value")
		}
	}
	return e, nil
}

func toJSON(x *plan.Expr) *plan.Expr {
	switch t := x.Type; {
	case t.Kind == plan.Null:
		return plan.NullOf(jsonType)
	case t == jsonType:
		return jsonWrite.of(t, x, num(jsontext.Minified))
	case t.IsFloat() || t.Kind == plan.Decimal && t.Precision <= mostRealDigits:
		return jsonFloat.of(jsonType, plan.Cast(x, double))
	case t.IsExact() || t == boolean:
		return reread(plan.Cast(x, varchar), jsonType)
	case t == varchar && isLiteral(x):
		return bytesLit(jsonType, draft.String(func(w *draft.Writer) { jsontext.Quote(w, x.Value.Str) }))
	case !t.IsNested():
		return jsonQuote.of(jsonType, plan.Cast(x, varchar))
	case t.Kind == plan.Struct:
		return structToJSON(x)
	case t.Kind == plan.List:
		return enclosed("[", jsonJoin.of(jsonType, mapList(x, toJSONOrNull)), "]")
	}
	return enclosed("{", jsonJoin.of(jsonType, mapList(x, func(entry *plan.Expr) *plan.Expr {
		key := jsonQuote.of(jsonType, plan.Cast(Member(entry, 0), varchar))
		return join(join(key, plan.StringLit(":")), toJSONOrNull(Member(entry, 1)))
	})), "}")
}

func toJSONOrNull(x *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCoalesce, jsonType, toJSON(x), bytesLit(jsonType, "null"))
}

func structToJSON(x *plan.Expr) *plan.Expr {
	var keys, values []*plan.Expr
	for i, m := range x.Type.Members() {
		if values = append(values, Member(x, i)); m.Name != "" {
			keys = append(keys, plan.StringLit(m.Name))
		}
	}
	if len(keys) < len(values) {
		return unlessNull(container("[", nil, values, "]"), x)
	}
	return unlessNull(container("{", keys, values, "}"), x)
}

// container is an array, or with keys an object.
func container(opener string, keys, values []*plan.Expr, closer string) *plan.Expr {
	pieces := []*plan.Expr{plan.StringLit(opener)}
	add := func(piece *plan.Expr) {
		if last := len(pieces) - 1; isLiteral(piece) && isLiteral(pieces[last]) {
			pieces[last] = plan.StringLit(pieces[last].Value.Str + piece.Value.Str)
		} else {
			pieces = append(pieces, piece)
		}
	}
	for i, value := range values {
		if i > 0 {
			add(plan.StringLit(","))
		}
		if keys != nil {
			key := toJSON(keys[i])
			if !isLiteral(key) {
				key = plan.Call(plan.OpCoalesce, jsonType, key, failure(jsonType, "a JSON key cannot be NULL"))
			}
			add(key)
			add(plan.StringLit(":"))
		}
		add(toJSONOrNull(value))
	}
	add(plan.StringLit(closer))
	return reread(pairwise(pieces, join), jsonType)
}
