package jsontext

import (
	"math"
	"slices"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file converts between JSON and nested values of any shape, on the CPU.

// Describe is a type as a string that a kernel can take.
func Describe(t plan.Type) string {
	out := packed.AppendText(nil, string([]byte{byte(t.Kind), t.Precision, t.Scale}))
	for _, m := range t.Members() {
		out = packed.AppendNested(packed.AppendText(out, m.Name), Describe(m.Type))
	}
	return string(out)
}

// Described undoes Describe.
func Described(description string) plan.Type {
	parts := slices.Collect(packed.Elements(description))
	var members []plan.Member
	for m := range slices.Chunk(parts[1:], 2) {
		members = append(members, plan.Member{Name: string([]byte(packed.Text(m[0]))), Type: Described(packed.Inside(m[1]))})
	}
	head := packed.Text(parts[0])
	switch kind := plan.Kind(head[0]); kind {
	case plan.List:
		return plan.ListOf(members[0].Type)
	case plan.Struct:
		return plan.StructOf(members...)
	case plan.Map:
		entry := members[0].Type.Members()
		return plan.MapOf(entry[0].Type, entry[1].Type)
	default:
		return plan.Type{Kind: kind, Precision: head[1], Scale: head[2]}
	}
}

// IsReal reports whether JSON has a type's values as DOUBLEs. Longer decimals keep their digits.
func IsReal(t plan.Type) bool { return t.IsFloat() || t.Kind == plan.Decimal && t.Precision <= 15 }

// Encode writes a value of any type as JSON.
func Encode(w *draft.Writer, t plan.Type, v plan.Value) {
	var room [spell.Longest]byte
	switch {
	case v.Null:
		w.Text("null")
	case t.IsNested():
		encodeNested(w, t, v.Str)
	case t.Kind == plan.JSON:
		minify(w, v.Str)
	case t.IsFloat():
		WriteFloat(w, v.Float)
	case IsReal(t):
		WriteFloat(w, v.Int.Float64()/math.Pow10(int(t.Scale)))
	case t.IsExact() || t.Kind == plan.Bool:
		w.Bytes(spell.Append(room[:0], t, v))
	default:
		Quote(w, string(spell.Append(room[:0], t, v)))
	}
}

func encodeNested(w *draft.Writer, t plan.Type, value string) {
	members, marks, i := t.Members(), "[]", 0
	if t.Kind == plan.Map || t.Kind == plan.Struct && len(members) > 0 && members[0].Name != "" {
		marks = "{}"
	}
	w.Byte(marks[0])
	for partType, part := range packed.Parts(t, value) {
		if i++; i > 1 {
			w.Byte(',')
		}
		if t.Kind == plan.Map {
			entry := partType.Members()
			key, rest := packed.Next(part.Str)
			Quote(w, string(spell.Append(nil, entry[0].Type, packed.Value(entry[0].Type, key))))
			w.Byte(':')
			partType, part = entry[1].Type, packed.Value(entry[1].Type, rest)
		} else if marks == "{}" {
			Quote(w, members[i-1].Name)
			w.Byte(':')
		}
		Encode(w, partType, part)
	}
	w.Byte(marks[1])
}

// Rigour is how closely JSON must fit a type.
type Rigour = int64

// The degrees of rigour.
const (
	Lenient Rigour = iota // what does not fit is NULL
	Strict                // it is an error, and so is a missing key
	Exact                 // so is a key that the struct lacks
)

// Decode appends a value as an element of a type. It is false if the value does not fit.
func Decode(out []byte, v string, t plan.Type, rigour Rigour) ([]byte, bool) {
	kind := KindOf(v)
	ok := kind != Absent
	switch {
	case kind <= Null:
	case t.Kind == plan.Struct:
		return decodeStruct(out, v, t, rigour)
	case t.Kind == plan.List && kind == Array, t.Kind == plan.Map && kind == Object:
		return decodeChildren(out, v, t, rigour)
	default:
		var value plan.Value
		if value, ok = decodeScalar(v, t); ok {
			return packed.Append(out, t, value), true
		}
	}
	return append(out, packed.Null...), ok || rigour == Lenient
}

func decodeStruct(out []byte, v string, t plan.Type, rigour Rigour) (_ []byte, ok bool) {
	members := t.Members()
	out = append(out, packed.Open)
	for _, m := range members {
		if out, ok = Decode(out, Member(v, m.Name), m.Type, rigour); !ok {
			return nil, false
		}
	}
	return append(out, packed.Close), rigour < Exact || Count(v) == int64(len(members))
}

func decodeChildren(out []byte, v string, t plan.Type, rigour Rigour) (_ []byte, ok bool) {
	out = append(out, packed.Open)
	for key, child := range Children(v) {
		if t.Kind == plan.List {
			out, ok = Decode(out, child, t.Element(), rigour)
		} else if out, ok = Decode(append(out, packed.Open), key, t.Element().Members()[0].Type, Strict); ok {
			out, ok = Decode(out, child, t.Element().Members()[1].Type, rigour)
			out = append(out, packed.Close)
		}
		if !ok {
			return nil, false
		}
	}
	return append(out, packed.Close), true
}

func decodeScalar(v string, t plan.Type) (value plan.Value, ok bool) {
	kind, form := KindOf(v), Text
	if t.Kind == plan.JSON {
		form = Minified
	}
	s := draft.String(func(w *draft.Writer) { Write(w, v, form) })
	if kind == Bool && t.IsNumber() {
		s = map[string]string{"true": "1", "false": "0"}[s]
	}
	switch {
	case t.Kind == plan.String || t.Kind == plan.JSON:
		return plan.Value{Str: s}, true
	case t.IsFloat():
		value.Float, ok = spell.ParseFloat(s, map[plan.Kind]int64{plan.Float32: 32, plan.Float64: 64}[t.Kind])
		return value, ok
	case kind >= Unsigned && kind <= Float && t.Kind == plan.Bool:
		x, _ := spell.ParseFloat(s, 64)
		return plan.BoolLit(x != 0).Value, true
	case kind == Float && t.IsInteger() && skipDigits(s, 1) < len(s):
		x, _ := spell.ParseFloat(s, 64)
		value.Int, ok = wide.From(int64(math.RoundToEven(x))), math.Abs(x) < 0x1p63
	default:
		value.Int, ok = parseHeld(s, t)
	}
	return value, ok && t.Range().Has(value.Int)
}

// Decodes reports whether Decode knows a type.
func Decodes(t plan.Type) bool {
	if t.IsNested() {
		return !slices.ContainsFunc(t.Members(), func(m plan.Member) bool { return !Decodes(m.Type) })
	}
	return !slices.Contains([]plan.Kind{plan.TimestampTZ, plan.Time, plan.Blob}, t.Kind)
}

func parseHeld(s string, t plan.Type) (wide.Int, bool) {
	narrow := func(v int64, ok bool) (wide.Int, bool) { return wide.From(v), ok }
	switch t.Kind {
	case plan.Bool:
		v, ok := spell.ParseBool(s)
		return plan.BoolLit(v).Value.Int, ok
	case plan.Decimal:
		return spell.ParseDecimal(s, int64(t.Scale))
	case plan.Date:
		return narrow(spell.ParseDate(s))
	case plan.Timestamp:
		return narrow(spell.ParseTimestamp(s))
	case plan.Interval:
		return spell.ParseInterval(s)
	case plan.UUID:
		return spell.ParseUUID(s)
	default:
		v, ok := spell.ParseInteger(s)
		return v, ok && t.IsInteger()
	}
}
