package server

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
)

func TestStatements(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	f.gives("0,a;1,a")(f.query("select range, 'a' from range(2)"))
	f.gives("")(f.query("select 1 where false"))
	f.fails(codes.InvalidArgument, `line 2, column 8: no column "nope"`)(f.query("\nselect nope from range(1)"))
	f.fails(codes.InvalidArgument, "one statement")(f.query("select 1; select 2"))
	f.fails(codes.InvalidArgument, "one statement")(f.query(""))
	f.fails(codes.InvalidArgument, "line 1")(f.query("select (range + 200)::tinyint from range(1)"))
	f.fails(codes.InvalidArgument, "$1 has no value")(f.query("select ?"))
	f.fails(codes.InvalidArgument, "...")(f.query(`select "` + strings.Repeat("é", 50_000) + `"`))
	f.fails(codes.InvalidArgument, "at most 3")(f.query("select 1" + strings.Repeat(" ", 3<<20)))
	f.fails(codes.Unimplemented, "not supported")(f.query("set memory_limit = '100GB'"))
	f.fails(codes.Unimplemented, "")(f.client.SetSessionOptions(t.Context(), &flight.SetSessionOptionsRequest{}))
	f.fails(codes.Unimplemented, "not supported")(f.client.ExecuteUpdate(t.Context(), "alter table t add x integer"))
	for _, handle := range []string{"", "\xff", "\x00\x09sel", "\x00\x00\x00\x00\x00"} {
		ticket, err := flightsql.CreateStatementQueryTicket([]byte(handle))
		check(t, err)
		f.fails(codes.InvalidArgument, "not one that this version of gqe gave")(text(f.client.DoGet(t.Context(), &flight.Ticket{Ticket: ticket})))
	}
	f.untilIdle()
}

func planReading(source string) flightsql.SubstraitPlan {
	return flightsql.SubstraitPlan{Plan: fmt.Appendf(nil, `{"relations": [{"root": {"names": ["k"], "input": {"read": {%s,
		"baseSchema": {"names": ["k"], "struct": {"types": [{"i64": {"nullability": "NULLABILITY_NULLABLE"}}]}}}}}}]}`, source)}
}

func TestSubstraitStatements(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	_, err := f.ingest("t", create, f.record(`[{"k": 1}, {"k": 2}]`, bigint("k")))
	check(t, err)
	plan := planReading(`"namedTable": {"names": ["t"]}`)
	f.gives("1;2")(f.fetch(f.client.ExecuteSubstrait(t.Context(), plan)))
	prepared, err := f.client.PrepareSubstrait(t.Context(), plan)
	check(t, err)
	f.gives("1;2")(f.fetch(prepared.Execute(t.Context())))
	for _, bad := range [][]byte{nil, plan.Plan[:40], {0x1a, 0x7f, 1}} {
		if _, err := f.client.ExecuteSubstrait(t.Context(), flightsql.SubstraitPlan{Plan: bad}); err == nil || strings.Contains(err.Error(), "internal") {
			t.Errorf("plan %q: got %v", bad, err)
		}
	}
}

func TestParameters(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	check(t, f.server.engine.RegisterTPCH(0.01))
	run := func(sql string, arguments arrow.RecordBatch) (string, error) {
		prepared, err := f.client.Prepare(t.Context(), sql)
		if err != nil {
			return "", err
		}
		prepared.SetParameters(arguments)
		return f.fetch(prepared.Execute(t.Context()))
	}
	two := f.record(`[{"a": 3, "b": "it's"}]`, bigint("a"), varchar("b"))
	f.gives("4,it's")(run("select ? + 1, ?", two))
	f.gives("it's,3,3")(run("select $2, $1, $1", two))
	f.gives("it's,3")(run("select $B, $a", two))
	f.gives("ARGENTINA;BRAZIL")(run("select n_name from nation where n_nationkey = ?", f.record(`[{"a": 1}, {"a": null}, {"a": 2}]`, bigint("a"))))
	f.fails(codes.InvalidArgument, "$c has no value")(run("select $a, $c", two))
	f.fails(codes.InvalidArgument, "2 values")(run("select ?", two))
	f.fails(codes.InvalidArgument, "no value")(run("select ?", nil))
	f.fails(codes.InvalidArgument, "no value")(run("select ?", f.record(`[]`, bigint("a"))))
	f.fails(codes.InvalidArgument, `no column "nope"`)(run("select nope, ?, ?", two))
	f.fails(codes.Unimplemented, "decimal256")(run("select ?", f.record(`[{"a": 1}]`, arrow.Field{Name: "a", Type: &arrow.Decimal256Type{Precision: 50}})))

	prepared, err := f.client.Prepare(t.Context(), `select o_orderkey, ? as s, ?::double as d from orders
		where o_orderdate between ? and ? and o_custkey in (?, 1) and o_comment like ? and o_totalprice > ? limit ?`)
	check(t, err)
	types := func(schema *arrow.Schema) (list string) {
		for _, field := range schema.Fields() {
			list += field.Type.Name() + " "
		}
		return list
	}
	f.gives("utf8 float64 date32 date32 int64 utf8 decimal int64 ")(types(prepared.ParameterSchema()), nil)
	f.gives("int64 utf8 float64 ")(types(prepared.DatasetSchema()), nil)
}

