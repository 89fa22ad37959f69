package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// wideColumn takes 8 bytes a row however it is narrowed.
func wideColumn(name string, rows int) sourcetest.Column {
	return sourcetest.Integers(name, rows, func(i int) int { return i << 33 })
}

func TestConcurrentScansLoadAColumnOnce(t *testing.T) {
	source := sourcetest.New(100, wideColumn("a", 1000), wideColumn("unread", 1000))
	table := open(t, source, options(t))
	err := parallel.For(t.Context(), 8, 8, func(_, _ int) error {
		_, err := sourcetest.Scan(t, table, 0)
		return err
	})
	if err != nil || source.Reads.Load() != 10 {
		t.Fatalf("got %v after %d reads of 10 parts", err, source.Reads.Load())
	}
}

func TestPressureDropsTheOldestColumnThatIsNotInUse(t *testing.T) {
	const rows = 10_000
	d, o := newDevice(t, 12*8*rows), options(t)
	o.Space = d
	source := sourcetest.New(rows, wideColumn("a", rows), wideColumn("b", rows), wideColumn("c", rows), wideColumn("d", rows))
	table := open(t, source, o)
	err := table.Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
		defer b.Release()
		for field := 1; field < 4; field++ {
			if err := table.Preload(t.Context(), field); err != nil {
				return err
			}
		}
		for d.pool.Usage()["column t.b"] > 0 {
			pressure, err := d.pool.Reserve("pressure").Alloc(8 * rows)
			if err != nil {
				return err
			}
			defer pressure.Release()
		}
		return nil
	})
	usage := d.pool.Usage()
	if err != nil || len(usage) != 3 || usage["column t.b"] != 0 {
		t.Fatalf("got %v with %v in use; want b dropped", err, usage)
	}
	// Its statistics outlive it, and bind the next load.
	if s, err := table.Stats(t.Context(), 1); err != nil || !s.Unique || source.Reads.Load() != 4 {
		t.Fatalf("got %+v and %v after %d reads", s, err, source.Reads.Load())
	}
	source.Columns[1].Values[5] = sourcetest.Null
	sourcetest.Fails(t, table.Preload(t.Context(), 1), fault.Transient, "table t changed")
}

func TestATableTooLargeToKeepIsStreamed(t *testing.T) {
	const rows = 100_000
	columns := []sourcetest.Column{wideColumn("a", rows), sourcetest.Strings("s", rows, func(i int) string { return fmt.Sprint(i) })}
	table := open(t, sourcetest.New(1000, columns...), catalog.Options{Host: sourcetest.Pool(t, 600<<10), Threads: 2})
	if s, err := table.Stats(t.Context(), 0); err != nil || !s.Sorted || s.Distinct != rows {
		t.Fatalf("got %+v and %v", s, err)
	}
	got, err := scanAll(t, table, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range columns {
		sourcetest.Same(t, want, got[i])
	}
}

func TestEveryBudgetGivesTheRowsOrAClearError(t *testing.T) {
	columns := slices.DeleteFunc(sourcetest.Assorted(2, 300), func(c sourcetest.Column) bool {
		return c.Type.Kind != plan.String && c.Type.Kind != plan.Int64
	})
	outcomes := map[bool]int{}
	for limit := int64(1 << 10); limit < 1<<20; limit += limit / 8 {
		for _, stream := range []bool{false, true} {
			o := catalog.Options{Host: sourcetest.Pool(t, limit), Threads: 2, Stream: stream}
			got, err := scanAll(t, open(t, sourcetest.New(50, columns...), o), nil, 0)
			if outcomes[err == nil]++; err != nil {
				sourcetest.Fails(t, err, fault.Resource, "--host-memory")
				continue
			}
			for i, want := range columns {
				sourcetest.Same(t, want, got[i])
			}
		}
	}
	if len(outcomes) != 2 {
		t.Fatalf("the budgets tried gave only %v", outcomes)
	}
}

func TestAFailedReadLeavesTheTableUsable(t *testing.T) {
	broken := errors.New("the disk is on fire")
	column := sourcetest.Strings("s", 500, func(i int) string { return fmt.Sprint(i % 7) })
	for _, stream := range []bool{false, true} {
		for bad := 1; bad <= 5; bad++ {
			o, source := options(t), sourcetest.New(100, column)
			o.Stream = stream
			source.BeforeRead = func(part, _ int) error {
				if part == bad && bad%2 == 0 {
					panic(broken)
				} else if part == bad {
					return broken
				}
				return nil
			}
			table := open(t, source, o)
			if _, err := sourcetest.Scan(t, table, 0); bad%2 == 0 {
				sourcetest.Fails(t, err, fault.Internal, broken.Error())
			} else if !errors.Is(err, broken) {
				t.Fatalf("got %v", err)
			}
			source.BeforeRead = nil
			sourcetest.Expect(t, table, column)
		}
	}
}

func TestCancellingStopsReading(t *testing.T) {
	for _, stream := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		o, source := options(t), sourcetest.New(10, wideColumn("a", 1000))
		o.Stream = stream
		source.BeforeRead = func(int, int) error { cancel(); return nil }
		err := open(t, source, o).Scan(ctx, catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
			b.Release()
			return nil
		})
		if !errors.Is(err, context.Canceled) || source.Reads.Load() > int64(o.Threads) {
			t.Fatalf("got %v after %d reads", err, source.Reads.Load())
		}
	}
}

