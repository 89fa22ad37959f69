package main

// #include "arrow.h"
import "C"

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
)

// foreignStream is a borrowed ArrowArrayStream. Arrow's own reader takes only records, and none of Polars' dialect.
type foreignStream struct{ stream unsafe.Pointer }

func unreadable(why *C.char) error {
	return fault.New(fault.Query, "the Arrow stream failed: %s", C.GoString(why))
}

func (s foreignStream) field() (arrow.Field, error) {
	var theirs, standard C.struct_ArrowSchema
	if why := C.stream_schema((*C.struct_ArrowArrayStream)(s.stream), &theirs); why != nil {
		return arrow.Field{}, unreadable(why)
	}
	defer cdata.ReleaseCArrowSchema((*cdata.CArrowSchema)(unsafe.Pointer(&theirs)))
	C.standard_schema(&theirs, &standard)
	field, err := cdata.ImportCArrowField((*cdata.CArrowSchema)(unsafe.Pointer(&standard)))
	if err != nil {
		return field, fault.New(fault.Unsupported, "the Arrow schema cannot be read: %w; cast or drop that column", err)
	}
	return field, nil
}

// next is nil at the end.
func (s foreignStream) next(t arrow.DataType) (arrow.Array, error) {
	var theirs C.struct_ArrowArray
	if why := C.stream_next((*C.struct_ArrowArrayStream)(s.stream), &theirs); why != nil {
		return nil, unreadable(why)
	} else if theirs.release == nil {
		return nil, nil
	}
	moved := (*cdata.CArrowArray)(unsafe.Pointer(&theirs))
	defer cdata.ReleaseCArrowArray(moved) // which does nothing once it has been imported
	dropNullBuffers(&theirs, t)
	a, err := cdata.ImportCArrayWithType(moved, t)
	if err != nil {
		return nil, fault.New(fault.Corrupt, "the Arrow data cannot be read: %w", err)
	}
	return a, nil
}

// dropNullBuffers hides the buffer that Polars gives an array of the null type, which should have none.
func dropNullBuffers(a *C.struct_ArrowArray, t arrow.DataType) {
	if t.ID() == arrow.NULL {
		a.n_buffers = 0
	} else if nested, ok := t.(arrow.NestedType); ok && int(a.n_children) == nested.NumFields() {
		children := unsafe.Slice(a.children, a.n_children)
		for i, f := range nested.Fields() {
			dropNullBuffers(children[i], f.Type)
		}
	}
}

func exportStream(r *records, stream unsafe.Pointer) error {
	shared := &records{schema: r.schema}
	defer shared.release()
	for _, b := range r.batches {
		shared.batches = append(shared.batches, pinned(b))
	}
	reader, err := array.NewRecordReader(r.schema, shared.batches)
	if err != nil {
		return err
	}
	defer reader.Release() // the stream takes a reference of its own
	cdata.ExportRecordReader(reader, (*cdata.CArrowArrayStream)(stream))
	C.guard_stream((*C.struct_ArrowArrayStream)(stream))
	return nil
}

// pinned is a view of b whose buffers C may hold. Each column goes by itself, so that keeping one does not keep all.
func pinned(b arrow.RecordBatch) arrow.RecordBatch {
	columns := make([]arrow.Array, b.NumCols())
	for i, c := range b.Columns() {
		c.Retain()
		p := &pins{source: c}
		p.buffers.Store(1)
		data := p.view(c.Data())
		columns[i] = array.MakeFromData(data)
		defer columns[i].Release()
		data.Release()
		p.Free(nil)
	}
	return array.NewRecordBatch(b.Schema(), columns, b.NumRows())
}

// pins holds an array in place until the last buffer of its view is released, which it hears of by being their allocator.
type pins struct {
	memory.Allocator
	source  arrow.Array
	pinner  runtime.Pinner
	buffers atomic.Int64
}

func (p *pins) Free([]byte) {
	if p.buffers.Add(-1) == 0 {
		p.pinner.Unpin()
		p.source.Release()
	}
}

func (p *pins) view(data arrow.ArrayData) *array.Data {
	buffers := make([]*memory.Buffer, len(data.Buffers()))
	defer memory.ReleaseBuffers(buffers)
	for i, b := range data.Buffers() {
		if b != nil && b.Len() > 0 {
			p.pinner.Pin(&b.Bytes()[0])
			p.buffers.Add(1)
			buffers[i] = memory.NewBufferWithAllocator(b.Bytes(), p)
		} else if b != nil {
			buffers[i] = memory.NewBufferBytes(nil)
		}
	}
	children := make([]arrow.ArrayData, len(data.Children()))
	for i, child := range data.Children() {
		children[i] = p.view(child)
		defer children[i].Release()
	}
	view := array.NewData(data.DataType(), data.Len(), buffers, children, data.NullN(), data.Offset())
	if data.DataType().ID() == arrow.DICTIONARY {
		entries := p.view(data.Dictionary())
		defer entries.Release()
		view.SetDictionary(entries)
	}
	return view
}
