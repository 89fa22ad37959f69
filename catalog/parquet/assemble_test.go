package parquet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// schemaOf reads one column's elements in preorder. A word is a repetition (! required, ? optional, * repeated), a name,
// and for a group a colon, its number of children and any annotation. Leaves are INT32.
func schemaOf(words string) []format.SchemaElement {
	schema := []format.SchemaElement{{Name: "root", NumChildren: thrift.New(int32(1))}}
	for word := range strings.FieldsSeq(words) {
		name, group, _ := strings.Cut(word[1:], ":")
		e := format.SchemaElement{Name: name, RepetitionType: thrift.New(format.FieldRepetitionType(strings.Index("!?*", word[:1])))}
		if group == "" {
			e.Type.Set(format.Int32)
		} else {
			e.NumChildren.Set(int32(group[0] - '0'))
			annotations := map[string]deprecated.ConvertedType{"LIST": deprecated.List, "MAP": deprecated.Map, "PAIRS": deprecated.MapKeyValue}
			e.ConvertedType.V, e.ConvertedType.Valid = annotations[group[1:]]
		}
		schema = append(schema, e)
	}
	return schema
}

// pageOf makes a version 1 page of entries such as 12=7: the repetition and definition levels, and any value.
func pageOf(t *testing.T, of leafColumn, entries []string, encoding format.Encoding) []byte {
	var body []byte
	for i, highest := range []uint8{of.repeats, of.defined} {
		var runs []byte
		var twoBits uint32
		for k, e := range entries {
			runs, twoBits = append(runs, 2, e[i]-'0'), twoBits|uint32(e[i]-'0')<<(30-2*min(k, 15))
		}
		if encoding == format.BitPacked {
			body = append(body, byte(twoBits>>24), byte(twoBits>>16)) // for five to eight levels of two bits
		} else if highest > 0 {
			body = append(le.AppendUint32(body, uint32(len(runs))), runs...)
		}
	}
	for _, e := range entries {
		if v, err := strconv.Atoi(strings.TrimPrefix(e[2:], "=")); err == nil {
			body = le.AppendUint32(body, uint32(v))
		}
	}
	header, err := marshal(&pageHeader{
		UncompressedSize: int32(len(body)), CompressedSize: int32(len(body)),
		V1: thrift.New(dataHeaderV1{NumValues: int32(len(entries)), DefinitionEncoding: encoding, RepetitionEncoding: encoding}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return append(header, body...)
}

// byHand writes a file of one column. Its leaves have semicolons between them, and their pages bars.
func byHand(t *testing.T, schema, leaves string, rows int64, encoding format.Encoding) string {
	meta := fileMetadata{Schema: schemaOf(schema), NumRows: rows, RowGroups: []rowGroup{{NumRows: rows}}}
	columns, _, err := columnsOf(meta.Schema)
	if err != nil {
		t.Fatal(err)
	}
	content := []byte(magic)
	for i, pages := range strings.Split(leaves, ";") {
		m := chunkMetadata{Type: format.Int32, DataPageOffset: int64(len(content))}
		for page := range strings.SplitSeq(pages, "|") {
			entries := strings.Fields(page)
			content, m.NumValues = append(content, pageOf(t, columns[0].leaves[i], entries, encoding)...), m.NumValues+int64(len(entries))
		}
		m.CompressedSize = int64(len(content)) - m.DataPageOffset
		meta.RowGroups[0].Columns = append(meta.RowGroups[0].Columns, columnChunk{Metadata: thrift.New(m)})
	}
	footer, err := marshal(&meta)
	if err != nil {
		t.Fatal(err)
	}
	return put(t, t.TempDir(), "f.parquet", withFooter(string(content), string(footer)))
}

func TestTheShapesOfOlderWriters(t *testing.T) {
	for schema, want := range map[string]string{
		"?c:1LIST *bag:1 ?item":             "INTEGER[]",
		"?c:1LIST *item":                    "INTEGER[]",
		"?c:1LIST *item:2 !a ?b":            "STRUCT(a INTEGER, b INTEGER)[]",
		"?c:1LIST *array:1 !a":              "STRUCT(a INTEGER)[]",
		"?c:1LIST *c_tuple:1 !a":            "STRUCT(a INTEGER)[]",
		"?c:1LIST *item:1 *a":               "STRUCT(a INTEGER[])[]",
		"?c:1LIST *array:1LIST *array":      "INTEGER[][]",
		"*c:2 !a ?A":                        "STRUCT(a INTEGER, A_1 INTEGER)[]",
		"?c:1MAP *map:2PAIRS !k ?v":         "MAP(INTEGER, INTEGER)",
		"?c:1PAIRS *map:2 !k *v":            "MAP(INTEGER, INTEGER[])",
		"?c:1MAP *map:1 !k":                 "INTEGER[]",
		"?c:1MAP *map:1 ?k:2 !a !b":         "STRUCT(a INTEGER, b INTEGER)[]",
		"?c:1MAP *map:1 !k:2 !a !b":         "STRUCT(a INTEGER, b INTEGER)[]",
		"?c:1LIST ?a":                       "STRUCT(a INTEGER)",
		"?c:2 ?a ?b:0":                      "it holds a STRUCT with no members",
		strings.Repeat("*c:1 ", 249) + "*c": strings.Repeat("STRUCT(c ", 249) + "INTEGER[]" + strings.Repeat(")[]", 249),

		strings.Repeat("?c:1LIST *list:1 ", 50_000) + "?c": "its schema is more than 250 levels deep",
	} {
		columns, _, err := columnsOf(schemaOf(schema))
		if err != nil || columns[0].Type.String() != want && columns[0].Reason != want {
			t.Errorf("%.50s gives %v and %v, want %s", schema, columns[0].Field, err, want)
		}
	}
}

func TestRowsSpanPagesAndAnyRangeCanBeRead(t *testing.T) {
	want := []string{"[{'a': 1, 'b': [2, 3]}, {'a': NULL, 'b': []}, {'a': 4, 'b': [5]}]", "NULL", "[]", "[{'a': 6, 'b': [7, 8, 9]}]"}
	path := byHand(t, "?c:1LIST *item:2 ?a *b", "03=1 | 12 | | 13=4 00 01 | 03=6; 03=2 | 23=3 12 13=5 | 00 | 01 03=7 | 23=8 | 23=9", 4, format.RLE)
	r := sourcetest.Pool(t, 1<<20).Reserve("test")
	var source catalog.Source
	for i := range 2 * 4 * 4 { // first with a new source each time, and then with one that has met the pages
		from, to := int64(3-i%4), int64(1+i/4%4)
		if from >= to {
			continue
		}
		var err error
		if i < 4*4 {
			if source, err = Open(t.Context(), path); err != nil {
				t.Fatal(err)
			}
		}
		c, err := source.(catalog.Cutter).ReadRows(t.Context(), 0, 0, from, to-from, r)
		if err != nil {
			t.Fatal(err)
		}
		typ := source.Fields()[0].Type
		if got := asText(typ, sourcetest.Values(c, typ)); !slices.Equal(got, want[from:to]) {
			t.Errorf("rows %d to %d are %q", from, to, got)
		}
		c.Release()
	}
}

func asText(typ plan.Type, values []plan.Value) (texts []string) {
	for _, v := range values {
		if texts = append(texts, "NULL"); !v.Null {
			texts[len(texts)-1] = string(spell.Append(nil, typ, v))
		}
	}
	return texts
}

func TestLevelsInTheOldBitOrder(t *testing.T) {
	table := mustOpen(t, true, byHand(t, "*c:1LIST *item", "02=1 22=2 11 00 02=3", 3, format.BitPacked))
	values, err := sourcetest.Scan(t, table, 0)
	if got := fmt.Sprint(asText(table.Fields()[0].Type, values)); got != "[[[1, 2], []] [] [[3]]]" {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestDuckDBsNullArraysOfFixedSize(t *testing.T) {
	table := mustOpen(t, true, byHand(t, "?c:1LIST *list:1 ?element", "00 10 | 03=1 12 00 | 10", 3, format.RLE))
	values, err := sourcetest.Scan(t, table, 0)
	if got := fmt.Sprint(asText(table.Fields()[0].Type, values)); got != "[NULL [1, NULL] NULL]" {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestDamagedLevelsAreNamed(t *testing.T) {
	const pairs = "?c:1MAP *map:2 ?k ?v"
	for leaves, words := range map[string]string{
		"13=1 03=2 03=3; 13=1 03=2 03=3":     "contradict", // starts inside a row
		"03=1 13=2 03=3; 03=1 03=2 13=3":     "contradict", // the leaves disagree on where rows end
		"03=1 03=2; 03=1 03=2 13=3":          "contradict",
		"00 03=1; 01 03=1":                   "contradict", // on whether it is NULL
		"03=1 11 00; 03=1 11 00":             "contradict", // an element of an empty list
		"00 13=1 00; 00 13=1 00":             "contradict",
		"04=1 00; 03=1 00":                   "has level 4 where its schema allows 3",
		"03=1 23=2 00; 03=1 13=2 00":         "has level 2 where its schema allows 1",
		"03=1 13=2; 03=1 13=2":               "end after 1 rows",
		"03=1 03=2 | 03=3; 03=1 03=2 | 03=3": "more than its 2 rows",
		"03=1 03; 03=1 03=2":                 "fewer values",
		"03=1 02; 03=1 03=2":                 "key that is NULL",
	} {
		t.Run(leaves, func(t *testing.T) {
			path := byHand(t, pairs, leaves, 2, format.RLE)
			for _, partRows := range []int64{1, 2} {
				table, err := openTable(t, true, partRows, path)
				if err == nil {
					_, err = sourcetest.Scan(t, table, 0)
				}
				sourcetest.Fails(t, err, fault.Corrupt, `"c" in row group 0 of `+path, words)
			}
		})
	}
}

func TestAPageThatClaimsTooMuchAllocatesNothing(t *testing.T) {
	for words, h := range map[string]pageHeader{
		"claims 2000000000 bytes": {UncompressedSize: 2e9, V1: thrift.New(dataHeaderV1{NumValues: 1})},
		"more than its 9 values":  {V1: thrift.New(dataHeaderV1{NumValues: 2e9})},
	} {
		path := byHand(t, "*c", strings.Repeat("01=1 ", 9), 9, format.RLE)
		header, err := marshal(&h)
		if err != nil {
			t.Fatal(err)
		}
		put(t, filepath.Dir(path), "f.parquet", magic+string(header)+readFile(t, path)[len(magic)+len(header):])
		_, err = sourcetest.Scan(t, mustOpen(t, true, path), 0)
		sourcetest.Fails(t, err, fault.Corrupt, "row group 0 of "+path, words)
	}
}

func TestNestedColumnsReadBack(t *testing.T) {
	columns := sourcetest.Nested(2, 300)
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(170, columns...), "")
	table, err := openTable(t, true, 50, path)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range columns {
		if got, err := sourcetest.Scan(t, table, i); !slices.Equal(got, c.Values) {
			t.Errorf("%s comes back as another %s, with error %v", c.Type, table.Fields()[i].Type, err)
		}
	}
}

func TestDecimalsOfAnyLengthInsideAList(t *testing.T) {
	for precision, want := range map[int32]string{5: "[[-0.02, 2.56, 0.00]]", 50: "[[-0.02, 2.56, 0.0]]"} {
		blobs := packed.AppendText(packed.AppendText(packed.AppendText(nil, strings.Repeat("\xff", 20)+"\xfe"), "\x01\x00"), "\x00")
		column := sourcetest.Make("c", plan.ListOf(plan.Of(plan.Blob)), 1, func(int) plan.Value { return plan.Value{Str: string(blobs)} })
		path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(1, column), "")
		editFooter(t, path, func(m *fileMetadata) {
			m.Schema[3].LogicalType.Value = &format.DecimalType{Precision: precision, Scale: 2}
		})
		table := mustOpen(t, true, path)
		values, err := sourcetest.Scan(t, table, 0)
		if got := fmt.Sprint(asText(table.Fields()[0].Type, values)); got != want {
			t.Errorf("%d digits give %s and %v", precision, got, err)
		}
	}
}

func longLists(rows int) sourcetest.Column {
	return sourcetest.Make("l", plan.ListOf(plan.Of(plan.Int64)), rows, func(row int) plan.Value {
		var list []byte
		for i := range row % 41 {
			list = packed.AppendInt(list, int64(row*i)<<20)
		}
		return plan.Value{Str: string(list)}
	})
}

func TestARowGroupOfListsMayExceedTheBudget(t *testing.T) {
	column := longLists(80_000)
	source, err := Open(t.Context(), write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(1<<20, column), ""))
	if err != nil {
		t.Fatal(err)
	}
	table := catalog.NewTable("t", source, catalog.Options{Host: sourcetest.Pool(t, 8<<20), Threads: 2, Stream: true})
	defer table.Close()
	sourcetest.Expect(t, table, column)
}

func BenchmarkLists(b *testing.B) {
	source, err := Open(b.Context(), write(b, filepath.Join(b.TempDir(), "f.parquet"), sourcetest.New(1<<20, longLists(100_000)), ""))
	if err != nil {
		b.Fatal(err)
	}
	r := sourcetest.Pool(b, 1<<30).Reserve("test")
	for b.Loop() {
		c, err := source.Read(b.Context(), 0, 0, r)
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(c.Size())
		c.Release()
	}
}
