package cpu

import (
	"math/bits"

	"github.com/gqe/gqe/internal/parallel"
)

// byHash gives each worker a hash table, and then merges those one partition of the hashes at a time.
func (g *grouping) byHash() ([]part, error) {
	err := g.reduce(func(l *level, t *table) []int32 {
		f, hashes := newFinder(t, l.size), make([]uint64, l.size)
		for _, key := range g.p.Group.Keys {
			f.values = append(f.values, l.value(key))
		}
		l.hash(g.p.Group.Keys, hashes)
		l.add(func(n int) {
			for i, h := range hashes[:n] {
				f.rowHashes[i] = uint32(h ^ h>>32)
			}
			l.fail(f.find(n))
		})
		return f.found
	})
	if err != nil {
		return nil, err
	}
	tables := g.used()
	for _, t := range tables {
		t.slots.release()
	}
	if len(tables) > 1 {
		if err := g.mergeHashed(tables); err != nil {
			return nil, err
		}
		releaseTables(tables)
		tables = g.merged
	}
	var parts []part
	for _, t := range tables {
		for from, step := 0, int(g.chunkRows()); from < t.groups; from += step {
			parts = append(parts, span(t, from, min(from+step, t.groups)))
		}
	}
	return parts, nil
}

// partitions lists a table's groups by the top bits of their hashes.
type partitions struct {
	groups array[int32]
	starts []int
}

func (p *partitions) split(t *table, topBits int) error {
	if err := p.groups.resize(t.reservation, t.groups); err != nil {
		return err
	}
	hashes, shift, starts := t.hashes.items[:t.groups], 32-topBits, make([]int, 1<<topBits+2)
	for _, h := range hashes {
		starts[h>>shift+2]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	for group, h := range hashes {
		at := &starts[h>>shift+1]
		p.groups.items[*at] = int32(group)
		*at++
	}
	p.starts = starts
	return nil
}

func (p *partitions) of(i int) []int32 { return p.groups.items[p.starts[i]:p.starts[i+1]] }

func (g *grouping) mergeHashed(tables []*table) error {
	var total int
	for _, t := range tables {
		total += t.groups
	}
	// A partition's table should fit the cache.
	topBits, split := min(bits.Len(uint(total/(blockVectors*g.vectorRows))), 10), make([]partitions, len(tables))
	defer func() {
		for i := range split {
			split[i].groups.release()
		}
	}()
	g.merged = make([]*table, 1<<topBits)
	threads := min(g.threads, len(g.merged))
	if err := parallel.For(g.ctx, threads, len(tables), func(_, i int) error { return split[i].split(tables[i], topBits) }); err != nil {
		return err
	}
	return parallel.For(g.ctx, threads, len(g.merged), func(_, partition int) error {
		merged := g.newTable(nil)
		g.merged[partition] = merged
		defer merged.slots.release()
		defer merged.hashes.release()
		f, most := newFinder(merged, g.size), 0
		for _, key := range g.p.Group.Keys {
			f.values = append(f.values, newVector(g.p.Steps[key].Class, g.size))
		}
		for i := range split {
			most = max(most, len(split[i].of(partition)))
		}
		err := f.makeRoom(most + g.size)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = f.take(tables[i], split[i].of(partition))
		}
		return err
	})
}

// take merges some of another table's groups into the finder's.
func (f *finder) take(other *table, all []int32) error {
	for len(all) > 0 {
		groups := first(all, len(f.found))
		all = all[len(groups):]
		pick(f.rowHashes, other.hashes.items, groups)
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
