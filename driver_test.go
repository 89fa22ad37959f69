package gqe_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/server"
)

// serve does what "gqe serve --tpch 0.01" does, on a free port.
func serve(token string) (address string, stop func()) {
	e, err := engine.Open(engine.Options{Device: engine.CPU, ConfineFiles: true})
	if err != nil {
		panic(err)
	}
	s, err := server.Listen(e, server.Options{Listen: "127.0.0.1:0", Token: token})
	if err := errors.Join(err, e.RegisterTPCH(0.01)); err != nil {
		panic(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	return s.Address(), func() {
		cancel()
		if err := errors.Join(<-served, e.Close()); err != nil {
			panic(err)
		}
	}
}

func embeddedAndRemote(t *testing.T, test func(*testing.T, *sql.DB)) {
	address, stop := serve("t")
	defer stop()
	for name, source := range map[string]string{"embedded": "device=cpu&tpch=0.01&host-memory=64MiB", "remote": "grpc://" + address + "?token=t"} {
		t.Run(name, func(t *testing.T) {
			db, err := sql.Open("gqe", source)
			check(t, err)
			check(t, db.Ping())
			test(t, db)
			check(t, db.Close())
		})
	}
}

func TestDriverValues(t *testing.T) {
	moment := time.Date(1969, 2, 3, 4, 5, 6, 7000, time.UTC)
	embeddedAndRemote(t, func(t *testing.T, db *sql.DB) {
		for _, c := range []struct {
			sql  string
			args []any
			want any
			kind string
		}{
			{"select ?", []any{nil}, nil, "NULL"},
			{"select not ?", []any{true}, false, "BOOLEAN"},
			{"select ? - ?", []any{int8(1), 3}, int64(-2), "INTEGER"},
			{"select $2 - $1", []any{1, 1 << 40}, int64(1<<40 - 1), "BIGINT"},
			{"select $b || $a || $B", []any{sql.Named("a", "'"), sql.Named("b", "?")}, "?'?", "VARCHAR"},
			{"select ?", []any{[]byte{0xff}}, []byte{0xff}, "BLOB"},
			{"select ?", []any{[]any{1, nil, 1 << 40}}, "[1, NULL, 1099511627776]", "BIGINT[]"},
			{"select ?", []any{uint64(1 << 63)}, uint64(1 << 63), "UBIGINT"},
			{"select ?", []any{new(1.5)}, 1.5, "DOUBLE"},
			{"select ? + ?", []any{sql.NullTime{Time: moment, Valid: true}, time.Hour}, moment.Add(time.Hour), "TIMESTAMP"},
			{"select ?::date", []any{moment}, moment.Truncate(24 * time.Hour), "DATE"},
			{"select round(-0.0549, ?)", []any{2}, "-0.05", "DECIMAL"},
			{"select interval 14 month", nil, "14 months 0 days 0 microseconds", "INTERVAL"},
			{"select sum(o_orderkey) from orders where o_orderdate = ?", []any{"1900-01-01"}, nil, "HUGEINT"},
			{"select n_name from nation order by 1 limit ? offset ?", []any{1, 2}, "BRAZIL", "VARCHAR"},
			{"select n_regionkey + ? from nation group by n_regionkey + $1 order by 1", []any{5}, int64(5), "INTEGER"},
		} {
			rows, err := db.Query(c.sql, c.args...)
			check(t, err)
			types, err := rows.ColumnTypes()
			check(t, err)
			var got any
			rows.Next()
			check(t, errors.Join(rows.Scan(&got), rows.Scan(reflect.New(types[0].ScanType()).Interface()), rows.Close()))
			if kind := types[0].DatabaseTypeName(); !reflect.DeepEqual(got, c.want) || kind != c.kind {
				t.Errorf("%s: got %#v of %s, want %#v of %s", c.sql, got, kind, c.want, c.kind)
			}
		}
	})
}

func TestAnInfiniteDateIsNoTime(t *testing.T) {
	embeddedAndRemote(t, func(t *testing.T, db *sql.DB) {
		var got any
		check(t, db.QueryRow("select date '-infinity'").Scan(&got))
		if got != "-infinity" {
			t.Errorf("got %#v", got)
		}
	})
}

func TestDriverErrorsAndCancellation(t *testing.T) {
	embeddedAndRemote(t, func(t *testing.T, db *sql.DB) {
		exec := func(sql string, args ...any) error {
			_, err := db.Exec(sql, args...)
			return err
		}
		if e := expectError(t, exec("select\n  nope + ?", 1), gqe.KindQuery, `no column "nope"`); e.Line != 2 || e.Column != 3 {
			t.Errorf("got %+v", e)
		}
		expectError(t, exec("select ?::int", "x"), gqe.KindQuery, "x")
		expectError(t, exec("select ?"), gqe.KindQuery, "$1 has no value")
		expectError(t, exec("select 1", 1), gqe.KindQuery, "0 parameters")
		expectError(t, exec("select $a", sql.Named("b", 1)), gqe.KindQuery, "$a has no value")
		expectError(t, exec("select $a, ?", 1, 2), gqe.KindQuery, "both named and numbered")
		expectError(t, exec("select $0", 1), gqe.KindQuery, "numbered from 1")
		expectError(t, exec("select $ a", 1), gqe.KindQuery, "write a parameter as")
		expectError(t, exec("select ?", struct{}{}), gqe.KindQuery, "argument 1")
		_, err := db.Begin()
		expectError(t, err, gqe.KindUnsupported, "transactions")

		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := db.ExecContext(ctx, "select max(range % 7) from range(1000000000000000)"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

// A program may hold any number of results open while it runs other queries.
func TestUnreadRowsBlockNothing(t *testing.T) {
	e := open(t, gqe.Options{HostMemory: 16 << 20, MaxQueries: 1})
	var held []*gqe.Rows
	for range 3 {
		rows, err := e.Query(t.Context(), "select * from range(?)", 3_000_000)
		check(t, err)
		defer rows.Release()
		held = append(held, rows)
		expect(t, e, "select count(distinct i * 1000003) from range(200000) t(i)", "200000")
	}
	for _, rows := range held {
		var count int64
		for rows.Next() {
			count += rows.RecordBatch().NumRows()
		}
		if check(t, rows.Err()); count != 3_000_000 {
			t.Errorf("got %d rows", count)
		}
	}
}

func TestBadDataSourceNamesKeepTheirSecrets(t *testing.T) {
	for _, source := range []string{
		"grpc://u:secret%@localhost:1", "grpc://localhost:1?token=secret&host-memory=1TiB", "http://u:secret@localhost:1", "u:secret@localhost:1",
		"grpc://u:secret@localhost", "threads=x", "cache=yes", "table=t", "tpch=-1", "host-memory=lots", "%",
	} {
		if _, err := sql.Open("gqe", source); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestConnect(t *testing.T) {
	address, stop := serve("t")
	e, err := gqe.Connect(address, gqe.ConnectOptions{Token: "t"})
	check(t, err)
	data := record(t, memory.DefaultAllocator, "[]", arrow.PrimitiveTypes.Int64)
	check(t, e.RegisterRecords("sent", data.Schema(), data))
	check(t, e.RegisterRecords("bare", data.Schema()))
	expect(t, e, "select count(*) from sent, bare", "0")
	expectError(t, e.RegisterTPCH(1), gqe.KindUnsupported, "operator")

	var seen []string
	for rows, err := range e.Script(t.Context(), "from region;\nselect 1; select nope") {
		if err == nil {
			check(t, drain(rows))
			seen = append(seen, fmt.Sprint(rows.Stats().Rows, rows.Stats().Device))
		} else {
			seen = append(seen, err.Error()[:17])
		}
	}
	if got := strings.Join(seen, "; "); got != "5cpu; 1cpu; line 2, column 18" {
		t.Errorf("got %s", got)
	}

	stranger, err := gqe.Connect(address, gqe.ConnectOptions{})
	check(t, err)
	_, err = stranger.Query(t.Context(), "select 1")
	expectError(t, err, gqe.KindQuery, "token or password")
	stop()
	_, err = e.Query(t.Context(), "select 1")
	expectError(t, err, gqe.KindTransient, "gqe serve is running")
	check(t, errors.Join(e.Close(), stranger.Close()))
}
