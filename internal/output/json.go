package output

import (
	"bufio"
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
)

// jsonLines writes one object for each row.
type jsonLines struct {
	w    *bufio.Writer
	keys [][]byte // each with the punctuation around it
}

func newJSON(w *bufio.Writer, schema *arrow.Schema) *jsonLines {
	j := &jsonLines{w: w}
	for i, name := range distinctNames(schema) {
		var key []byte
		if i > 0 {
			key = append(key, ',')
		}
		j.keys = append(j.keys, append(AppendQuoted(key, []byte(name)), ':'))
	}
	return j
}

func (j *jsonLines) write(record arrow.RecordBatch) error {
	columns := Spellers(record)
	var line, value []byte
	for row := range int(record.NumRows()) {
		line = append(line[:0], '{')
		for i, column := range columns {
			line = append(line, j.keys[i]...)
			if column.IsNull(row) {
				line = append(line, "null"...)
				continue
			}
			if value = column.Append(value[:0], row); column.bare {
				line = appendJSONLiteral(line, value)
			} else {
				line = AppendQuoted(line, value)
			}
		}
		line = append(line, '}', '\n')
		_, _ = j.w.Write(line)
	}
	return nil
}

func (j *jsonLines) finish() error { return nil }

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
