package cpu

import "math/bits"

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
	taken       []int32 // the groups that it is merging
	touched     uint64
}

func newFinder(t *table, size int) *finder {
	f := &finder{
		rowHashes: make([]uint32, size), found: make([]int32, size),
		at: make([]uint32, size), open: make([]int32, size), fresh: make([]int32, size), differs: make([]bool, size),
	}
	f.use(t)
	return f
}

// use gives a new table its keys, and turns to it.
func (f *finder) use(t *table) {
	f.table, f.columns = t, f.columns[:0]
	for _, key := range t.p.Group.Keys {
		column := newHashedKeys(t.p.Steps[key].Class, t.copier(key))
		f.columns, t.keys = append(f.columns, column), append(t.keys, column)
	}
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
