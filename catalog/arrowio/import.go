package arrowio

import (
	"errors"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

var errOutOfRange = errors.New("a value is out of range")

// importArray copies an array of a type that planType accepts.
func importArray(r memory.Reservation, a arrow.Array) (*memory.Column, error) {
	if d, ok := a.(*array.Dictionary); ok {
		return importDictionary(r, d)
	}
	c, err := importValues(r, a)
	if err != nil || a.NullN() == 0 {
		return c, err
	}
	hasBits := a.DataType().ID() != arrow.NULL
	return withValidity(r, c, func(i int) bool { return hasBits && a.IsValid(i) })
}

// withValidity takes ownership of c.
func withValidity(r memory.Reservation, c *memory.Column, isValid func(int) bool) (*memory.Column, error) {
	var err error
	if c.Valid, err = r.Alloc(c.Len); err != nil {
		c.Release()
		return nil, err
	}
	valid := c.Valid.Bytes()
	for i := range valid {
		valid[i] = byteOf(isValid(i))
	}
	return c, nil
}

func byteOf(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// sameLayout has the types whose values are copied as they are.
var sameLayout = map[arrow.Type]memory.Storage{
	arrow.INT8: memory.I8, arrow.INT16: memory.I16, arrow.INT32: memory.I32, arrow.INT64: memory.I64,
	arrow.UINT8: memory.U8, arrow.UINT16: memory.U16, arrow.UINT32: memory.U32,
	arrow.FLOAT32: memory.F32, arrow.FLOAT64: memory.F64, arrow.DATE32: memory.I32,
	arrow.DECIMAL32: memory.I32, arrow.DECIMAL64: memory.I64, arrow.DECIMAL128: memory.I128,
}

func importValues(r memory.Reservation, a arrow.Array) (*memory.Column, error) {
	if s, ok := sameLayout[a.DataType().ID()]; ok {
		c, err := memory.NewColumn(r, s, int64(a.Len()))
		if err == nil && a.Len() > 0 {
			copy(c.Data.Bytes(), a.Data().Buffers()[1].Bytes()[int64(a.Data().Offset())*s.Width():][:c.Data.Size()])
		}
		return c, err
	}
	if a.Len() == 0 && arrow.IsBaseBinary(a.DataType().ID()) {
		return importEach(r, a, nil) // it may lack even the first offset
	}
	switch a := a.(type) {
	case *array.String:
		return importText(r, a.ValueOffsets(), a.ValueBytes())
	case *array.LargeString:
		return importText(r, a.ValueOffsets(), a.ValueBytes())
	case *array.Binary:
		return importText(r, a.ValueOffsets(), a.ValueBytes())
	case *array.LargeBinary:
		return importText(r, a.ValueOffsets(), a.ValueBytes())
	case *array.StringView:
		return importEach(r, a, a.Value)
	case *array.BinaryView:
		return importEach(r, a, a.ValueString)
	case *array.FixedSizeBinary:
		return importEach(r, a, func(i int) string { return string(a.Value(i)) })
	case *array.Boolean:
		return mapped(r, a, memory.U8, func(i int) (byte, bool) { return byteOf(a.Value(i)), true })
	case *array.Uint64:
		return mapped(r, a, memory.I128, func(i int) (wide.Int, bool) { return wide.FromUint(a.Value(i)), true })
	case *array.Float16:
		return mapped(r, a, memory.F32, func(i int) (float32, bool) { return recode.HalfToFloat(a.Value(i).Uint16()), true })
	case *array.Null:
		return mapped(r, a, memory.U8, func(int) (byte, bool) { return 0, true })
	}
	return importTimes(r, a)
}

func importEach(r memory.Reservation, a arrow.Array, value func(int) string) (*memory.Column, error) {
	return recode.TextOf(r, int64(a.Len()), func(i int64) string {
		if a.IsNull(int(i)) {
			return ""
		}
		return value(int(i))
	})
}

func importTimes(r memory.Reservation, a arrow.Array) (*memory.Column, error) {
	interval := func(months, days int32, micros int64) wide.Int { return plan.IntervalValue(months, days, micros).Int }
	switch a := a.(type) {
	case *array.Date64:
		return mapped(r, a, memory.I32, func(i int) (int32, bool) {
			days := int64(a.Value(i)) / (24 * 60 * 60 * 1000)
			return int32(days), days == int64(int32(days))
		})
	case *array.Timestamp:
		unit := a.DataType().(*arrow.TimestampType).Unit
		return mapped(r, a, memory.I64, func(i int) (int64, bool) {
			v := int64(a.Value(i))
			if recode.IsInfinite(v) {
				return v, true
			}
			return toMicros(v, unit)
		})
	case *array.Time32:
		unit := a.DataType().(*arrow.Time32Type).Unit
		return mapped(r, a, memory.I64, func(i int) (int64, bool) { return toMicros(int64(a.Value(i)), unit) })
	case *array.Time64:
		unit := a.DataType().(*arrow.Time64Type).Unit
		return mapped(r, a, memory.I64, func(i int) (int64, bool) { return toMicros(int64(a.Value(i)), unit) })
	case *array.Duration:
		unit := a.DataType().(*arrow.DurationType).Unit
		return mapped(r, a, memory.I128, func(i int) (wide.Int, bool) {
			micros, ok := toMicros(int64(a.Value(i)), unit)
			return interval(0, 0, micros), ok
		})
	case *array.MonthInterval:
		return mapped(r, a, memory.I128, func(i int) (wide.Int, bool) { return interval(int32(a.Value(i)), 0, 0), true })
	case *array.DayTimeInterval:
		return mapped(r, a, memory.I128, func(i int) (wide.Int, bool) {
			return interval(0, a.Value(i).Days, 1000*int64(a.Value(i).Milliseconds)), true
		})
	}
	intervals := a.(*array.MonthDayNanoInterval)
	return mapped(r, a, memory.I128, func(i int) (wide.Int, bool) {
		v := intervals.Value(i)
		return interval(v.Months, v.Days, v.Nanoseconds/1000), true
	})
}

func toMicros(v int64, unit arrow.TimeUnit) (int64, bool) {
	if unit == arrow.Nanosecond {
		return recode.NanosToMicros(v), true
	}
	factor := int64(unit.Multiplier()) / 1000
	return v * factor, math.MinInt64/factor <= v && v <= math.MaxInt64/factor
}

// mapped fills a column from value, which reports false for one out of range.
func mapped[T any](r memory.Reservation, a arrow.Array, s memory.Storage, value func(int) (T, bool)) (*memory.Column, error) {
	c, err := memory.NewColumn(r, s, int64(a.Len()))
	if err != nil {
		return nil, err
	}
	out := memory.View[T](c.Data)
	for i := range out {
		var ok bool
		if out[i], ok = value(i); !ok && a.IsValid(i) {
			c.Release()
			return nil, errOutOfRange
		}
	}
	return c, nil
}

func importText[T int32 | int64](r memory.Reservation, offsets []T, text []byte) (*memory.Column, error) {
	for i := 1; i < len(offsets); i++ {
		if offsets[i] < offsets[i-1] {
			return nil, errors.New("its string offsets do not ascend")
		}
	}
	c, err := recode.NewText(r, int64(len(offsets)-1), int64(len(text)))
	if err != nil {
		return nil, err
	}
	copy(c.Text.Bytes(), text)
	recode.SetOffsets(c, offsets)
	return c, nil
}
