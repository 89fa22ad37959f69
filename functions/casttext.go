package functions

import (
	"fmt"
	"strings"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func spelled(c *Call, t plan.Type, v plan.Value) (string, error) {
	var room [spell.Longest]byte
	return c.keep(spell.Append(room[:0], t, v))
}

func unreadable(what string) string { return "could not convert string to " + what }

var (
	formatInt = try3("format_int", "format.cuh", "", func(c *Call, v, precision, scale int64) (string, error) {
		return spelled(c, plan.DecimalOf(int(precision), int(scale)), plan.IntValue(v))
	}).calls("gqe::format_exact<i64, u64>")
	formatWide = try3("format_wide", "format.cuh", "", func(c *Call, v wide.Int, precision, scale int64) (string, error) {
		return spelled(c, plan.DecimalOf(int(precision), int(scale)), plan.Value{Int: v})
	}).calls("gqe::format_exact<i128, u128>")
	formatFloat = try2("format_float", "format_float.cuh", "", func(c *Call, v float64, bits int64) (string, error) {
		if bits == 32 {
			return spelled(c, plan.Of(plan.Float32), plan.Value{Float: v})
		}
		return spelled(c, double, plan.Value{Float: v})
	})
	formatDate = try1("format_date", "format_time.cuh", "", func(c *Call, v int64) (string, error) {
		return spelled(c, date, plan.IntValue(v))
	})
	formatTimestamp = try1("format_timestamp", "format_time.cuh", "", func(c *Call, v int64) (string, error) {
		return spelled(c, timestamp, plan.IntValue(v))
	})
	formatInterval = try1("format_interval", "format_time.cuh", "", func(c *Call, v wide.Int) (string, error) {
		return spelled(c, interval, plan.Value{Int: v})
	})

	parseBool    = parser("parse_bool", "parse_number.cuh", "a BOOLEAN, such as true or false", spell.ParseBool)
	parseInteger = parser("parse_integer", "parse_number.cuh", "an integer", spell.ParseInteger)
	parseDecimal = try2("parse_decimal", "parse_number.cuh", unreadable("a DECIMAL"), func(_ *Call, s string, scale int64) (wide.Int, error) {
		return check(spell.ParseDecimal(s, scale))
	})
	parseFloat = try2("parse_float", "parse_float.cuh", unreadable("a float"), func(_ *Call, s string, bits int64) (float64, error) {
		return check(spell.ParseFloat(s, bits))
	})
	parseDate      = parser("parse_date", "parse_time.cuh", "a DATE that exists, written YYYY-MM-DD", spell.ParseDate)
	parseTimestamp = parser("parse_timestamp", "parse_time.cuh", "a TIMESTAMP that exists, written YYYY-MM-DD HH:MM:SS", spell.ParseTimestamp)
	parseInterval  = parser("parse_interval", "parse_interval.cuh", "an INTERVAL, such as '1 year 2 days'", spell.ParseInterval)
)

func parser[T scalar](name, header, what string, parse func(string) (T, bool)) *Kernel {
	return try1(name, header, unreadable(what), func(_ *Call, s string) (T, error) { return check(parse(s)) })
}

func init() {
	generatedHeaders["units.cuh"] = func() string {
		var rows strings.Builder
		for _, unit := range calendar.Units {
			for _, word := range unit.Words {
				fmt.Fprintf(&rows, "{%q, %d, %d, %d},\n", word, unit.Months, unit.Days, unit.Micros)
			}
		}
		return "namespace gqe {\nstruct Unit { char word[16]; i64 months, days, micros; };\n" +
			"static __device__ const Unit UNITS[] = {\n" + rows.String() + "};\n}\n"
	}
}

func floatBits(t plan.Type) *plan.Expr {
	if t == double {
		return num(64)
	}
	return num(32)
}

func castToText(e *plan.Expr) *plan.Expr {
	x := e.Args[0]
	switch x.Type.Kind {
	case plan.Bool:
		return plan.Call(plan.OpCase, varchar, x, plan.StringLit("true"), not(x), plan.StringLit("false"), plan.NullOf(varchar))
	case plan.Float32, plan.Float64:
		return formatFloat.of(varchar, x, floatBits(x.Type))
	case plan.Date:
		return formatDate.of(varchar, x)
	case plan.Timestamp:
		return formatTimestamp.of(varchar, x)
	case plan.Interval:
		return formatInterval.of(varchar, x)
	default:
		return narrowest(x.Type, formatInt, formatWide).of(varchar, x, num(int64(x.Type.Precision)), num(int64(x.Type.Scale)))
	}
}

func castFromText(e *plan.Expr) *plan.Expr {
	s, to := e.Args[0], e.Type
	switch to.Kind {
	case plan.Bool:
		return parseBool.of(to, s)
	case plan.Float32, plan.Float64:
		return parseFloat.of(to, s, floatBits(to))
	case plan.Date:
		return parseDate.of(to, s)
	case plan.Timestamp:
		return parseTimestamp.of(to, s)
	case plan.Interval:
		return parseInterval.of(to, s)
	case plan.Decimal:
		return retype(parseDecimal.of(hugeint, s, num(int64(to.Scale))), to)
	default:
		return retype(parseInteger.of(hugeint, s), to)
	}
}
