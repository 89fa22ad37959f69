package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/plan"
)

// typeKey marks, in a field's metadata, a decimal128(38,0) that stands for a HUGEINT.
const typeKey = "gqe.type"

var arrowTypes = map[plan.Kind]arrow.DataType{
	plan.Null: arrow.Null, plan.Bool: arrow.FixedWidthTypes.Boolean,
	plan.Int8: arrow.PrimitiveTypes.Int8, plan.Int16: arrow.PrimitiveTypes.Int16,
	plan.Int32: arrow.PrimitiveTypes.Int32, plan.Int64: arrow.PrimitiveTypes.Int64,
	plan.Uint8: arrow.PrimitiveTypes.Uint8, plan.Uint16: arrow.PrimitiveTypes.Uint16,
	plan.Uint32: arrow.PrimitiveTypes.Uint32, plan.Uint64: arrow.PrimitiveTypes.Uint64,
	plan.Float32: arrow.PrimitiveTypes.Float32, plan.Float64: arrow.PrimitiveTypes.Float64,
	plan.Date: arrow.PrimitiveTypes.Date32, plan.Timestamp: &arrow.TimestampType{Unit: arrow.Microsecond},
	plan.Interval: arrow.FixedWidthTypes.MonthDayNanoInterval, plan.String: arrow.BinaryTypes.String,
}

func arrowType(t plan.Type) arrow.DataType {
	switch t.Kind {
	case plan.Int128:
		return &arrow.Decimal128Type{Precision: plan.MaxPrecision}
	case plan.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case plan.Opaque:
		return arrow.Null
	}
	return arrowTypes[t.Kind]
}

// fieldOf is what gqe reads an Arrow column as.
func fieldOf(f arrow.Field) plan.Field {
	t, ok := planType(f.Type)
	if !ok {
		return plan.Field{Name: f.Name, Type: plan.Of(plan.Opaque), Reason: "it is Arrow's " + f.Type.String()}
	}
	huge := plan.Of(plan.Int128)
	if name, _ := f.Metadata.GetValue(typeKey); name == huge.String() && t == plan.DecimalOf(plan.MaxPrecision, 0) {
		t = huge
	}
	return plan.Field{Name: f.Name, Type: t}
}

func planType(t arrow.DataType) (plan.Type, bool) {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		values, ok := planType(t.ValueType)
		return values, ok && t.ValueType.ID() != arrow.DICTIONARY
	case arrow.DecimalType:
		precision, scale := int(t.GetPrecision()), int(t.GetScale())
		ok := t.ID() != arrow.DECIMAL256 && 0 <= scale && scale <= precision && 0 < precision && precision <= plan.MaxPrecision
		return plan.DecimalOf(precision, scale), ok
	case *arrow.LargeStringType, *arrow.StringViewType:
		return plan.Of(plan.String), true
	case *arrow.Date64Type:
		return plan.Of(plan.Date), true
	case *arrow.Float16Type:
		return plan.Of(plan.Float32), true
	case *arrow.DurationType, *arrow.MonthIntervalType, *arrow.DayTimeIntervalType:
		return plan.Of(plan.Interval), true
	}
	for kind, same := range arrowTypes {
		if same.ID() == t.ID() {
			return plan.Of(kind), true
		}
	}
	return plan.Type{}, false
}
