package spell

import (
	"bytes"
	"math"
	"strconv"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Longest is the most bytes that any value not held as bytes takes.
const Longest = 80

// Append appends v, which is of type t and not NULL.
func Append(dst []byte, t plan.Type, v plan.Value) []byte {
	if name := t.InfiniteName(v.Int.Int64()); name != "" {
		return append(dst, name...)
	}
	switch t.Kind {
	case plan.List, plan.Struct, plan.Map:
		return AppendWith(dst, t, v, Append)
	case plan.UUID:
		return appendUUID(dst, v.Int)
	case plan.Blob:
		return appendBlob(dst, v.Str)
	case plan.String, plan.JSON:
		return append(dst, v.Str...)
	case plan.Bool:
		return strconv.AppendBool(dst, v.Int.Lo != 0)
	case plan.Float32:
		return appendFloat(dst, v.Float, 32)
	case plan.Float64:
		return appendFloat(dst, v.Float, 64)
	case plan.Date:
		return appendDate(dst, v.Int.Int64())
	case plan.Timestamp:
		dst = appendDate(dst, calendar.FloorDiv(v.Int.Int64(), calendar.Day))
		return appendClock(append(dst, ' '), uint64(calendar.FloorMod(v.Int.Int64(), calendar.Day)))
	case plan.TimestampTZ:
		return AppendInstant(dst, v.Int.Int64(), 0)
	case plan.Time:
		return appendClock(dst, v.Int.Lo)
	case plan.Interval:
		return appendInterval(dst, v)
	default:
		return appendExact(dst, v.Int, int(t.Precision), int(t.Scale))
	}
}

// AppendPadded writes at least width digits.
func AppendPadded(dst []byte, v uint64, width int) []byte {
	for width--; width > 0 && v < wide.Pow10(width).Lo; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, v, 10)
}

func appendExact(dst []byte, v wide.Int, precision, scale int) []byte {
	if scale == 0 && v.IsInt64() {
		return strconv.AppendInt(dst, v.Int64(), 10)
	}
	if v.Hi < 0 {
		dst = append(dst, '-')
	}
	var room [40]byte
	var digits []byte
	if high, low := v.QuoRem(wide.Pow10(19)); high == (wide.Int{}) {
		digits = strconv.AppendUint(room[:0], low.Abs().Lo, 10)
	} else {
		digits = AppendPadded(strconv.AppendUint(room[:0], high.Abs().Lo, 10), low.Abs().Lo, 19)
	}
	if scale == 0 {
		return append(dst, digits...)
	}
	whole := max(len(digits)-scale, 0)
	if whole == 0 && precision > scale {
		dst = append(dst, '0')
	}
	dst = append(append(dst, digits[:whole]...), '.')
	for range scale - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits[whole:]...)
}

// appendFloat writes the fewest digits that read back as v. A NaN has no sign, since machines disagree on it.
func appendFloat(dst []byte, v float64, bits int) []byte {
	switch {
	case math.IsNaN(v):
		return append(dst, "nan"...)
	case math.IsInf(v, 1):
		return append(dst, "inf"...)
	case math.IsInf(v, -1):
		return append(dst, "-inf"...)
	}
	least, beyond := 1e-4, 1e16
	if bits == 32 {
		least, beyond = float64(float32(least)), float64(float32(beyond))
	}
	if size := math.Abs(v); v != 0 && (size < least || size >= beyond) {
		return strconv.AppendFloat(dst, v, 'e', -1, bits)
	}
	if bits == 32 && math.Abs(v) == 0x1p-12 {
		// This lies half way between two shortest forms, and is the one such number that Go does not round to even.
		return strconv.AppendFloat(dst, v, 'f', 11, bits)
	}
	start := len(dst)
	if dst = strconv.AppendFloat(dst, v, 'f', -1, bits); bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}

func appendDate(dst []byte, days int64) []byte {
	year, month, day := calendar.Civil(int32(days))
	dst = append(AppendPadded(dst, uint64(max(year, 1-year)), 4), '-')
	dst = AppendPadded(append(AppendPadded(dst, uint64(month), 2), '-'), uint64(day), 2)
	if year < 1 {
		dst = append(dst, " (BC)"...)
	}
	return dst
}

func appendClock(dst []byte, micros uint64) []byte {
	seconds, fraction := micros/1e6, micros%1e6
	dst = append(AppendPadded(dst, seconds/3600, 2), ':')
	dst = AppendPadded(append(AppendPadded(dst, seconds/60%60, 2), ':'), seconds%60, 2)
	if fraction == 0 {
		return dst
	}
	return bytes.TrimRight(AppendPadded(append(dst, '.'), fraction, 6), "0")
}

func appendInterval(dst []byte, v plan.Value) []byte {
	start := len(dst)
	months, days, micros := v.Interval()
	for i, count := range [...]int32{months / 12, months % 12, days} {
		if count == 0 {
			continue
		}
		dst = append(strconv.AppendInt(dst, int64(count), 10), [...]string{" year", " month", " day"}[i]...)
		if count != 1 && count != -1 {
			dst = append(dst, 's')
		}
		dst = append(dst, ' ')
	}
	switch {
	case micros < 0:
		return appendClock(append(dst, '-'), -uint64(micros))
	case micros == 0 && len(dst) > start:
		return dst[:len(dst)-1]
	}
	return appendClock(dst, uint64(micros))
}
