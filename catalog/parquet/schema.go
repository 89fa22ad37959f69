package parquet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/plan"
)

// column is a top-level field of a file's schema.
type column struct {
	plan.Field
	leaf      int // its place among a row group's chunks
	physical  format.Type
	optional  bool
	unordered bool // the format gives its values no order, so any bounds must be passed over
	layout         // of the values, unless they are held as bytes: then it has only a fixed length, if any

	shape  *shape // nil unless it is a list, struct or map
	leaves []leafColumn
}

func (c *column) readable() bool { return c.Type.Kind != plan.Opaque }

func (c *column) refuse(reason string) { c.Type, c.Reason = plan.Of(plan.Opaque), reason }

// columnsOf walks a schema, which is a tree in preorder, and also counts its leaves.
func columnsOf(schema []format.SchemaElement) (columns []column, leaves int, err error) {
	if len(schema) == 0 {
		return nil, 0, errors.New("it has no schema")
	}
	taken, rest := names{}, schema[1:]
	for range schema[0].NumChildren.V {
		c, subtree := column{leaf: leaves}, rest
		for pending := 1; pending > 0; rest = rest[1:] {
			if len(rest) == 0 || rest[0].NumChildren.V < 0 {
				return nil, 0, errors.New("its schema is not a tree")
			}
			if pending += int(rest[0].NumChildren.V) - 1; rest[0].NumChildren.V == 0 && rest[0].Type.Valid {
				leaves++
			}
		}
		if e := &subtree[0]; isGroup(e) || isRepeated(e) {
			c.describeNested(subtree)
		} else {
			c.describeFlat(e)
		}
		c.Name = taken.add(subtree[0].Name)
		columns = append(columns, c)
	}
	return columns, leaves, nil
}

func (c *column) describeFlat(e *format.SchemaElement) {
	c.physical, c.optional = e.Type.V, e.RepetitionType.V == format.Optional
	logical := logicalType(e)
	_, isNullType := logical.(*format.NullType)
	switch {
	case e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval && e.TypeLength.V == 12:
		c.Type, c.layout = plan.Of(plan.Interval), intervals
	case isNullType && c.physical == format.Int32:
		c.Type, c.layout = plan.Of(plan.Null), int32s
	default:
		c.describeLeaf(logical, int(e.TypeLength.V))
	}
}

// convertedTypes gives the meaning of the annotations that older writers use.
var convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8: &format.StringType{}, deprecated.Enum: &format.EnumType{}, deprecated.Json: &format.JsonType{},
	deprecated.Bson: &format.BsonType{}, deprecated.Date: &format.DateType{},
	deprecated.List: &format.ListType{}, deprecated.Map: &format.MapType{}, deprecated.MapKeyValue: &format.MapType{},
	deprecated.TimeMillis:      &format.TimeType{Unit: format.TimeUnit{Value: &format.MilliSeconds{}}},
	deprecated.TimeMicros:      &format.TimeType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}},
	deprecated.TimestampMillis: &format.TimestampType{Unit: format.TimeUnit{Value: &format.MilliSeconds{}}},
	deprecated.TimestampMicros: &format.TimestampType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}},

	deprecated.Int8: &format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Uint8: &format.IntType{BitWidth: 8},
	deprecated.Int16: &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Uint16: &format.IntType{BitWidth: 16},
	deprecated.Int32: &format.IntType{BitWidth: 32, IsSigned: true}, deprecated.Uint32: &format.IntType{BitWidth: 32},
	deprecated.Int64: &format.IntType{BitWidth: 64, IsSigned: true}, deprecated.Uint64: &format.IntType{BitWidth: 64},
}

// logicalType is nil if e has no annotation, or one that is newer than this reader.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	switch {
	case e.LogicalType.Value != nil || !e.ConvertedType.Valid:
		return e.LogicalType.Value
	case e.ConvertedType.V == deprecated.Decimal:
		return &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	}
	return convertedTypes[e.ConvertedType.V]
}

// reading is one way to read a physical type.
type reading struct {
	physical format.Type
	kind     plan.Kind
	layout   layout
}

var plainReadings = []reading{
	{format.Boolean, plan.Bool, bytesAsIs}, {format.Int32, plan.Int32, int32s}, {format.Int64, plan.Int64, int64s},
	{format.Int96, plan.Timestamp, int96s}, {format.Float, plan.Float32, float32s}, {format.Double, plan.Float64, float64s},
}

