package plan

import (
	"strconv"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/wide"
)

// Value is one constant. Its Type, kept beside it, says which field holds it.
type Value struct {
	Null  bool
	Int   wide.Int // every type that is held as an integer
	Float float64  // a FLOAT is a float64 that float32 holds exactly
	Str   string   // every type that is held as bytes
}

// IntValue is v as a Value.
func IntValue(v int64) Value { return Value{Int: wide.From(v)} }

// IntervalValue packs an interval as Arrow's month-day-nano does, but with microseconds.
func IntervalValue(months, days int32, micros int64) Value {
	return Value{Int: wide.Int{Lo: uint64(uint32(months)) | uint64(days)<<32, Hi: micros}}
}

// Interval undoes IntervalValue.
func (v Value) Interval() (months, days int32, micros int64) {
	return int32(v.Int.Lo), int32(v.Int.Lo >> 32), v.Int.Hi
}

// Literal spells v, of type t, for plans and messages.
func (v Value) Literal(t Type) string {
	switch {
	case v.Null:
		return "NULL"
	case t.Kind == Bool:
		return strconv.FormatBool(v.Int.Lo != 0)
	case t.HeldAsBytes() && t.Kind > JSON:
		return t.String() + " " + strconv.Quote(v.Str)
	case t.HeldAsBytes():
		return "'" + strings.ReplaceAll(v.Str, "'", "''") + "'"
	case t.IsFloat():
		return strconv.FormatFloat(v.Float, 'g', -1, 64)
	case t.InfiniteName(v.Int.Int64()) != "":
		return t.String() + " '" + t.InfiniteName(v.Int.Int64()) + "'"
	case t.Kind == Date:
		return time.Unix(v.Int.Int64()*86400, 0).UTC().Format("DATE '2006-01-02'")
	case t.Kind == Timestamp:
		return time.UnixMicro(v.Int.Int64()).UTC().Format("TIMESTAMP '2006-01-02 15:04:05.999999'")
	case t.Kind == Interval:
		months, days, micros := v.Interval()
		return "INTERVAL '" + strconv.Itoa(int(months)) + " months " + strconv.Itoa(int(days)) + " days " +
			strconv.FormatInt(micros, 10) + " microseconds'"
	case t.Scale == 0:
		return v.Int.String()
	}
	digits, negative := strings.CutPrefix(v.Int.String(), "-")
	digits = strings.Repeat("0", max(0, int(t.Scale)+1-len(digits))) + digits
	if negative {
		digits = "-" + digits
	}
	point := len(digits) - int(t.Scale)
	return digits[:point] + "." + digits[point:]
}
