package functions

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/gqe/gqe/plan"
)

// This file has the functions that need tables of Unicode too large to compile into every kernel that uses them, and so
// run only on the CPU.

var (
	graphemeCount = map1("length_grapheme", "", func(s string) int64 {
		if isASCII(s) {
			return int64(len(s)) // as in DuckDB, where CR LF is one only among other characters
		}
		return int64(uniseg.GraphemeClusterCount(s))
	}).between(0, longestString).calls("")

	// graphemeSlice takes the graphemes from one offset up to another.
	graphemeSlice = map3("substring_grapheme", "", func(s string, start, end int64) string {
		return s[skipGraphemes(s, min(start, end)):skipGraphemes(s, end)]
	}).calls("")

	normalized = try1("nfc_normalize", "", "", func(c *Call, s string) (string, error) {
		if norm.NFC.IsNormalString(s) {
			return s, nil
		}
		return c.keep(norm.NFC.AppendString(nil, s))
	}).calls("")

	unaccented = try1("strip_accents", "", "", func(c *Call, s string) (string, error) {
		if isASCII(s) {
			return s, nil
		}
		return c.keep(norm.NFC.AppendString(nil, strings.Map(func(r rune) rune {
			if unicode.IsMark(r) {
				return -1
			}
			return r
		}, norm.NFD.String(s))))
	}).calls("")
)

func skipGraphemes(s string, n int64) int {
	if isASCII(s) {
		return int(min(max(n, 0), int64(len(s))))
	}
	rest := s
	for state := -1; n > 0 && rest != ""; n-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return len(s) - len(rest)
}

// fromEitherEnd counts a negative offset from the end.
func fromEitherEnd(s, offset, otherwise *plan.Expr) *plan.Expr {
	return when(versusZero(plan.OpLt, offset), plus(graphemeCount.of(bigint, s), offset), otherwise)
}

func init() {
	one, counted := takes(plan.String).gives(plan.String), takes(plan.String, plan.Int64).gives(plan.String)
	text.declare("nfc_normalize", "In Unicode's composed normal form.", one.runs(normalized))
	text.declare("strip_accents", "Without accents and other combining marks.", one.runs(unaccented))
	text.declare("length_grapheme", "The number of graphemes: what a reader sees as characters.", one.gives(plan.Int64).runs(graphemeCount))
	text.declare("left_grapheme", "As `left`, by graphemes.", counted.expands(func(e *plan.Expr) *plan.Expr {
		return graphemeSlice.of(varchar, e.Args[0], num(0), fromEitherEnd(e.Args[0], e.Args[1], e.Args[1]))
	}))
	text.declare("right_grapheme", "As `right`, by graphemes.", counted.expands(func(e *plan.Expr) *plan.Expr {
		s, n := e.Args[0], e.Args[1]
		start := minus(when(versusZero(plan.OpLt, n), num(0), graphemeCount.of(bigint, s)), n)
		return graphemeSlice.of(varchar, s, start, num(longestString))
	}))
	part := func(e *plan.Expr) *plan.Expr {
		s, length := e.Args[0], num(longestString)
		if len(e.Args) == 3 {
			length = e.Args[2]
		}
		start := fromEitherEnd(s, e.Args[1], minus(e.Args[1], num(1)))
		end, backward := plus(start, length), versusZero(plan.OpLt, length)
		return graphemeSlice.of(varchar, s, when(backward, end, start), when(backward, start, end))
	}
	text.declare("substring_grapheme", "As `substring`, by graphemes.", counted.expands(part),
		takes(plan.String, plan.Int64, plan.Int64).gives(plan.String).expands(part))
}
