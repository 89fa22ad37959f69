package spell

import (
	"strings"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
)

// Leaf spells a value that is neither nested nor NULL, as Append does.
type Leaf func(dst []byte, t plan.Type, v plan.Value) []byte

// AppendWith is Append with another way to spell what is not nested.
func AppendWith(dst []byte, t plan.Type, v plan.Value, leaf Leaf) []byte {
	if !t.IsNested() {
		return leaf(dst, t, v)
	}
	part := func(of plan.Type, v plan.Value) {
		start := len(dst)
		if v.Null {
			dst = append(dst, "NULL"...)
			return
		}
		dst = AppendWith(dst, of, v, leaf)
		if text := string(dst[start:]); MayQuote(t, of) && NeedsQuotes(text) {
			dst = AppendQuoted(dst[:start], text)
		}
	}
	open, labels, end := Punctuation(t)
	dst = append(dst, open...)
	i := 0
	for of, v := range packed.Parts(t, v.Str) {
		switch {
		case t.Kind == plan.Struct:
			dst = append(dst, labels[i]...)
		case i > 0:
			dst = append(dst, ", "...)
		}
		if i++; t.Kind != plan.Map {
			part(of, v)
			continue
		}
		for of, v := range packed.Parts(of, v.Str) {
			part(of, v)
			dst = append(dst, '=')
		}
		dst = dst[:len(dst)-1]
	}
	return append(dst, end...)
}

// Punctuation is what stands around a nested value's parts, and before each member of a struct.
func Punctuation(t plan.Type) (open string, labels []string, end string) {
	switch t.Kind {
	case plan.List:
		return "[", nil, "]"
	case plan.Map:
		return "{", nil, "}"
	}
	open, end = "{", "}"
	for i, m := range t.Members() {
		var label []byte
		if i > 0 {
			label = append(label, ", "...)
		}
		switch {
		case m.Name != "":
			label = append(AppendQuoted(label, m.Name), ": "...)
		case i == 0:
			open, end = "(", ",)"
		default:
			end = ")"
		}
		labels = append(labels, string(label))
	}
	return open, labels, end
}

// MayQuote reports whether a part of a nested value gets quotes when NeedsQuotes says so.
func MayQuote(whole, part plan.Type) bool {
	return !part.IsNested() && (whole.Kind != plan.List || part.Kind != plan.JSON)
}

// isBlank reports whether c is white space in ASCII.
func isBlank(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// NeedsQuotes reports whether a part's text could be misread without them.
func NeedsQuotes(text string) bool {
	return text == "" || isBlank(text[0]) || isBlank(text[len(text)-1]) || len(text) == 4 && strings.EqualFold(text, "null") ||
		strings.ContainsAny(text, `"'(),:=[]{}\`)
}

// AppendQuoted puts text in single quotes, with a backslash before each of those and each backslash.
func AppendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '\'')
	for i := range len(text) {
		if text[i] == '\'' || text[i] == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, text[i])
	}
	return append(dst, '\'')
}
