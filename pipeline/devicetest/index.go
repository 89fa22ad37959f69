package devicetest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// indexCase is a build side, and the layout that it must get.
type indexCase struct {
	name   string
	layout pipeline.Layout
	// Keys are about spacing apart. They are shuffled unless they ascend, and promised says that Unique is set.
	spacing                           int64
	ascends, promised, repeats, nulls bool
	// shares hands the index the bits of a key set.
	shares bool
	leeway int64
}

var indexCases = []indexCase{
	{name: "identity", layout: pipeline.Identity, spacing: 1, ascends: true},
	{name: "direct", layout: pipeline.Direct, spacing: 1, promised: true},
	{name: "direct loosened", layout: pipeline.Direct, spacing: 20, repeats: true, nulls: true, leeway: 1 << 30},
	{name: "ranked ascending", layout: pipeline.Ranked, spacing: 60, ascends: true},
	{name: "ranked ascending shared", layout: pipeline.Ranked, spacing: 2, ascends: true, shares: true},
	{name: "ranked promised", layout: pipeline.Ranked, spacing: 40, promised: true},
	{name: "ranked shared", layout: pipeline.Ranked, spacing: 3, shares: true},
	{name: "ranked nulls", layout: pipeline.Ranked, spacing: 9, nulls: true},
	{name: "ranked repeats", layout: pipeline.Ranked, spacing: 30, repeats: true},
	{name: "ranked repeats nulls", layout: pipeline.Ranked, spacing: 5, repeats: true, nulls: true, shares: true},
	{name: "hashed", layout: pipeline.Hashed, spacing: 50, promised: true},
	{name: "hashed loosened", layout: pipeline.Hashed, spacing: 5000, leeway: 1 << 30},
	{name: "hashed wide repeats", layout: pipeline.Hashed, spacing: 1 << 40, repeats: true, nulls: true},
}

// RunIndexes tests every layout of an index, on a build side of so many rows: what it finds, and the memory that it holds.
func RunIndexes(t *testing.T, device pipeline.Device, host *memory.Pool, rows int64) {
	t.Helper()
	for seed, c := range indexCases {
		t.Run(c.name, func(t *testing.T) {
			before := device.Pool().InUse()
			t.Cleanup(func() {
				if device.Pool().InUse() != before {
					t.Errorf("buffers are left: %v", device.Pool().Usage())
				}
			})
			c.test(&world{
				t: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), device: device, host: host,
				contents: map[*memory.Buffer][]value{}, rowsByKey: map[any]map[int64][]int64{},
			}, rows)
		})
	}
}

func (c indexCase) keys(w *world, rows int64) *memory.Column {
	const least = -1000
	values := make([]value, rows)
	for i := range values {
		if values[i].i = wide.From(least + int64(i)*c.spacing + w.Int64N(c.spacing)); c.repeats && i > 0 && w.oneIn(3) {
			values[i] = values[w.IntN(i)]
		}
	}
	if !c.ascends {
		w.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	}
	keys := w.integers(wide.Between(least, least+rows*c.spacing-1), memory.I64, values)
	if keys.Sorted, keys.Unique = c.ascends, c.ascends || c.promised; c.nulls {
		keys.Valid = w.column(functions.Bool, rows).Data
	}
	return keys
}

func (c indexCase) build(w *world, keys *memory.Column) (*pipeline.Index, *pipeline.KeySet) {
	x, err := pipeline.PlanIndex(keys, keys.Len)
	w.check(err)
	if x.Loosen(c.leeway); x.Layout != c.layout {
		w.t.Fatalf("the layout is %s", x.Layout)
	}
	before, set := w.device.Pool().InUse(), pipeline.PlanKeySet(keys)
	if set.Loosen(c.leeway); c.shares {
		set = x.KeySet()
	}
	if c.shares || x.Layout != pipeline.Ranked {
		w.check(w.device.KeySet(w.t.Context(), set, keys))
	}
	if c.shares {
		x.Bits = set.Bits.Retain()
	}
	if w.t.Cleanup(x.Release); x.Layout != pipeline.Identity {
		w.check(w.device.Index(w.t.Context(), x, keys))
	}
	if set.Bits == nil {
		set = x.KeySet()
	}
	w.t.Cleanup(set.Release)

	const padding = 5 * (memory.Alignment + memory.Slack)
	most := pipeline.IndexRowBytes*keys.Len + 2*c.leeway + padding
	if x.Unique {
		most -= 4 * keys.Len
	}
	if held := w.device.Pool().InUse() - before; held > most {
		w.t.Errorf("%d rows hold %d bytes, and may hold %d", keys.Len, held, most)
	}
	return x, set
}

func (c indexCase) test(w *world, rows int64) {
	keys := c.keys(w, rows)
	x, set := c.build(w, keys)
	byKey, longest := w.byKey(keys)
	if x.Unique != (longest <= 1) {
		w.t.Errorf("Unique is %t, and a key has %d rows", x.Unique, longest)
	}

	// Each key, and its neighbours, two of which may lie outside the range.
	var probes []value
	var want, got [][2]int64
	for _, v := range w.contents[keys.Data] {
		for key := v.i.Int64() - 1; key <= v.i.Int64()+1; key++ {
			for _, row := range byKey[key] {
				want = append(want, [2]int64{int64(len(probes)), row})
			}
			probes = append(probes, value{i: wide.From(key)})
		}
	}
	// With the set's verdict as an output, every probe reaches the index.
	b := pipeline.NewBuilder(0, int64(len(probes)))
	key := b.Read(w.integers(wide.Range64, memory.I64, probes), b.Row())
	row := b.Probe(x, key, pipeline.True, pipeline.EachMatch, nil)
	p := b.Collect(reservation, []pipeline.Value{b.Row(), row, b.Contains(set, key)}, false)
	w.check(w.device.Run(w.t.Context(), p, func(batch *memory.Batch) error {
		defer batch.Release()
		found, inSet := w.download(batch.Columns[1]), w.download(batch.Columns[2])
		for i, probe := range w.download(batch.Columns[0]) {
			if got = append(got, [2]int64{probe.i.Int64(), found[i].i.Int64()}); !inSet[i].isTrue() {
				w.t.Fatalf("the set lacks the key of row %v", found[i].i)
			}
		}
		return nil
	}))
	slices.SortFunc(got, func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) })
	if !slices.Equal(got, want) {
		w.t.Errorf("the %d matches differ from the %d right ones", len(got), len(want))
	}
}
