package server

import (
	"context"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/remote"
)

func TestSettingsBelongToOneClient(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	ctx := t.Context()
	middleware := []flight.ClientMiddleware{flight.NewClientCookieMiddleware()}
	keeper, err := flightsql.NewClient("passthrough:///"+f.server.Address(), nil, middleware, plaintext...)
	check(t, err)
	defer func() { _ = keeper.Close() }()
	f.gives("3.5")(text(open(ctx, keeper, "select 7 / 2")))
	f.gives("")(text(open(ctx, keeper, "set integer_division = true")))
	_, err = keeper.ExecuteUpdate(ctx, "prepare half as select $1 / 2")
	check(t, err)
	f.fails(codes.ResourceExhausted, "DEALLOCATE")(open(ctx, keeper, "prepare long as select '"+strings.Repeat("x", 9000)+"'"))
	f.gives("3")(text(open(ctx, keeper, "execute half(7)")))
	f.gives("3")(f.fetch(keeper.Execute(ctx, "select 7 / 2"))) // redeemed by a connection without the cookie

	f.gives("3.5")(f.query("select 7 / 2"))
	f.fails(codes.Unimplemented, "cookies")(f.query("set integer_division = true"))
	withCookie := func(value string) context.Context {
		return metadata.AppendToOutgoingContext(ctx, "cookie", remote.SettingsCookie+"="+value)
	}
	f.fails(codes.InvalidArgument, "cookie")(open(withCookie("stale"), f.client, "select 1"))
}

func TestAStatementRunsOnceWhateverBecomesOfItsTicket(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	_, err := f.client.Execute(t.Context(), "create table t (k bigint primary key, s varchar)")
	check(t, err)
	info, err := f.client.Execute(t.Context(), "insert into t values (1, 'a')")
	f.gives("")(f.fetch(info, err))
	f.gives("")(f.fetch(info, err))

	insert, err := f.client.Prepare(t.Context(), "insert into t values (?, ?)")
	check(t, err)
	if got := insert.ParameterSchema().Field(0); got.Type.ID() != bigint("").Type.ID() {
		t.Errorf("the first parameter is %v", got)
	}
	insert.SetParameters(f.record(`[{"k": 2, "s": "b"}, {"k": 3}]`, bigint("k"), varchar("s")))
	if changed, err := insert.ExecuteUpdate(t.Context()); changed != 2 || err != nil {
		t.Errorf("%d rows changed, with %v", changed, err)
	}
	f.gives("")(f.query("create view v as select count(*), max(s) from t"))
	f.gives("3,b")(f.query("from v"))
	f.gives("memory,main,v,VIEW")(f.fetch(f.client.GetTables(t.Context(), &flightsql.GetTablesOpts{TableTypes: []string{"VIEW"}})))
	f.gives("memory,main,t,k,1,(null)")(f.fetch(f.client.GetPrimaryKeys(t.Context(), flightsql.TableRef{Table: "t"})))
	f.gives("memory,main,t,k,1,(null)")(f.fetch(f.client.GetPrimaryKeys(t.Context(), flightsql.TableRef{Catalog: new("memory"), DBSchema: new("main"), Table: "t"})))
	for _, elsewhere := range []flightsql.TableRef{{Catalog: new("other"), Table: "t"}, {DBSchema: new("other"), Table: "t"}} {
		f.gives("")(f.fetch(f.client.GetPrimaryKeys(t.Context(), elsewhere)))
	}
}

func TestClientsKeepToTheirOwnTables(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	check(t, f.server.engine.RegisterTPCH(0.01))
	outside := "'" + t.TempDir() + "/a.parquet'"
	for _, sql := range []string{
		"drop table nation", "create or replace table nation as select 1",
		"create table t as from " + outside, "create view t as from " + outside, "describe " + outside, "explain from " + outside,
	} {
		f.fails(codes.PermissionDenied, "not allowed")(f.query(sql))
	}
	f.fails(codes.Unimplemented, "registered")(f.query("delete from nation"))
	f.fails(codes.Unimplemented, "TEMPORARY")(f.query("create temp table t (k bigint)"))

	// Uploaded rows keep a table's rules, or are refused.
	rows := f.record(`[{"k": 1}]`, bigint("k"))
	f.gives("")(f.query("create table t (k bigint unique)"))
	f.gives("1")(f.ingest("t", appendTo, rows))
	f.fails(codes.InvalidArgument, "duplicate key")(f.ingest("t", appendTo, rows))
	f.gives("")(f.query("create or replace table t (k bigint check (k > 1))"))
	f.fails(codes.Unimplemented, "INSERT from")(f.ingest("t", appendTo, rows))
}
