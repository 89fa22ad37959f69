package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

// jsonLines spells one object for each row.
type jsonLines struct {
	start, end string
	keys       [][]byte // each with the punctuation around it
	text       []byte   // room to spell one value in
}

func (t *text) asJSON(schema *arrow.Schema, array bool) {
	j := jsonLines{start: "{", end: "}\n"}
	if array {
		j.start, j.end, t.head, t.tail, t.lead = ",\n\t{", "}", []byte("["), []byte("\n]\n"), len(",")
	}
	for i, name := range distinctNames(schema) {
		var key []byte
		if i > 0 {
			key = append(key, ',')
		}
		j.keys = append(j.keys, append(AppendQuoted(key, []byte(name)), ':'))
	}
	t.appendRows = func(dst []byte, record arrow.RecordBatch) []byte {
		own := j // with room of its own
		return own.appendRows(dst, record)
	}
}

func (j *jsonLines) appendRows(dst []byte, record arrow.RecordBatch) []byte {
	columns := Spellers(record)
	for row := range int(record.NumRows()) {
		dst = append(dst, j.start...)
		for i, column := range columns {
			dst = j.appendValue(append(dst, j.keys[i]...), column.typ, column.value(row), column.leaf)
		}
		dst = append(dst, j.end...)
	}
	return dst
}

func (j *jsonLines) appendValue(dst []byte, t plan.Type, v plan.Value, leaf spell.Leaf) []byte {
	switch {
	case v.Null:
		return append(dst, "null"...)
	case t.IsNested():
		return j.appendNested(dst, t, v, leaf)
	}
	j.text = leaf(j.text[:0], t, v)
	if t.IsNumber() || t.Kind == plan.Bool {
		return appendJSONLiteral(dst, j.text)
	}
	// JSON goes in as it is, but on one line.
	if t.Kind == plan.JSON {
		if line := bytes.NewBuffer(dst); json.Compact(line, j.text) == nil {
			return line.Bytes()
		}
	}
	return AppendQuoted(dst, j.text)
}

// appendNested writes a map, or a struct whose members have names, as an object, and any other as an array.
func (j *jsonLines) appendNested(dst []byte, t plan.Type, v plan.Value, leaf spell.Leaf) []byte {
	members, brackets := t.Members(), "{}"
	if t.Kind != plan.Map && len(members) > 0 && members[0].Name == "" {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	i := 0
	for of, part := range packed.Parts(t, v.Str) {
		if i > 0 {
			dst = append(dst, ',')
		}
		if t.Kind == plan.Map {
			entry := of.Members()
			key, value := packed.Next(part.Str)
			dst = append(AppendQuoted(dst, spell.AppendWith(nil, entry[0].Type, packed.Value(entry[0].Type, key), leaf)), ':')
			of, part = entry[1].Type, packed.Value(entry[1].Type, value)
		} else if brackets == "{}" {
			dst = append(AppendQuoted(dst, []byte(members[i].Name)), ':')
		}
		dst = j.appendValue(dst, of, part, leaf)
		i++
	}
	return append(dst, brackets[1])
}

// appendJSONLiteral respells the few numbers that JSON, or for want of a standard DuckDB and Python, spell otherwise.
func appendJSONLiteral(dst, value []byte) []byte {
	digits := bytes.TrimPrefix(value, []byte("-"))
	sign := value[:len(value)-len(digits)]
	switch {
	case string(digits) == "nan":
		return append(dst, "NaN"...)
	case string(digits) == "inf":
		return append(append(dst, sign...), "Infinity"...)
	case digits[0] == '.':
		return append(append(append(dst, sign...), '0'), digits...)
	default:
		return append(dst, value...)
	}
}

var jsonEscapes = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendQuoted appends text as a JSON string, escaping only what it must.
func AppendQuoted(dst, text []byte) []byte {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	dst = append(dst, '"')
	for _, b := range text {
		switch {
		case b < utf8.RuneSelf && jsonEscapes[b] != 0:
			dst = append(dst, '\\', jsonEscapes[b])
		case b < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}
