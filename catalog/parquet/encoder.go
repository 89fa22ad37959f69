package parquet

import (
	"bytes"
	"context"
	"math"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// A data page ends at whichever of these comes first. A page is what a reader can skip, or give to one block of GPU threads.
const (
	pageRows  = 1 << 14
	pageBytes = 1 << 19
)

// groupEncoder encodes one row group in memory. The offsets in its metadata count from the group's first byte.
type groupEncoder struct {
	r memory.Reservation
	compressor
	group   rowGroup
	indexes []pageIndex // of the finished chunks
	index   pageIndex
	bytes   []byte // in out

	out, page, packed, small scratch
}

func newGroupEncoder(r memory.Reservation, c compressor, rows int64) *groupEncoder {
	s := scratch{from: r}
	return &groupEncoder{r: r, compressor: c, group: rowGroup{NumRows: rows}, out: s, page: s, packed: s, small: s}
}

func (e *groupEncoder) release() {
	for _, s := range []*scratch{&e.out, &e.page, &e.packed, &e.small} {
		s.release()
	}
}

func (e *groupEncoder) addColumn(ctx context.Context, source catalog.Source, part, field int, leaves []leaf) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if source.Fields()[field].Type.IsNested() {
		return e.addNested(ctx, source, part, field, leaves)
	}
	as := &leaves[0].element
	c, err := source.Read(ctx, part, field, e.r)
	if err != nil {
		return err
	}
	defer c.Release()
	p := &prepared{r: e.r, physical: as.Type.V}
	defer p.release()
	if err := p.prepare(c, source.Fields()[field]); err != nil {
		return err
	}
	start := int64(len(e.bytes))
	m := chunkMetadata{
		Type: as.Type.V, Encodings: []format.Encoding{format.Plain, format.RLE}, Path: []string{as.Name}, Codec: e.codec,
		NumValues: c.Len, Statistics: thrift.New(p.stats),
	}
	if p.dictionary != nil {
		m.Encodings, m.DictionaryPageOffset = append(m.Encodings, format.RLEDictionary), thrift.New(start)
		if err := e.addDictionaryPage(&m, p); err != nil {
			return err
		}
	}
	m.DataPageOffset = int64(len(e.bytes))
	for from := int64(0); from < c.Len; {
		n := min(pageRows, c.Len-from)
		for n > 1 && plainBound(p.rows, from, n) > pageBytes {
			n /= 2
		}
		if err := e.addDataPage(&m, p, from, n); err != nil {
			return err
		}
		e.index.describe(p, from, n)
		from += n
	}
	e.addChunk(m, start)
	return nil
}

// addChunk records the chunk whose pages lie from start to the end.
func (e *groupEncoder) addChunk(m chunkMetadata, start int64) {
	m.CompressedSize = int64(len(e.bytes)) - start
	e.group.Columns = append(e.group.Columns, columnChunk{Metadata: thrift.New(m)})
	e.group.TotalByteSize += m.UncompressedSize
	e.indexes, e.index = append(e.indexes, e.index), pageIndex{}
}

func (e *groupEncoder) addDictionaryPage(m *chunkMetadata, p *prepared) error {
	n := p.dictionary.Len
	body, err := e.page.resize(plainBound(p.dictionary, 0, n), 0)
	if err != nil {
		return err
	}
	h := pageHeader{Type: format.DictionaryPage, Dictionary: thrift.New(dictionaryHeader{int32(n), format.Plain})}
	return e.addPage(m, h, appendPlain(body[:0], p.dictionary, p.physical))
}

func (e *groupEncoder) addDataPage(m *chunkMetadata, p *prepared, from, n int64) error {
	body, err := e.page.resize(2*hybridBound(int(n))+plainBound(p.rows, from, n), 0)
	if err != nil {
		return err
	}
	small, err := sized[uint32](&e.small, int(n)+8)
	if err != nil {
		return err
	}
	rows := p.rows.Slice(from, n)
	defer rows.Release()
	valid := rows.Valid.Bytes()
	if body = body[:4]; bytes.IndexByte(valid, 0) < 0 {
		body = appendRun(body, 1, int(n), 1)
	} else {
		body = appendHybrid(body, widen(small, valid, nil), 1)
	}
	le.PutUint32(body, uint32(len(body)-4))
	encoding := format.Plain
	if p.dictionary == nil {
		body = appendPlain(body, rows, p.physical)
	} else {
		width := max(1, bits.Len64(uint64(p.dictionary.Len-1)))
		encoding, body = format.RLEDictionary, append(body, byte(width))
		if rows.Storage == memory.U8 {
			body = appendHybrid(body, widen(small, rows.Data.Bytes(), valid), width)
		} else {
			body = appendHybrid(body, widen(small, memory.View[uint16](rows.Data), valid), width)
		}
	}
	return e.addValues(m, encoding, from, int(n), body)
}

// addValues adds a data page of so many values, which starts with that row of the group.
func (e *groupEncoder) addValues(m *chunkMetadata, encoding format.Encoding, row int64, values int, body []byte) error {
	start := len(e.bytes)
	h := pageHeader{Type: format.DataPage, V1: thrift.New(dataHeaderV1{int32(values), encoding, format.RLE, format.RLE})}
	err := e.addPage(m, h, body)
	place := format.PageLocation{Offset: int64(start), CompressedPageSize: int32(len(e.bytes) - start), FirstRowIndex: row}
	e.index.places.PageLocations = append(e.index.places.PageLocations, place)
	return err
}

// widen copies the values that are not NULL to the start of out.
func widen[T uint8 | uint16](out []uint32, in []T, valid []byte) []uint32 {
	n := 0
	for i, v := range in {
		if out[n] = uint32(v); valid == nil || valid[i] != 0 {
			n++
		}
	}
	return out[:n]
}

func (e *groupEncoder) addPage(m *chunkMetadata, h pageHeader, body []byte) error {
	if compressedBound(len(body)) > math.MaxInt32 {
		return fault.New(fault.Unsupported, "a string in column %q is too long for a Parquet page; shorten it", m.Path[0])
	}
	room, err := e.packed.resize(compressedBound(len(body)), 0)
	if err != nil {
		return err
	}
	packed, err := e.compress(room, body)
	if err != nil {
		return err
	}
	h.UncompressedSize, h.CompressedSize = int32(len(body)), int32(len(packed))
	header, err := marshal(&h)
	if err != nil {
		return err
	}
	at := len(e.bytes)
	if e.bytes, err = e.out.resize(at+len(header)+len(packed), at); err != nil {
		return err
	}
	copy(e.bytes[at+copy(e.bytes[at:], header):], packed)
	m.UncompressedSize += int64(len(header) + len(body))
	return nil
}
