package parquet

import (
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
)

var fuzzSeeds = []string{"samples/duckdb-v1", "samples/pyarrow-deltas", "samples/pyarrow-empty", "nested/v1", "nested/v2"}

func FuzzRead(f *testing.F) {
	for _, name := range fuzzSeeds {
		f.Add(readFile(f, "testdata/"+name+".parquet"))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) { readDamaged(t, sourcetest.Pool(t, 64<<20), folder, content) })
}

// FuzzFooter keeps the pages and the footer's frame, which most changes to a whole file would hit.
func FuzzFooter(f *testing.F) {
	var bodies []string
	for i, name := range fuzzSeeds {
		content := readFile(f, "testdata/"+name+".parquet")
		end := len(content) - 8
		start := end - int(le.Uint32([]byte(content[end:])))
		bodies = append(bodies, content[:start])
		f.Add(uint8(i), content[start:end])
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, body uint8, footer string) {
		readDamaged(t, sourcetest.Pool(t, 64<<20), folder, withFooter(bodies[int(body)%len(bodies)], footer))
	})
}

func leafOf(physical format.Type, length int32, meaning format.LogicalTypeValue) format.SchemaElement {
	return format.SchemaElement{Name: "c", Type: thrift.New(physical), TypeLength: thrift.New(length), LogicalType: format.LogicalType{Value: meaning}}
}

var (
	longLeaf = leafOf(format.Int64, 0, nil)
	textLeaf = leafOf(format.ByteArray, 0, &format.StringType{})
	leaves   = []format.SchemaElement{
		longLeaf, textLeaf, leafOf(format.Boolean, 0, nil), leafOf(format.Int32, 0, nil), leafOf(format.Int96, 0, nil), leafOf(format.Float, 0, nil),
		leafOf(format.Double, 0, nil), leafOf(format.ByteArray, 0, nil), leafOf(format.FixedLenByteArray, 3, nil),
		leafOf(format.Int32, 0, &format.IntType{BitWidth: 32}), leafOf(format.Int32, 0, &format.IntType{BitWidth: 8, IsSigned: true}),
		leafOf(format.FixedLenByteArray, 7, &format.DecimalType{Precision: 15}), leafOf(format.FixedLenByteArray, 16, &format.DecimalType{Precision: 18}),
		leafOf(format.Int64, 0, &format.TimestampType{Unit: format.TimeUnit{Value: &format.MilliSeconds{}}}),
		leafOf(format.Int64, 0, &format.TimestampType{Unit: format.TimeUnit{Value: &format.NanoSeconds{}}}),
		{Name: "c", Type: thrift.New(format.Int32), ConvertedType: thrift.New(deprecated.TimeMillis)},
	}
)

// onePage is a file of one column with one page of values, as it is stored.
type onePage struct {
	leaf             format.SchemaElement
	optional         bool
	codec            format.CompressionCodec
	encoding         format.Encoding
	values, expanded int
	stored           []byte
	levelBytes       int // above 0 for a version 2 page
	entries          int
	dictionary       []byte // before it is compressed
}

