package parquet

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// numbered scans the last field, which numbers the rows, and those that are bounded. It gives each row's bounded values.
func numbered(t *testing.T, table *catalog.Table, bounds ...catalog.Bound) map[int64][]plan.Value {
	t.Helper()
	req, rows := catalog.ScanRequest{Fields: []int{len(table.Fields()) - 1}, Bounds: bounds}, map[int64][]plan.Value{}
	for _, b := range bounds {
		req.Fields = append(req.Fields, b.Field)
	}
	err := table.Scan(t.Context(), req, func(b *memory.Batch) error {
		defer b.Release()
		for k, c := range b.Columns[1:] {
			for i, v := range sourcetest.Values(c, table.Fields()[bounds[k].Field].Type) {
				number := b.Columns[0].Int(int64(i)).Int64()
				rows[number] = append(rows[number], v)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestOtherColumnsAreReadOnlyNearRowsThatPass(t *testing.T) {
	const rows = 1280
	scattered := func(i int) int { return i * 7919 % rows }
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(rows/4,
		sourcetest.Integers("n", rows, scattered),
		sourcetest.Strings("plain", rows, func(i int) string { return fmt.Sprint(scattered(i)) }),
		sourcetest.Strings("coded", rows, func(i int) string { return fmt.Sprint(scattered(i) % 40) }),
		sourcetest.Integers("row", rows, func(i int) int { return i })), "")
	table := mustOpen(t, true, path)
	for want, bounds := range map[int][]catalog.Bound{
		0:    {where(table, 0, plan.OpEq, plan.IntValue(500)), where(table, 2, plan.OpEq, str("21"))},
		10:   {where(table, 1, plan.OpEq, str("500")), where(table, 2, plan.OpEq, str("20"))},
		20:   {where(table, 0, plan.OpIn, plan.IntValue(int64(scattered(100))), plan.IntValue(int64(scattered(700))))},
		rows: {where(table, 0, plan.OpGt, plan.IntValue(10))},
	} {
		if got := len(numbered(t, table, bounds...)); got != want {
			t.Errorf("read %d rows, want %d", got, want)
		}
	}
}

func TestDecodingTheFilterFirstLosesNoRow(t *testing.T) {
	const rows = 200
	rng, columns := rand.New(rand.NewPCG(7, 8)), sourcetest.Assorted(9, rows)
	all := append(columns[:len(columns):len(columns)], sourcetest.Integers("row", rows, func(i int) int { return i }))
	table := mustOpen(t, true, write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(rows/2, all...), ""))
	for field, f := range table.Fields()[:len(columns)] {
		values, err := sourcetest.Scan(t, table, field)
		if err != nil {
			t.Fatal(err)
		}
		for _, op := range []string{plan.OpEq, plan.OpLt, plan.OpGe, plan.OpNe, plan.OpIsNull} {
			v := values[rng.IntN(rows)]
			b := where(table, field, plan.OpIsNull)
			if op != plan.OpIsNull && !v.Null {
				b = where(table, field, op, v)
			}
			got := numbered(t, table, b)
			for row, v := range values {
				if read := got[int64(row)]; read == nil && b.Values.Has(v) || read != nil && fmt.Sprint(read[0]) != fmt.Sprint(v) {
					t.Fatalf("%s %s: row %d is %v, want %v", f.Type, op, row, read, v)
				}
			}
		}
	}
}
