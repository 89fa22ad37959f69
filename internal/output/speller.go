package output

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Speller writes the values of one column of a result as a cast to VARCHAR does.
type Speller struct {
	column arrow.Array
	typ    plan.Type
	value  func(row int) plan.Value
	bare   bool // JSON does not quote it
}

// Spellers has one Speller for each column of a record that the engine made. They borrow the record.
func Spellers(record arrow.RecordBatch) []Speller {
	spellers := make([]Speller, record.NumCols())
	for i, column := range record.Columns() {
		typ, value := reader(column)
		spellers[i] = Speller{column, typ, value, typ.IsNumber() || typ.Kind == plan.Bool}
	}
	return spellers
}

// IsNull reports whether a row is NULL.
func (s *Speller) IsNull(row int) bool { return s.value == nil || s.column.IsNull(row) }

// Append appends a row that is not NULL.
func (s *Speller) Append(dst []byte, row int) []byte { return spell.Append(dst, s.typ, s.value(row)) }

func isNumber(t arrow.DataType) bool {
	return arrow.IsInteger(t.ID()) || arrow.IsFloating(t.ID()) || arrow.IsDecimal(t.ID())
}

// reader gives a type that is spelled as the column's is, and a way to read its values, which is nil if all are NULL.
func reader(column arrow.Array) (plan.Type, func(int) plan.Value) {
	switch c := column.(type) {
	case *array.Null:
		return plan.Of(plan.Null), nil
	case *array.Boolean:
		return plan.Of(plan.Bool), func(row int) plan.Value {
			if c.Value(row) {
				return plan.IntValue(1)
			}
			return plan.IntValue(0)
		}
	case *array.Int8:
		return plan.Of(plan.Int64), integers(c.Int8Values())
	case *array.Int16:
		return plan.Of(plan.Int64), integers(c.Int16Values())
	case *array.Int32:
		return plan.Of(plan.Int64), integers(c.Int32Values())
	case *array.Int64:
		return plan.Of(plan.Int64), integers(c.Int64Values())
	case *array.Uint8:
		return plan.Of(plan.Int64), integers(c.Uint8Values())
	case *array.Uint16:
		return plan.Of(plan.Int64), integers(c.Uint16Values())
	case *array.Uint32:
		return plan.Of(plan.Int64), integers(c.Uint32Values())
	case *array.Uint64:
		return plan.Of(plan.Uint64), func(row int) plan.Value { return plan.Value{Int: wide.FromUint(c.Value(row))} }
	case *array.Decimal128:
		t := c.DataType().(*arrow.Decimal128Type)
		return plan.DecimalOf(int(t.Precision), int(t.Scale)), func(row int) plan.Value {
			return plan.Value{Int: wide.Int{Lo: c.Value(row).LowBits(), Hi: c.Value(row).HighBits()}}
		}
	case *array.Float32:
		return plan.Of(plan.Float32), func(row int) plan.Value { return plan.Value{Float: float64(c.Value(row))} }
	case *array.Float64:
		return plan.Of(plan.Float64), func(row int) plan.Value { return plan.Value{Float: c.Value(row)} }
	case *array.Date32:
		return plan.Of(plan.Date), integers(c.Date32Values())
	case *array.Timestamp:
		return plan.Of(plan.Timestamp), integers(c.TimestampValues())
	case *array.MonthDayNanoInterval:
		return plan.Of(plan.Interval), func(row int) plan.Value {
			v := c.Value(row)
			return plan.IntervalValue(v.Months, v.Days, v.Nanoseconds/1000)
		}
	case *array.String:
		return plan.Of(plan.String), func(row int) plan.Value { return plan.Value{Str: c.Value(row)} }
	default:
		panic("output: a result has a column of type " + column.DataType().String())
	}
}

func integers[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []T) func(int) plan.Value {
	return func(row int) plan.Value { return plan.IntValue(int64(values[row])) }
}
