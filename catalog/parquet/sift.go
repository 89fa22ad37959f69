package parquet

import (
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// This file reads bloom filters and the page index. Both are optional, so one that makes no sense is passed over.

const (
	maxIndexBytes  = 4 << 20
	maxBloomProbes = 64 // each is a read, and among more values one nearly always seems to be there
)

// indexes is where a chunk's lie in its file. An offset is 0 for one that it lacks.
type indexes struct {
	bloom, places, bounds  int64
	placesSize, boundsSize int32
}

func indexesOf(c *columnChunk) indexes {
	return indexes{c.Metadata.V.BloomOffset, c.PlacesOffset, c.BoundsOffset, c.PlacesSize, c.BoundsSize}
}

// bloomHeader's unions are each Valid only for the one choice that gqe knows: split blocks, XXH64, and no compression.
type bloomHeader struct {
	Bytes       int32       `thrift:"1,required"`
	Algorithm   firstChoice `thrift:"2,required"`
	Hash        firstChoice `thrift:"3,required"`
	Compression firstChoice `thrift:"4,required"`
}

type firstChoice struct {
	First thrift.Null[empty] `thrift:"1,optional"`
}

// Unwanted implements catalog.Sifter.
func (s *source) Unwanted(part int, bounds []catalog.Bound) (rows []catalog.Rows) {
	p := s.parts[part]
	f := s.files[p.file]
	g := &f.groups[p.group]
	bounds = slices.DeleteFunc(slices.Clone(bounds), func(b catalog.Bound) bool {
		k, ok := s.asStored(part, b.Field)
		return !ok || f.columns[k].Type.IsNested() || g.chunks[k].indexes.bloom == 0 && g.chunks[k].indexes.bounds == 0
	})
	if len(bounds) == 0 {
		return nil
	}
	in, err := f.reopen()
	if err != nil {
		return nil // the read will say so
	}
	defer closeInput(in)
	defer recoverDamage(&err)
	for _, b := range bounds {
		k, _ := s.asStored(part, b.Field)
		x := indexReader{in, f, &f.columns[k], &g.chunks[k]}
		if x.lacks(b.Wanted()) {
			return []catalog.Rows{{To: s.rows[part]}}
		}
		for _, page := range x.unwantedPages(b.Wanted(), g.rows) {
			rows = append(rows, catalog.Rows{From: page.From - p.from, To: page.To - p.from})
		}
	}
	return rows
}

// indexReader reads the indexes of one chunk.
type indexReader struct {
	in     io.ReaderAt
	file   *file
	column *column
	chunk  *chunk
}

// decode reads a struct of at most so many bytes, and gives its length, or 0 if it is not sound.
func (x indexReader) decode(offset int64, size int32, v any) int64 {
	if offset <= 0 || offset >= x.file.dataEnd || size <= 0 || size > maxIndexBytes {
		return 0
	}
	b := make([]byte, min(int64(size), x.file.dataEnd-offset))
	if _, err := x.in.ReadAt(b, offset); err != nil {
		return 0
	}
	n, err := unmarshal(b, v)
	if err != nil {
		return 0
	}
	return int64(n)
}

// lacks reports whether the bloom filter shows that the chunk has none of the values.
func (x indexReader) lacks(values wanted.Set) bool {
	points, ok := values.Points()
	if !ok || len(points) > maxBloomProbes || values.Null && !x.chunk.declared.NoNulls {
		return false
	}
	var h bloomHeader
	n := x.decode(x.chunk.indexes.bloom, 256, &h)
	start, size := x.chunk.indexes.bloom+n, int64(h.Bytes)
	if n == 0 || !h.Algorithm.First.Valid || !h.Hash.First.Valid || !h.Compression.First.Valid ||
		size <= 0 || size%bloom.BlockSize != 0 || size > x.file.dataEnd-start {
		return false
	}
	return !slices.ContainsFunc(points, func(v plan.Value) bool {
		stored, ok := x.column.onlySpelling(v)
		if !ok {
			return true
		}
		found, err := bloom.CheckSplitBlock(io.NewSectionReader(x.in, start, size), size, bloom.XXH64{}.Sum64(stored))
		return found || err != nil
	})
}

// onlySpelling gives the bytes that a bloom filter hashes for v, unless several stored values would be read as equal to it.
func (c *column) onlySpelling(v plan.Value) (_ []byte, ok bool) {
	switch c.physical {
	case format.ByteArray:
		return []byte(v.Str), c.Type.HeldAsBytes()
	case format.Float:
		return le.AppendUint32(nil, math.Float32bits(float32(v.Float))), v.Float != 0 && !math.IsNaN(v.Float)
	case format.Double:
		return le.AppendUint64(nil, math.Float64bits(v.Float)), v.Float != 0 && !math.IsNaN(v.Float)
	case format.Int32, format.Int64:
		b := le.AppendUint64(nil, v.Int.Lo)[:c.width]
		back, ok := c.integer(b)
		return b, ok && back == v.Int && (c.form == pipeline.Signed || c.Type.IsInteger())
	default:
		return nil, false
	}
}

// unwantedPages gives the rows of the pages whose statistics rule out the values, in a chunk of so many rows.
func (x indexReader) unwantedPages(values wanted.Set, rows int64) (pages []catalog.Rows) {
	var bounds format.ColumnIndex
	at, whole := x.chunk.indexes, x.chunk.declared
	if x.decode(at.bounds, at.boundsSize, &bounds) == 0 {
		return nil
	}
	n := len(bounds.NullPages)
	if len(bounds.MinValues) != n || len(bounds.MaxValues) != n {
		return nil
	}
	counted := len(bounds.NullCounts) == n
	var unwanted []int
	for i, allNull := range bounds.NullPages {
		d := catalog.Declared{AllNull: allNull, NoNulls: whole.NoNulls || counted && bounds.NullCounts[i] == 0}
		if allNull && (d.NoNulls || counted && bounds.NullCounts[i] < 0) {
			return nil // some writers call a page NULL when they have no bounds for it
		}
		if x.column.limit(&d, bounds.MinValues[i], bounds.MaxValues[i], x.chunk.trust); !d.Allows(values) {
			unwanted = append(unwanted, i)
		}
	}
	var places format.OffsetIndex
	if len(unwanted) == 0 || x.decode(at.places, at.placesSize, &places) == 0 || len(places.PageLocations) != n {
		return nil
	}
	starts := make([]int64, n, n+1)
	for i, p := range places.PageLocations {
		starts[i] = p.FirstRowIndex
	}
	if starts = append(starts, rows); starts[0] != 0 || !slices.IsSorted(starts) {
		return nil
	}
	for _, i := range unwanted {
		if bounds.NullPages[i] && counted && bounds.NullCounts[i] != starts[i+1]-starts[i] {
			return nil
		}
		pages = append(pages, catalog.Rows{From: starts[i], To: starts[i+1]})
	}
	return pages
}
