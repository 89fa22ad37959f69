package gqe_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/gqe/gqe"
)

func TestARunawayRecursionMeetsItsBudget(t *testing.T) {
	dir := t.TempDir()
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillLimit: 4 * smallBudget, SpillDir: dir})
	_, err := finish(t, e, "with recursive r(n) as (select 1::bigint union all select n * 2 + i from r, range(2) t(i)) select sum(n) from r")
	expectError(t, err, gqe.KindResource, "--spill-limit")
	expectEmpty(t, dir)
	expect(t, e, "select 1", "1")
}

func TestARunawayRecursionCanBeStopped(t *testing.T) {
	e := open(t, gqe.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	rows, err := e.Query(ctx, "with recursive r(n) as (select 1 union all select n from r) select count(*) from r")
	if err == nil {
		defer rows.Release()
		err = drain(rows)
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
