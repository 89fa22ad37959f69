package functions

import (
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

var formatOffset = try1("format_offset", "format_time.cuh", "", func(c *Call, seconds int64) (string, error) {
	var room [spell.Longest]byte
	return c.keep(spell.AppendOffset(room[:0], seconds))
})

func init() {
	o := takes(anyKind, plan.String).gives(plan.String).binds(bindFormat)
	f := dates.declare("strftime", "Text by a constant [format](../time.md#formats).").
		also(o.expands(func(e *plan.Expr) *plan.Expr {
			return formatMoment(e.Args[0], e.Args[1], plan.StringLit("+00"), plan.StringLit(""))
		}).over(momentKinds...)...).
		also(o.zoned(func(e *plan.Expr, z timeZone) *plan.Expr {
			return formatMoment(z.wall(e.Args[0]), e.Args[1], formatOffset.of(varchar, z.offset(e.Args[0])), plan.StringLit(z.name))
		}).over(plan.TimestampTZ)...)
	f.also(takes(plan.String, anyKind).gives(plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
		return bindFormat(plan.Call(e.Name, varchar, e.Args[1], e.Args[0]))
	}).over(plan.Date, plan.Timestamp, plan.TimestampTZ)...)
}

func bindFormat(e *plan.Expr) (*plan.Expr, error) {
	format := e.Args[1]
	if format.Kind != plan.ExprLiteral {
		return nil, fault.New(fault.Query, "strftime needs a constant format, such as '%%Y-%%m-%%d'")
	}
	if format.Value.Null {
		return plan.NullOf(varchar), nil
	}
	_, err := spell.Pieces(format.Value.Str)
	return e, err
}

func formatMoment(moment, format, offset, zoneName *plan.Expr) *plan.Expr {
	pieces, _ := spell.Pieces(format.Value.Str)
	texts := make([]*plan.Expr, len(pieces))
	for i, p := range pieces {
		switch p.Letter {
		case 0:
			texts[i] = plan.StringLit(p.Text)
		case 'z':
			texts[i] = offset
		case 'Z':
			texts[i] = zoneName
		default:
			texts[i] = formatField(moment, p.Letter, p.Bare)
		}
	}
	return unlessNull(pairwise(texts, join), moment)
}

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
	switch letter {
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
	case 'n':
		return digits(times(rem(timeOf(moment), num(calendar.Second)), num(1000)), 9)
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
	return digits(part(numericFields[letter].part), numericFields[letter].width)
}

var numericFields = map[byte]struct {
	part  string
	width int64
}{
	'Y': {"year", 4}, 'G': {"isoyear", 4}, 'm': {"month", 2}, 'V': {"week", 2}, 'd': {"day", 2}, 'j': {"dayofyear", 3},
	'w': {"dayofweek", 1}, 'u': {"isodow", 1}, 'H': {"hour", 2}, 'M': {"minute", 2}, 'S': {"second", 2},
}
