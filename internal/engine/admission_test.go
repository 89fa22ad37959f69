package engine

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/memory"
)

func (a *admission) until(condition func() bool) {
	for !a.holds(condition) {
		runtime.Gosched()
	}
}

func TestAQueryThatFindsNoRoomRunsAgainInLessCompany(t *testing.T) {
	a := newAdmission(2, memory.NewHostPool(1<<20))
	var others sync.WaitGroup
	others.Go(func() {
		// It runs until the other has failed once, and stays paused until the other has failed twice.
		_ = a.run(t.Context(), func(streamer *ticket) error {
			a.until(func() bool { return a.reruns == 1 })
			for streamer.pause(); !streamer.mustFinish(); {
				<-streamer.wake
			}
			return streamer.await(t.Context())
		})
	})
	a.until(func() bool { return len(a.running) == 1 })
	var met [][2]int
	err := a.run(t.Context(), func(*ticket) error {
		a.change(func() { met = append(met, [2]int{len(a.running) - 1, len(a.paused)}) })
		return memory.ErrNoRoom
	})
	others.Wait()
	if want := [][2]int{{1, 0}, {0, 1}, {0, 0}}; !slices.Equal(met, want) || !errors.Is(err, memory.ErrNoRoom) {
		t.Errorf("it met %v running and paused queries, and gave %v; want %v", met, err, want)
	}
}

func TestAQueryWhoseRowsWereSeenNeverRunsAgain(t *testing.T) {
	a, attempts := newAdmission(2, memory.NewHostPool(1<<20)), 0
	err := a.run(t.Context(), func(first *ticket) error {
		attempts++
		first.pause()
		err := a.run(t.Context(), func(second *ticket) error {
			second.pause()
			return first.await(t.Context())
		})
		return errors.Join(err, memory.ErrNoRoom)
	})
	if attempts != 1 || fault.KindOf(err) != fault.Transient {
		t.Errorf("%d attempts gave %v", attempts, err)
	}
}

func TestAQueuedQueryCanBeCancelled(t *testing.T) {
	a := newAdmission(1, memory.NewHostPool(1<<20))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		a.until(func() bool { return len(a.queue) == 1 })
		cancel()
	}()
	err := a.run(t.Context(), func(*ticket) error {
		return a.run(ctx, func(*ticket) error { return errors.New("it ran beside another") })
	})
	if !errors.Is(err, context.Canceled) || len(a.queue)+len(a.running) != 0 {
		t.Errorf("got %v, with %d queued and %d running", err, len(a.queue), len(a.running))
	}
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	a := newAdmission(1, memory.NewHostPool(1<<20))
	err := a.run(t.Context(), func(*ticket) error {
		a.change(func() { a.queue = slices.Repeat([]*ticket{{admission: a}}, limit.Queued) })
		defer a.change(func() { a.queue = nil })
		return a.run(t.Context(), func(*ticket) error { return nil })
	})
	if fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "10000 queries are waiting") {
		t.Errorf("got %v", err)
	}
}

func checkQuery(ctx context.Context, e *Engine, q workload.Query) error {
	result, err := e.Query(ctx, q.SQL)
	if err != nil {
		return err
	}
	defer result.Release()
	var records []arrow.RecordBatch
	for result.Next() {
		result.RecordBatch().Retain()
		records = append(records, result.RecordBatch())
	}
	got, err := answer.FromRecords(ctx, result.Schema(), records...)
	if err = errors.Join(result.Err(), err); err != nil {
		return err
	}
	return q.Check(got)
}

func TestTPCHAllAtOnceUnderATightBudget(t *testing.T) {
	e, err := Open(Options{Device: CPU, HostMemory: 4 << 20, MaxQueries: 8, SpillDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	queries, err := workload.TPCH(0.01, 0)
	if err := errors.Join(err, e.RegisterTPCH(0.01)); err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for _, q := range queries {
		if strings.Contains(q.SQL, "_comment") { // generating those takes 300 MiB
			continue
		}
		all.Go(func() {
			if err := checkQuery(t.Context(), e, q); err != nil {
				t.Errorf("%s: %v", q.Name, err)
			}
		})
	}
	all.Wait()
	if err := e.Close(); err != nil {
		t.Error(err)
	}
}

func TestClosingFreesParkedResults(t *testing.T) {
	e, err := Open(Options{Device: CPU, HostMemory: 16 << 20, SpillDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	var results []*Result
	for _, sql := range []string{"from range(1000000000000)", "from range(1000000)"} {
		result, err := e.Query(t.Context(), sql)
		if err != nil {
			t.Fatal(err)
		}
		e.admission.until(func() bool { return len(e.admission.paused) == 1 })
		results = append(results, result)
	}
	e.admission.until(func() bool { return e.results.bytes.Load() > 1<<20 })
	if err := e.Close(); err != nil {
		t.Error(err)
	}
	for _, result := range results {
		for result.Next() {
		}
		if result.Release(); !errors.Is(result.Err(), errClosed) {
			t.Errorf("got %v", result.Err())
		}
	}
}
