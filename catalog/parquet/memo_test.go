package parquet

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

const groups, groupRows = 12, 50

// rescanner scans one table again and again with one Memo.
type rescanner struct {
	*card
	table   *catalog.Table
	memo    *catalog.Memo
	columns []sourcetest.Column
}

func newRescanner(t *testing.T, expected ...[]int) *rescanner {
	const rows = groups * groupRows
	columns := []sourcetest.Column{
		sourcetest.Integers("id", rows, func(i int) int { return i }),
		sourcetest.Integers("square", rows, func(i int) int { return i * i }),
		sourcetest.Make("half", plan.Of(plan.Float64), rows, func(i int) plan.Value { return plan.Value{Float: float64(i) / 2} }),
		sourcetest.Strings("word", rows, func(i int) string { return "abcde"[i%5:] }),
	}
	for i := 0; i < rows/2; i += 3 {
		columns[1].Values[i] = sourcetest.Null
	}
	path := write(t, filepath.Join(t.TempDir(), "t.parquet"), sourcetest.New(groupRows, columns...), Snappy)
	source, err := open(t.Context(), []string{path}, maxPartRows)
	if err != nil {
		t.Fatal(err)
	}
	r := &rescanner{card: openCard(t), memo: &catalog.Memo{}, columns: columns}
	r.table = catalog.NewTable("t", source, catalog.Options{
		Host: r.tiers.Host(), Threads: 1, Stream: true, Space: r.Device, Tiers: r.tiers, AlwaysPaged: true,
	})
	t.Cleanup(r.table.Close)
	t.Cleanup(r.memo.Close)
	for _, fields := range expected {
		r.memo.Expect(r.table, fields)
	}
	r.Pool().Share(20000) // for batches of a few row groups, and fewer the wider the scan
	return r
}

// everyGroup is a scan that skips nothing. Any other has a dot for each row group that it skips.
const everyGroup = "xxxxxxxxxxxx"

// scan checks the values of some row groups, and that the card decoded so many column chunks.
func (r *rescanner) scan(fields []int, which string, decoded int64, between func()) {
	r.t.Helper()
	var ids wanted.Set
	var rows []int
	for row := range groups * groupRows {
		if which[row/groupRows] == 'x' {
			ids, rows = wanted.Union(ids, wanted.Integers(wide.Between(int64(row), int64(row)))), append(rows, row)
		}
	}
	before := r.table.PagedValues()
	req := catalog.ScanRequest{Fields: fields, Memo: r.memo, Bounds: []catalog.Bound{{Values: &ids}}}
	err := r.table.Scan(r.t.Context(), req, func(b *memory.Batch) error {
		defer b.Release()
		for k, field := range fields {
			want := r.columns[field]
			want.Values = nil
			for _, row := range rows[:b.Rows] {
				want.Values = append(want.Values, r.columns[field].Values[row])
			}
			if sourcetest.Same(r.t, want, r.values(b.Columns[k], want.Type)); field == 1 && (b.Columns[k].Sorted || b.Columns[k].Unique) {
				r.t.Error("a column with NULLs is said to be sorted or unique")
			}
		}
		if rows = rows[b.Rows:]; between != nil {
			between()
		}
		return nil
	})
	if err != nil || len(rows) > 0 {
		r.t.Fatalf("the scan ended %d rows early, with %v", len(rows), err)
	}
	if got := (r.table.PagedValues() - before) / groupRows; decoded >= 0 && got != decoded {
		r.t.Errorf("the card decoded %d column chunks of fields %v in %s, want %d", got, fields, which, decoded)
	}
}

func (r *rescanner) holds() bool { return r.Pool().InUse() > 0 }

func TestNumbersCrossToTheCardOnceForAQuery(t *testing.T) {
	scans := [][]int{{1, 3}, {0, 1, 2, 3}, {2, 1}, {1}}
	r := newRescanner(t, scans...)
	for i, decoded := range []int64{2 * groups, 3 * groups, 0, 0} { // strings are decoded each time
		if r.scan(scans[i], everyGroup, decoded, nil); r.holds() != (i < 3) {
			t.Errorf("after scan %d the card holds %v", i, r.Pool().Usage())
		}
	}
}

func TestRowsThatAScanSkippedAreDecodedByTheNext(t *testing.T) {
	all := []int{0, 1, 2}
	r := newRescanner(t, slices.Repeat([][]int{all}, 3)...)
	r.Pool().Share(50000) // a batch for each row group
	r.scan(all, ".....xxxxxxx", 3*7, nil)
	r.scan(all, "..xxxxxxxxxx", 3*3, nil)
	r.Pool().Share(1) // one batch, which lacks two row groups
	r.scan(all, everyGroup, 3*groups, nil)
}

func TestABatchWithGapsIsNeitherKeptNorRecalled(t *testing.T) {
	all := []int{0, 1, 2}
	r := newRescanner(t, slices.Repeat([][]int{all}, 5)...)
	r.Pool().Share(1)
	r.scan(all, "xx..xx....x.", 3*5, nil)
	r.scan(all, "xxxx........", 3*4, nil)
	r.scan(all, everyGroup, 3*groups, nil) // which overlaps what is kept
	r.scan(all, "x.x.........", 3*2, nil)
	r.scan(all, ".xxx........", 0, nil)
}

func TestKeptColumnsGiveWayEvenDuringAScan(t *testing.T) {
	all := []int{0, 1, 2}
	r := newRescanner(t, slices.Repeat([][]int{all}, 3)...)
	r.Pool().Share(50000)
	r.scan(all, everyGroup, 3*groups, nil)
	if spare := r.Pool().Room() - r.Pool().Free(); spare < 8*groups*groupRows {
		t.Errorf("only %d bytes of %v count as room", spare, r.Pool().Usage())
	}
	r.scan(all, everyGroup, -1, func() {
		if all, err := r.Pool().Reserve("test").Alloc(r.Pool().Limit() - memory.Alignment); err == nil {
			all.Release()
		}
	})
	if r.holds() {
		t.Errorf("the card still holds %v", r.Pool().Usage())
	}
	r.scan(all, everyGroup, 3*groups, nil)
}

func TestAColumnIsKeptOnlyWhileHalfOfTheCardIsFree(t *testing.T) {
	r := newRescanner(t, []int{0}, []int{0})
	half, err := r.Pool().Reserve("test").Alloc(r.Pool().Limit() / 2)
	if err != nil {
		t.Fatal(err)
	}
	defer half.Release()
	r.scan([]int{0}, everyGroup, groups, nil)
	r.scan([]int{0}, everyGroup, groups, nil)
}
