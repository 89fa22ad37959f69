package records

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

const reservation = "records"

// values is a column on its way between Arrow and a device. It lends a row's bytes, or reports false for a NULL.
type values func(row int) ([]byte, bool)

var booleans = map[bool][]byte{false: {0}, true: {1}}

// read borrows an array that has rows.
func (l layout) read(a arrow.Array) values {
	var value func(int) []byte
	switch a := a.(type) {
	case *array.Dictionary:
		entries := l.read(a.Dictionary())
		return func(row int) ([]byte, bool) {
			if a.IsNull(row) {
				return nil, false
			}
			return entries(a.GetValueIndex(row))
		}
	case *array.Boolean:
		value = func(row int) []byte { return booleans[a.Value(row)] }
	case interface{ Value(int) []byte }:
		value = a.Value
	case interface{ Value(int) string }:
		value = func(row int) []byte { s := a.Value(row); return unsafe.Slice(unsafe.StringData(s), len(s)) }
	default:
		data := a.Data()
		value = func(row int) []byte { return data.Buffers()[1].Bytes()[(data.Offset()+row)*l.width:][:l.width] }
	}
	return func(row int) ([]byte, bool) {
		if a.IsNull(row) {
			return nil, false
		}
		return value(row), true
	}
}

// upload copies so many rows, from the first, to a device.
func (l layout) upload(to memory.Space, from values, first, rows int) (_ *memory.Column, err error) {
	c, width := &memory.Column{Storage: l.storage, Len: int64(rows), Tight: l.storage.IsText()}, int(l.storage.Width())
	data, valid := make([]byte, (rows+1)*width), make([]byte, rows)
	var text []byte
	for i := range rows {
		value, ok := from(first + i)
		if ok {
			valid[i] = 1
		}
		if c.Tight {
			text = append(text, value...)
			binary.LittleEndian.PutUint64(data[(i+1)*width:], uint64(len(text)))
		} else {
			copy(data[i*width:], value)
		}
	}
	if c.Tight {
		c.Text, err = memory.Upload(to, reservation, text)
	} else if data = data[:rows*width]; l.storage.IsInteger() {
		c.Range = l.storage.Range()
	}
	if err == nil {
		c.Data, err = memory.Upload(to, reservation, data)
	}
	if err == nil && slices.Contains(valid, 0) {
		c.Valid, err = memory.Upload(to, reservation, valid)
	}
	if err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

// download copies a sealed column, which it borrows, from a device.
func (l layout) download(from memory.Space, c *memory.Column) (values, error) {
	var parts [3][]byte
	for i, b := range [...]*memory.Buffer{c.Data, c.Text, c.Valid} {
		if b != nil {
			parts[i] = make([]byte, b.Size())
			if err := from.Read(parts[i], b, 0); err != nil {
				return nil, err
			}
		}
	}
	data, text, valid, width := parts[0], parts[1], parts[2], int(c.Storage.Width())
	offset := func(row int) uint64 {
		if c.Storage == memory.Text32 {
			return uint64(binary.LittleEndian.Uint32(data[4*row:]))
		}
		return binary.LittleEndian.Uint64(data[8*row:])
	}
	return func(row int) ([]byte, bool) {
		switch {
		case valid != nil && valid[row] == 0:
			return nil, false
		case c.Storage.IsText():
			return text[offset(row):offset(row+1)], true
		}
		return data[row*width:][:l.width], true
	}, nil
}

// array copies so many rows into the Go heap.
func (l layout) array(from values, rows int) arrow.Array {
	id, nulls := l.out.Type.ID(), 0
	valid, data := make([]byte, (rows+7)/8), make([]byte, rows*l.width)
	var offsets []byte
	mark := func() {
		if arrow.IsLargeBinaryLike(id) {
			offsets = binary.LittleEndian.AppendUint64(offsets, uint64(len(data)))
		} else if l.width == 0 {
			offsets = binary.LittleEndian.AppendUint32(offsets, uint32(len(data)))
		}
	}
	for row := range rows {
		mark()
		value, ok := from(row)
		switch bitutil.SetBitTo(valid, row, ok); {
		case !ok:
			nulls++
		case id == arrow.BOOL:
			bitutil.SetBitTo(data, row, value[0] != 0)
		case l.width == 0:
			data = append(data, value...)
		default:
			copy(data[row*l.width:], value)
		}
	}
	buffers := []*arrowmem.Buffer{arrowmem.NewBufferBytes(valid), arrowmem.NewBufferBytes(data)}
	if mark(); l.width == 0 {
		buffers = slices.Insert(buffers, 1, arrowmem.NewBufferBytes(offsets))
	}
	return array.MakeFromData(array.NewData(l.out.Type, rows, buffers, nil, nulls, 0))
}

// readRecord borrows a record, which must have these columns as they go in or as they come out.
func readRecord(columns []layout, record arrow.RecordBatch) ([]values, error) {
	if record == nil || int(record.NumCols()) != len(columns) {
		return nil, fault.New(fault.Query, "the record must have %d columns; give every record the shuffle's schema", len(columns))
	}
	all := make([]values, len(columns))
	for i, l := range columns {
		if t := record.Column(i).DataType(); !arrow.TypeEqual(t, l.in) && !arrow.TypeEqual(t, l.out.Type) {
			return nil, fault.New(fault.Query, "column %q is %s, not %s; give every record the shuffle's schema", l.out.Name, t, l.in)
		}
		all[i] = l.read(record.Column(i))
	}
	return all, nil
}

func uploadBatch(to memory.Space, columns []layout, from []values, first, rows int) (*memory.Batch, error) {
	b := &memory.Batch{Rows: int64(rows)}
	for i, l := range columns {
		c, err := l.upload(to, from[i], first, rows)
		if err != nil {
			b.Release()
			return nil, err
		}
		b.Columns = append(b.Columns, c)
	}
	return b, nil
}
