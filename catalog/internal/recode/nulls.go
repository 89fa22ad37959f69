package recode

import (
	"bytes"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// TidyNulls counts the NULLs of a column that the caller owns, and drops Valid if there are none. Otherwise it overwrites
// each number or code under a NULL with one of the column's real values, or 0 if it has none, so that no later loop need
// look at Valid.
func TidyNulls(c *memory.Column) (nulls int64) {
	if c.Valid == nil {
		return 0
	}
	valid := c.Valid.Bytes()[:c.Len]
	nulls = int64(bytes.Count(valid, []byte{0}))
	switch width := c.Storage.Width(); {
	case nulls == 0:
		c.Valid.Release()
		c.Valid = nil
	case c.Storage.IsText():
	case width == 1:
		cover[uint8](c, valid)
	case width == 2:
		cover[uint16](c, valid)
	case width == 4:
		cover[uint32](c, valid)
	case width == 8:
		cover[uint64](c, valid)
	default:
		cover[wide.Int](c, valid)
	}
	return nulls
}

func cover[T any](c *memory.Column, valid []byte) {
	values := memory.View[T](c.Data)[:len(valid)]
	choice := [2]T{}
	if first := bytes.IndexByte(valid, 1); first >= 0 {
		choice[0] = values[first]
	}
	for i, ok := range valid {
		choice[1] = values[i]
		values[i] = choice[ok&1]
	}
}
