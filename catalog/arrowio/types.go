package arrowio

import (
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// typeKey marks, in a field's metadata, a type that travels as another.
const typeKey = "gqe.type"

// tuple is the mark of a struct whose members have no names.
const tuple = "TUPLE"

var arrowTypes = map[plan.Kind]arrow.DataType{
	plan.Null: arrow.Null, plan.Bool: arrow.FixedWidthTypes.Boolean,
	plan.Int8: arrow.PrimitiveTypes.Int8, plan.Int16: arrow.PrimitiveTypes.Int16,
	plan.Int32: arrow.PrimitiveTypes.Int32, plan.Int64: arrow.PrimitiveTypes.Int64,
	plan.Uint8: arrow.PrimitiveTypes.Uint8, plan.Uint16: arrow.PrimitiveTypes.Uint16,
	plan.Uint32: arrow.PrimitiveTypes.Uint32, plan.Uint64: arrow.PrimitiveTypes.Uint64,
	plan.Float32: arrow.PrimitiveTypes.Float32, plan.Float64: arrow.PrimitiveTypes.Float64,
	plan.Date: arrow.PrimitiveTypes.Date32, plan.Timestamp: &arrow.TimestampType{Unit: arrow.Microsecond},
	plan.Time: arrow.FixedWidthTypes.Time64us, plan.Interval: arrow.FixedWidthTypes.MonthDayNanoInterval,
	plan.String: arrow.BinaryTypes.String, plan.Blob: arrow.BinaryTypes.Binary,
}

// travelsAs has the kinds that Arrow lacks, with the types that DuckDB gives them too.
var travelsAs = map[plan.Kind]plan.Type{
	plan.Int128: plan.DecimalOf(plan.MaxPrecision, 0), plan.UUID: plan.Of(plan.String), plan.JSON: plan.Of(plan.String),
}

// alsoAccepted has the Arrow types that no result has.
var alsoAccepted = map[arrow.Type]plan.Kind{
	arrow.LARGE_STRING: plan.String, arrow.STRING_VIEW: plan.String, arrow.DATE64: plan.Date, arrow.FLOAT16: plan.Float32,
	arrow.LARGE_BINARY: plan.Blob, arrow.BINARY_VIEW: plan.Blob, arrow.FIXED_SIZE_BINARY: plan.Blob, arrow.TIME32: plan.Time,
	arrow.DURATION: plan.Interval, arrow.INTERVAL_MONTHS: plan.Interval, arrow.INTERVAL_DAY_TIME: plan.Interval,
}

func marked(name string) arrow.Metadata { return arrow.NewMetadata([]string{typeKey}, []string{name}) }

func arrowField(name string, t plan.Type, timeZone string) arrow.Field {
	f := arrow.Field{Name: name, Nullable: true}
	if other, ok := travelsAs[t.Kind]; ok {
		f.Metadata, t = marked(t.String()), other
	}
	switch t.Kind {
	case plan.Decimal:
		f.Type = &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case plan.TimestampTZ:
		f.Type = &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: zone.Portable(timeZone)}
	case plan.Opaque:
		f.Type = arrow.Null
	case plan.List:
		f.Type = arrow.ListOfField(arrowField("l", t.Element(), timeZone))
	case plan.Map:
		entry := arrowField("", t.Element(), timeZone).Type.(*arrow.StructType).Fields()
		entry[0].Nullable = false
		f.Type = arrow.MapOfFields(entry[0], entry[1])
	case plan.Struct:
		var members []arrow.Field
		for i, m := range t.Members() {
			if m.Name == "" {
				f.Metadata, m.Name = marked(tuple), "element"+strconv.Itoa(i+1)
			}
			members = append(members, arrowField(m.Name, m.Type, timeZone))
		}
		f.Type = arrow.StructOf(members...)
	default:
		f.Type = arrowTypes[t.Kind]
	}
	return f
}

// ZoneOf is the time zone of the instants that a type holds at any depth. It is empty if there are none.
func ZoneOf(t arrow.DataType) string {
	switch t := t.(type) {
	case *arrow.TimestampType:
		return zone.FromPortable(t.TimeZone)
	case arrow.NestedType:
		for _, f := range t.Fields() {
			if name := ZoneOf(f.Type); name != "" {
				return name
			}
		}
	}
	return ""
}

// FieldOf is what gqe reads an Arrow column as.
func FieldOf(f arrow.Field) plan.Field {
	t, ok := fieldType(f)
	if !ok {
		return plan.Field{Name: f.Name, Type: plan.Of(plan.Opaque), Reason: "it is Arrow's " + f.Type.String()}
	}
	return plan.Field{Name: f.Name, Type: t}
}

func fieldType(f arrow.Field) (plan.Type, bool) {
	mark, _ := f.Metadata.GetValue(typeKey)
	extension, _ := f.Metadata.GetValue("ARROW:extension:name")
	if e, ok := f.Type.(arrow.ExtensionType); ok {
		extension, f.Type = e.ExtensionName(), e.StorageType()
	}
	t, ok := planType(f.Type)
	switch {
	case !ok:
	case extension == "arrow.uuid" && arrow.TypeEqual(f.Type, &arrow.FixedSizeBinaryType{ByteWidth: 16}):
		t = plan.Of(plan.UUID)
	case extension == "arrow.json" && t.Kind == plan.String:
		t = plan.Of(plan.JSON)
	case mark == tuple && t.Kind == plan.Struct:
		members := t.Members()
		for i := range members {
			members[i].Name = ""
		}
		t = plan.StructOf(members...)
	}
	for kind, other := range travelsAs {
		if t == other && mark == plan.Of(kind).String() {
			return plan.Of(kind), ok
		}
	}
	return t, ok
}

func planType(t arrow.DataType) (plan.Type, bool) {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		values, ok := planType(t.ValueType)
		return values, ok && t.ValueType.ID() != arrow.DICTIONARY && !values.IsNested()
	case arrow.DecimalType:
		precision, scale := int(t.GetPrecision()), int(t.GetScale())
		ok := t.ID() != arrow.DECIMAL256 && 0 <= scale && scale <= precision && 0 < precision && precision <= plan.MaxPrecision
		return plan.DecimalOf(precision, scale), ok
	case *arrow.TimestampType:
		if t.TimeZone != "" {
			return plan.Of(plan.TimestampTZ), true
		}
	case *arrow.MapType:
		key, okKey := fieldType(t.KeyField())
		value, okValue := fieldType(t.ItemField())
		return plan.MapOf(key, value), okKey && okValue
	case arrow.ListLikeType:
		element, ok := fieldType(t.ElemField())
		return plan.ListOf(element), ok
	case *arrow.StructType:
		return structType(t.Fields())
	}
	for kind, same := range arrowTypes {
		if same.ID() == t.ID() {
			return plan.Of(kind), true
		}
	}
	kind, ok := alsoAccepted[t.ID()]
	return plan.Of(kind), ok
}

// structType is false unless the members have distinct names, or none.
func structType(fields []arrow.Field) (plan.Type, bool) {
	var members []plan.Member
	for _, f := range fields {
		t, ok := fieldType(f)
		repeats := slices.ContainsFunc(members, func(m plan.Member) bool { return m.Name != "" && strings.EqualFold(m.Name, f.Name) })
		if !ok || repeats || (f.Name == "") != (fields[0].Name == "") {
			return plan.Type{}, false
		}
		members = append(members, plan.Member{Name: f.Name, Type: t})
	}
	return plan.StructOf(members...), true
}
