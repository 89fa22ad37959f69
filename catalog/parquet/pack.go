package parquet

import (
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// flat appends the next n values of a leaf's page.
func (a *assembler) flat(c *cursor, n int64) error {
	if n == 0 {
		return nil
	}
	if c.values == nil {
		if err := c.readValues(); err != nil {
			return err
		}
	}
	values, from, to := c.values, c.value, c.value+n
	if c.value = to; values.HoldsStrings() {
		return a.texts(values, from, to)
	}
	// An element takes a tag and its value's bytes, but for a FLOAT, which is widened, and an interval.
	size := 1 + max(values.Storage.Width(), 8)
	if c.Type.Kind == plan.Interval {
		size = 2*size + 2
	}
	if err := a.reserve(int(n * size)); err != nil {
		return err
	}
	switch {
	case c.Type.Kind == plan.Interval || c.Type.Kind == plan.Null:
		for i := from; i < to; i++ {
			a.out = packed.Append(a.out, c.Type, plan.Value{Int: values.Int(i)})
		}
	case values.Storage == memory.I32:
		a.out = packIntegers(a.out, memory.View[int32](values.Data)[from:to])
	case values.Storage == memory.I64:
		a.out = packIntegers(a.out, memory.View[int64](values.Data)[from:to])
	case values.Storage == memory.F32:
		a.out = packFloats(a.out, memory.View[float32](values.Data)[from:to])
	case values.Storage == memory.F64:
		a.out = packFloats(a.out, memory.View[float64](values.Data)[from:to])
	default:
		for i := from; i < to; i++ {
			a.out = packed.AppendWide(a.out, values.Int(i))
		}
	}
	return nil
}

func (a *assembler) texts(values *memory.Column, from, to int64) error {
	for i := from; i < to; i++ {
		text := values.Str(i)
		if cap(a.out)-len(a.out) < 2*len(text)+tokenRoom { // so it may not fit if all of it is escaped
			if err := a.reserve(packed.TextSize(text)); err != nil {
				return err
			}
		}
		a.out = packed.AppendText(a.out, text)
	}
	return nil
}

func packIntegers[T int32 | int64](out []byte, values []T) []byte {
	room, size := out[:cap(out)], len(out)
	for _, v := range values {
		size += packed.PutInt(room[size:], int64(v))
	}
	return room[:size]
}

func packFloats[T float32 | float64](out []byte, values []T) []byte {
	for _, v := range values {
		out = packed.AppendFloat(out, float64(v))
	}
	return out
}
