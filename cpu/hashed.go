package cpu

import (
	"math/bits"
	"slices"

	"github.com/gqe/gqe/internal/parallel"
)

const (
	// cachedVectors is the size of a table that stays in a core's own cache.
	cachedVectors = 16
	// partitionBits are the top ones of a hash, by which a run is ordered.
	partitionBits = 10
)

// run is groups in the order of their partitions, each of which starts at one of starts.
type run struct {
	*table
	starts []int32
}

// hasher is one worker's part of a grouping by hash.
type hasher struct {
	*finder
	runs   []run
	rows   int64 // that have reached a table
	grows  bool  // it has decided to keep one table
	sealed int64 // groups in the runs
}

// byHash gives each worker a hash table, and then merges those one partition of the hashes at a time. If few rows share a
// group, a table that outgrows the cache would save little for its misses, so the worker seals it as a run and starts another.
func (g *grouping) byHash() ([]part, error) {
	hashers := make([]*hasher, len(g.workers))
	defer func() {
		for _, h := range hashers {
			h.dropRuns()
		}
	}()
	err := g.reduce(func(l *level, t *table) []int32 {
		h, hashes := &hasher{finder: newFinder(t, l.size)}, make([]uint64, l.size)
		for _, key := range g.p.Group.Keys {
			h.values = append(h.values, l.value(key))
		}
		hashers[l.id] = h
		l.hash(g.p.Group.Keys, hashes)
		l.add(func(n int) {
			if h.groups+n > cachedVectors*g.vectorRows && !h.grows {
				if h.grows = !h.shouldSeal(l.scanned); !h.grows {
					if l.fail(g.seal(h)); l.err != nil {
						return
					}
					clear(h.slots.items)
				}
			}
			for i, hash := range hashes[:n] {
				h.rowHashes[i] = uint32(hash ^ hash>>32)
			}
			h.rows += int64(n)
			l.fail(h.find(n))
		})
		return h.found
	})
	if err != nil {
		return nil, err
	}
	hashers = slices.DeleteFunc(hashers, func(h *hasher) bool { return h == nil })
	tables := g.used()
	for _, t := range tables {
		t.slots.release()
	}
	if len(hashers) > 1 || len(hashers) == 1 && hashers[0].runs != nil {
		if err := g.mergeHashed(hashers); err != nil {
			return nil, err
		}
		tables = g.merged
	}
	var parts []part
	for _, t := range tables {
		for from, step := 0, int(g.chunkRows(int64(t.groups))); from < t.groups; from += step {
			parts = append(parts, span(t, from, min(from+step, t.groups)))
		}
	}
	return parts, nil
}

func (h *hasher) dropRuns() {
	if h != nil {
		for _, r := range h.runs {
			r.release()
		}
		h.runs = nil
	}
}

// shouldSeal reports whether the worker expects only a few rows for each group, and the budget can hold a group for each row.
// It has had so many source rows.
func (h *hasher) shouldSeal(scanned int64) bool {
	const fewRows = 4
	workers := int64(len(h.workers))
	expected := float64(h.rows) / float64(scanned) * float64((h.p.End-h.p.Begin)/workers)
	bytes := float64(workers) * max(expected, float64(h.sealed)) * float64(4+16*(len(h.keys)+len(h.reducers)))
	switch {
	case workers == 1 || bytes > float64(h.Pool().Room()/4):
		return false
	case h.runs != nil:
		return true
	}
	// By the birthday problem. Skewed or clustered keys seem fewer than they are, but those make good use of a large table.
	groups := float64(h.rows) * float64(h.rows) / (2*float64(h.rows-int64(h.groups)) + 1)
	if h.p.Rows > 0 {
		groups = min(groups, float64(h.p.Rows))
	}
	return expected <= fewRows*groups
}

