package gqe_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open makes an engine on the CPU, and fails the test if it leaks.
func open(t *testing.T, o gqe.Options) *gqe.Engine {
	t.Helper()
	o.Device = gqe.CPU
	e, err := gqe.Open(o)
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func write(t *testing.T, e *gqe.Engine, format output.Format, sql string) (string, error) {
	rows, err := e.Query(t.Context(), sql)
	if err != nil {
		return "", err
	}
	defer rows.Release()
	var out strings.Builder
	err = output.Write(t.Context(), &out, rows, output.Options{Format: format})
	return out.String(), err
}

// expect compares a query's rows, as CSV with no header.
func expect(t *testing.T, e *gqe.Engine, sql, want string) {
	t.Helper()
	text, err := write(t, e, output.CSV, sql)
	if _, got, _ := strings.Cut(text, "\n"); err != nil || got != want+"\n" {
		t.Errorf("%s: got %q, %v; want %q", sql, got, err, want)
	}
}

func expectError(t *testing.T, err error, kind gqe.ErrorKind, message string) gqe.Error {
	t.Helper()
	e, ok := err.(*gqe.Error)
	if !ok || e.Kind != kind || !strings.Contains(e.Message, message) {
		t.Fatalf("got %#v, want a %s error that says %q", err, kind, message)
	}
	return *e
}

func save(t *testing.T, e *gqe.Engine, path, sql string) {
	t.Helper()
	data, err := write(t, e, output.Parquet, sql)
	check(t, errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(data), 0o666)))
}

func record(t *testing.T, heap memory.Allocator, json string, types ...arrow.DataType) arrow.RecordBatch {
	t.Helper()
	var fields []arrow.Field
	for i, typ := range types {
		fields = append(fields, arrow.Field{Name: string(rune('a' + i)), Type: typ, Nullable: true})
	}
	r, _, err := array.RecordFromJSON(heap, arrow.NewSchema(fields, nil), strings.NewReader(json))
	check(t, err)
	return r
}

func TestRecordsComeBackAsTheyWentIn(t *testing.T) {
	heap := memory.NewCheckedAllocator(memory.DefaultAllocator)
	defer heap.AssertSize(t, 0)
	in := record(t, heap, `[
		{"a": true, "b": -128, "c": 4294967295, "d": 0.5, "e": "-12345678901234567890123.456", "f": "東京", "g": "1969-12-31", "h": "2024-02-29 01:02:03.000004"},
		{},
		{"a": false, "b": 127, "c": 0, "d": -1e300, "e": "0.001", "f": "", "g": "9999-12-31", "h": "1970-01-01 00:00:00"}]`,
		arrow.FixedWidthTypes.Boolean, arrow.PrimitiveTypes.Int8, arrow.PrimitiveTypes.Uint32, arrow.PrimitiveTypes.Float64,
		&arrow.Decimal128Type{Precision: 30, Scale: 3}, arrow.BinaryTypes.String, arrow.PrimitiveTypes.Date32,
		&arrow.TimestampType{Unit: arrow.Microsecond})
	defer in.Release()
	e := open(t, gqe.Options{})
	check(t, e.RegisterRecords("T", in.Schema(), in))
	rows, err := e.Query(t.Context(), "select * from t")
	check(t, err)
	if !rows.Schema().Equal(in.Schema()) || !rows.Next() {
		t.Fatalf("got the schema %v and the error %v", rows.Schema(), rows.Err())
	}
	out := rows.RecordBatch()
	out.Retain()
	defer out.Release()
	rows.Release()
	check(t, e.Close())
	if !array.RecordEqual(in, out) {
		t.Errorf("got %v\nwant %v", out, in)
	}
}

