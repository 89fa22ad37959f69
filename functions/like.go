package functions

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

// noEscape stands for the escape byte of a pattern that has none.
const noEscape = -1

var (
	like = map3("like", "like.cuh", matchLike)
	// escapeByte is the escape character of a pattern, once it is known that the pattern does not end with it.
	escapeByte = try2("escape_byte", "like.cuh", "a LIKE escape must be one ASCII character or none, and must not end the pattern",
		func(_ *Call, pattern, escape string) (int64, error) { return check(escapeOf(pattern, escape)) }).between(noEscape, 255)
)

func init() {
	plain := takes(plan.String, plan.String).gives(plan.Bool)
	escaped := takes(plan.String, plan.String, plan.String).gives(plan.Bool)
	text.declare("like, ~~, like_escape", "`x LIKE pattern [ESCAPE c]`: `%` matches any characters, and `_` any one.",
		plain.expands(expandLike), escaped.expands(expandLike))
	text.declare("ilike, ~~*, ilike_escape", "LIKE without regard to case.", plain.expands(expandILike), escaped.expands(expandILike))
}

func escapeOf(pattern, escape string) (int64, bool) {
	if len(escape) != 1 {
		return noEscape, escape == ""
	}
	return int64(escape[0]), (len(pattern)-len(strings.TrimRight(pattern, escape)))%2 == 0
}

// matchLike goes back only to the latest %, since an earlier one could gain nothing by matching more.
func matchLike(s, pattern string, escape int64) bool {
	i, p, retryAt, afterPercent := 0, 0, 0, -1
	for i < len(s) || p < len(pattern) {
		if p < len(pattern) {
			c, width := pattern[p], 1
			if int64(c) == escape && p+1 < len(pattern) {
				c, width = pattern[p+1], 2
			}
			switch {
			case width == 1 && c == '%':
				if p, afterPercent, retryAt = p+1, p+1, i; p == len(pattern) {
					return true
				}
				continue
			case i == len(s):
				return false
			case width == 1 && c == '_':
				i, p = nextChar(s, i), p+1
				continue
			case c == s[i]:
				i, p = i+1, p+width
				continue
			}
		}
		if afterPercent < 0 {
			return false
		}
		retryAt = nextChar(s, retryAt)
		i, p = retryAt, afterPercent
	}
	return true
}

func expandILike(e *plan.Expr) *plan.Expr {
	args := make([]*plan.Expr, len(e.Args))
	for i, a := range e.Args {
		if args[i] = lowerCase.of(varchar, a); isLiteral(a) {
			args[i] = plan.StringLit(strings.ToLower(a.Value.Str))
		}
	}
	return plan.Call("like", boolean, args...)
}

func expandLike(e *plan.Expr) *plan.Expr {
	s, pattern, escape := e.Args[0], e.Args[1], num(noEscape)
	if len(e.Args) == 3 {
		escape = escapeByte.of(bigint, pattern, e.Args[2])
		if c, ok := escapeOf(pattern.Value.Str, e.Args[2].Value.Str); ok && isLiteral(pattern) && isLiteral(e.Args[2]) {
			escape = num(c)
		}
	}
	if c, ok := intLiteral(escape); ok && isLiteral(pattern) {
		if pieces, ok := literalPieces(pattern.Value.Str, c); ok {
			return matchPieces(s, pieces)
		}
	}
	return like.of(boolean, s, pattern, escape)
}

// literalPieces splits a pattern at each %. It is false if the pattern has a _, or so many pieces that a kernel for each
// would be slow to compile.
func literalPieces(pattern string, escape int64) ([]string, bool) {
	const most = 8
	var pieces []string
	var piece []byte
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case int64(c) == escape:
			i++
			piece = append(piece, pattern[i])
		case c == '_':
			return nil, false
		case c != '%':
			piece = append(piece, c)
		case len(piece) > 0 || pieces == nil:
			pieces, piece = append(pieces, string(piece)), piece[:0]
		}
	}
	return append(pieces, string(piece)), len(pieces) < most
}

// matchPieces tests that s starts with the first piece and ends with the last, and has the others in order between.
func matchPieces(s *plan.Expr, pieces []string) *plan.Expr {
	first, last := pieces[0], pieces[len(pieces)-1]
	if len(pieces) == 1 {
		return test(plan.OpEq, s, plan.StringLit(first))
	}
	var terms []*plan.Expr
	if first != "" {
		terms = append(terms, startsWith.of(boolean, s, plan.StringLit(first)))
	}
	if last != "" {
		terms = append(terms, endsWith.of(boolean, s, plan.StringLit(last)))
	}
	end := num(int64(len(first)))
	if middle := pieces[1 : len(pieces)-1]; len(middle) > 0 {
		if terms != nil {
			end = when(plan.And(terms...), end, num(-1)) // spares the search
		}
		for _, piece := range middle {
			end = findEnd.of(bigint, s, plan.StringLit(piece), end)
		}
		terms = []*plan.Expr{versusZero(plan.OpGe, end)}
	}
	if terms == nil || last != "" && (first != "" || len(pieces) > 2) {
		// The last piece must not overlap the others.
		terms = append(terms, test(plan.OpGe, sizeOf(s), plus(end, num(int64(len(last))))))
	}
	return plan.And(terms...)
}
