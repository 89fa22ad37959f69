package memory

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
)

// Storage is how a column's values are laid out. It says nothing of their logical type.
type Storage uint8

// The layouts. Integers, booleans, decimals, dates, timestamps and dictionary codes all use the integer ones.
const (
	U8 Storage = iota
	I8
	U16
	I16
	U32
	I32
	I64
	I128
	F32
	F64
	Text32 // Data holds Len+1 uint32 offsets into Text
	Text64 // Data holds Len+1 int64 offsets into Text
	Refs   // Data holds an address and an int64 length for each row, which on the host is a Go string
)

func (s Storage) String() string {
	return [...]string{"u8", "i8", "u16", "i16", "u32", "i32", "i64", "i128", "f32", "f64", "text32", "text64", "refs"}[s]
}

// Width is the bytes that each row takes in Data.
func (s Storage) Width() int64 { return [...]int64{1, 1, 2, 2, 4, 4, 8, 16, 4, 8, 4, 8, 16}[s] }

// IsInteger reports whether s holds integers.
func (s Storage) IsInteger() bool { return s <= I128 }

// IsText reports whether s holds strings as offsets and bytes.
func (s Storage) IsText() bool { return s == Text32 || s == Text64 }

var storageRanges = [...]wide.Range{
	U8: wide.Between(0, math.MaxUint8), I8: wide.Between(math.MinInt8, math.MaxInt8),
	U16: wide.Between(0, math.MaxUint16), I16: wide.Between(math.MinInt16, math.MaxInt16),
	U32: wide.Between(0, math.MaxUint32), I32: wide.Range32, I64: wide.Range64, I128: wide.Range128,
}

// Range is what an integer storage can hold.
func (s Storage) Range() wide.Range { return storageRanges[s] }

// Narrowest is the smallest storage that holds r.
func Narrowest(r wide.Range) Storage {
	s := U8
	for !r.Within(s.Range()) {
		s++
	}
	return s
}

// TextFor is the smallest storage that addresses so many bytes of strings.
func TextFor(bytes int64) Storage {
	if bytes <= math.MaxUint32 {
		return Text32
	}
	return Text64
}