func TestRegisterRecords(t *testing.T) {
	e := open(t, gqe.Options{})
	r := record(t, memory.DefaultAllocator, `[{"a": 1, "b": [1]}, {"a": 20}, {"a": 300, "b": []}]`,
		arrow.PrimitiveTypes.Int64, arrow.ListOf(arrow.PrimitiveTypes.Int8), &arrow.Decimal256Type{Precision: 50})
	check(t, e.RegisterRecords("t", r.Schema(), r, r.NewSlice(1, 3), r.NewSlice(0, 0)))
	expect(t, e, "select count(*), sum(a), count(b), sum(b[1]) from t", "5,641,3,1")
	_, err := write(t, e, output.CSV, "select c from t")
	expectError(t, err, gqe.KindUnsupported, "decimal256")

	check(t, e.RegisterRecords("T", r.Schema()))
	expect(t, e, "select count(*), sum(a) from t", "0,")

	expectError(t, e.RegisterRecords("", r.Schema(), r), gqe.KindQuery, "needs a name")
	expectError(t, e.RegisterFiles(t.Context(), "", "t.parquet"), gqe.KindQuery, "needs a name")
	expectError(t, e.RegisterRecords("t", nil), gqe.KindQuery, "needs a schema")
	expectError(t, e.RegisterRecords("t", r.Schema(), nil), gqe.KindQuery, "nil")
	expectError(t, e.RegisterRecords("t", arrow.NewSchema(r.Schema().Fields()[:1], nil), r), gqe.KindQuery, "does not fit")
}

func TestFilesAndFolders(t *testing.T) {
	for _, cache := range []bool{false, true} {
		e, dir := open(t, gqe.Options{Cache: cache}), t.TempDir()
		save(t, e, dir+"/one.parquet", "select 1 as n")
		save(t, e, dir+"/parts/a/0.parquet", "select 20 as n")
		save(t, e, dir+"/parts/b/0.parquet", "select 300 as n")
		save(t, e, dir+"/_temporary/0.parquet", "select 4000 as n")
		check(t, errors.Join(os.Mkdir(dir+"/notes", 0o777), os.Symlink(".", dir+"/notes/loop"), os.WriteFile(dir+"/README", nil, 0o666)))

		check(t, e.RegisterFolder(t.Context(), dir))
		check(t, e.RegisterFiles(t.Context(), "some", dir+"/one.parquet", dir+"/parts/b/*.parquet"))
		expect(t, e, `select (select n from one), (select sum(n) from parts), (select sum(n) from "some")`, "1,320,301")
		_, err := e.Query(t.Context(), "from _temporary")
		expectError(t, err, gqe.KindQuery, "_temporary")

		// A file that was written again must not be answered from the cache.
		byPath := fmt.Sprintf("select sum(n) from '%s/one.parquet'", dir)
		expect(t, e, byPath, "1")
		save(t, e, dir+"/one.parquet", "select i as n from range(5) t(i)")
		expect(t, e, byPath, "10")

		if err := e.RegisterFiles(t.Context(), "gone", dir+"/gone.parquet"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
		expectError(t, e.RegisterFolder(t.Context(), dir+"/notes"), gqe.KindQuery, "no .parquet, .csv")
		save(t, e, dir+"/PARTS.parquet", "select 1 as n")
		expectError(t, e.RegisterFolder(t.Context(), dir), gqe.KindQuery, "both be the table")
	}
}

func TestLoadingReportsProgress(t *testing.T) {
	var mu sync.Mutex
	var last gqe.Progress
	e := open(t, gqe.Options{Progress: func(p gqe.Progress) {
		mu.Lock()
		defer mu.Unlock()
		last = p
	}})
	check(t, e.RegisterTPCH(0.01))
	expect(t, e, "select max(o_orderkey) from orders", "60000")
	if want := (gqe.Progress{What: "orders.o_orderkey", Done: 15000, Total: 15000}); last != want {
		t.Errorf("the last report is %v, want %v", last, want)
	}
}

func TestOpenRefusesBadOptions(t *testing.T) {
	_, err := gqe.Open(gqe.Options{Device: "tpu"})
	expectError(t, err, gqe.KindQuery, "choose auto, gpu or cpu")
	_, err = gqe.Open(gqe.Options{HostMemory: -1})
	expectError(t, err, gqe.KindQuery, "negative")
}
