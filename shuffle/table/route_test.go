package table

import (
	"testing"

	"github.com/gqe/gqe/memory"
)

// An operator divides its rows until they fit, and would never finish with two keys that no seed parts.
func TestSomeSeedPartsNullFromZeroInEachKey(t *testing.T) {
	r := newRank(t, nil, false)
	bytes := func(values ...byte) *memory.Buffer {
		data, err := memory.Upload(r.Device, "test", values)
		must(t, err)
		return data
	}
	zeros := &memory.Column{Storage: memory.U8, Len: 2, Data: bytes(0, 0)}
	zeroAndNull := &memory.Column{Storage: memory.U8, Len: 2, Data: bytes(0, 0), Valid: bytes(1, 0)}
	batch := &memory.Batch{Rows: 2, Columns: []*memory.Column{zeros, zeroAndNull}}
	defer batch.Release()
	for _, keys := range [][]int{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}} {
		parted := false
		for seed := range int64(8) {
			partitions, err := r.ByHash(Hashing{Partitions: 8, Seed: seed}, keys)(t.Context(), batch)
			must(t, err)
			parted = parted || partitions.Int(0) != partitions.Int(1)
			partitions.Release()
		}
		if !parted {
			t.Errorf("no seed parts them in key %d", len(keys))
		}
	}
}
