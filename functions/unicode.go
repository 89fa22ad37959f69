package functions

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gqe/gqe/plan"
)

// This file has the functions that need Unicode's tables, and writes those tables for the device.

var (
	upperCase = try1("upper", "case.cuh", "", func(c *Call, s string) (string, error) { return changeCase(c, s, 'a', toUpper) })
	lowerCase = try1("lower", "case.cuh", "", func(c *Call, s string) (string, error) { return changeCase(c, s, 'A', unicode.ToLower) })
	reversed  = try1("reverse", "reverse.cuh", "", reverse)
)

func init() {
	one := takes(plan.String).gives(plan.String)
	text.declare("upper, ucase", "In upper case, one character for one.", one.runs(upperCase))
	text.declare("lower, lcase", "In lower case, one character for one.", one.runs(lowerCase))
	text.declare("reverse", "Backwards, keeping combining marks, joined emoji and flags together.", one.runs(reversed))
	generatedHeaders["case_table.cuh"] = caseTable
	generatedHeaders["mark_table.cuh"] = sync.OnceValue(markTable)
}

func toUpper(r rune) rune {
	if r == 'ß' {
		return 'ẞ' // as in DuckDB
	}
	return unicode.ToUpper(r)
}

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// changeCase maps each character. a is the first of the ASCII letters that change.
func changeCase(c *Call, s string, a byte, change func(rune) rune) (string, error) {
	if isASCII(s) {
		return c.build(len(s), func(out []byte) []byte {
			out = append(out, s...)
			for i, b := range out {
				if b-a < 26 {
					out[i] = b ^ 0x20
				}
			}
			return out
		})
	}
	size := 0
	for _, r := range s {
		size += utf8.RuneLen(change(r))
	}
	return c.build(size, func(out []byte) []byte {
		for _, r := range s {
			out = utf8.AppendRune(out, change(r))
		}
		return out
	})
}

// caseTable lists Go's ranges in order. A delta above any code point marks alternating upper and lower case.
func caseTable() string {
	var rows strings.Builder
	for _, r := range unicode.CaseRanges {
		fmt.Fprintf(&rows, "{%d,%d,%d,%d},\n", r.Lo, r.Hi, r.Delta[unicode.UpperCase], r.Delta[unicode.LowerCase])
	}
	return "namespace gqe {\nstruct CaseRange { i32 lo, hi, upper, lower; };\n" +
		"static __device__ const CaseRange CASE_RANGES[] = {\n" + rows.String() + "};\n}\n"
}

const zeroWidthJoiner = 0x200D

// attaches reports whether r belongs with the character before it.
func attaches(r rune) bool {
	return unicode.In(r, unicode.M, unicode.Other_Grapheme_Extend) || r == zeroWidthJoiner || r >= 0x1F3FB && r <= 0x1F3FF // skin tones
}

// markTable lists in order the code points at which attaches changes, starting from false.
func markTable() string {
	var edges strings.Builder
	for _, plane := range []rune{0, 1, 14} { // the others have no marks
		inside := false
		for r := plane << 16; r < (plane+1)<<16; r++ {
			if attaches(r) != inside {
				inside = !inside
				fmt.Fprintf(&edges, "%d,\n", r)
			}
		}
	}
	return "namespace gqe {\nstatic __device__ const i32 MARK_EDGES[] = {\n" + edges.String() + "};\n}\n"
}

func isFlagHalf(r rune) bool { return r >= 0x1F1E6 && r <= 0x1F1FF }

func isPicture(r rune) bool { return r >= 0x2600 && r <= 0x27BF || r >= 0x1F000 && !isFlagHalf(r) }

// clusterSize is the number of bytes in what a reader sees as the first character of s.
func clusterSize(s string) int {
	previous, size := utf8.DecodeRuneInString(s)
	first, picture := size, isPicture(previous)
	for size < len(s) {
		r, width := utf8.DecodeRuneInString(s[size:])
		emoji := picture && previous == zeroWidthJoiner && isPicture(r)
		flag := size == first && isFlagHalf(previous) && isFlagHalf(r)
		if !emoji && !flag && !attaches(r) {
			break
		}
		previous, size = r, size+width
	}
	return size
}

func reverse(c *Call, s string) (string, error) {
	return c.build(len(s), func(out []byte) []byte {
		if out = append(out, s...); isASCII(s) {
			slices.Reverse(out)
			return out
		}
		for s != "" {
			size := clusterSize(s)
			copy(out[len(s)-size:], s[:size])
			s = s[size:]
		}
		return out
	})
}
