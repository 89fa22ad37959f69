package gqe_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/gqe/gqe"
)

func run(t *testing.T, e *gqe.Engine, text string) {
	t.Helper()
	_, err := e.Exec(t.Context(), text)
	check(t, err)
}

func TestDriverCountsTheRowsThatChanged(t *testing.T) {
	embeddedAndRemote(t, func(t *testing.T, db *sql.DB) {
		for _, c := range []struct {
			text string
			args []any
			want int64
		}{
			{"create table t (k bigint primary key, s varchar); create view v as from t", nil, 0},
			{"insert into t values (?, ?), (?, default)", []any{1, "a", "2"}, 2},
			{"insert into t select i, $s from range(3, 10) r(i)", []any{sql.Named("s", "b")}, 7},
			{"update t set s = 'c' where k > ?", []any{6}, 3},
			{"delete from t where s = 'b'", nil, 4},
			{"create table u as from v", nil, 5},
			{"select * from u", nil, 0},
		} {
			result, err := db.ExecContext(t.Context(), c.text, c.args...)
			check(t, err)
			if got, _ := result.RowsAffected(); got != c.want {
				t.Errorf("%s changed %d rows, want %d", c.text, got, c.want)
			}
		}
		_, err := db.ExecContext(t.Context(), "insert into t values (?, 'again')", 1)
		expectError(t, err, gqe.KindQuery, "duplicate key, k = 1")
	})
}

func TestEachConnectionHasItsOwnSettings(t *testing.T) {
	embeddedAndRemote(t, func(t *testing.T, db *sql.DB) {
		conn, err := db.Conn(t.Context())
		check(t, err)
		defer func() { check(t, conn.Close()) }()
		_, err = conn.ExecContext(t.Context(), "set integer_division = true; prepare half as select $1 / 2")
		check(t, err)
		var own, other float64
		check(t, conn.QueryRowContext(t.Context(), "execute half(?)", 7).Scan(&own))
		check(t, db.QueryRowContext(t.Context(), "select 7 / 2").Scan(&other))
		if own != 3 || other != 3.5 {
			t.Errorf("7 / 2 is %v where it was set, and %v elsewhere", own, other)
		}
	})
}

func TestWritersNeverLoseOrShowHalfOfAStatement(t *testing.T) {
	e := open(t, gqe.Options{})
	run(t, e, "create table t (k integer primary key, v integer)")
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { // Every writer tries every pair of keys, and one wins each.
			for k := range 25 {
				_, err := e.Exec(t.Context(), "insert into t values ($1, 1), (-1 - $1, -1)", k)
				if f, ok := errors.AsType[*gqe.Error](err); err != nil && (!ok || f.Kind != gqe.KindQuery) {
					t.Error(err)
				}
				expect(t, e, "select sum(v), count(*) = (select count(*) from t) from t", "0,true")
			}
		})
	}
	all.Wait()
	expect(t, e, "select count(*), count(distinct k) from t", "50,50")
}

func TestATableMayBeLargerThanTheBudget(t *testing.T) {
	e := open(t, gqe.Options{HostMemory: 16 << 20, SpillLimit: 256 << 20, SpillDir: t.TempDir()})
	const fill = "select i, repeat('x', 200) || i as s from range(120000) r(i)"
	run(t, e, "create table t as "+fill)
	_, err := e.Exec(t.Context(), "insert into t "+fill+" union all "+fill)
	expectError(t, err, gqe.KindResource, "raise --spill-limit")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := e.Exec(stopped, "delete from t"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	// A query that has begun keeps the rows that it began with.
	rows, err := e.Query(t.Context(), "select s from t")
	check(t, err)
	defer rows.Release()
	run(t, e, "drop table t")
	var count int64
	for rows.Next() {
		count += rows.RecordBatch().NumRows()
	}
	if check(t, rows.Err()); count != 120000 {
		t.Errorf("got %d rows", count)
	}
}

func TestAnErrorInAnotherTextPointsAtItsUse(t *testing.T) {
	e := open(t, gqe.Options{})
	const padding = "                                        "
	run(t, e, fmt.Sprintf(`create table t (s varchar check (%[1]s s::integer > 0), n integer default %[1]s 'x'::integer);
		create table u as select 'x' as s; create view v as select %[1]s s::integer from u; prepare p as select %[1]s $1::integer`, padding))
	for text, column := range map[string]int{"from v": 6, "execute p('x')": 9, "insert into t values ('x', 1)": 13, "insert into t (s) values ('1')": 13} {
		_, err := e.Exec(t.Context(), text)
		if f := expectError(t, err, gqe.KindQuery, `"x"`); f.Line != 1 || f.Column != column {
			t.Errorf("%s: got %+v", text, f)
		}
	}
	run(t, e, "create view w as from v")
	_, err := e.Exec(t.Context(), "create or replace view v as from w")
	expectError(t, err, gqe.KindQuery, "would read itself")
}
