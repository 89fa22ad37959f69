package functions

import (
	"strconv"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that make text for people to read, such as bars and sizes.

var (
	// formatSize takes the step between units, 1000 or 1024. It cuts the tenths short rather than round them.
	formatSize = draft2("format_size", "printf.cuh", "", func(w *draft.Writer, bytes, step int64) bool {
		size, below, power := uint64(bytes), uint64(0), 0
		if bytes < 0 {
			size = -size
			w.Byte('-')
		}
		for ; size >= uint64(step) && power < 5; power++ {
			size, below = size/uint64(step), size%uint64(step)
		}
		switch w.Text(strconv.FormatUint(size, 10)); {
		case power == 0 && size == 1:
			w.Text(" byte")
		case power == 0:
			w.Text(" bytes")
		case step == 1000:
			w.Bytes([]byte{'.', '0' + byte(below/100), ' ', " kMGTP"[power], 'B'})
		default:
			w.Bytes([]byte{'.', '0' + byte(below*10/1024), ' ', " KMGTP"[power], 'i', 'B'})
		}
		return true
	})
)

func init() {
	sized := func(step int64) overload {
		return takes(plan.Int64).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr { return formatSize.of(varchar, e.Args[0], num(step)) })
	}
	text.declare("format_bytes, formatreadablesize", "A number of bytes in KiB, MiB and so on.", sized(1024))
	text.declare("formatreadabledecimalsize", "A number of bytes in kB, MB and so on.", sized(1000))

	text.declare("bar", "A bar as long as a value is far from a least to a most, in a width of 80 unless another is given.",
		takes(plan.Float64, plan.Float64, plan.Float64).gives(plan.String).expands(expandBar),
		takes(plan.Float64, plan.Float64, plan.Float64, plan.Float64).gives(plan.String).expands(expandBar))

	overlay := func(e *plan.Expr) *plan.Expr {
		s, with, from := e.Args[0], e.Args[1], e.Args[2]
		count := charLength.of(bigint, with)
		if len(e.Args) == 4 {
			count = when(versusZero(plan.OpLt, e.Args[3]), count, e.Args[3])
		}
		before := minus(from, num(1))
		return join(join(sliceOf.of(varchar, s, num(0), before), with), sliceOf.of(varchar, s, plus(before, count), num(longestString)))
	}
	text.declare("overlay", "Puts the second string in place of the characters from a position: as many as it has, or so many.",
		takes(plan.String, plan.String, plan.Int64).gives(plan.String).expands(overlay),
		takes(plan.String, plan.String, plan.Int64, plan.Int64).gives(plan.String).expands(overlay))

	negated := func(name string) overload {
		return takes(plan.String, plan.String, plan.String).gives(plan.Bool).becomes(func(e *plan.Expr) *plan.Expr { return not(callOf(name, e.Args...)) })
	}
	text.declare("not_like_escape", "NOT LIKE, with an escape character.", negated("like"))
	text.declare("not_ilike_escape", "NOT ILIKE, with an escape character.", negated("ilike"))
}

func expandBar(e *plan.Expr) *plan.Expr {
	x, least, most, width := e.Args[0], e.Args[1], e.Args[2], float(80)
	if len(e.Args) == 4 {
		bad := test(plan.OpOr, test(plan.OpLt, e.Args[3], float(1)), test(plan.OpGt, e.Args[3], float(1000)))
		width = when(bad, plan.Call(plan.OpFail, double, plan.StringLit("the width of a bar must be from 1 to 1000")), e.Args[3])
	}
	whole := func(v *plan.Expr) *plan.Expr { return plan.Cast(callOf("floor", v), bigint) }
	empty := test(plan.OpOr, callOf("isnan", x), callOf("isnan", least), callOf("isnan", most), test(plan.OpLe, x, least))
	length := when(empty, float(0), when(test(plan.OpGe, x, most), width, ratio(times(width, minus(x, least)), minus(most, least))))
	eighths := whole(times(length, float(8)))
	bar := join(repeatString.of(varchar, plan.StringLit("█"), quo(eighths, num(8))),
		substringOf.of(varchar, plan.StringLit("▏▎▍▌▋▊▉"), rem(eighths, num(8)), num(1)))
	return unlessNull(join(bar, padding.of(varchar, bar, whole(width), plan.StringLit(" "))), e.Args...)
}
