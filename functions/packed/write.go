package packed

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// The bytes that stand around a nested element's own elements.
const (
	Close = 0x00
	Open  = 0x01
)

// Some whole elements.
const (
	Null  = "\xff"
	False = "\x40"
	True  = "\x41\x01"
	// Failed stands, while a lambda is computed under TRY, for an element that gave an error. No value has it.
	Failed = "\xfe"
)

// FloatSize is the size of a float element.
const FloatSize = 9

const (
	textTag  = 0x02
	zeroTag  = 0x40
	floatTag = 0x60
	escape   = 0x01
)

// WideSize is the size of an integer element.
func WideSize(v wide.Int) int {
	sign := uint64(v.Hi >> 63)
	if high := uint64(v.Hi) ^ sign; high != 0 {
		return 9 + (bits.Len64(high)+7)/8
	}
	return 1 + (bits.Len64(v.Lo^sign)+7)/8
}

// AppendWide appends an element of any type that is held as an integer, but INTERVAL.
func AppendWide(b []byte, v wide.Int) []byte {
	n := WideSize(v) - 1
	tag := zeroTag + n
	if v.Hi < 0 {
		tag = zeroTag - 1 - n
	}
	var all [16]byte
	binary.BigEndian.PutUint64(all[:], uint64(v.Hi))
	binary.BigEndian.PutUint64(all[8:], v.Lo)
	return append(append(b, byte(tag)), all[16-n:]...)
}

// IntSize is WideSize for 64 bits.
func IntSize(v int64) int { return WideSize(wide.From(v)) }

// AppendInt is AppendWide for 64 bits.
func AppendInt(b []byte, v int64) []byte { return AppendWide(b, wide.From(v)) }

// PutInt is a quicker AppendInt, which may overwrite all of the first nine bytes of room. It gives the element's size.
func PutInt(room []byte, v int64) int {
	sign := int(v >> 63)
	n := (bits.Len64(uint64(v^(v>>63))) + 7) / 8
	room[0] = byte(zeroTag + (n ^ sign))
	binary.BigEndian.PutUint64(room[1:], uint64(v)<<(64-8*n))
	return 1 + n
}

// AppendFloat appends a FLOAT or DOUBLE element.
func AppendFloat(b []byte, v float64) []byte {
	key := math.Float64bits(v)
	switch {
	case math.IsNaN(v):
		key = 0xfff8 << 48
	case v < 0:
		key = ^key
	default:
		key |= 1 << 63
	}
	return binary.BigEndian.AppendUint64(append(b, floatTag), key)
}

// TextSize is the size of a text element.
func TextSize(s string) int { return 2 + len(s) + strings.Count(s, "\x00") + strings.Count(s, "\x01") }

// AppendText appends a VARCHAR, JSON or BLOB element.
func AppendText(b []byte, s string) []byte {
	b = append(b, textTag)
	start := 0
	for i := range len(s) {
		if s[i] <= escape {
			b, start = append(append(b, s[start:i]...), escape, s[i]+1), i+1
		}
	}
	return append(append(b, s[start:]...), Close)
}

// AppendNested appends a list, struct or map as an element. That takes two more bytes than the value has.
func AppendNested(b []byte, value string) []byte {
	return append(append(append(b, Open), value...), Close)
}

// Append appends v, of type t, as an element.
func Append(b []byte, t plan.Type, v plan.Value) []byte {
	switch {
	case v.Null || t.Kind == plan.Null:
		return append(b, Null...)
	case t.IsNested():
		return AppendNested(b, v.Str)
	case t.HeldAsBytes():
		return AppendText(b, v.Str)
	case t.IsFloat():
		return AppendFloat(b, v.Float)
	case t.Kind == plan.Interval:
		months, days, micros := v.Interval()
		length := wide.From(int64(months)*30 + int64(days)).Mul(wide.From(86_400_000_000)).Add(wide.From(micros))
		return append(AppendWide(AppendWide(append(b, Open), length), v.Int), Close)
	}
	return AppendWide(b, v.Int)
}
