package memory

import (
	"cmp"
	"slices"
)

// slab is one allocation from the Allocator. The pool's lock guards everything in this file.
type slab struct {
	addr uintptr
	size int64
	free []span // in address order, never adjacent
	used int64
	lost int64 // given back by trim, and neither free nor charged
}

type span struct {
	addr uintptr
	size int64
}

func (s span) end() uintptr { return s.addr + uintptr(s.size) }

func (s *slab) idle() bool { return s.used == 0 }

func roundUp(size int64) int64 { return (size + Alignment - 1) &^ (Alignment - 1) }

// take finds size bytes. It returns no slab if the budget is spent, and an error too if the allocator refused.
func (p *Pool) take(size int64, lastResort bool) (*slab, uintptr, error) {
	s, at := p.find(size, lastResort)
	if s == nil {
		var err error
		if s, err = p.grow(size); s == nil {
			return nil, 0, err
		}
	}
	f := &s.free[at]
	addr := f.addr
	if f.size -= size; p.fromTop(size) {
		addr = f.end()
	} else {
		f.addr += uintptr(size)
	}
	if s.used += size; f.size == 0 {
		s.free = slices.Delete(s.free, at, at+1)
	}
	return s, addr, nil
}

// fromTop reports whether a buffer goes to the far end of its slab. The many small ones that come and go would otherwise
// lie between the large ones, and keep their holes apart.
func (p *Pool) fromTop(size int64) bool {
	return size < 64<<10 || p.arena && size <= p.ChunkBytes()*5/4
}

// find is a free span for size bytes: in an arena the one nearest its own end, and otherwise the one that fits best.
func (p *Pool) find(size int64, lastResort bool) (best *slab, at int) {
	for _, s := range p.slabs {
		// A small buffer must not pin a huge slab that would otherwise be given back, unless nothing else would serve it.
		if s.size > p.slabSize && size < s.size/16 && !lastResort {
			continue
		}
		for n := range s.free {
			i := n
			if p.fromTop(size) {
				i = len(s.free) - 1 - n
			}
			switch f := s.free[i]; {
			case f.size < size:
			case p.arena:
				return s, i
			case best == nil || f.size < best.free[at].size:
				best, at = s, i
			}
		}
	}
	return best, at
}

func (p *Pool) grow(need int64) (*slab, error) {
	size := max(need, p.slabSize)
	// Idle slabs are kept because fresh memory is slow to map, but not once they outweigh what is in use.
	if p.charged+size > p.limit || p.charged-p.inUse > max(p.inUse, 8*p.slabSize, p.hoard) {
		p.dropIdleSlabs()
	}
	if p.charged+size > p.limit {
		size = need
		p.trim(need)
	}
	if p.charged+size > p.limit {
		return nil, nil
	}
	addr, err := p.source.Allocate(size)
	if err != nil {
		p.dropIdleSlabs()
		size = need
		if addr, err = p.source.Allocate(size); err != nil {
			return nil, err
		}
	}
	s := &slab{addr: addr, size: size, free: []span{{addr, size}}}
	p.slabs = append(p.slabs, s)
	p.charged += size
	return s, nil
}

func (p *Pool) dropIdleSlabs() {
	p.slabs = slices.DeleteFunc(p.slabs, func(s *slab) bool {
		if !s.idle() {
			return false
		}
		p.source.Free(s.addr, s.size)
		p.charged -= s.size - s.lost
		return true
	})
}

// give returns a span to its slab.
func (r Reservation) give(s *slab, f span) {
	p := r.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.charge(r.name, -f.size)
	s.free, s.used = addSpan(s.free, f), s.used-f.size
	if p.slabSize == 0 {
		p.dropIdleSlabs()
	}
}

// addSpan adds f to a list in address order, joining it to its neighbours.
func addSpan(free []span, f span) []span {
	i, _ := slices.BinarySearchFunc(free, f.addr, func(s span, addr uintptr) int { return cmp.Compare(s.addr, addr) })
	if i < len(free) && f.end() == free[i].addr {
		f.size += free[i].size
		free = slices.Delete(free, i, i+1)
	}
	if i > 0 && free[i-1].end() == f.addr {
		free[i-1].size += f.size
		return free
	}
	return slices.Insert(free, i, f)
}
