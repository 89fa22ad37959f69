package arrowio

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

const uuidLength = 36

// Schema is the Arrow schema of a result with these column names and types.
func Schema(names []string, types []plan.Type) *arrow.Schema { return SchemaIn("", names, types) }

// SchemaIn is Schema with a time zone other than UTC for showing instants in.
func SchemaIn(timeZone string, names []string, types []plan.Type) *arrow.Schema {
	fields := make([]arrow.Field, len(types))
	for i, t := range types {
		fields[i] = arrowField(names[i], t, timeZone)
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
			limit := textLimit
			switch t := FieldOf(schema.Field(i)).Type; {
			case t.Kind == plan.UUID:
				n = min(n, max(1, limit/uuidLength))
				continue
			case !t.HeldAsBytes():
				continue
			case t.IsNested():
				limit /= 3 // a UUID grows as it becomes text
			}
			if n, _ = fitText(c, from, n, limit); n == 0 {
				return nil, fault.New(fault.Unsupported, "a value in column %q is longer than the %s that Arrow allows; shorten it",
					schema.Field(i).Name, memory.FormatBytes(limit))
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
func fitText(c column, from, n, limit int64) (rows, bytes int64) {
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
		data, err := exportColumn(schema.Field(i), FieldOf(schema.Field(i)).Type, c, c.Len)
		if err != nil {
			return nil, err
		}
		arrays[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(schema, arrays, b.Rows), nil
}

func exportColumn(field arrow.Field, t plan.Type, c column, rows int64) (_ arrow.ArrayData, err error) {
	var values [][]byte
	var inside []arrow.ArrayData
	switch {
	case t.Kind == plan.Null:
		return array.NewNull(int(rows)).Data(), nil
	case t.IsNested():
		values, inside, err = exportParts(field, t, c, rows)
	case t.Kind == plan.UUID:
		values, err = exportValues(field, uuidText{c}, rows)
	default:
		values, err = exportValues(field, c, rows)
	}
	if err != nil {
		return nil, err
	}
	buffers, nulls := []*arrowmem.Buffer{nil}, 0
	if valid := validity(c, rows); valid != nil {
		bits := packBits(valid)
		buffers[0], nulls = arrowmem.NewBufferBytes(bits), int(rows)-bitutil.CountSetBits(bits, 0, int(rows))
	}
	for _, v := range values {
		buffers = append(buffers, arrowmem.NewBufferBytes(v))
	}
	return array.NewData(field.Type, int(rows), buffers, inside, nulls, 0), nil
}

// validity has a byte for each row. It may be nil if none is NULL.
func validity(c column, rows int64) []byte {
	if stored, ok := c.(*memory.Column); ok {
		if stored.Valid == nil {
			return nil
		}
		return stored.Valid.Bytes()[:rows]
	}
	valid := make([]byte, rows)
	for i := range rows {
		valid[i] = byteOf(!c.IsNull(i))
	}
	return valid
}

// exportValues makes the buffers that follow the validity bitmap.
func exportValues(field arrow.Field, c column, rows int64) ([][]byte, error) {
	switch field.Type.ID() {
	case arrow.STRING, arrow.BINARY:
		return exportText(field, c, rows)
	case arrow.BOOL:
		return [][]byte{packBits(exportInts[uint8](c, rows))}, nil
	case arrow.INT8, arrow.UINT8:
		return [][]byte{exportInts[uint8](c, rows)}, nil
	case arrow.INT16, arrow.UINT16:
		return [][]byte{exportInts[int16](c, rows)}, nil
	case arrow.INT32, arrow.UINT32, arrow.DATE32:
		return [][]byte{exportInts[int32](c, rows)}, nil
	case arrow.INT64, arrow.UINT64, arrow.TIMESTAMP, arrow.TIME64:
		return [][]byte{exportInts[int64](c, rows)}, nil
	case arrow.FLOAT32:
		return [][]byte{exportFloats[float32](c, rows)}, nil
	case arrow.FLOAT64:
		return [][]byte{exportFloats[float64](c, rows)}, nil
	}
	out := exportWide(c, rows)
	if field.Type.ID() == arrow.INTERVAL_MONTH_DAY_NANO {
		for i := range out {
			if micros := out[i].Hi; micros > math.MaxInt64/1000 || micros < math.MinInt64/1000 {
				return nil, fault.New(fault.Unsupported, "an interval in column %q has too many hours for Arrow; use days", field.Name)
			}
			out[i].Hi *= 1000
		}
	}
	return [][]byte{memory.AsBytes(out)}, nil
}

func exportText(field arrow.Field, c column, rows int64) ([][]byte, error) {
	_, bytes := fitText(c, 0, rows, math.MaxInt64)
	if bytes > math.MaxInt32 {
		return nil, fault.New(fault.Unsupported, "column %q has more text than Arrow allows in one array; shorten its lists", field.Name)
	}
	offsets, text := make([]int32, rows+1), make([]byte, 0, bytes)
	for i := range rows {
		if !c.IsNull(i) {
			text = append(text, c.Str(i)...)
		}
		offsets[i+1] = int32(len(text))
	}
	return [][]byte{memory.AsBytes(offsets), text}, nil
}

func packBits(flags []byte) []byte {
	bits := make([]byte, (len(flags)+63)/64*8)
	for i, f := range flags {
		bits[i/8] |= min(f, 1) << (i % 8)
	}
	return bits
}
