package arrowio

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

type number interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | int64 | float32 | float64
}

// converted gives a stored column's numbers as another type, without a call for each row. It is nil for any other column.
// Under a NULL there is a zero, so that equal results have equal bytes.
func converted[T number](c column) []T {
	stored, ok := c.(*memory.Column)
	if !ok {
		return nil
	}
	switch stored.Storage {
	case memory.U8:
		return convert[T, uint8](stored)
	case memory.I8:
		return convert[T, int8](stored)
	case memory.U16:
		return convert[T, uint16](stored)
	case memory.I16:
		return convert[T, int16](stored)
	case memory.U32:
		return convert[T, uint32](stored)
	case memory.I32:
		return convert[T, int32](stored)
	case memory.I64:
		return convert[T, int64](stored)
	case memory.F32:
		return convert[T, float32](stored)
	case memory.F64:
		return convert[T, float64](stored)
	}
	return nil
}

func convert[T, From number](c *memory.Column) []T {
	out := make([]T, c.Len)
	for i, v := range memory.View[From](c.Data)[:c.Len] {
		out[i] = T(v)
	}
	for i, valid := range validity(c, c.Len) {
		if valid == 0 {
			out[i] = 0
		}
	}
	return out
}

func exportInts[T uint8 | int16 | int32 | int64](c column, rows int64) []byte {
	out := converted[T](c)
	if out == nil {
		out = make([]T, rows)
		for i := range rows {
			out[i] = T(c.Int(i).Lo)
		}
	}
	return memory.AsBytes(out)
}

func exportFloats[T float32 | float64](c column, rows int64) []byte {
	out := converted[T](c)
	if out == nil {
		out = make([]T, rows)
		for i := range rows {
			if !c.IsNull(i) {
				out[i] = T(c.Float(i))
			}
		}
	}
	return memory.AsBytes(out)
}

func exportWide(c column, rows int64) []wide.Int {
	out, narrow := make([]wide.Int, rows), converted[int64](c)
	for i, v := range narrow {
		out[i] = wide.From(v)
	}
	for i := int64(len(narrow)); i < rows; i++ {
		if !c.IsNull(i) {
			out[i] = c.Int(i)
		}
	}
	return out
}
