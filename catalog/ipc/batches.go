package ipc

import (
	"fmt"
	"io"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// How a file and a stream start.
const (
	FileMagic   = "ARROW1"
	StreamMagic = "\xff\xff\xff\xff"
)

// eachBatch lends visit the schema, and then each batch once it is known to be sound.
func eachBatch(f *input.File, host *memory.Pool, begin func(*arrow.Schema) error, visit func(arrow.RecordBatch) error) (err error) {
	room := &allocator{from: host.Reserve("reading " + f.Name), live: map[*byte]*memory.Buffer{}}
	place := f.Name
	defer func() {
		if p := recover(); p != nil { // the library's way with some damage
			if err, _ = p.(error); err == nil {
				err = fmt.Errorf("%v", p)
			}
		}
		if room.close(); room.failure != nil {
			err = fault.New(fault.Resource, "%s is damaged, or too large: %w", place, room.failure)
		} else if err != nil {
			err = input.Damaged(place, err)
		}
	}()
	r, err := newReader(f, room)
	if err != nil {
		return err
	}
	if err := begin(r.Schema()); err != nil {
		return err
	}
	for i := 1; ; i++ {
		place = fmt.Sprintf("batch %d of %s", i, f.Name)
		batch, err := r.Read()
		if err == io.EOF { //nolint:errorlint // one that is wrapped means a message was cut short
			return nil
		} else if err != nil {
			return err
		}
		for _, column := range batch.Columns() {
			mendNulls(column.Data())
		}
		if err := array.ValidateRecordFull(batch); err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
}

// mendNulls gives arrays of the NULL type the empty buffer that the library's reader leaves out, and its validator asks for.
func mendNulls(of arrow.ArrayData) {
	data, _ := of.(*array.Data)
	if data == nil {
		return
	} else if data.DataType().ID() == arrow.NULL {
		data.Reset(arrow.Null, data.Len(), []*arrowmemory.Buffer{nil}, nil, data.Len(), 0)
	}
	mendNulls(data.Dictionary())
	for _, child := range data.Children() {
		mendNulls(child)
	}
}

type reader interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

func newReader(f *input.File, room *allocator) (reader, error) {
	options := []ipc.Option{ipc.WithAllocator(room), ipc.WithMetadataSizeLimit(f.Size), ipc.WithBodySizeLimit(f.Size)}
	whole := io.NewSectionReader(f, 0, f.Size)
	if head, err := f.Text(0, int64(len(FileMagic))); err != nil {
		return nil, err
	} else if head == FileMagic {
		verifyFile(f)
		return ipc.NewFileReader(whole, options...)
	}
	verifyStream(f)
	return ipc.NewReader(whole, options...)
}

// allocator holds the library to the budget, whatever sizes a file claims. It can fail only by panicking.
type allocator struct {
	from    memory.Reservation
	mu      sync.Mutex
	live    map[*byte]*memory.Buffer
	failure error
}

func (a *allocator) Allocate(size int) []byte {
	if size <= 0 || size > 1<<50 {
		return make([]byte, min(size, -size)) // which panics unless it is 0
	}
	b, err := a.from.Alloc(int64(size))
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil {
		a.failure = err
		panic(err)
	}
	clear(b.Bytes())
	a.live[&b.Bytes()[0]] = b
	return b.Bytes()
}

func (a *allocator) Reallocate(size int, old []byte) []byte {
	defer a.Free(old)
	made := a.Allocate(size)
	copy(made, old)
	return made
}

func (a *allocator) Free(bytes []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.live[unsafe.SliceData(bytes)].Release()
	delete(a.live, unsafe.SliceData(bytes))
}

func (a *allocator) close() {
	for _, b := range a.live {
		b.Release()
	}
}