// seal moves a worker's groups to a new run.
func (g *grouping) seal(h *hasher) error {
	r := run{g.newTable(nil), make([]int32, 1<<partitionBits+2)}
	h.runs, h.sealed = append(h.runs, r), h.sealed+int64(h.groups)
	for _, key := range g.p.Group.Keys {
		r.keys = append(r.keys, newHashedKeys(g.p.Steps[key].Class, nil))
	}
	var order array[int32]
	defer order.release()
	err := r.extend(h.groups)
	if err == nil {
		err = r.hashes.resize(g.reservation, h.groups)
	}
	if err == nil {
		err = order.resize(g.reservation, h.groups)
	}
	if err != nil {
		return err
	}
	byPartition(order.items, r.starts, h.hashes.items[:h.groups])
	places := make([]int32, min(g.size, h.groups))
	for from := 0; from < h.groups; from += len(places) {
		groups := first(order.items[from:], len(places))
		countUp(places, from)
		pick(r.hashes.items[from:], h.hashes.items, groups)
		for i, key := range h.columns {
			key.copyTo(r.keys[i], from, groups)
		}
		if r.absorb(h.table, groups, places); g.ctx.Err() != nil {
			return g.ctx.Err()
		}
	}
	h.groups = 0
	return nil
}

func countUp(numbers []int32, from int) {
	for i := range numbers {
		numbers[i] = int32(from + i)
	}
}

// byPartition lists groups by the top bits of their hashes.
func byPartition(order, starts []int32, hashes []uint32) {
	const shift = 32 - partitionBits
	for _, h := range hashes {
		starts[h>>shift+2]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	for group, h := range hashes {
		at := &starts[h>>shift+1]
		order[*at] = int32(group)
		*at++
	}
}

func (g *grouping) mergeHashed(hashers []*hasher) error {
	var total int64
	distinct := false // whether most groups are expected in only one run
	for _, h := range hashers {
		total, distinct = total+h.sealed+int64(h.groups), distinct || h.runs != nil
	}
	// A partition's table should fit the cache, and every thread should have a few unless they would be tiny.
	vectors := uint(total / int64(g.vectorRows))
	topBits := min(max(bits.Len(vectors/cachedVectors), bits.Len(min(vectors/leastVectors, uint(4*g.threads-1)))), partitionBits)
	g.merged = make([]*table, 1<<topBits)
	threads := min(g.threads, len(g.merged))
	err := parallel.For(g.ctx, threads, len(hashers), func(_, i int) error {
		defer hashers[i].release()
		return g.seal(hashers[i])
	})
	if err != nil {
		return err
	}
	var runs []run
	for _, h := range hashers {
		runs = append(runs, h.runs...)
	}
	finders, width := make([]*finder, threads), 1<<(partitionBits-topBits)
	return parallel.For(g.ctx, threads, len(g.merged), func(thread, partition int) error {
		merged := g.newTable(nil)
		g.merged[partition] = merged
		defer merged.slots.release()
		defer merged.hashes.release()
		f := finders[thread]
		if f != nil {
			f.use(merged)
		} else {
			f = newFinder(merged, g.size)
			for _, key := range g.p.Group.Keys {
				f.values = append(f.values, newVector(g.p.Steps[key].Class, g.size))
			}
			finders[thread] = f
		}
		expected := 0
		for _, r := range runs {
			if groups := int(r.starts[(partition+1)*width] - r.starts[partition*width]); distinct {
				expected += groups
			} else {
				expected = max(expected, groups)
			}
		}
		err := f.makeRoom(expected + g.size)
		for i := 0; i < len(runs) && err == nil; i++ {
			err = f.take(runs[i].table, int(runs[i].starts[partition*width]), int(runs[i].starts[(partition+1)*width]))
		}
		return err
	})
}

// take merges a stretch of another table's groups into the finder's.
func (f *finder) take(other *table, from, to int) error {
	if f.taken == nil {
		f.taken = make([]int32, len(f.found))
	}
	for ; from < to; from += len(f.taken) {
		groups := first(f.taken, to-from)
		countUp(groups, from)
		copy(f.rowHashes, other.hashes.items[from:to])
		for i, key := range other.keys {
			key.read(f.values[i], groups)
		}
		if err := f.find(len(groups)); err != nil {
			return err
		}
		f.absorb(other, groups, f.found)
	}
	return nil
}
