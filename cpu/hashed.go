package cpu

import (
	"math/bits"

	"github.com/gqe/gqe/internal/parallel"
)

// finder finds or makes the groups of a vector's rows, in a table that is addressed by hash.
type finder struct {
	*table
	columns []hashedKeys
	// For each row: its keys and hash, which the caller sets, and then its group.
	values    []*vector
	rowHashes []uint32
	found     []int32

	at          []uint32 // each row's slot
	open, fresh []int32
	differs     []bool
	touched     uint64
}

func newFinder(t *table, size int) *finder {
	f := &finder{
		table: t, rowHashes: make([]uint32, size), found: make([]int32, size),
		at: make([]uint32, size), open: make([]int32, size), fresh: make([]int32, size), differs: make([]bool, size),
	}
	for _, key := range t.p.Group.Keys {
		column := newHashedKeys(t.p.Steps[key].Class, t.copier(key))
		f.columns, t.keys = append(f.columns, column), append(t.keys, column)
	}
	return f
}

// makeRoom keeps the slots at most half full, even if so many more groups come.
func (f *finder) makeRoom(more int) error {
	if err := f.reserve(more); err != nil {
		return err
	}
	if len(f.hashes.items) < f.capacity {
		if err := f.hashes.resize(f.reservation, f.capacity); err != nil {
			return err
		}
	}
	need := 2 * (f.groups + more)
	if need <= len(f.slots.items) {
		return nil
	}
	old := f.slots
	defer old.release()
	f.slots = array[uint64]{}
	if err := f.slots.resize(f.reservation, 1<<bits.Len(uint(need-1))); err != nil {
		return err
	}
	slots := f.slots.items
	clear(slots)
	mask := uint32(len(slots) - 1)
	for i, slot := range old.items {
		if i%(1<<20) == 0 && f.ctx.Err() != nil {
			return f.ctx.Err()
		}
		if slot != 0 {
			at := uint32(slot>>32) & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = slot
		}
	}
	return nil
}

// find takes each row to the next slot that is free or has its hash, and then compares the keys of all of them, a column
// at a time. The few rows that differ go round again.
func (f *finder) find(n int) error {
	if err := f.makeRoom(n); err != nil {
		return err
	}
	open := f.begin(n)
	for len(open) > 0 {
		fresh := f.claim(open)
		for i, column := range f.columns {
			if err := column.set(f.values[i], fresh, f.found); err != nil {
				return err
			}
			column.compare(f.values[i], open, f.found, f.differs)
		}
		left := 0
		for _, row := range open {
			if f.differs[row] {
				open[left], f.differs[row] = row, false
				f.at[row]++
				left++
			}
		}
		if open = open[:left]; f.ctx.Err() != nil {
			return f.ctx.Err()
		}
	}
	return nil
}

// begin also touches each row's first slot, in a loop with no branch, so that the cache misses overlap.
func (f *finder) begin(n int) (open []int32) {
	slots, open := f.slots.items, f.open[:n]
	mask, touched := uint32(len(slots)-1), uint64(0)
	for i, hash := range f.rowHashes[:n] {
		open[i], touched = int32(i), touched|slots[hash&mask]
	}
	copy(f.at, f.rowHashes[:n])
	f.touched = touched
	return open
}

// claim returns the rows that started a group.
func (f *finder) claim(open []int32) (fresh []int32) {
	slots, groups := f.slots.items, f.groups
	mask, fresh := uint32(len(slots)-1), f.fresh[:0]
	for _, row := range open {
		hash, at := f.rowHashes[row], f.at[row]&mask
		for slots[at] != 0 && uint32(slots[at]>>32) != hash {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			f.hashes.items[groups] = hash
			groups++
			slots[at], fresh = uint64(hash)<<32|uint64(groups), append(fresh, row)
		}
		f.at[row], f.found[row] = at, int32(slots[at])-1
	}
	f.start(groups)
	return fresh
}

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
