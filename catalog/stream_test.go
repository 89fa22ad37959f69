package catalog_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// declarer has 0 to 39 in parts 1 to 4, and says so.
type declarer struct {
	*sourcetest.Source
	claims map[int]catalog.Declared
}

func newDeclarer() declarer {
	d := declarer{sourcetest.New(10, sourcetest.Integers("n", 40, func(i int) int { return i })), map[int]catalog.Declared{}}
	for i := range int64(4) {
		d.claims[int(i)+1] = catalog.Declared{Range: wide.Between(10*i, 10*i+9), HasRange: true, NoNulls: true, Distinct: 10}
	}
	return d
}

func (d declarer) Declared(part, _ int) catalog.Declared { return d.claims[part] }

func (d declarer) Place(part int) string { return fmt.Sprint("shelf ", part) }

func streaming(t *testing.T, source catalog.Source) *catalog.Table {
	o := options(t)
	o.Stream = true
	return open(t, source, o)
}

func TestStreamingPlansFromWhatIsDeclared(t *testing.T) {
	d := newDeclarer()
	got, err := streaming(t, d).Stats(t.Context(), 0)
	if want := (plan.Stats{Range: wide.Between(0, 39), Distinct: 40, NoNulls: true}); err != nil || got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	delete(d.claims, 2)
	got, err = streaming(t, d).Stats(t.Context(), 0)
	if want := (plan.Stats{Range: wide.Range64}); err != nil || got != want || d.Reads.Load() != 0 {
		t.Errorf("with a part undeclared, got %+v and %v after %d reads", got, err, d.Reads.Load())
	}
}

func TestBoundsPruneParts(t *testing.T) {
	for _, c := range []struct{ lo, hi, parts int64 }{{0, 39, 4}, {9, 10, 2}, {10, 19, 1}, {39, 99, 1}, {40, 99, 0}, {-5, -1, 0}} {
		d := newDeclarer()
		got, err := sourcetest.Scan(t, streaming(t, d), 0, catalog.Bound{Range: wide.Between(c.lo, c.hi)})
		if err != nil || d.Reads.Load() != c.parts || int64(len(got)) != 10*c.parts || len(got) > 0 && got[0] != plan.IntValue(c.lo/10*10) {
			t.Errorf("%+v: got %d rows and %v after %d reads", c, len(got), err, d.Reads.Load())
		}
	}
}

func TestFalseStatisticsFailAStreamButNotALoad(t *testing.T) {
	for found, lie := range map[string]func(declarer){
		"holds 256":     func(d declarer) { d.Columns[0].Values[25] = plan.IntValue(256) },
		"holds 3":       func(d declarer) { d.Columns[0].Values[25] = plan.IntValue(3) },
		"holds a NULL":  func(d declarer) { d.Columns[0].Values[25] = sourcetest.Null },
		"holds a value": func(d declarer) { d.claims[3] = catalog.Declared{AllNull: true} },
	} {
		d := newDeclarer()
		lie(d)
		_, err := sourcetest.Scan(t, streaming(t, d), 0)
		sourcetest.Fails(t, err, fault.Corrupt, `"n" in shelf 3`, found, "--cache on")
		sourcetest.Expect(t, open(t, d, options(t)), d.Columns...)
	}
}

func TestAConsumerThatStopsEndsTheStream(t *testing.T) {
	enough := errors.New("enough")
	source := sourcetest.New(1000, wideColumn("a", 200_000))
	table := open(t, source, catalog.Options{Host: sourcetest.Pool(t, 1<<20), Threads: 2, Stream: true})
	err := table.Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
		defer b.Release()
		return enough
	})
	if !errors.Is(err, enough) || source.Reads.Load() > 30 {
		t.Fatalf("got %v after %d reads of 200 parts", err, source.Reads.Load())
	}
}
