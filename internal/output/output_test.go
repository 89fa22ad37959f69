package output

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/parquet"
)

func parse(t *testing.T, json string, fields ...arrow.Field) arrow.RecordBatch {
	t.Helper()
	record, _, err := array.RecordFromJSON(arrowmem.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(json))
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func awkward(t *testing.T) arrow.RecordBatch {
	return parse(t, `[{"s": "a,\"b\"\n\u001b", "n": "-0.50", "f": "-Inf", "N": true}, {"s": "", "f": 1e100}, {"s": "東京", "n": "0.99"}, {"N": false}]`,
		arrow.Field{Name: "s", Type: arrow.BinaryTypes.String, Nullable: true},
		arrow.Field{Name: "n", Type: &arrow.Decimal128Type{Precision: 2, Scale: 2}, Nullable: true},
		arrow.Field{Name: "f", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
		arrow.Field{Name: "N", Type: arrow.FixedWidthTypes.Boolean, Nullable: true})
}

func counting(t *testing.T, rows int) arrow.RecordBatch {
	items := make([]string, rows)
	for i := range items {
		items[i] = fmt.Sprintf(`{"i": %d}`, i)
	}
	return parse(t, "["+strings.Join(items, ",")+"]", arrow.Field{Name: "i", Type: arrow.PrimitiveTypes.Int32, Nullable: true})
}

// ending is a reader whose records end with an error, or none.
type ending struct {
	array.RecordReader
	err error
}

func (e ending) Err() error { return e.err }

func written(t *testing.T, o Options, end error, schema *arrow.Schema, records ...arrow.RecordBatch) string {
	t.Helper()
	reader, err := array.NewRecordReader(schema, records)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := Write(t.Context(), &out, ending{reader, end}, o); err != end {
		t.Fatalf("%s: got the error %v, want %v", o.Format, err, end)
	}
	return out.String()
}

func TestTextFormats(t *testing.T) {
	record := awkward(t)
	for format, want := range map[Format][2]string{
		CSV: {"s,n,f,N\n\"a,\"\"b\"\"\n\x1b\",-.50,-inf,true\n\"\",,1e+100,\n東京,.99,,\n,,,false\n", "s,n,f,N\n"},
		JSON: {`{"s":"a,\"b\"\n\u001b","n":-0.50,"f":-Infinity,"N_1":true}
{"s":"","n":null,"f":1e+100,"N_1":null}
{"s":"東京","n":0.99,"f":null,"N_1":null}
{"s":null,"n":null,"f":null,"N_1":false}
`, ""},
		Table: {`s           |    n |      f | N
------------+------+--------+------
a,"b"\n\x1b | -.50 |   -inf | true
            | NULL | 1e+100 | NULL
東京        |  .99 |   NULL | NULL
NULL        | NULL |   NULL | false
(4 rows)
`, "s | n | f | N\n--+---+---+--\n(0 rows)\n"},
	} {
		if got := written(t, Options{Format: format}, nil, record.Schema(), record.NewSlice(0, 1), record.NewSlice(1, 4)); got != want[0] {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want[0])
		}
		if got := written(t, Options{Format: format}, nil, record.Schema()); got != want[1] {
			t.Errorf("%s of no rows: got %q, want %q", format, got, want[1])
		}
	}
}

func TestALongTableIsAbridgedOnlyIfAsked(t *testing.T) {
	record := counting(t, 2500)
	pieces := []arrow.RecordBatch{record.NewSlice(0, 7), record.NewSlice(7, 2495), record.NewSlice(2495, 2500)}
	whole := strings.Fields(written(t, Options{Format: Table}, nil, record.Schema(), pieces...))
	if len(whole) != 2504 || whole[2501] != "2499" {
		t.Fatalf("the whole table has %d words", len(whole))
	}
	got := strings.Fields(written(t, Options{Format: Table, MaxRows: 40}, nil, record.Schema(), pieces...))
	if want := slices.Concat(whole[2:22], []string{"..."}, whole[2482:2503]); !slices.Equal(got[2:44], want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestArrowStream(t *testing.T) {
	record := awkward(t)
	reader, err := ipc.NewReader(strings.NewReader(written(t, Options{Format: Arrow}, nil, record.Schema(), record)))
	if err != nil || !reader.Next() || !array.RecordEqual(reader.RecordBatch(), record) || reader.Next() || reader.Err() != nil {
		t.Errorf("the stream does not hold the record: %v", err)
	}
}

func TestParquetGathersSmallRecordsIntoRowGroups(t *testing.T) {
	record, path := counting(t, 1024), filepath.Join(t.TempDir(), "t.parquet")
	data := written(t, Options{Format: Parquet}, nil, record.Schema(), slices.Repeat([]arrow.RecordBatch{record}, 123)...)
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	source, err := parquet.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := source.Parts(), []int64{groupRows, 3 * 1024}; !slices.Equal(got, want) {
		t.Errorf("got row groups of %v, want %v", got, want)
	}
}

func TestAFailedQueryDoesNotLookFinished(t *testing.T) {
	record, failure := awkward(t), errors.New("overflow")
	for _, format := range []Format{Table, CSV, JSON, Arrow, Parquet} {
		if got := written(t, Options{Format: format}, failure, record.Schema()); got != "" {
			t.Errorf("%s wrote %q before any row", format, got)
		}
		if got := written(t, Options{Format: format}, failure, record.Schema(), record); strings.HasSuffix(got, "rows)\n") || strings.Count(got, "PAR1") > 1 {
			t.Errorf("%s wrote a footer", format)
		}
	}
}
