package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
)

func TestIngestCreatesAppendsAndReplaces(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	check(t, f.server.engine.RegisterTPCH(0.01))
	rows := f.record(`[{"k": 1, "s": "a"}, {"k": null, "s": null}]`, bigint("k"), varchar("s"))
	other := f.record(`[{"k": "x", "s": "y"}]`, varchar("k"), varchar("s"))
	f.fails(codes.NotFound, "no table")(f.ingest("t", appendTo, rows))
	f.gives("2")(f.ingest("t", create, rows))
	f.fails(codes.AlreadyExists, "already")(f.ingest("T", create, rows))
	f.gives("4")(f.ingest("t", appendTo, rows, rows))
	f.fails(codes.InvalidArgument, "k BIGINT where the new rows have k VARCHAR")(f.ingest("t", appendTo, other))
	f.gives("6,3,a")(f.query("select count(*), sum(k), max(s) from t"))
	f.gives("1")(f.ingest("t", replace, other))
	f.gives("x,y")(f.query("select * from t"))
	odd := f.record(`[{"k": 1, "n": null, "l": [null], "d": 1}]`, bigint("k"), arrow.Field{Name: "n", Type: arrow.Null},
		arrow.Field{Name: "l", Type: arrow.ListOf(arrow.Null)}, arrow.Field{Name: "d", Type: &arrow.Decimal256Type{Precision: 50}})
	f.gives("1")(f.ingest("t", replace, odd))
	f.gives("1,true,false")(f.query("select k, n is null, l is null from t"))
	f.fails(codes.Unimplemented, "decimal256")(f.query("select d from t"))
	f.fails(codes.Unimplemented, "decimal256")(f.query("delete from t"))
	f.gives("0")(f.ingest("t", replace, f.record(`[]`, bigint("k"))))
	f.gives("0")(f.query("select count(k) from t"))
	f.fails(codes.PermissionDenied, "not ingested")(f.ingest("nation", replace, rows))
	f.fails(codes.InvalidArgument, "two columns")(f.ingest("u", create, f.record(`[]`, bigint("k"), bigint("K"))))
	if l := f.load(); l.IngestedBytes != 0 {
		t.Errorf("replaced tables left %+v", l)
	}
}

func counting(rows int) arrow.RecordBatch { return countingBy(1, rows) }

func countingBy(step int64, rows int) arrow.RecordBatch {
	b := array.NewInt64Builder(arrowmem.DefaultAllocator)
	for i := range rows {
		b.Append(int64(i) * step)
	}
	return array.NewRecordBatch(arrow.NewSchema([]arrow.Field{bigint("k")}, nil), []arrow.Array{b.NewArray()}, int64(rows))
}

func TestIngestedTablesKeepToTheBudgets(t *testing.T) {
	f := start(t, engine.Options{HostMemory: 8 << 20, SpillLimit: 96 << 20}, Options{})
	twiceTheMemory := slices.Repeat([]arrow.RecordBatch{countingBy(1<<32, 1<<17)}, 16) // too far apart to be stored narrowly
	f.gives("2097152")(f.ingest("t", create, twiceTheMemory...))
	before := f.load()
	if before.InUse["disk"] < 8<<20 {
		t.Errorf("the table is not on disk: %+v", before)
	}
	f.fails(codes.ResourceExhausted, "raise --spill-limit")(f.ingest("t", appendTo, twiceTheMemory...))
	if after := f.load(); after.IngestedBytes != before.IngestedBytes {
		t.Errorf("a failed append left %+v", after)
	}
	f.gives("2097152,131072")(f.query("select count(*), count(distinct k) from t"))

	// A query that has begun keeps the rows that it began with.
	reader, err := open(t.Context(), f.client, "select k from t union all select k from t")
	check(t, err)
	f.gives("1")(f.ingest("t", replace, counting(1)))
	var rows int64
	for reader.Next() {
		rows += reader.RecordBatch().NumRows()
	}
	if check(t, reader.Err()); rows != 2*2097152 {
		t.Errorf("got %d rows", rows)
	}
}

func TestIngestRefusesDamagedAndSwollenRecords(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	column := func(s string) arrow.RecordBatch {
		b := array.NewStringBuilder(arrowmem.DefaultAllocator)
		b.Append(s)
		return array.NewRecordBatch(arrow.NewSchema([]arrow.Field{varchar("s")}, nil), []arrow.Array{b.NewArray()}, 1)
	}
	f.fails(codes.DataLoss, "")(f.ingest("t", create, column("\xff")))
	swollen := column(strings.Repeat("x", mostReceivedBytes+1))
	reader, err := array.NewRecordReader(swollen.Schema(), []arrow.RecordBatch{swollen})
	check(t, err)
	options := &flightsql.ExecuteIngestOpts{Table: "t", TableDefinitionOptions: &flightsql.TableDefinitionOptions{
		IfNotExist: flightsql.TableDefinitionOptionsTableNotExistOptionCreate,
	}}
	f.fails(codes.DataLoss, "larger than 64")(f.client.ExecuteIngestWithIPC(t.Context(), reader, options, []ipc.Option{ipc.WithLZ4()}))
	f.fails(codes.InvalidArgument, "no table")(f.query("select * from t"))
}
