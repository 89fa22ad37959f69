package cpu

import (
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func TestGroupsMeetAcrossSealedRuns(t *testing.T) {
	const keys, copies = 3000, 3
	var safe pipeline.Blame
	d, b := newDevice(t, 64<<20, Options{Threads: 3, VectorRows: 4}), pipeline.NewBuilder(0, keys*copies)
	key := b.Arithmetic(pipeline.Rem, b.Row(), b.Int(keys), safe)
	p := b.Group("test", values{key, spelled(b, key)}, []pipeline.Accumulator{b.Accumulate(pipeline.Sum, b.Row(), pipeline.True, wide.Range64, nil)})
	seen := map[string]bool{}
	check(t, d.Run(t.Context(), p, func(groups *memory.Batch) error {
		defer groups.Release()
		for row := range groups.Rows {
			k, text, sum := groups.Columns[0].Int(row), groups.Columns[1].Str(row), groups.Columns[2].Int(row).Int64()
			if text != k.String() || seen[text] || sum != copies*k.Int64()+keys*copies*(copies-1)/2 {
				t.Fatalf("group %v has the text %q and the sum %d; seen before: %t", k, text, sum, seen[text])
			}
			seen[k.String()] = true
		}
		return nil
	}))
	if len(seen) != keys {
		t.Errorf("got %d groups", len(seen))
	}
}

func TestAWorkerSealsOnlyIfFewRowsShareAGroup(t *testing.T) {
	const rows, held = 1 << 24, 1 << 15
	for _, c := range []struct {
		name                   string
		seen, estimate, budget int64
		workers                int
		seals                  bool
	}{
		{"no key repeats", held, 0, 4 << 30, 16, true},
		{"a million keys", held + 512, 0, 4 << 30, 16, true},
		{"the same on two workers", held + 512, 0, 4 << 30, 2, false},
		{"keys repeat", 2 * held, 0, 4 << 30, 16, false},
		{"keys come round", held, 2 * held, 4 << 30, 16, false},
		{"a small budget", held, 0, 64 << 20, 16, false},
	} {
		j := &job{Device: newDevice(t, c.budget, Options{}), p: &pipeline.Program{End: rows, Rows: c.estimate}, workers: make([]*worker, c.workers)}
		h := hasher{finder: &finder{table: &table{job: j, groups: held}}, rows: c.seen}
		if h.shouldSeal(c.seen) != c.seals {
			t.Errorf("%s: sealing should be %t", c.name, c.seals)
		}
	}
}

func TestKeysWithOneTagAreToldApart(t *testing.T) {
	x := &index{keys: between(0, 1<<40), slots: make([]uint64, 4), full: make([]int64, 2)}
	// Among so many keys, some agree on both their tag and their first slot.
	seen := map[[2]uint64]int64{}
	for key := int64(1); x.full[0] == 0; key++ {
		at, tag := x.home(key)
		x.full[0], x.full[1], seen[[2]uint64{at, tag}] = seen[[2]uint64{at, tag}], key, key
	}
	found := make([]int64, 2)
	for row, want := range []int64{-1, 1} {
		x.swapHashed(x.full[row], int32(row+1))
		if x.findHashed(found, x.full); found[0] != 0 || found[1] != want {
			t.Errorf("with %d rows, got %v", row+1, found)
		}
	}
}
