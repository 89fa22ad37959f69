package functions

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/plan"
)

// This file has the functions that count characters or give part of a string, and so make no new bytes.
// A character is a code point: any byte that does not continue one, with those that do.

const text topic = "Strings"

// unicodeSpaces is what trim removes by default: the category Zs.
const unicodeSpaces = " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

var (
	charLength  = map1("char_length", "utf8.cuh", countChars).between(0, longestString)
	substringOf = map3("substring", "text.cuh", substring)
	// sliceOf is substring for the usual case, where nothing is counted from the end.
	sliceOf = kernel("slice", "utf8.cuh", Str, []Class{Str, Int, Int}, func(c *Call) error {
		skip, keep := c.Args[1].Ints, c.Args[2].Ints
		for i, s := range c.Args[0].Strs {
			c.Out.Strs[i] = slice(s, skip[i], keep[i])
		}
		return nil
	})
	leftOf = map2("left", "text.cuh", func(s string, n int64) string {
		if n < 0 {
			n += countChars(s)
		}
		return slice(s, 0, n)
	})
	rightOf = map2("right", "text.cuh", func(s string, n int64) string {
		if n < 0 {
			return s[skipChars(s, -max(n, -longestString)):]
		}
		return s[skipChars(s, countChars(s)-n):]
	})
	trimLeft  = map2("trim_left", "text.cuh", strings.TrimLeft)
	trimRight = map2("trim_right", "text.cuh", strings.TrimRight)
	// firstCodePoint is its second argument for the empty string.
	firstCodePoint = map2("first_code_point", "utf8.cuh", func(s string, ifEmpty int64) int64 {
		if s == "" {
			return ifEmpty
		}
		r, _ := utf8.DecodeRuneInString(s)
		return int64(r)
	}).between(-1, utf8.MaxRune)
)

func init() {
	one, pair := takes(plan.String), takes(plan.String, plan.String)
	counted := takes(plan.String, plan.Int64).gives(plan.String)
	text.declare("length, len, char_length, character_length", "The number of characters.", one.gives(plan.Int64).runs(charLength))
	text.declare("strlen", "The number of bytes.", one.gives(plan.Int64).runs(byteLength))
	text.declare("bit_length", "The number of bits.",
		one.gives(plan.Int64).expands(func(e *plan.Expr) *plan.Expr { return times(sizeOf(e.Args[0]), num(8)) }))
	text.declare("substring, substr", "The characters from a position, which counts from 1 or from -1 at the end, up to a length.",
		counted.expands(expandSubstring), takes(plan.String, plan.Int64, plan.Int64).gives(plan.String).expands(expandSubstring))
	text.declare("left", "The first n characters, or all but the last -n.", counted.runs(leftOf))
	text.declare("right", "The last n characters, or all but the first -n.", counted.runs(rightOf))

	trims := func(sides ...*Kernel) []overload {
		trim := func(e *plan.Expr) *plan.Expr {
			s, set := e.Args[0], plan.StringLit(unicodeSpaces)
			if len(e.Args) == 2 {
				set = e.Args[1]
			}
			for _, side := range sides {
				s = side.of(varchar, s, set)
			}
			return s
		}
		return []overload{one.gives(plan.String).expands(trim), pair.gives(plan.String).expands(trim)}
	}
	text.declare("trim", "Removes spaces, or any of the given characters, from both ends.", trims(trimLeft, trimRight)...)
	text.declare("ltrim", "Removes spaces, or any of the given characters, from the start.", trims(trimLeft)...)
	text.declare("rtrim", "Removes spaces, or any of the given characters, from the end.", trims(trimRight)...)

	codePoint := func(ifEmpty int64) overload {
		return one.gives(plan.Int32).expands(func(e *plan.Expr) *plan.Expr { return firstCodePoint.of(integer, e.Args[0], num(ifEmpty)) })
	}
	text.declare("ascii", "The first character's code point, or 0.", codePoint(0))
	text.declare("unicode, ord", "The first character's code point, or -1.", codePoint(-1))
}

func expandSubstring(e *plan.Expr) *plan.Expr {
	s, from, length := e.Args[0], e.Args[1], num(longestString)
	if len(e.Args) == 3 {
		length = e.Args[2]
	}
	start, knownStart := intLiteral(from)
	if n, known := intLiteral(length); known && knownStart && start > 0 && n >= 0 {
		return sliceOf.of(varchar, s, num(start-1), length)
	}
	return substringOf.of(varchar, s, from, length)
}

func countChars(s string) int64 {
	count, i := len(s), 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s, i)
		count -= bits.OnesCount64(w &^ (w << 1) & highBits)
	}
	for ; i < len(s); i++ {
		if !utf8.RuneStart(s[i]) {
			count--
		}
	}
	return int64(count)
}

// nextChar is the offset after the character at an offset within s.
func nextChar(s string, at int) int {
	for at++; at < len(s) && !utf8.RuneStart(s[at]); {
		at++
	}
	return at
}

// skipChars is the offset after n characters, or after all if there are fewer.
func skipChars(s string, n int64) (at int) {
	if n >= int64(len(s)) {
		return len(s)
	}
	for ; n > 0 && at < len(s); n-- {
		at = nextChar(s, at)
	}
	return at
}

func slice(s string, skip, keep int64) string {
	s = s[skipChars(s, skip):]
	return s[:skipChars(s, keep)]
}

// substring takes the characters before the position if the length is negative. Position 0 lies before the string.
func substring(s string, from, length int64) string {
	from, length = min(max(from, -longestString), longestString), min(max(length, -longestString), 2*longestString)
	start := from - 1
	if from < 0 {
		start = countChars(s) + from
	}
	start, end := max(min(start, start+length), 0), max(start, start+length)
	return slice(s, start, end-start)
}