func (p onePage) write(t *testing.T, folder string) string {
	content := []byte(magic)
	add := func(h pageHeader, expanded int, stored []byte) {
		h.UncompressedSize, h.CompressedSize = int32(expanded), int32(len(stored))
		header, err := marshal(&h)
		if err != nil {
			t.Fatal(err)
		}
		content = append(append(content, header...), stored...)
	}
	if p.entries > 0 {
		stored, _ := compressor{codec: p.codec}.compress(make([]byte, compressedBound(len(p.dictionary))), p.dictionary)
		add(pageHeader{Type: format.DictionaryPage, Dictionary: thrift.New(dictionaryHeader{NumValues: int32(p.entries)})}, len(p.dictionary), stored)
	}
	h := pageHeader{V1: thrift.New(dataHeaderV1{NumValues: int32(p.values), Encoding: p.encoding, DefinitionEncoding: format.RLE})}
	if p.levelBytes > 0 {
		v2 := dataHeaderV2{NumValues: int32(p.values), Encoding: p.encoding, DefinitionBytes: int32(p.levelBytes)}
		h = pageHeader{Type: format.DataPageV2, V2: thrift.New(v2)}
	}
	add(h, p.expanded, p.stored)
	if p.leaf.RepetitionType.Set(format.Required); p.optional {
		p.leaf.RepetitionType.Set(format.Optional)
	}
	rows, start := int64(p.values), int64(len(magic))
	m := chunkMetadata{Type: p.leaf.Type.V, Codec: p.codec, NumValues: rows, DataPageOffset: start, CompressedSize: int64(len(content)) - start}
	footer, err := marshal(&fileMetadata{
		Schema: []format.SchemaElement{{Name: "root", NumChildren: thrift.New(int32(1))}, p.leaf}, NumRows: rows,
		RowGroups: []rowGroup{{NumRows: rows, Columns: []columnChunk{{Metadata: thrift.New(m)}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return put(t, folder, "page.parquet", withFooter(string(content), string(footer)))
}

// FuzzPage changes only a page, so that every trial reaches the decoders. The device must give the host's values or its error.
func FuzzPage(f *testing.F) {
	const deltas, words = "\x80\x01\x04\x02\x02\x02\x00\x00\x00\x00", "\x01\x00\x00\x00a\x02\x00\x00\x00é"
	seed := func(leaf int, encoding format.Encoding, codec, levels int, stored string) {
		f.Add(uint8(leaf), uint8(encoding), uint8(codec), uint8(levels), uint16(2), uint16(len(words)), []byte(stored), uint8(2), []byte(words+words+words))
	}
	for leaf := range leaves {
		seed(leaf, format.Plain, 0, 0, words+words+words)
		seed(leaf, format.RLEDictionary, 0, 1, "\x02\x00\x00\x00\x03\x02\x01\x03\x01")
	}
	seed(0, format.DeltaBinaryPacked, 0, 3, "\x04\x01"+deltas)
	seed(1, format.DeltaLengthByteArray, 0, 0, deltas+"abc")
	seed(1, format.DeltaByteArray, 0, 0, "\x80\x01\x04\x02\x00\x02\x00\x00\x00\x00"+deltas+"abc")
	seed(13, format.RLEDictionary, 0, 1, "\x02\x00\x00\x00\x04\x00") // only NULLs, over milliseconds that are too many
	seed(12, format.RLEDictionary, 1, 4, "0\x00a")                   // only levels, though the header promises more
	seed(2, format.RLE, 0, 0, "\x02\x00\x00\x00\x04\x01")
	seed(5, format.ByteStreamSplit, 0, 0, "12345678")
	seed(5, format.ByteStreamSplit, 0, 0, "123456789")
	seed(1, format.Plain, 1, 0, string(s2.EncodeSnappy(nil, []byte(words))))
	seed(3, format.Plain, 1, 0, "\x0b\x00a\x19\x01")
	seed(3, format.Plain, 2, 0, "\x11a\x01\x00\x50bcdef")
	for _, body := range zstdBodies(1500) {
		f.Add(uint8(0), uint8(format.Plain), uint8(3), uint8(0), uint16(len(body)/8), uint16(len(body)), inZstd(body), uint8(0), []byte{})
	}
	c, folder := openCard(f), f.TempDir()
	f.Fuzz(func(t *testing.T, leaf, encoding, codec, levels uint8, values, expanded uint16, stored []byte, entries uint8, dictionary []byte) {
		p := onePage{
			leaf: leaves[int(leaf)%len(leaves)], encoding: format.Encoding(encoding % 10), optional: levels > 0, levelBytes: int(levels%16) - 1,
			codec:  []format.CompressionCodec{format.Uncompressed, format.Snappy, format.Lz4Raw, format.Zstd}[codec%4],
			values: int(values % 512), expanded: int(expanded), stored: stored, entries: int(entries), dictionary: dictionary,
		}
		if p.codec == format.Uncompressed {
			p.expanded = len(stored)
		}
		if p.encoding != format.RLEDictionary {
			p.entries = 0
		}
		path := p.write(t, folder)
		readDamaged(t, sourcetest.Pool(t, 64<<20), folder, readFile(t, path))
		c.t = t
		c.check(path, maxPartRows)
	})
}
