package gqe

import (
	"database/sql"
	"database/sql/driver"
	"math"
	"reflect"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/scalar"

	"github.com/gqe/gqe/internal/fault"
)

// argumentRow makes one row of Go values.
func argumentRow(args []any) (arrow.RecordBatch, error) {
	fields, columns := make([]arrow.Field, len(args)), make([]arrow.Array, len(args))
	for i, arg := range args {
		if named, ok := arg.(sql.NamedArg); ok {
			fields[i].Name, arg = named.Name, named.Value
		}
		if a, ok := arg.(arrow.Array); ok && a.Len() == 1 {
			columns[i] = a
		} else if b, err := builderOf(arg); err == nil {
			columns[i] = b.NewArray()
		} else {
			return nil, fault.New(fault.Query, "argument %d cannot be used: %w; pass a bool, a number, a string, a time or a slice of them", i+1, err)
		}
		fields[i].Type, fields[i].Nullable = columns[i].DataType(), true
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, 1), nil
}

func builderOf(arg any) (array.Builder, error) {
	mem := memory.NewGoAllocator() // so nothing needs releasing
	switch v := arg.(type) {
	case nil:
		b := array.NewNullBuilder(mem)
		b.AppendNull()
		return b, nil
	case bool:
		return holding(array.NewBooleanBuilder(mem), v)
	case int64:
		if math.MinInt32 <= v && v <= math.MaxInt32 { // as the same digits in SQL would be
			return holding(array.NewInt32Builder(mem), int32(v))
		}
		return holding(array.NewInt64Builder(mem), v)
	case uint64:
		return holding(array.NewUint64Builder(mem), v)
	case float32:
		return holding(array.NewFloat32Builder(mem), v)
	case float64:
		return holding(array.NewFloat64Builder(mem), v)
	case string:
		return holding(array.NewStringBuilder(mem), v)
	case []byte:
		if v == nil {
			return builderOf(nil)
		}
		return holding(array.NewBinaryBuilder(mem, arrow.BinaryTypes.Binary), v)
	case time.Time:
		return holding(array.NewTimestampBuilder(mem, &arrow.TimestampType{Unit: arrow.Microsecond}), arrow.Timestamp(v.UnixMicro()))
	case time.Duration:
		return holding(array.NewDurationBuilder(mem, &arrow.DurationType{Unit: arrow.Microsecond}), arrow.Duration(v.Microseconds()))
	case *time.Duration:
		if v != nil {
			return builderOf(*v)
		}
	}
	if list := reflect.ValueOf(arg); list.Kind() == reflect.Slice && list.Type().Elem().Kind() != reflect.Uint8 {
		if _, converts := arg.(driver.Valuer); !converts {
			return listBuilder(list)
		}
	}
	// This gives one of the types above.
	plain, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err == nil && !isPlain(plain) {
		err = fault.New(fault.Query, "unsupported type %T", plain)
	}
	if err != nil {
		return nil, err
	}
	return builderOf(plain)
}

// listBuilder holds a slice as a list. A nil slice is an empty list.
func listBuilder(list reflect.Value) (array.Builder, error) {
	of := arrow.DataType(arrow.Null)
	elements := make([]scalar.Scalar, list.Len())
	for i := range elements {
		b, err := builderOf(list.Index(i).Interface())
		if err != nil {
			return nil, err
		}
		if elements[i], err = scalar.GetScalar(b.NewArray(), 0); err != nil {
			return nil, err
		}
		if small, ok := elements[i].(*scalar.Int32); ok { // so that numbers of any size share a type
			elements[i] = scalar.NewInt64Scalar(int64(small.Value))
		}
		if elements[i].IsValid() {
			of = elements[i].DataType()
		}
	}
	b := array.NewListBuilder(memory.NewGoAllocator(), of)
	b.Append(true)
	for _, element := range elements {
		if !element.IsValid() {
			b.ValueBuilder().AppendNull()
		} else if err := scalar.Append(b.ValueBuilder(), element); err != nil {
			return nil, fault.New(fault.Query, "a slice holds both %s and %s", element.DataType(), of)
		}
	}
	return b, nil
}

// isPlain is driver.IsValue without decimals, which the converter passes on as they are.
func isPlain(v any) bool {
	switch v.(type) {
	case nil, bool, int64, float64, string, []byte, time.Time:
		return true
	}
	return false
}

func holding[T any](b interface {
	array.Builder
	Append(T)
}, v T) (array.Builder, error) {
	b.Append(v)
	return b, nil
}
