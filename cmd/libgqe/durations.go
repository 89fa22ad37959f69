//go:build cgo

package main

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
)

// Polars panics on Arrow's intervals, so results have durations in their place. A month is 30 days, as when SQL compares them.

func withDurations(t arrow.DataType) arrow.DataType {
	nested, ok := t.(arrow.NestedType)
	if t.ID() == arrow.INTERVAL_MONTH_DAY_NANO {
		return arrow.FixedWidthTypes.Duration_us
	} else if !ok {
		return t
	}
	fields := slices.Clone(nested.Fields())
	for i := range fields {
		fields[i].Type = withDurations(fields[i].Type)
	}
	switch t.ID() {
	case arrow.LIST:
		return arrow.ListOfField(fields[0])
	case arrow.MAP:
		entry := fields[0].Type.(*arrow.StructType)
		return arrow.MapOfFields(entry.Field(0), entry.Field(1))
	case arrow.STRUCT:
		return arrow.StructOf(fields...)
	}
	return t
}

// replaceIntervals changes a query's records, which lie in the Go heap and so need no releasing.
func (r *records) replaceIntervals() error {
	before := arrow.StructOf(r.schema.Fields()...)
	after := withDurations(before).(*arrow.StructType)
	if arrow.TypeEqual(before, after) {
		return nil
	}
	r.schema = arrow.NewSchema(after.Fields(), nil)
	for i, b := range r.batches {
		data, err := asDurations(array.RecordToStructArray(b).Data())
		if err != nil {
			return err
		}
		r.batches[i] = array.RecordFromStructArray(array.NewStructData(data), r.schema)
	}
	return nil
}

func asDurations(data arrow.ArrayData) (_ arrow.ArrayData, err error) {
	buffers, children := slices.Clone(data.Buffers()), slices.Clone(data.Children())
	for i := range children {
		if children[i], err = asDurations(children[i]); err != nil {
			return nil, err
		}
	}
	if data.DataType().ID() == arrow.INTERVAL_MONTH_DAY_NANO {
		const day, mostDays = 24 * 60 * 60 * 1_000_000, 106_000_000 // which leaves room for any number of nanoseconds
		intervals, micros := array.NewMonthDayNanoIntervalData(data), make([]int64, data.Offset()+data.Len())
		for i := range intervals.Len() {
			v := intervals.Value(i)
			days := int64(v.Months)*30 + int64(v.Days)
			if intervals.IsValid(i) && max(days, -days) > mostDays {
				return nil, fault.New(fault.Query, "an interval of %d days is too long for a duration; cast it to VARCHAR", days)
			}
			micros[data.Offset()+i] = days*day + v.Nanoseconds/1000
		}
		buffers[1] = memory.NewBufferBytes(arrow.Int64Traits.CastToBytes(micros))
	}
	return array.NewData(withDurations(data.DataType()), data.Len(), buffers, children, data.NullN(), data.Offset()), nil
}