var integerReadings = map[format.IntType]reading{
	{BitWidth: 8, IsSigned: true}:  {format.Int32, plan.Int8, int32s},
	{BitWidth: 16, IsSigned: true}: {format.Int32, plan.Int16, int32s},
	{BitWidth: 32, IsSigned: true}: {format.Int32, plan.Int32, int32s},
	{BitWidth: 64, IsSigned: true}: {format.Int64, plan.Int64, int64s},
	{BitWidth: 8}:                  {format.Int32, plan.Uint8, uint32s},
	{BitWidth: 16}:                 {format.Int32, plan.Uint16, uint32s},
	{BitWidth: 32}:                 {format.Int32, plan.Uint32, uint32s},
	{BitWidth: 64}:                 {format.Int64, plan.Uint64, uint64s},
}

// describeLeaf gives c the type and layout of a flat column; length is that of a FIXED_LEN_BYTE_ARRAY.
func (c *column) describeLeaf(logical format.LogicalTypeValue, length int) {
	var r reading
	switch t := logical.(type) {
	case nil, *format.NullType:
		r = c.asBytes(plan.Blob, length)
		for _, plain := range plainReadings {
			if plain.physical == c.physical {
				r = plain
			}
		}
	case *format.StringType, *format.EnumType:
		r = c.asBytes(plan.String, length)
	case *format.JsonType:
		r = c.asBytes(plan.JSON, length)
	case *format.BsonType:
		r = c.asBytes(plan.Blob, length)
	case *format.GeometryType, *format.GeographyType:
		r, c.unordered = c.asBytes(plan.Blob, length), true
	case *format.UUIDType:
		if length == 16 {
			r = reading{format.FixedLenByteArray, plan.UUID, uuids}
		}
	case *format.TimeType:
		if r = inUnit(plan.Time, t.Unit); t.Unit.Value != nil && c.physical == format.Int32 {
			r = reading{format.Int32, plan.Time, shortMilliseconds}
		}
	case *format.IntType:
		r = integerReadings[*t]
	case *format.DateType:
		r = reading{format.Int32, plan.Date, int32s}
	case *format.TimestampType:
		if r = inUnit(plan.Timestamp, t.Unit); t.IsAdjustedToUTC {
			r = inUnit(plan.TimestampTZ, t.Unit)
		}
	case *format.Float16Type:
		if length == 2 {
			r = reading{format.FixedLenByteArray, plan.Float32, float16s}
		}
	case *format.DecimalType:
		if c.describeDecimal(t, length) {
			return
		}
	}
	switch {
	case r.kind != plan.Null && r.physical == c.physical:
		c.Type, c.layout = plan.Of(r.kind), r.layout
	case logical == nil:
		c.refuse("it is a " + c.physical.String())
	default:
		name, _, _ := strings.Cut(logical.String(), "(")
		if d, ok := logical.(*format.DecimalType); ok {
			name = fmt.Sprintf("DECIMAL(%d,%d)", d.Precision, d.Scale)
		}
		c.refuse(fmt.Sprintf("it is a %s stored as %s", name, c.physical))
	}
}

func (c *column) asBytes(kind plan.Kind, length int) reading {
	if c.physical == format.FixedLenByteArray && length > 0 {
		return reading{c.physical, kind, layout{width: length}}
	}
	return reading{format.ByteArray, kind, layout{}}
}

func inUnit(kind plan.Kind, unit format.TimeUnit) reading {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return reading{format.Int64, kind, milliseconds}
	case *format.MicroSeconds:
		return reading{format.Int64, kind, int64s}
	case *format.NanoSeconds:
		return reading{format.Int64, kind, nanoseconds}
	}
	return reading{}
}

func (c *column) describeDecimal(t *format.DecimalType, length int) bool {
	if t.Precision < 1 || t.Precision > maxStoredPrecision || t.Scale < 0 || t.Scale > t.Precision {
		return false
	}
	if t.Precision > plan.MaxPrecision { // a DOUBLE, as in DuckDB
		if c.physical == format.ByteArray {
			length = 0
		}
		c.Type, c.layout = plan.Of(plan.Float64), wideDecimals(length, int(t.Scale))
		return c.physical == format.ByteArray || c.physical == format.FixedLenByteArray && length > 0
	}
	c.Type = plan.DecimalOf(int(t.Precision), int(t.Scale))
	switch c.physical {
	case format.Int32:
		c.layout = int32s
	case format.Int64:
		c.layout = int64s
	case format.FixedLenByteArray:
		c.layout = bigEndian(length)
		return 0 < length && length <= 64
	default:
		c.layout = anyBigEndian
		return c.physical == format.ByteArray
	}
	return true
}
