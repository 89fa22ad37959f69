package functions

import (
	"strings"
	"time"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// formatPadded writes a number, with zeros before it up to a width unless it is negative.
var formatPadded = try2("format_padded", "format.cuh", "", func(c *Call, v, width int64) (string, error) {
	if v < 0 {
		return spelled(c, bigint, plan.IntValue(v))
	}
	var room [spell.Longest]byte
	return c.keep(spell.AppendPadded(room[:0], uint64(v), int(width)))
})

func init() {
	formats := takes(anyKind, plan.String).gives(plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
		if !isLiteral(e.Args[1]) && e.Args[1].Kind == plan.ExprLiteral {
			return plan.NullOf(varchar), nil
		}
		_, err := formatMoment(e)
		return e, err
	}).expands(func(e *plan.Expr) *plan.Expr {
		formatted, _ := formatMoment(e)
		return formatted
	}).over(momentKinds...)
	dates.declare("strftime", "Text by a constant format, with `%` and one of `aAbBcdfgGhHIjmMpSTuUVwWxXyY%`. `%-d` and its kin do not pad.",
		formats...)
}

var formatShorthands = map[byte]string{'c': "%Y-%m-%d %H:%M:%S", 'x': "%Y-%m-%d", 'X': "%H:%M:%S", 'T': "%H:%M:%S"}

func formatMoment(e *plan.Expr) (*plan.Expr, error) {
	moment, format := e.Args[0], e.Args[1]
	if !isLiteral(format) || format.Value.Str == "" {
		return nil, fault.New(fault.Query, "strftime needs a constant format, such as '%%Y-%%m-%%d'")
	}
	var pieces []*plan.Expr
	for rest := format.Value.Str; ; {
		plain, after, found := strings.Cut(rest, "%")
		if plain != "" {
			pieces = append(pieces, plan.StringLit(plain))
		}
		if !found {
			break
		}
		after, bare := strings.CutPrefix(after, "-")
		if after == "" {
			return nil, fault.New(fault.Query, "the format of strftime ends with %%; write %%%% for a percent sign")
		}
		if rest = formatShorthands[after[0]] + after[1:]; len(rest) >= len(after) {
			continue
		}
		piece := formatField(moment, after[0], bare)
		if piece == nil {
			return nil, fault.New(fault.Query, "strftime has no field %%%.1s; docs/functions.md lists those there are", after)
		}
		pieces = append(pieces, piece)
	}
	return when(isNull(moment), plan.NullOf(varchar), pairwise(pieces, join)), nil
}

// formatField is nil for a letter that names no field.
func formatField(moment *plan.Expr, letter byte, bare bool) *plan.Expr {
	part := func(name string) *plan.Expr { return dateParts[name].ofMoment(moment) }
	digits := func(x *plan.Expr, width int64) *plan.Expr {
		if bare {
			width = 1
		}
		return formatPadded.of(varchar, x, num(width))
	}
	name := func(function string, length int64) *plan.Expr {
		return sliceOf.of(varchar, plan.Call(function, varchar, moment), num(0), num(length))
	}
	weeksFrom := func(first time.Weekday) *plan.Expr {
		return digits(quo(minus(plus(dayOfYear(moment), num(6)), weekdayOf(moment, first)), num(7)), 2)
	}
	if field, ok := numericFields[letter]; ok {
		return digits(part(field.part), field.width)
	}
	switch letter {
	case '%':
		return plan.StringLit("%")
	case 'a':
		return name("dayname", 3)
	case 'A':
		return name("dayname", longestString)
	case 'b', 'h':
		return name("monthname", 3)
	case 'B':
		return name("monthname", longestString)
	case 'f':
		return digits(rem(timeOf(moment), num(calendar.Second)), 6)
	case 'g':
		return digits(rem(part("millisecond"), num(1000)), 3)
	case 'I':
		return digits(plus(rem(plus(part("hour"), num(11)), num(12)), num(1)), 2)
	case 'p':
		return when(test(plan.OpLt, part("hour"), num(12)), plan.StringLit("AM"), plan.StringLit("PM"))
	case 'U':
		return weeksFrom(time.Sunday)
	case 'W':
		return weeksFrom(time.Monday)
	case 'y':
		return digits(rem(plan.Call("abs", bigint, yearOf(moment)), num(100)), 2)
	}
	return nil
}

var numericFields = map[byte]struct {
	part  string
	width int64
}{
	'Y': {"year", 4}, 'G': {"isoyear", 4}, 'm': {"month", 2}, 'V': {"week", 2}, 'd': {"day", 2}, 'j': {"dayofyear", 3},
	'w': {"dayofweek", 1}, 'u': {"isodow", 1}, 'H': {"hour", 2}, 'M': {"minute", 2}, 'S': {"second", 2},
}