func TestClosingWaitsForScans(t *testing.T) {
	source := sourcetest.New(10, wideColumn("a", 30))
	table := open(t, source, options(t))
	var got []plan.Value
	err := table.Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}, BatchRows: 7}, func(b *memory.Batch) error {
		defer b.Release()
		if table.Close(); source.Closes.Load() != 0 {
			t.Error("the source was closed under a scan")
		}
		got = append(got, sourcetest.Values(b.Columns[0], plan.Of(plan.Int64))...)
		return nil
	})
	if err != nil || source.Closes.Load() != 1 {
		t.Fatalf("got %v, and %d calls of Close", err, source.Closes.Load())
	}
	sourcetest.Same(t, source.Columns[0], got)
	sourcetest.Fails(t, table.Preload(t.Context(), 0), fault.Transient, "dropped or replaced")
}

func TestAnOpaqueColumnBlocksOnlyItself(t *testing.T) {
	opaque := sourcetest.Column{Field: plan.Field{Name: "tags", Type: plan.Of(plan.Opaque), Reason: "it is a LIST"}}
	table := open(t, sourcetest.New(10, wideColumn("a", 30), opaque), options(t))
	_, err := sourcetest.Scan(t, table, 1)
	sourcetest.Fails(t, err, fault.Unsupported, `"tags" of t`, "it is a LIST")
	if got, err := sourcetest.Scan(t, table, 0); err != nil || len(got) != 30 {
		t.Fatalf("got %d rows and %v", len(got), err)
	}
}

func TestCountingReadsNothing(t *testing.T) {
	for _, stream := range []bool{false, true} {
		o, source := options(t), sourcetest.New(10, wideColumn("a", 35))
		o.Stream = stream
		var rows int64
		err := open(t, source, o).Scan(t.Context(), catalog.ScanRequest{}, func(b *memory.Batch) error {
			rows += b.Rows
			return nil
		})
		if err != nil || rows != 35 || source.Reads.Load() != 0 {
			t.Fatalf("got %d rows and %v after %d reads", rows, err, source.Reads.Load())
		}
	}
}

func TestProgressEndsOnce(t *testing.T) {
	var done []int64
	o := options(t)
	o.Progress = func(p catalog.Progress) {
		if done = append(done, p.Done); p.What != "t.a" || p.Total != 30 {
			t.Errorf("got %+v", p)
		}
	}
	err := open(t, sourcetest.New(10, wideColumn("a", 30)), o).Preload(t.Context(), 0)
	if err != nil || !slices.Equal(done, []int64{10, 20, 29, 30}) {
		t.Fatalf("got %v and %v", done, err)
	}
}
