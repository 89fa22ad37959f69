package plan

import (
	"fmt"
	"math"
	"unique"

	"github.com/gqe/gqe/internal/wide"
)

// Kind is a logical type without its parameters.
type Kind uint8

// The kinds of value. Those from Bool to Interval are held as integers, and those from String to Map as bytes.
const (
	Null Kind = iota // an untyped NULL
	Bool             // 0 or 1
	Int8
	Int16
	Int32
	Int64
	Int128
	Uint8
	Uint16
	Uint32
	Uint64
	Decimal   // the value times 10^Scale
	Date      // days since 1970-01-01
	Timestamp // microseconds since 1970-01-01, in no time zone
	// TimestampTZ is an instant: microseconds since 1970-01-01 in UTC.
	TimestampTZ
	Time     // microseconds since midnight, up to a whole day
	UUID     // its 128 bits with the top one flipped, so that the integers sort as the text does
	Interval // see IntervalValue
	Float32
	Float64
	String
	JSON // valid JSON text
	Blob
	// List, Struct and Map are packed so that their bytes are equal, and sort, as the values do. So only functions, and
	// the way in and out, need know what is inside.
	List
	Struct
	Map
	Opaque // a stored column that gqe cannot read; only a query that uses it fails
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is a logical type. Types compare with ==.
type Type struct {
	Kind             Kind
	Precision, Scale uint8               // of a Decimal
	members          unique.Handle[link] // of a List, Struct or Map
}

// Of is the type of a kind that has no parameters.
func Of(k Kind) Type { return Type{Kind: k} }

// DecimalOf is DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: uint8(precision), Scale: uint8(scale)}
}

var kindNames = [...]string{
	Null: "NULL", Bool: "BOOLEAN", Int8: "TINYINT", Int16: "SMALLINT", Int32: "INTEGER", Int64: "BIGINT", Int128: "HUGEINT",
	Uint8: "UTINYINT", Uint16: "USMALLINT", Uint32: "UINTEGER", Uint64: "UBIGINT", Date: "DATE", Timestamp: "TIMESTAMP",
	Interval: "INTERVAL", Float32: "FLOAT", Float64: "DOUBLE", String: "VARCHAR", Opaque: "UNSUPPORTED",
	TimestampTZ: "TIMESTAMP WITH TIME ZONE", Time: "TIME", UUID: "UUID", JSON: "JSON", Blob: "BLOB", List: "LIST", Struct: "STRUCT", Map: "MAP",
}

// String is the type's name in SQL.
func (t Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.members != noMembers:
		return t.nestedName()
	}
	return kindNames[t.Kind]
}

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return t.Kind >= Int8 && t.Kind <= Uint64 }

// IsExact reports whether t is an integer or a decimal.
func (t Type) IsExact() bool { return t.IsInteger() || t.Kind == Decimal }

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Kind == Float32 || t.Kind == Float64 }

// IsNumber reports whether t is exact or a float.
func (t Type) IsNumber() bool { return t.IsExact() || t.IsFloat() }

// HeldAsInteger reports whether t's values are integers inside the engine.
func (t Type) HeldAsInteger() bool { return t.Kind <= Interval }

// HeldAsBytes reports whether t's values are strings of bytes inside the engine.
func (t Type) HeldAsBytes() bool { return t.Kind >= String && t.Kind <= Map }

// Range bounds the integers that stand for t's values. It is the zero Range if t is not held as an integer.
func (t Type) Range() wide.Range {
	switch t.Kind {
	case Bool:
		return wide.Between(0, 1)
	case Int8:
		return wide.Between(math.MinInt8, math.MaxInt8)
	case Int16:
		return wide.Between(math.MinInt16, math.MaxInt16)
	case Int32, Date:
		return wide.Range32
	case Time:
		return wide.Between(0, 86_400_000_000)
	case Int64, Timestamp, TimestampTZ:
		return wide.Range64
	case Int128, UUID, Interval:
		return wide.Range128
	case Uint8:
		return wide.Between(0, math.MaxUint8)
	case Uint16:
		return wide.Between(0, math.MaxUint16)
	case Uint32:
		return wide.Between(0, math.MaxUint32)
	case Uint64:
		return wide.Range{Hi: wide.FromUint(math.MaxUint64)}
	case Decimal:
		top := wide.Pow10(int(t.Precision)).Sub(wide.From(1))
		return wide.Range{Lo: top.Neg(), Hi: top}
	default:
		return wide.Range{}
	}
}
