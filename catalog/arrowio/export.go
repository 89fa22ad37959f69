package arrowio

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Schema is the Arrow schema of a result with these column names and types.
func Schema(names []string, types []plan.Type) *arrow.Schema {
	fields := make([]arrow.Field, len(types))
	for i, t := range types {
		fields[i] = arrow.Field{Name: names[i], Type: arrowType(t), Nullable: true}
		if t.Kind == plan.Int128 {
			fields[i].Metadata = arrow.NewMetadata([]string{typeKey}, []string{t.String()})
		}
	}
	return arrow.NewSchema(fields, nil)
}

// Export copies a borrowed host batch into records of schema, which came from Schema. There is more than one only if a
// column has more text than 32-bit offsets address, and none for no rows. The records lie in the Go heap.
func Export(schema *arrow.Schema, b *memory.Batch) ([]arrow.RecordBatch, error) {
	return export(schema, b, math.MaxInt32)
}

func export(schema *arrow.Schema, b *memory.Batch, textLimit int64) ([]arrow.RecordBatch, error) {
	var records []arrow.RecordBatch
	for from := int64(0); from < b.Rows; {
		n := b.Rows - from
		for i, c := range b.Columns {
			if schema.Field(i).Type.ID() != arrow.STRING {
				continue
			}
			if n, _ = fitText(c, from, n, textLimit); n == 0 {
				return nil, fault.New(fault.Unsupported, "a string in column %q is longer than the %s that Arrow allows; shorten it",
					schema.Field(i).Name, memory.FormatBytes(textLimit))
			}
		}
		piece := b.Slice(from, n)
		record, err := exportRecord(schema, piece)
		piece.Release()
		if err != nil {
			return nil, err
		}
		records = append(records, record)
		from += n
	}
	return records, nil
}

// fitText counts how many of n rows have at most limit bytes of strings between them, and those bytes.
func fitText(c *memory.Column, from, n, limit int64) (rows, bytes int64) {
	for ; rows < n; rows++ {
		if c.IsNull(from + rows) {
			continue
		}
		size := int64(len(c.Str(from + rows)))
		if bytes+size > limit {
			break
		}
		bytes += size
	}
	return rows, bytes
}

func exportRecord(schema *arrow.Schema, b *memory.Batch) (arrow.RecordBatch, error) {
	arrays := make([]arrow.Array, len(b.Columns))
	for i, c := range b.Columns {
		field := schema.Field(i)
		if field.Type.ID() == arrow.NULL {
			arrays[i] = array.NewNull(int(c.Len))
			continue
		}
		values, err := exportValues(field, c)
		if err != nil {
			return nil, err
		}
		buffers, nulls := []*arrowmem.Buffer{nil}, 0
		if c.Valid != nil {
			bits := packBits(c.Valid.Bytes()[:c.Len])
			buffers[0], nulls = arrowmem.NewBufferBytes(bits), int(c.Len)-bitutil.CountSetBits(bits, 0, int(c.Len))
		}
		for _, v := range values {
			buffers = append(buffers, arrowmem.NewBufferBytes(v))
		}
		arrays[i] = array.MakeFromData(array.NewData(field.Type, int(c.Len), buffers, nil, nulls, 0))
	}
	return array.NewRecordBatch(schema, arrays, b.Rows), nil
}

// exportValues makes the buffers that follow the validity bitmap.
func exportValues(field arrow.Field, c *memory.Column) ([][]byte, error) {
	switch field.Type.ID() {
	case arrow.STRING:
		return exportText(c), nil
	case arrow.BOOL:
		return [][]byte{packBits(exportInts[uint8](c))}, nil
	case arrow.INT8, arrow.UINT8:
		return [][]byte{exportInts[uint8](c)}, nil
	case arrow.INT16, arrow.UINT16:
		return [][]byte{exportInts[int16](c)}, nil
	case arrow.INT32, arrow.UINT32, arrow.DATE32:
		return [][]byte{exportInts[int32](c)}, nil
	case arrow.INT64, arrow.UINT64, arrow.TIMESTAMP:
		return [][]byte{exportInts[int64](c)}, nil
	case arrow.FLOAT32:
		return [][]byte{exportFloats[float32](c)}, nil
	case arrow.FLOAT64:
		return [][]byte{exportFloats[float64](c)}, nil
	}
	out := make([]wide.Int, c.Len)
	for i := range c.Len {
		if c.IsNull(i) {
			continue
		}
		out[i] = c.Int(i)
		if field.Type.ID() == arrow.INTERVAL_MONTH_DAY_NANO {
			if micros := out[i].Hi; micros > math.MaxInt64/1000 || micros < math.MinInt64/1000 {
				return nil, fault.New(fault.Query, "an interval in column %q has too many hours for Arrow; use days", field.Name)
			}
			out[i].Hi *= 1000
		}
	}
	return [][]byte{memory.AsBytes(out)}, nil
}

func exportInts[T uint8 | int16 | int32 | int64](c *memory.Column) []byte {
	out := make([]T, c.Len)
	for i := range c.Len {
		out[i] = T(c.Int(i).Lo)
	}
	return memory.AsBytes(out)
}

func exportFloats[T float32 | float64](c *memory.Column) []byte {
	out := make([]T, c.Len)
	for i := range c.Len {
		if !c.IsNull(i) {
			out[i] = T(c.Float(i))
		}
	}
	return memory.AsBytes(out)
}

func exportText(c *memory.Column) [][]byte {
	_, bytes := fitText(c, 0, c.Len, math.MaxInt64)
	offsets, text := make([]int32, c.Len+1), make([]byte, 0, bytes)
	for i := range c.Len {
		if !c.IsNull(i) {
			text = append(text, c.Str(i)...)
		}
		offsets[i+1] = int32(len(text))
	}
	return [][]byte{memory.AsBytes(offsets), text}
}

func packBits(flags []byte) []byte {
	bits := make([]byte, (len(flags)+63)/64*8)
	for i, f := range flags {
		bits[i/8] |= min(f, 1) << (i % 8)
	}
	return bits
}
