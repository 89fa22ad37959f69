package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/engine"
)

// counts reads a result whose first column must count from 0 to rows, and calls between after each record.
func counts(ctx context.Context, client *flightsql.Client, sql string, rows int64, between func()) error {
	reader, err := open(ctx, client, sql)
	if err != nil {
		return err
	}
	defer reader.Release()
	var next int64
	for ; reader.Next(); between() {
		for _, v := range reader.RecordBatch().Column(0).(*array.Int64).Int64Values() {
			if next++; v != next-1 {
				return fmt.Errorf("row %d is %d", next-1, v)
			}
		}
	}
	if reader.Err() == nil && next != rows {
		return fmt.Errorf("got %d rows, want %d", next, rows)
	}
	return reader.Err()
}

func selfJoin(n int64) (sql, want string) {
	return fmt.Sprintf(`select count(*), sum(b.range) from range(%d) a join range(%[1]d) b on a.range * 1000003 = b.range * 1000003`, n),
		fmt.Sprint(n, ",", n*(n-1)/2)
}

func TestAResultTenTimesTheBudgetStreamsToASlowClient(t *testing.T) {
	const budget, rows = 8 << 20, 10 * (8 << 20) / 32
	f := start(t, engine.Options{HostMemory: budget}, Options{})
	watch, records := f.server.engine.Host().Watch(), 0
	check(t, counts(t.Context(), f.client, fmt.Sprintf("select range, range * 3, range * 5, range * 7 from range(%d)", rows), rows, func() {
		if records++; records == 1 {
			f.until("paused", func() bool { return f.load().Paused == 1 })
			if l := f.load(); l.ResultBytes+l.InUse["disk"] > budget {
				t.Errorf("a query alone ran ahead of its client: %+v", l)
			}
			sql, want := selfJoin(300_000) // which needs all the memory there is
			f.gives(want)(f.query(sql))
		}
		time.Sleep(time.Millisecond)
	}))
	if peak := watch.Stop(); peak > budget {
		t.Errorf("the peak was %d", peak)
	}
}

func TestClientsThatNeverReadBlockNobody(t *testing.T) {
	f := start(t, engine.Options{HostMemory: 8 << 20, SpillLimit: 128 << 20, MaxQueries: 2}, Options{})
	for range 12 {
		_, err := open(t.Context(), f.dial(), endless)
		check(t, err)
	}
	sql, want := selfJoin(300_000)
	f.gives(want)(f.query(sql))
	f.gives("1")(f.query("select 1"))
}

// visit sends one query of some kind, and says what was wrong with the answer.
func visit(ctx context.Context, f *fixture, client *flightsql.Client, random *rand.Rand) error {
	expect := func(sql, want string) error {
		if got, err := text(open(ctx, client, sql)); got != want || err != nil {
			return fmt.Errorf("%s: got %q and %v, want %q", sql, got, err, want)
		}
		return nil
	}
	n := 100_000 + random.Int64N(200_000)
	switch random.IntN(16) {
	case 0:
		return expect(selfJoin(n))
	case 1:
		return expect(fmt.Sprintf("select count(*), max(c) from (select 'k' || range // 2, count(*) c from range(%d) group by 1)", 2*n), fmt.Sprint(n, ",2"))
	case 2:
		return counts(ctx, client, fmt.Sprintf("select %d - 1 - range as k, 'row ' || range from range(%[1]d) order by k", n), n, func() {})
	case 3:
		return counts(ctx, client, fmt.Sprintf("select range, -range from range(%d)", 4*n), 4*n, func() { time.Sleep(2 * time.Millisecond) })
	case 4, 5:
		bad := []string{"select nope", "selec", "select (range + 1)::smallint from range(100000)", "from 'absent.parquet'"}[random.IntN(4)]
		if _, err := text(open(ctx, client, bad)); status.Code(err) != codes.InvalidArgument && status.Code(err) != codes.PermissionDenied {
			return fmt.Errorf("%s: got %v", bad, err)
		}
	case 6, 7:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		sql, _ := selfJoin(100 * n)
		_, err := open(ctx, client, []string{sql, endless}[random.IntN(2)])
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		return err
	case 8:
		vanishing, err := flightsql.NewClient("passthrough:///"+f.server.Address(), nil, nil, plaintext...)
		if err != nil {
			return err
		}
		_, err = open(ctx, vanishing, endless)
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		return errors.Join(err, vanishing.Close())
	case 9, 10:
		return expect(fmt.Sprintf("select count(*) from t a join t b using (k) where k < %d", n/8), fmt.Sprint(n/8))
	default:
		return expect(fmt.Sprintf("select sum(range) from range(%d)", n/100), fmt.Sprint(n/100*(n/100-1)/2))
	}
	return nil
}

// TestSoak lasts for GQE_SOAK, such as 5m.
func TestSoak(t *testing.T) {
	length := 2 * time.Second
	if text := os.Getenv("GQE_SOAK"); text != "" {
		var err error
		length, err = time.ParseDuration(text)
		check(t, err)
	}
	const budget, spillLimit = 16 << 20, 512 << 20
	options := engine.Options{HostMemory: budget, SpillLimit: spillLimit, MaxQueries: 4}
	if os.Getenv("GQE_TEST_GPU") != "" {
		options.Device, options.GPUMemory, options.HostMemory = engine.GPU, 4*budget, 4*budget
	}
	f := start(t, options, Options{Log: slog.New(slog.DiscardHandler)})
	heap := func() uint64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties gRPC's pools
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	f.gives("40000")(f.ingest("t", create, counting(40_000)))
	idleGoroutines, idleHeap := runtime.NumGoroutine(), heap()

	var clients sync.WaitGroup
	var visits, peakDisk atomic.Int64
	watch, deadline := f.server.engine.Host().Watch(), time.Now().Add(length)
	for i := range uint64(32) {
		client := f.dial()
		clients.Go(func() {
			for random := rand.New(rand.NewPCG(i, 0)); time.Now().Before(deadline) && !t.Failed(); visits.Add(1) {
				if err := visit(t.Context(), f, client, random); err != nil {
					t.Error(err)
				}
				peakDisk.Store(max(peakDisk.Load(), f.load().InUse["disk"]))
			}
			_ = client.Close()
		})
	}
	clients.Wait()
	f.untilIdle()
	f.gives("0")(f.ingest("t", replace, counting(0)))
	f.until("without goroutines", func() bool { return runtime.NumGoroutine() <= idleGoroutines })
	l, peak, endHeap := f.load(), watch.Stop(), heap()
	t.Logf("%d queries, %d reruns, %d bytes spilled; peaks of %d in memory and about %d on disk; the heap went from %d to %d",
		visits.Load(), l.Reruns, l.Traffic.ToDisk.Bytes, peak, peakDisk.Load(), idleHeap, endHeap)
	if peak > options.HostMemory || peakDisk.Load() > spillLimit || l.InUse["host"]+l.InUse["disk"] != 0 || endHeap > idleHeap+8<<20 {
		t.Errorf("a budget was passed, or memory is left: %+v", l)
	}
}
