package gqe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

// endless has more rows than any test could read.
const endless = "select i from range(1000000000000000) t(i)"

func drain(rows *gqe.Rows) error {
	for rows.Next() {
	}
	return rows.Err()
}

func TestAResultMayBeLargerThanTheBudget(t *testing.T) {
	const budget, count = 64 << 20, 20_000_000
	rows, err := open(t, gqe.Options{HostMemory: budget, Threads: 2}).Query(t.Context(), fmt.Sprintf("select i * i from range(%d) t(i)", count))
	check(t, err)
	defer rows.Release()
	check(t, drain(rows))
	if s := rows.Stats(); s.Rows != count || s.Device != "cpu" || s.Stages != 1 || s.Seconds <= 0 || s.PeakBytes.Host <= 0 || s.PeakBytes.Host > budget {
		t.Errorf("got %+v", s)
	}
}

func TestAnExceededBudgetLeavesTheEngineUsable(t *testing.T) {
	e := open(t, gqe.Options{HostMemory: 16 << 20, SpillLimit: 1 << 20, Threads: 2})
	_, err := write(t, e, output.CSV, "select i from range(50000000) t(i) order by i * 7919 % 1000003")
	expectError(t, err, gqe.KindResource, "--spill-limit")
	expect(t, e, "select sum(i) from range(100000) t(i)", "4999950000")
}

func TestEveryWayToStopAQuery(t *testing.T) {
	start := func(t *testing.T, ctx context.Context) (*gqe.Engine, *gqe.Rows) {
		e := open(t, gqe.Options{})
		rows, err := e.Query(ctx, endless)
		check(t, err)
		if !rows.Next() {
			t.Fatal(rows.Err())
		}
		return e, rows
	}
	t.Run("release", func(t *testing.T) {
		_, rows := start(t, t.Context())
		rows.Retain()
		rows.Release()
		if !rows.Next() {
			t.Errorf("it stopped while a reference was left: %v", rows.Err())
		}
		rows.Release()
		if rows.Next() {
			t.Error("it still runs")
		}
	})
	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		e, rows := start(t, ctx)
		defer rows.Release()
		cancel()
		if err := drain(rows); err != context.Canceled {
			t.Errorf("got %v", err)
		}
		if _, err := e.Query(ctx, "select 1"); err != context.Canceled {
			t.Errorf("a new query got %v", err)
		}
	})
	t.Run("close", func(t *testing.T) {
		e, rows := start(t, context.Background())
		defer rows.Release()
		check(t, e.Close())
		expectError(t, drain(rows), gqe.KindQuery, "closed")
		_, err := e.Query(t.Context(), "select 1")
		expectError(t, err, gqe.KindQuery, "closed")
		expectError(t, e.RegisterTPCH(1), gqe.KindQuery, "closed")
	})
}

func TestQueriesRunConcurrently(t *testing.T) {
	e := open(t, gqe.Options{})
	check(t, e.RegisterTPCH(0.01))
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			expect(t, e, fmt.Sprintf("select count(*) + %d from lineitem join orders on l_orderkey = o_orderkey", i), fmt.Sprint(60175+i))
			if err := e.RegisterRecords("other", arrow.NewSchema([]arrow.Field{{Name: "a", Type: arrow.Null}}, nil)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestScript(t *testing.T) {
	e := open(t, gqe.Options{})
	run := func(sql string) (names string, last error) {
		for rows, err := range e.Script(t.Context(), sql) {
			if last = err; err == nil {
				names += rows.Schema().Field(0).Name
			}
		}
		return names, last
	}
	if names, err := run("select ';' as a;; " + endless + "; -- done"); names != "ai" || err != nil {
		t.Errorf("got %q, %v", names, err)
	}
	names, err := run("select 1 as a;\nselect nope; select 2 as b")
	if e := expectError(t, err, gqe.KindQuery, "nope"); names != "a" || e.Line != 2 || e.Column != 8 {
		t.Errorf("got %q, %v", names, err)
	}
	if names, err := run("select 1 as a; selec 2"); names != "" || err == nil {
		t.Errorf("a script with a syntax error gave %q, %v", names, err)
	}
	_, err = e.Query(t.Context(), "select 1; select 2")
	expectError(t, err, gqe.KindQuery, "one statement")
}

func TestAnErrorInRunningHasItsPlace(t *testing.T) {
	_, err := write(t, open(t, gqe.Options{}), output.CSV, "select i,\n  i * 9223372036854775807 from range(3) t(i)")
	if e := expectError(t, err, gqe.KindQuery, "overflow"); e.Line != 2 || e.Column != 5 {
		t.Errorf("got %v", err)
	}
}

func TestExplain(t *testing.T) {
	e := open(t, gqe.Options{})
	var text, document strings.Builder
	_, err := e.Explain(t.Context(), &text, endless, gqe.ExplainOptions{})
	if err != nil || !strings.Contains(strings.ToLower(text.String()), "stage") {
		t.Errorf("got %q, %v", &text, err)
	}
	stats, err := e.Explain(t.Context(), &document, "select i % 7 from range(99) t(i) group by 1", gqe.ExplainOptions{Format: "json", Analyze: true})
	var plan struct{ Stages []any }
	if err != nil || json.Unmarshal([]byte(document.String()), &plan) != nil || len(plan.Stages) != stats.Stages || stats.Rows != 7 {
		t.Errorf("got %s, %+v, %v", &document, stats, err)
	}
	_, err = e.Explain(t.Context(), &text, "select 1", gqe.ExplainOptions{Format: "pdf"})
	expectError(t, err, gqe.KindQuery, "choose text, json, dot")
}
