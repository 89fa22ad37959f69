package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// trimmer is an Allocator that can take back whole pages from inside a slab.
type trimmer interface {
	trim(slab uintptr, pages span) bool
}

// trim gives back the holes between live buffers until a new slab of need bytes fits the budget, if that is enough.
// Their addresses are not used again. It needs the lock.
func (p *Pool) trim(need int64) {
	source, can := p.source.(trimmer)
	if !can || p.inUse+need > p.limit {
		return
	}
	page := uintptr(os.Getpagesize())
	for _, s := range p.slabs {
		if p.charged+need <= p.limit {
			return
		}
		var kept []span
		for _, f := range s.free {
			from, to := (f.addr+page-1)&^(page-1), f.end()&^(page-1)
			if from >= to || !source.trim(s.addr, span{from, int64(to - from)}) {
				kept = append(kept, f)
				continue
			}
			s.lost, p.charged = s.lost+int64(to-from), p.charged-int64(to-from)
			for _, edge := range []span{{f.addr, int64(from - f.addr)}, {to, int64(f.end() - to)}} {
				if edge.size > 0 {
					kept = append(kept, edge)
				}
			}
		}
		s.free = kept
	}
}

func (m *mappings) trim(slab uintptr, pages span) bool {
	whole := m.live[slab]
	if whole.pinned {
		return false
	}
	hole := whole.bytes[pages.addr-slab:][:pages.size]
	refuseHugePages(hole)
	return unix.Madvise(hole, unix.MADV_DONTNEED) == nil
}
