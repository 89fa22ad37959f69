package memory

import (
	"unsafe"

	"github.com/gqe/gqe/internal/wide"
)

// These read one row of a host column. They switch on the storage each time, so inner loops use View instead.

// IsNull reports whether row i is NULL.
func (c *Column) IsNull(i int64) bool { return c.Valid != nil && c.Valid.Bytes()[i] == 0 }

// Int is row i of an integer column.
func (c *Column) Int(i int64) wide.Int {
	switch c.Storage {
	case U8:
		return wide.From(int64(View[uint8](c.Data)[i]))
	case I8:
		return wide.From(int64(View[int8](c.Data)[i]))
	case U16:
		return wide.From(int64(View[uint16](c.Data)[i]))
	case I16:
		return wide.From(int64(View[int16](c.Data)[i]))
	case U32:
		return wide.From(int64(View[uint32](c.Data)[i]))
	case I32:
		return wide.From(int64(View[int32](c.Data)[i]))
	case I64:
		return wide.From(View[int64](c.Data)[i])
	default:
		return View[wide.Int](c.Data)[i]
	}
}

// Float is row i of an F32 or F64 column.
func (c *Column) Float(i int64) float64 {
	if c.Storage == F32 {
		return float64(View[float32](c.Data)[i])
	}
	return View[float64](c.Data)[i]
}

// Str is row i of a text, Refs or dictionary column. It is valid until the column is released.
func (c *Column) Str(i int64) string {
	var text []byte
	switch c.Storage {
	case Refs:
		return View[string](c.Data)[i]
	case Text32:
		offsets := View[uint32](c.Data)
		text = c.Text.Bytes()[offsets[i]:offsets[i+1]]
	case Text64:
		offsets := View[int64](c.Data)
		text = c.Text.Bytes()[offsets[i]:offsets[i+1]]
	default:
		return c.Dict.Str(c.Int(i).Int64())
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}
