package parquet

import (
	"bytes"
	"errors"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of parquet.thrift that gqe uses. Package format has them too, but cannot tell a null count or a
// checksum that is zero from one that is absent, and takes several times the memory for a large footer.

type fileMetadata struct {
	Version      int32                              `thrift:"1,required"`
	Schema       thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	NumRows      int64                              `thrift:"3,required"`
	RowGroups    thrift.Slice[rowGroup]             `thrift:"4,required"`
	CreatedBy    string                             `thrift:"6,optional"`
	ColumnOrders thrift.Slice[columnOrder]          `thrift:"7,optional"`
}

type empty struct{}

type columnOrder struct {
	TypeDefined thrift.Null[empty] `thrift:"1,optional"`
	TotalOrder  thrift.Null[empty] `thrift:"2,optional"` // IEEE 754's, for floats
}

type rowGroup struct {
	Columns       thrift.Slice[columnChunk] `thrift:"1,required"`
	TotalByteSize int64                     `thrift:"2,required"`
	NumRows       int64                     `thrift:"3,required"`
}

type columnChunk struct {
	FilePath     string                     `thrift:"1,optional"`
	FileOffset   int64                      `thrift:"2,writezero"`
	Metadata     thrift.Null[chunkMetadata] `thrift:"3,optional"`
	PlacesOffset int64                      `thrift:"4,optional"` // of the offset index
	PlacesSize   int32                      `thrift:"5,optional"`
	BoundsOffset int64                      `thrift:"6,optional"` // of the column index
	BoundsSize   int32                      `thrift:"7,optional"`
	Encryption   thrift.Null[empty]         `thrift:"8,optional"`
}

type chunkMetadata struct {
	Type                 format.Type                   `thrift:"1,required"`
	Encodings            thrift.Slice[format.Encoding] `thrift:"2,required"`
	Path                 thrift.Slice[string]          `thrift:"3,required"`
	Codec                format.CompressionCodec       `thrift:"4,required"`
	NumValues            int64                         `thrift:"5,required"`
	UncompressedSize     int64                         `thrift:"6,required"`
	CompressedSize       int64                         `thrift:"7,required"`
	DataPageOffset       int64                         `thrift:"9,required"`
	DictionaryPageOffset thrift.Null[int64]            `thrift:"11,optional"`
	Statistics           thrift.Null[statistics]       `thrift:"12,optional"`
	BloomOffset          int64                         `thrift:"14,optional"`
}

type statistics struct {
	LegacyMax []byte             `thrift:"1,optional"` // in signed order, whatever the type
	LegacyMin []byte             `thrift:"2,optional"`
	Nulls     thrift.Null[int64] `thrift:"3,optional"`
	Distinct  int64              `thrift:"4,optional"`
	Max       []byte             `thrift:"5,optional"`
	Min       []byte             `thrift:"6,optional"`
	NaNs      thrift.Null[int64] `thrift:"9,optional"`
}

type pageHeader struct {
	Type             format.PageType               `thrift:"1,required"`
	UncompressedSize int32                         `thrift:"2,required"`
	CompressedSize   int32                         `thrift:"3,required"`
	Checksum         thrift.Null[int32]            `thrift:"4,optional"`
	V1               thrift.Null[dataHeaderV1]     `thrift:"5,optional"`
	Dictionary       thrift.Null[dictionaryHeader] `thrift:"7,optional"`
	V2               thrift.Null[dataHeaderV2]     `thrift:"8,optional"`
}

type dataHeaderV1 struct {
	NumValues          int32           `thrift:"1,required"`
	Encoding           format.Encoding `thrift:"2,required"`
	DefinitionEncoding format.Encoding `thrift:"3,required"`
	RepetitionEncoding format.Encoding `thrift:"4,required"`
}

type dictionaryHeader struct {
	NumValues int32           `thrift:"1,required"`
	Encoding  format.Encoding `thrift:"2,required"`
}

type dataHeaderV2 struct {
	NumValues       int32             `thrift:"1,required"`
	Encoding        format.Encoding   `thrift:"4,required"`
	DefinitionBytes int32             `thrift:"5,required"`
	RepetitionBytes int32             `thrift:"6,required"`
	Compressed      thrift.Null[bool] `thrift:"7,optional"`
}

var compact = new(thrift.CompactProtocol)

// unmarshal decodes the struct at the start of b, and gives its length. v may point into b afterwards.
func unmarshal(b []byte, v any) (int, error) {
	in := compact.NewReaderFromBytes(b)
	var r thrift.Reader = in
	if len(b) > harmlessNesting {
		r = &shallowReader{BytesReader: in, size: len(b)}
	}
	err := thrift.NewDecoder(r).Decode(v)
	return in.BytesRead(), err
}

func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	err := thrift.NewEncoder(compact.NewWriter(&b)).Encode(v)
	return b.Bytes(), err
}

// harmlessNesting is a depth that Go's stack takes easily. Each level takes at least a byte of input.
const harmlessNesting = 1 << 16

// shallowReader stops a damaged struct that nests without end. The decoder skips unknown fields by recursion and sets
// no limit, and a stack overflow cannot be recovered from.
type shallowReader struct {
	thrift.BytesReader
	size, calls int
}

// Discard passes on a method that the decoder looks for. Without it, skipping a string would not move the reader.
func (r *shallowReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}

func (r *shallowReader) check(err error) error {
	var frame [1]uintptr
	if r.calls++; r.calls%4096 == 0 && runtime.Callers(harmlessNesting, frame[:]) > 0 {
		return errors.New("it nests too deeply")
	}
	return err
}

func (r *shallowReader) ReadField() (thrift.Field, error) {
	v, err := r.BytesReader.ReadField()
	return v, r.check(err)
}

func (r *shallowReader) ReadList() (thrift.List, error) {
	v, err := r.BytesReader.ReadList()
	if err == nil && int(v.Size) > r.size-r.BytesRead() { // the decoder checks this only for its own readers
		err = io.ErrUnexpectedEOF
	}
	return v, r.check(err)
}

func (r *shallowReader) ReadSet() (thrift.Set, error) {
	v, err := r.ReadList()
	return thrift.Set(v), err
}

func (r *shallowReader) ReadMap() (thrift.Map, error) {
	v, err := r.BytesReader.ReadMap()
	return v, r.check(err)
}
