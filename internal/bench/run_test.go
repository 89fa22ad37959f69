package bench

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

func TestEveryPassIsCheckedAndAFailureStopsOnlyItsQuery(t *testing.T) {
	checks := 0
	queries := []workload.Query{
		{Name: "right", SQL: "select * from range(3)", Check: func(*answer.Table) error { return nil }},
		{Name: "broken", SQL: "select nothing"},
		{Name: "flaky", SQL: "select 1", Check: func(*answer.Table) error {
			if checks++; checks == 2 {
				return errors.New("off by one")
			}
			return nil
		}},
		{Name: "unknown", SQL: "select 1"},
	}
	r, err := Run(t.Context(), open(t, engine.Options{Device: engine.CPU}), queries, Options{Runs: 2})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		check        Check
		passes, rows int
	}{{OK, 3, 3}, {Wrong, 0, 0}, {Wrong, 3, 1}, {Unchecked, 3, 1}} {
		if q := r.Queries[i]; q.Check != want.check || len(q.Runs) != want.passes || q.Rows != want.rows {
			t.Errorf("got %+v, want %+v", q, want)
		}
	}
	if err := r.Err(); err == nil || err.Error() != "no right answer to broken, flaky" {
		t.Errorf("got %v", err)
	}
	var table strings.Builder
	if err := r.WriteTable(&table); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Device: cpu", "FAILED: ", "WRONG: off by one (in pass 2", "1 ok, 1 wrong, 1 failed, 1 unchecked"} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, table.String())
		}
	}
}

func TestCancellingIsNoWrongAnswer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := Options{Runs: 5, Finished: func(int, QueryReport) { cancel() }}
	r, err := Run(ctx, open(t, engine.Options{Device: engine.CPU}), []workload.Query{{Name: "one", SQL: "select 1"}}, o)
	if r != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWarmMedianLeavesOutTheFirst(t *testing.T) {
	for want, times := range map[float64][]float64{9: {9}, 1: {9, 1}, 2.5: {0, 4, 1}, 3: {9, 8, 1, 3}} {
		if got := WarmMedian(times); got != want {
			t.Errorf("%v gave %v, want %v", times, got, want)
		}
	}
}

func TestTheTableSaysWhatCompilingAdded(t *testing.T) {
	r := &Report{Runs: 1, Device: "gpu", Queries: []QueryReport{
		{FirstSeconds: 0.5, Seconds: 0.1}, {FirstSeconds: 9, Seconds: 1}, {FirstSeconds: 0.3, Seconds: 0.2}, {Error: "refused"},
	}}
	var text strings.Builder
	if err := r.WriteTable(&text); err != nil || !strings.Contains(text.String(), "added 400.0 ms to the median query") {
		t.Errorf("%v:\n%s", err, &text)
	}
}
