package catalog_test

import (
	"fmt"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func TestSharesLieEndToEnd(t *testing.T) {
	for _, c := range []struct{ rows, partRows, ranks int }{{0, 9, 3}, {2, 9, 5}, {700, 700, 3}, {700, 90, 4}, {700, 5, 2}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			columns, o := sourcetest.Assorted(1, c.rows), options(t)
			o.Stream = c.ranks == 4
			whole, got := open(t, sourcetest.New(c.partRows, columns...), o), make([][]plan.Value, len(columns))
			for rank := range c.ranks {
				share := whole.Share(rank, c.ranks)
				values, err := scanAll(t, share, nil, 0)
				if most := c.rows/c.ranks*9/8 + 1; err != nil || share.Rows() > int64(most) {
					t.Fatalf("rank %d has %d rows, of at most %d: %v", rank, share.Rows(), most, err)
				}
				for i := range got {
					got[i] = append(got[i], values[i]...)
				}
			}
			for i, want := range columns {
				sourcetest.Same(t, want, got[i])
			}
		})
	}
}

func TestAShareReadsOnlyItsOwnPartsAndKeepsThem(t *testing.T) {
	source, o := sourcetest.New(10, sourcetest.Integers("i", 400, func(i int) int { return i })), options(t)
	whole := open(t, source, o)
	for range 2 {
		if values, err := sourcetest.Scan(t, whole.Share(1, 4), 0); err != nil || len(values) != 100 || source.Reads.Load() != 10 {
			t.Fatalf("got %d values in %d reads: %v", len(values), source.Reads.Load(), err)
		}
	}
	if whole.Share(1, 3); o.Host.InUse() != 0 {
		t.Errorf("the columns of another division still take %d bytes", o.Host.InUse())
	}
}

func TestMergedSurveysPromiseOnlyWhatIsTrue(t *testing.T) {
	const rows, ranks = 900, 3
	columns := append(sourcetest.Assorted(2, rows),
		sourcetest.Integers("ascends", rows, func(i int) int { return 3 * i }),
		sourcetest.Integers("repeats at a boundary", rows, func(i int) int { return i - i/300 }),
		sourcetest.Integers("starts again", rows, func(i int) int { return i % 300 }),
		sourcetest.Integers("shares descend", rows, func(i int) int { return i%300 - i/300*1000 }),
		sourcetest.Strings("words start again", rows, func(i int) string { return fmt.Sprintf("%03d", i%300/2) }),
		sourcetest.Make("one share is NULL", plan.Of(plan.Int64), rows, func(i int) plan.Value {
			if i/300 == 1 {
				return sourcetest.Null
			}
			return plan.Value{Int: wide.Between(0, int64(i)+5).Hi}
		}))
	source := sourcetest.New(100, columns...)
	divided, whole := open(t, source, options(t)), open(t, source, options(t))
	for field, c := range columns {
		surveys := make([]catalog.Survey, ranks)
		want, err := whole.Stats(t.Context(), field)
		for rank := 0; rank < ranks && err == nil; rank++ {
			surveys[rank], err = divided.Share(rank, ranks).Survey(t.Context(), field)
		}
		got := catalog.MergeSurveys(c.Type, surveys)
		if off := got.Distinct - want.Distinct; max(off, -off) <= want.Distinct/20 {
			got.Distinct = want.Distinct
		}
		if c.Type.Kind == plan.String { // whose shares have no ranges to compare
			want.Sorted, want.Unique = want.Sorted && got.Sorted, want.Unique && got.Unique
		}
		if err != nil || got != want {
			t.Errorf("%s: got %+v, want %+v: %v", c.Name, got, want, err)
		}
	}
}
