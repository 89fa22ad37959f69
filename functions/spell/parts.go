package spell

import (
	"strings"

	"github.com/gqe/gqe/functions/packed"
)

const blanks = " \t\n\v\f\r"

// AppendParts reads the text of a nested value, and appends the text of each part as an element. marks has the opening
// and the closing bracket. If it has a third byte, that stands between a key and a value, and each element is such a pair.
func AppendParts(dst []byte, text, marks string) (_ []byte, ok bool) {
	text = strings.Trim(text, blanks)
	if len(marks) < 2 || len(text) < 2 || text[0] != marks[0] || text[len(text)-1] != marks[1] {
		return dst, false
	}
	text = strings.Trim(text[1:len(text)-1], blanks)
	for more := text != ""; more; {
		var part string
		if len(marks) > 2 {
			if part, text, more, _ = cutPart(text, marks[2]); !more {
				return dst, false
			}
			dst = appendPart(append(dst, packed.Open), part)
		}
		if part, text, more, ok = cutPart(text, ','); !ok {
			return dst, false
		}
		if dst = appendPart(dst, part); len(marks) > 2 {
			dst = append(dst, packed.Close)
		}
		more = more && (text != "" || marks[0] != '(') // (1,) has one member
	}
	return dst, true
}

// A partReader follows the quotes and brackets in a part.
type partReader struct {
	quote   byte
	escaped bool
	depth   int
}

// read takes the next byte, and reports whether it is text, rather than a quote or an escape outside any brackets.
func (r *partReader) read(c byte) bool {
	switch {
	case r.escaped:
		r.escaped = false
		return true
	case r.quote != 0 && c == '\\':
		r.escaped = true
	case r.quote != 0 && c == r.quote:
		r.quote = 0
	case r.quote != 0:
		return true
	case c == '\'' || c == '"':
		r.quote = c
	case c == '[' || c == '{' || c == '(':
		r.depth++
		return true
	case (c == ']' || c == '}' || c == ')') && r.depth > 0:
		r.depth--
		return true
	default:
		return true
	}
	return r.depth > 0
}

// cutPart cuts text at the first mark outside quotes and brackets. It is not ok if one of those is never closed.
func cutPart(text string, mark byte) (part, rest string, found, ok bool) {
	var r partReader
	for i := range len(text) {
		if text[i] == mark && r == (partReader{}) {
			return text[:i], text[i+1:], true, true
		}
		r.read(text[i])
	}
	return text, "", false, r == partReader{}
}

func appendPart(dst []byte, part string) []byte {
	if part = strings.Trim(part, blanks); len(part) == 4 && strings.EqualFold(part, "null") {
		return append(dst, packed.Null...)
	}
	var r partReader
	text := make([]byte, 0, 64)
	for i := range len(part) {
		if r.read(part[i]) {
			text = append(text, part[i])
		}
	}
	return packed.AppendText(dst, string(text))
}
