package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/regex"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions of regular expressions that work as the libraries of Go and Rust do, rather than as DuckDB does:
// an empty match that touches the one before is none, and a group that took no part differs from an empty one.

// What regexPieces gives, which cuda/regex_every.cuh repeats.
const (
	piecesThrough = iota
	piecesBetween
	piecesMatched
	piecesAll
)

var pieceChoices = []string{piecesThrough: "through", piecesBetween: "between", piecesMatched: "matches", piecesAll: "all"}

var (
	// regexOffset is -1 if the group took no part.
	regexOffset = kernel("regex_offset", "regex_every.cuh", Int, []Class{Str, Str, Int}, func(c *Call) error {
		matcher := matcherOf(c)
		for i, s := range c.Args[0].Strs {
			group, _ := matcher(i).Find(s, 0, int(c.Args[2].Ints[i]))
			c.Out.Ints[i] = int64(group.Start)
		}
		return nil
	}).withScratch().between(-1, longestResult)

	regexCount = kernel("regex_count", "regex_every.cuh", Int, []Class{Str, Str}, func(c *Call) error {
		matcher := matcherOf(c)
		for i, s := range c.Args[0].Strs {
			c.Out.Ints[i] = 0
			for range matcher(i).Matches(s) {
				c.Out.Ints[i]++
			}
		}
		return nil
	}).withScratch().between(0, longestResult+1)

	regexPieces = drafting("regex_pieces", "regex_every.cuh", "", []Class{Str, Str, Int}, func(c *Call) func(*draft.Writer, int) bool {
		matcher := matcherOf(c)
		return func(w *draft.Writer, i int) bool {
			s, choice, at := c.Args[0].Strs[i], c.Args[2].Ints[i], 0
			for m := range matcher(i).Matches(s) {
				if choice == piecesThrough {
					putPiece(w, s[at:m.End])
				}
				if choice&piecesBetween != 0 {
					putPiece(w, s[at:m.Start])
				}
				if at = int(m.End); choice&piecesMatched != 0 {
					putPiece(w, m.Of(s))
				}
			}
			if choice&piecesBetween != 0 || choice == piecesThrough && at < len(s) {
				putPiece(w, s[at:])
			}
			return true
		}
	})

	regexSubstitute = drafting("regex_substitute", "regex_every.cuh", "", []Class{Str, Str, Str, Int}, func(c *Call) func(*draft.Writer, int) bool {
		matcher := matcherOf(c)
		return func(w *draft.Writer, i int) bool {
			matcher(i).Substitute(w, c.Args[0].Strs[i], c.Args[2].Strs[i], c.Args[3].Ints[i])
			return true
		}
	})
)

func init() {
	program := func(e *plan.Expr) *plan.Expr { return programOf(e, optionsOf(e), 0, false) }
	grouped := takes(plan.String, plan.String, plan.Int32)
	ifFound := func(result func(e, offset *plan.Expr) *plan.Expr) expansion {
		return func(e *plan.Expr) *plan.Expr {
			offset := onGroup(regexOffset, bigint, e, e.Args[2])
			return provided(versusZero(plan.OpGe, offset), result(e, offset))
		}
	}
	patterns.declare("regexp_offset", ownDoc("How many bytes come before a constant group of the first match; or NULL."),
		withOptions(grouped.gives(plan.Int64).expands(ifFound(func(_, offset *plan.Expr) *plan.Expr { return offset })), "", checkAnyGroup)...)
	patterns.declare("regexp_group", ownDoc("A constant group of the first match; or NULL if there is none, or the group took no part."),
		withOptions(grouped.gives(plan.String).expands(ifFound(func(e, _ *plan.Expr) *plan.Expr {
			return onGroup(regexExtract, varchar, e, e.Args[2])
		})), "", checkAnyGroup)...)
	patterns.declare("regexp_count", ownDoc("The number of matches, but for empty ones that touch the one before."),
		withOptions(takes(plan.String, plan.String).gives(plan.Int64).expands(func(e *plan.Expr) *plan.Expr {
			return regexCount.of(bigint, e.Args[0], program(e))
		}), "", nil)...)
	patterns.declare("regexp_pieces", ownDoc("Given `'matches'`, those that `regexp_count` counts; `'between'`, the text around them; "+
		"`'all'`, both in turn; or `'through'`, the text up to the end of each and any that is left."),
		withOptions(takes(plan.String, plan.String, plan.String).gives(listOf(plan.String)).expands(func(e *plan.Expr) *plan.Expr {
			return regexPieces.of(e.Type, e.Args[0], program(e), num(int64(slices.Index(pieceChoices, e.Args[2].Value.Str))))
		}), "", checkPieceChoice)...)
	patterns.declare("regexp_substitute", ownDoc("Replaces so many matches, or all if that is negative. `$1` or `${1}` stands for a group up to "+
		"the 15th, `$$` for a dollar, and any other name after one for nothing."),
		withOptions(takes(plan.String, plan.String, plan.String, plan.Int64).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
			return regexSubstitute.of(varchar, e.Args[0], program(e), e.Args[2], e.Args[3])
		}), "", nil)...)
}

func checkAnyGroup(e *plan.Expr, _ regex.Program) (*plan.Expr, error) {
	if g, ok := intLiteral(e.Args[2]); !ok || g < 0 {
		return nil, fault.At(fault.Query, e.Args[2].Pos, "the group of %s must be a constant INTEGER that is not negative", e.Name)
	}
	return e, nil
}

func checkPieceChoice(e *plan.Expr, _ regex.Program) (*plan.Expr, error) {
	if !isLiteral(e.Args[2]) || !slices.Contains(pieceChoices, e.Args[2].Value.Str) {
		return nil, fault.At(fault.Query, e.Args[2].Pos, "regexp_pieces takes the constant 'matches', 'between', 'all' or 'through'")
	}
	return e, nil
}
