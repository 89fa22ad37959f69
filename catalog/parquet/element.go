package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// widestDecimal is what a HUGEINT is written as.
var widestDecimal = plan.DecimalOf(plan.MaxPrecision, 0)

// elementOf is how a flat field is written. Every column is optional, since nothing is known of its NULLs until it is read.
func elementOf(f plan.Field) (format.SchemaElement, error) {
	e := format.SchemaElement{Name: f.Name, RepetitionType: thrift.New(format.Optional)}
	annotate := func(physical format.Type, converted deprecated.ConvertedType) {
		e.Type, e.ConvertedType, e.LogicalType.Value = thrift.New(physical), thrift.New(converted), convertedTypes[converted]
	}
	switch t := f.Type; t.Kind {
	case plan.Null:
		e.Type, e.LogicalType.Value = thrift.New(format.Int32), &format.NullType{}
	case plan.Bool:
		e.Type = thrift.New(format.Boolean)
	case plan.Float32:
		e.Type = thrift.New(format.Float)
	case plan.Float64:
		e.Type = thrift.New(format.Double)
	case plan.String:
		annotate(format.ByteArray, deprecated.UTF8)
	case plan.JSON:
		annotate(format.ByteArray, deprecated.Json)
	case plan.Blob:
		e.Type = thrift.New(format.ByteArray)
	case plan.UUID:
		e.Type, e.TypeLength, e.LogicalType.Value = thrift.New(format.FixedLenByteArray), thrift.New(int32(16)), &format.UUIDType{}
	case plan.Time:
		annotate(format.Int64, deprecated.TimeMicros)
	case plan.TimestampTZ:
		annotate(format.Int64, deprecated.TimestampMicros)
		e.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
	case plan.Date:
		annotate(format.Int32, deprecated.Date)
	case plan.Timestamp:
		annotate(format.Int64, deprecated.TimestampMicros)
	case plan.Decimal, plan.Int128:
		if t.Kind == plan.Int128 {
			t = widestDecimal
		}
		switch {
		case t.Precision <= 9:
			annotate(format.Int32, deprecated.Decimal)
		case t.Precision <= 18:
			annotate(format.Int64, deprecated.Decimal)
		default:
			annotate(format.FixedLenByteArray, deprecated.Decimal)
			e.TypeLength.Set(16)
		}
		e.Precision, e.Scale = thrift.New(int32(t.Precision)), thrift.New(int32(t.Scale))
		e.LogicalType.Value = &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case plan.Interval, plan.Opaque, plan.Struct: // one with no members
		return e, fault.New(fault.Unsupported, "column %q is %s, which cannot be written as Parquet; cast it to VARCHAR", f.Name, t)
	default:
		for converted, logical := range convertedTypes {
			if integer, ok := logical.(*format.IntType); ok && integerReadings[*integer].kind == t.Kind {
				annotate(integerReadings[*integer].physical, converted)
			}
		}
	}
	return e, nil
}
