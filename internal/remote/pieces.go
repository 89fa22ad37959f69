package remote

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// InMessages hands send the rows of a record in slices of at most about MessageBytes, unless one row is larger. It lends each.
func InMessages(record arrow.RecordBatch, send func(arrow.RecordBatch) error) error {
	var size int64
	for _, column := range record.Columns() {
		size += wireBytes(column)
	}
	rows := record.NumRows()
	pieces := min(size/MessageBytes+1, rows)
	if pieces <= 1 {
		return send(record)
	}
	for i := range pieces {
		slice := record.NewSlice(rows*i/pieces, rows*(i+1)/pieces)
		err := InMessages(slice, send) // its strings may be longer than the others'
		if slice.Release(); err != nil {
			return err
		}
	}
	return nil
}

// wireBytes counts only a slice's own rows, where Arrow's measures count the buffers that it shares.
func wireBytes(a arrow.Array) int64 {
	rows := int64(a.Len())
	if fixed, ok := a.DataType().(arrow.FixedWidthDataType); ok {
		return rows * int64(fixed.BitWidth()+1) / 8
	}
	if text, ok := a.(array.BinaryLike); ok && rows > 0 {
		return int64(len(text.ValueBytes())) + rows*33/8
	}
	return 16 * rows
}
