package gpu

import (
	"cmp"
	"slices"
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func TestTopRowsAreRightWhateverTheSampleMeets(t *testing.T) {
	d, _ := emulated(t, 16<<20)
	const rows, top, stride = 6400, 16, 20
	for name, key := range map[string]func(row int64) int64{
		"scattered":   func(row int64) int64 { return row * 7919 % 1009 },
		"descending":  func(row int64) int64 { return rows - row },
		"all tied":    func(int64) int64 { return 5 },
		"sample last": func(row int64) int64 { return stride - row%stride },
		"sample best": func(row int64) int64 { return row % stride },
	} {
		keys, want := make([]int64, rows), make([]int64, rows)
		for row := range int64(rows) {
			keys[row], want[row] = key(row), row
		}
		slices.SortStableFunc(want, func(a, b int64) int { return cmp.Compare(keys[a], keys[b]) })
		j := d.newJob(t.Context(), "test")
		column := &memory.Column{Storage: memory.I64, Len: rows, Data: j.upload(memory.AsBytes(keys)), Range: wide.Between(0, rows)}
		order, err := d.Sort(t.Context(), []pipeline.SortKey{{Column: column}}, top)
		check(t, err)
		if got := download(t, d, order); !slices.Equal(got, want[:top]) {
			t.Errorf("%s: rows %v, want %v", name, got, want[:top])
		}
		order.Release()
		j.close()
	}
}
