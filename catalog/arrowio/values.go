package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Values gives the value in each row of a column.
type Values func(row int) plan.Value

// ValuesOf reads a borrowed array that Export made for a column of type t.
func ValuesOf(t plan.Type, a arrow.Array) Values {
	if a.DataType().ID() == arrow.NULL {
		return func(int) plan.Value { return plan.Value{Null: true} }
	}
	if t.IsNested() {
		return orNull(a, packedValues(t, a, ValuesOf))
	}
	return orNull(a, flatValues(t, a))
}

func orNull(a arrow.Array, values Values) Values {
	if a.NullN() == 0 {
		return values
	}
	return func(row int) plan.Value {
		if a.IsNull(row) {
			return plan.Value{Null: true}
		}
		return values(row)
	}
}

// packedValues packs the rows of a list, struct or map. It reads the arrays inside through open.
func packedValues(t plan.Type, a arrow.Array, open func(plan.Type, arrow.Array) Values) Values {
	var room []byte
	if s, ok := a.(*array.Struct); ok {
		members := t.Members()
		values := make([]Values, len(members))
		for i, m := range members {
			values[i] = open(m.Type, s.Field(i))
		}
		return func(row int) plan.Value {
			room = room[:0]
			for i, m := range members {
				room = packed.Append(room, m.Type, values[i](row))
			}
			return plan.Value{Str: string(room)}
		}
	}
	// A slice of a list shares all the elements, so only those that its rows have are opened.
	list, element := a.(array.ListLike), t.Element()
	lo, hi := int64(list.ListValues().Len()), int64(0)
	for row := range a.Len() {
		if from, to := list.ValueOffsets(row); from < to && a.IsValid(row) {
			lo, hi = min(lo, from), max(hi, to)
		}
	}
	lo = min(lo, hi)
	used := array.NewSlice(list.ListValues(), lo, hi)
	defer used.Release() // the list keeps the buffers
	values := open(element, array.MakeFromData(unowned(used.Data())))
	return func(row int) plan.Value {
		room = room[:0]
		for at, to := list.ValueOffsets(row); at < to; at++ {
			room = packed.Append(room, element, values(int(at-lo)))
		}
		return plan.Value{Str: string(room)}
	}
}

func flatValues(t plan.Type, column arrow.Array) Values {
	switch c := column.(type) {
	case *array.Boolean:
		return func(row int) plan.Value { return plan.IntValue(int64(byteOf(c.Value(row)))) }
	case *array.Int8:
		return integers(c.Int8Values())
	case *array.Int16:
		return integers(c.Int16Values())
	case *array.Int32:
		return integers(c.Int32Values())
	case *array.Int64:
		return integers(c.Int64Values())
	case *array.Uint8:
		return integers(c.Uint8Values())
	case *array.Uint16:
		return integers(c.Uint16Values())
	case *array.Uint32:
		return integers(c.Uint32Values())
	case *array.Uint64:
		return func(row int) plan.Value { return plan.Value{Int: wide.FromUint(c.Value(row))} }
	case *array.Decimal128:
		return func(row int) plan.Value {
			return plan.Value{Int: wide.Int{Lo: c.Value(row).LowBits(), Hi: c.Value(row).HighBits()}}
		}
	case *array.Float32:
		return func(row int) plan.Value { return plan.Value{Float: float64(c.Value(row))} }
	case *array.Float64:
		return func(row int) plan.Value { return plan.Value{Float: c.Value(row)} }
	case *array.Date32:
		return integers(c.Date32Values())
	case *array.Timestamp:
		return integers(c.TimestampValues())
	case *array.Time64:
		return integers(c.Time64Values())
	case *array.MonthDayNanoInterval:
		return func(row int) plan.Value {
			v := c.Value(row)
			return plan.IntervalValue(v.Months, v.Days, v.Nanoseconds/1000)
		}
	case *array.Binary:
		return func(row int) plan.Value { return plan.Value{Str: c.ValueString(row)} }
	case *array.String:
		if t.Kind == plan.UUID {
			return func(row int) plan.Value {
				v, _ := spell.ParseUUID(c.Value(row))
				return plan.Value{Int: v}
			}
		}
		return func(row int) plan.Value { return plan.Value{Str: c.Value(row)} }
	default:
		panic("arrowio: a result has a column of type " + column.DataType().String())
	}
}

func integers[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []T) Values {
	return func(row int) plan.Value { return plan.IntValue(int64(values[row])) }
}
