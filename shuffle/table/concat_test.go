package table

import (
	"slices"
	"testing"

	"github.com/gqe/gqe/memory"
)

func TestJoinedFloatsWidenOnlyIfSomeAreWide(t *testing.T) {
	r := newRank(t, nil, false)
	floats := func(storage memory.Storage, bytes []byte) *memory.Batch {
		data, err := memory.Upload(r.Device, "test", bytes)
		must(t, err)
		return &memory.Batch{Rows: 1, Columns: []*memory.Column{{Storage: storage, Len: 1, Data: data}}}
	}
	piece := func(storage memory.Storage, v float32) *memory.Batch {
		if storage == memory.F32 {
			return floats(storage, memory.AsBytes([]float32{v}))
		}
		return floats(storage, memory.AsBytes([]float64{float64(v)}))
	}
	for _, pair := range [][]memory.Storage{{memory.F32, memory.F32}, {memory.F32, memory.F64}, {memory.F64, memory.F32}} {
		joined, err := r.Concat(t.Context(), "test", []*memory.Batch{piece(pair[0], 1.5), piece(pair[1], -2)})
		must(t, err)
		if c := joined.Columns[0]; c.Storage != slices.Max(pair) || c.Float(0) != 1.5 || c.Float(1) != -2 {
			t.Errorf("%v gave %v and %v as %v", pair, c.Float(0), c.Float(1), c.Storage)
		}
		joined.Release()
	}
}