func TestMetadata(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	check(t, f.server.engine.RegisterTPCH(0.01))
	ctx, c := t.Context(), f.client
	f.gives("memory")(f.fetch(c.GetCatalogs(ctx)))
	f.gives("memory,main")(f.fetch(c.GetDBSchemas(ctx, &flightsql.GetDBSchemasOpts{})))
	f.gives("TABLE;VIEW")(f.fetch(c.GetTableTypes(ctx)))
	f.gives("memory,main,part,TABLE;memory,main,partsupp,TABLE")(f.fetch(c.GetTables(ctx, &flightsql.GetTablesOpts{TableNameFilterPattern: new("P_rt%")})))
	for _, none := range []*flightsql.GetTablesOpts{{Catalog: new("other")}, {TableTypes: []string{"VIEW"}}, {TableNameFilterPattern: new(`p\_rt`)}} {
		f.gives("")(f.fetch(c.GetTables(ctx, none)))
	}
	f.gives("")(f.fetch(c.GetPrimaryKeys(ctx, flightsql.TableRef{Table: "part"})))
	f.gives("2,[0,\"" + arrow.PkgVersion + "\"]")(f.fetch(c.GetSqlInfo(ctx, []flightsql.SqlInfo{flightsql.SqlInfoFlightSqlServerArrowVersion, 9999})))
	if got, err := f.fetch(c.GetXdbcTypeInfo(ctx, new(int32(-5)))); !strings.HasPrefix(got, "BIGINT,-5,19,") || strings.Contains(got, ";") {
		t.Errorf("got %q and %v", got, err)
	}
	f.gives(`7,[0,"0.85.0"]`)(f.fetch(c.GetSqlInfo(ctx, []flightsql.SqlInfo{flightsql.SqlInfoFlightSqlServerSubstraitMaxVersion})))
	if got, err := f.fetch(c.GetXdbcTypeInfo(ctx, new(int32(92)))); !strings.HasPrefix(got, "TIME,92,") {
		t.Errorf("got %q and %v", got, err)
	}
	for _, offered := range sqlTypes {
		f.gives("true")(f.query("select null::" + offered.name + " is null"))
	}
	f.gives("5")(f.query("select count(*) from memory.main.region"))
}

func TestMessagesStayNearTwoMebibytes(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	// The long strings come together, so that equal counts of rows would be too large.
	info, err := f.client.Execute(t.Context(), "select range, repeat('x', case when range between 100 and 160 then 200000 else 100 end) from range(70000)")
	check(t, err)
	stream, err := f.client.Client.DoGet(t.Context(), info.Endpoint[0].Ticket)
	check(t, err)
	var largest, total int
	for data, err := stream.Recv(); err != io.EOF; data, err = stream.Recv() {
		check(t, err)
		largest, total = max(largest, len(data.DataBody)), total+len(data.DataBody)
	}
	if largest < 1<<20 || largest > 2<<20+4096 || total < 19_000_000 {
		t.Errorf("the largest message has %d of %d bytes", largest, total)
	}
}

func TestEveryWayToCancel(t *testing.T) {
	f := start(t, engine.Options{HostMemory: 32 << 20}, Options{})
	for _, sql := range []string{endless, "select max(range % 7) from range(1000000000000000)"} {
		for _, how := range []string{"context", "action", "connection"} {
			client := f.dial()
			ctx, cancel := context.WithCancel(t.Context())
			info, err := client.Execute(ctx, sql)
			check(t, err)
			reader, err := client.DoGet(ctx, info.Endpoint[0].Ticket)
			check(t, err)
			f.until("started", func() bool { return f.load().Running+f.load().Paused == 1 })
			switch how {
			case "context":
				cancel()
			case "connection":
				check(t, client.Close())
			case "action":
				_, err := f.client.CancelFlightInfo(ctx, &flight.CancelFlightInfoRequest{Info: info})
				check(t, err)
				f.until("stopped without being read", func() bool { return f.load().InUse["host"] == 0 })
				for reader.Next() {
				}
				f.fails(codes.Canceled, "")(nil, reader.Err())
				f.fails(codes.Canceled, "")(f.fetch(info, nil))
			}
			f.untilIdle()
			if cancel(); f.load().InUse["host"] != 0 {
				t.Errorf("%s left %+v", how, f.load())
			}
		}
	}
}

var (
	create   = &flightsql.TableDefinitionOptions{IfExists: flightsql.TableDefinitionOptionsTableExistsOptionFail}
	replace  = &flightsql.TableDefinitionOptions{IfExists: flightsql.TableDefinitionOptionsTableExistsOptionReplace}
	appendTo = &flightsql.TableDefinitionOptions{
		IfExists: flightsql.TableDefinitionOptionsTableExistsOptionAppend, IfNotExist: flightsql.TableDefinitionOptionsTableNotExistOptionFail,
	}
)

func (f *fixture) ingest(table string, mode *flightsql.TableDefinitionOptions, records ...arrow.RecordBatch) (string, error) {
	reader, err := array.NewRecordReader(records[0].Schema(), records)
	check(f.T, err)
	options := &flightsql.TableDefinitionOptions{IfExists: mode.IfExists, IfNotExist: max(mode.IfNotExist, flightsql.TableDefinitionOptionsTableNotExistOptionCreate)}
	rows, err := f.client.ExecuteIngest(f.Context(), reader, &flightsql.ExecuteIngestOpts{Table: table, TableDefinitionOptions: options})
	return fmt.Sprint(rows), err
}
