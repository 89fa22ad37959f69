package memory

import (
	"cmp"
	"slices"
)

// The pieces of a shuffle's partitions lie interleaved, so evicting those needed last frees many small holes and no large
// one. Moving a few waiting parcels within an arena is far cheaper than sending several more partitions down a tier.

// stretch is a part of an arena that is free, or could be made so by moving a parcel's buffer.
type stretch struct {
	span
	root   *Buffer   // nil if it is free
	slices []*Buffer // all that refer to root
}

// movable lists the allocations that only one waiting parcel refers to. It needs the Tiers' lock.
func (s *shelf) movable() (all []stretch) {
	for _, p := range s.parcels {
		for rest := p.buffers; len(rest) > 0; {
			root, n := rest[0].Root(), 0
			for n < len(rest) && rest[n].parent == root && !rest[n].Shared() {
				n++
			}
			if root == rest[0] && !root.Shared() || n > 0 && int(root.refs.Load()) == n {
				all = append(all, stretch{span{root.addr, root.held}, root, rest[:n]})
			}
			rest = rest[max(n, 1):]
		}
	}
	return all
}

// cheapestGap is the neighbours among all, which is in address order, that make need bytes with the fewest to move.
func cheapestGap(all []stretch, need int64) (best []stretch) {
	var size, moved, least int64
	count := func(s stretch, sign int64) {
		if size += sign * s.size; s.root != nil {
			moved += sign * s.size
		}
	}
	from := 0
	for to, s := range all {
		if to > 0 && all[to-1].end() != s.addr {
			from, size, moved = to, 0, 0
		}
		for count(s, 1); size-all[from].size >= need; from++ {
			count(all[from], -1)
		}
		if size >= need && (best == nil || moved < least) {
			best, least = all[from:to+1], moved
		}
	}
	return best
}

// cut takes size bytes from the smallest of holes that has them.
func cut(holes []span, size int64) (addr uintptr, ok bool) {
	var best *span
	for i, h := range holes {
		if h.size >= size && (best == nil || h.size < best.size) {
			best = &holes[i]
		}
	}
	if best == nil {
		return 0, false
	}
	best.size -= size
	return best.end(), true
}

// compact tries to make a hole of need bytes in an arena without evicting anything. It needs the Tiers' lock.
func (s *shelf) compact(need int64) (bool, error) {
	pool := s.pool
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if !pool.arena || len(pool.slabs) != 1 || pool.charged-pool.inUse < need {
		return false, nil
	}
	arena, all := pool.slabs[0], s.movable()
	for _, free := range arena.free {
		all = append(all, stretch{span: free})
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Compare(a.addr, b.addr) })
	gap := cheapestGap(all, need)
	if gap == nil {
		return false, nil
	}
	made := span{gap[0].addr, int64(gap[len(gap)-1].end() - gap[0].addr)}
	holes := slices.DeleteFunc(slices.Clone(arena.free), func(h span) bool { return made.addr <= h.addr && h.addr < made.end() })
	leaving := slices.DeleteFunc(gap, func(s stretch) bool { return s.root == nil })
	slices.SortFunc(leaving, func(a, b stretch) int { return cmp.Compare(b.size, a.size) })
	places := make([]uintptr, len(leaving))
	for i, l := range leaving {
		var ok bool
		if places[i], ok = cut(holes, l.size); !ok {
			return false, nil
		}
	}
	for i, l := range leaving {
		place := &Buffer{addr: places[i], size: l.root.size, tier: pool.tier}
		if err := s.tiers.space(pool.tier).Copy(place, 0, l.root); err != nil {
			return false, err
		}
	}
	for i, l := range leaving {
		for _, b := range l.slices {
			b.addr = places[i] + (b.addr - l.addr)
		}
		l.root.addr = places[i]
	}
	arena.free = addSpan(slices.DeleteFunc(holes, func(h span) bool { return h.size == 0 }), made)
	return true, nil
}
