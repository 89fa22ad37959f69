package jsontext

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Kind is what sort of value some text is.
type Kind = int64

// The kinds, in the order of KindNames.
const (
	Absent Kind = iota
	Null
	Bool
	Unsigned
	Signed
	Float
	String
	Array
	Object
)

// KindNames are DuckDB's.
var KindNames = [...]string{"", "NULL", "BOOLEAN", "UBIGINT", "BIGINT", "DOUBLE", "VARCHAR", "ARRAY", "OBJECT"}

// KindOf a value. An integer that needs more than 64 bits is a Float.
func KindOf(v string) Kind {
	switch c := peek(v, 0); {
	case v == "":
		return Absent
	case c == '"':
		return String
	case c == '[':
		return Array
	case c == '{':
		return Object
	case c == 't' || c == 'f':
		return Bool
	case v == "null":
		return Null
	case c == '-' && isIntegerUpTo(v[1:], "9223372036854775808"):
		return Signed
	case isIntegerUpTo(v, "18446744073709551615"):
		return Unsigned
	}
	return Float
}

func isIntegerUpTo(v, most string) bool {
	return skipDigits(v, 0) == len(v) && (len(v) < len(most) || len(v) == len(most) && v <= most)
}

// Root is the value that a document is.
func Root(document string) string {
	for document != "" && isSpace(document[len(document)-1]) {
		document = document[:len(document)-1]
	}
	return document[skipSpace(document, 0):]
}

func stringEnd(s string, at int) int {
	for at = skipPlain(s, at+1); at < len(s) && s[at] != '"'; at = skipPlain(s, at+1) {
		if s[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(s))
}

// tokenEnd is the offset after the string, word, number or mark at an offset within s.
func tokenEnd(s string, at int) int {
	if s[at] == '"' {
		return stringEnd(s, at)
	}
	end := at
	for end < len(s) && isWordByte(s[end]) {
		end++
	}
	return max(end, at+1)
}

func isWordByte(c byte) bool {
	return c-'0' < 10 || c|0x20-'a' < 26 || c == '.' || c == '-' || c == '+'
}

func valueEnd(s string, at int) int {
	if peek(s, at)|0x20 != '{' {
		if at == len(s) {
			return at
		}
		return tokenEnd(s, at)
	}
	for depth := 0; at < len(s); {
		c := s[at]
		if at++; c == '"' {
			at = stringEnd(s, at-1)
		} else if c|0x20 == '{' {
			depth++
		} else if c|0x20 == '}' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return at
}

// Children gives the values in an array, or those in an object with their keys, which are values too.
func Children(v string) iter.Seq2[string, string] {
	return func(yield func(key, child string) bool) {
		for at := skipSpace(v, 1); at < len(v)-1 && v[0]|0x20 == '{'; {
			key := ""
			if v[0] == '{' {
				key = v[at:stringEnd(v, at)]
				at = skipSpace(v, skipSpace(v, at+len(key))+1)
			}
			end := valueEnd(v, at)
			if !yield(key, v[at:end]) {
				return
			}
			at = skipSpace(v, skipSpace(v, end)+1)
		}
	}
}

// Count is how many children a value has.
func Count(v string) (n int64) {
	for range Children(v) {
		n++
	}
	return n
}

// Element is the child of an array at an index from 0, or from -1 at the end.
func Element(v string, index int64) string {
	if peek(v, 0) != '[' {
		return ""
	}
	if index < 0 {
		index += Count(v)
	}
	for _, child := range Children(v) {
		if index == 0 {
			return child
		}
		index--
	}
	return ""
}

// Member is the first child of an object that has a name.
func Member(v, name string) string {
	if peek(v, 0) != '{' {
		return ""
	}
	for key, child := range Children(v) {
		if spells(inside(key), name) {
			return child
		}
	}
	return ""
}

// inside is a string without its quotes.
func inside(v string) string { return v[min(1, len(v)):max(len(v)-1, min(1, len(v)))] }

func spells(escapedName, name string) bool {
	if len(escapedName) < len(name) || strings.IndexByte(escapedName, '\\') < 0 {
		return escapedName == name
	}
	for at := 0; at < len(escapedName); {
		var room [utf8.UTFMax]byte
		next, size := append(room[:0], escapedName[at]), 1
		if next[0] == '\\' {
			var r rune
			r, size = unescape(escapedName, at)
			next = utf8.AppendRune(room[:0], max(r, 0))
		}
		if !strings.HasPrefix(name, string(next)) {
			return false
		}
		at, name = at+size, name[len(next):]
	}
	return name == ""
}
