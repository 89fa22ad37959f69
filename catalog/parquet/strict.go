package parquet

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the options Strict and Ticks, for callers that give the files a meaning of their own.

// checkAlike holds a file of a strict table to the names and types of the first.
func (s *source) checkAlike(f *file) error {
	first := s.files[0]
	if !s.options.Strict || f == first {
		return nil
	}
	for i, c := range f.columns {
		same := func(other column) bool { return other.Name == c.Name && other.Type == c.Type }
		if (i >= len(first.columns) || !same(first.columns[i])) && !slices.ContainsFunc(first.columns, same) {
			return fault.New(fault.Query, "%s has a column %q of the type %s, and %s has not", f.path, c.Name, c.Type, first.path)
		}
	}
	return nil
}

// countTicks makes integers of the columns that f.ticks names.
func (f *file) countTicks(schema []format.SchemaElement) {
	if len(f.ticks) == 0 {
		return
	}
	leaves := slices.DeleteFunc(slices.Clone(schema[1:]), func(e format.SchemaElement) bool { return e.NumChildren.V != 0 || !e.Type.Valid })
	for i := range f.columns {
		c := &f.columns[i]
		switch digits, wanted := f.ticks[c.Name]; {
		case !wanted || !c.readable():
		case c.shape == nil && c.physical == format.Int64 && digitsOf(logicalType(&leaves[c.leaf])) == digits:
			c.Type, c.layout = plan.Of(plan.Int64), int64s
		default:
			c.refuse(fmt.Sprintf("it is not stored as a count of 10^-%d seconds", digits))
		}
	}
}

// digitsOf gives the digits of a second that a time or timestamp has, or -1.
func digitsOf(logical format.LogicalTypeValue) int32 {
	var unit format.TimeUnit
	switch t := logical.(type) {
	case *format.TimeType:
		unit = t.Unit
	case *format.TimestampType:
		unit = t.Unit
	}
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 3
	case *format.MicroSeconds:
		return 6
	case *format.NanoSeconds:
		return 9
	}
	return -1
}
