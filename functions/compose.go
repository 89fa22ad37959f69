package functions

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/plan"
)

// This file has the functions that put new strings together.

// longestResult is the most bytes that repeating, replacing or padding may give.
const longestResult = math.MaxInt32

const tooLong = "a string would be longer than 2 GiB"

var (
	concatenate = try2("concat", "compose.cuh", "", func(c *Call, a, b string) (string, error) {
		if a == "" || b == "" {
			return a + b, nil
		}
		return c.build(len(a)+len(b), func(out []byte) []byte { return append(append(out, a...), b...) })
	})
	dropBytes = map2("drop_bytes", "compose.cuh", func(s string, n int64) string { return s[min(n, int64(len(s))):] })

	repeatString = try2("repeat", "compose.cuh", tooLong, func(c *Call, s string, n int64) (string, error) {
		if n <= 0 || s == "" {
			return "", nil
		}
		if n > longestResult/int64(len(s)) {
			return "", errRow
		}
		return c.build(int(n)*len(s), func(out []byte) []byte { return appendCycle(out, s, cap(out)) })
	})
	replaceAll = try3("replace", "compose.cuh", tooLong, replace)
	translated = try3("translate", "compose.cuh", "", func(c *Call, s, from, to string) (string, error) {
		size := 0
		translate(s, from, to, func(piece string) { size += len(piece) })
		return c.build(size, func(out []byte) []byte {
			translate(s, from, to, func(piece string) { out = append(out, piece...) })
			return out
		})
	})
	// padding is the characters that a string lacks of a width, taken from a fill over and over.
	padding = try3("padding", "compose.cuh", "insufficient padding: the fill is empty, or "+tooLong,
		func(c *Call, s string, width int64, fill string) (string, error) {
			lacking, each := width-countChars(s), countChars(fill)
			if lacking <= 0 {
				return "", nil
			}
			if each == 0 || lacking/each >= longestResult/int64(len(fill)) {
				return "", errRow
			}
			size := int(lacking/each)*len(fill) + skipChars(fill, lacking%each)
			return c.build(size, func(out []byte) []byte { return appendCycle(out, fill, size) })
		})
	character = try1("chr", "compose.cuh", "invalid code point for chr", func(c *Call, code int64) (string, error) {
		if !utf8.ValidRune(rune(code)) {
			return "", errRow
		}
		return c.build(utf8.RuneLen(rune(code)), func(out []byte) []byte { return utf8.AppendRune(out, rune(code)) })
	})
)

func init() {
	operators.declare("||", "Joins two BLOBs, or else two values as text. NULL if either is.",
		takes(anyKind, anyKind).gives(plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
			if slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return a.Type.Kind == plan.Null }) {
				return plan.NullOf(plan.Of(plan.Null)), nil
			}
			if e.Args[0].Type == rawBytes && e.Args[1].Type == rawBytes {
				e.Type = rawBytes
				return e, nil
			}
			return onTextOrLists(e)
		}).runs(concatenate))
	text.declare("concat", "Joins values as text, leaving out NULLs.",
		takes(anyKind).orMore().gives(plan.String).binds(onTextOrLists).expands(func(e *plan.Expr) *plan.Expr { return joinPresent(e.Args) }))
	text.declare("concat_ws", "Joins the other values, or the elements of lists, as text with the first between them, leaving out NULLs.",
		takes(plan.String, anyKind).orMore().gives(plan.String).binds(bindSeparated).expands(joinSeparated))
	text.declare("repeat", "A string n times.", takes(plan.String, plan.Int64).gives(plan.String).runs(repeatString))
	text.declare("replace", "Replaces each occurrence of the second string with the third.",
		takes(plan.String, plan.String, plan.String).gives(plan.String).runs(replaceAll))
	text.declare("translate", "Replaces each character of the second string with the one at its place in the third, or with none.",
		takes(plan.String, plan.String, plan.String).gives(plan.String).runs(translated))
	text.declare("chr", "The character with a code point.", takes(plan.Int32).gives(plan.String).runs(character))

	pads := func(before bool) overload {
		return takes(plan.String, plan.Int32, plan.String).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
			kept, added := sliceOf.of(varchar, e.Args[0], num(0), e.Args[1]), padding.of(varchar, e.Args...)
			if before {
				return join(added, kept)
			}
			return join(kept, added)
		})
	}
	text.declare("lpad", "Cuts a string to a width, or fills it out at the start.", pads(true))
	text.declare("rpad", "Cuts a string to a width, or fills it out at the end.", pads(false))
}

// onText casts every argument to a string.
func onText(e *plan.Expr) (*plan.Expr, error) {
	for _, a := range e.Args {
		if err := checkCast(a.Type, varchar); err != nil {
			return nil, err
		}
	}
	e.Args = coerceAll(e.Args, varchar)
	return e, nil
}

// bindSeparated first joins each list by itself.
func bindSeparated(e *plan.Expr) (_ *plan.Expr, err error) {
	for i, a := range e.Args {
		if a.Type.Kind != plan.List {
			continue
		}
		if e.Args[i], err = bindCall("list_string_agg", []*plan.Expr{a, e.Args[0]}, 0); err != nil {
			return nil, err
		}
	}
	return onText(e)
}

func join(a, b *plan.Expr) *plan.Expr { return concatenate.of(varchar, a, b) }

func joinPresent(pieces []*plan.Expr) *plan.Expr {
	present := make([]*plan.Expr, len(pieces))
	for i, piece := range pieces {
		present[i] = plan.Call(plan.OpCoalesce, varchar, piece, plan.StringLit(""))
	}
	return pairwise(present, join)
}

// joinSeparated puts the separator before every piece, and then drops the first.
func joinSeparated(e *plan.Expr) *plan.Expr {
	separator := e.Args[0]
	var pieces []*plan.Expr
	for _, piece := range e.Args[1:] {
		pieces = append(pieces, join(separator, piece))
	}
	return dropBytes.of(varchar, joinPresent(pieces), sizeOf(separator))
}

// appendCycle fills an empty slice with size bytes of s repeated.
func appendCycle(out []byte, s string, size int) []byte {
	for out = append(out, s[:min(len(s), size)]...); len(out) < size; {
		out = append(out, out[:min(len(out), size-len(out))]...)
	}
	return out
}

func replace(c *Call, s, old, with string) (string, error) {
	count := 0
	if old != "" {
		count = strings.Count(s, old)
	}
	if count == 0 {
		return s, nil
	}
	size := len(s) + count*(len(with)-len(old))
	if size > longestResult {
		return "", errRow
	}
	return c.build(size, func(out []byte) []byte {
		for range count {
			before, after, _ := strings.Cut(s, old)
			out, s = append(append(out, before...), with...), after
		}
		return append(out, s...)
	})
}

// translate gives emit what each character of s becomes.
func translate(s, from, to string, emit func(piece string)) {
	for s != "" {
		piece := s[:nextChar(s, 0)]
		if s = s[len(piece):]; strings.Contains(from, piece) {
			piece = slice(to, countChars(from[:strings.Index(from, piece)]), 1)
		}
		emit(piece)
	}
}
