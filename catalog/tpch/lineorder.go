package tpch

import (
	"sync"

	"github.com/gqe/gqe/memory"
)

// lineOrders remembers which lines each part of a scrambled lineitem holds. Finding them takes as long as making a column,
// and would otherwise be done again for each. A slot fits 32 bits at any scale factor that can be scrambled.
type lineOrders struct {
	mu    sync.Mutex
	parts map[int]*memory.Buffer
}

// get returns a reference to the slots of a part of s, or nil if there is no room for them.
func (l *lineOrders) get(s *source, part int) *memory.Buffer {
	l.mu.Lock()
	slots := l.parts[part].Retain()
	l.mu.Unlock()
	if slots != nil {
		return slots
	}
	// They only save time, so they must not push out a column.
	const ample = 64
	host, size := s.generator.host, s.parts[part]*4
	if host.Free() < ample*size {
		return nil
	}
	slots, err := host.Reserve("the order of TPC-H's scrambled rows").Alloc(size)
	if err != nil {
		return nil
	}
	rest := memory.View[uint32](slots)
	s.findChunks(part, func(c *chunk) {
		for i, slot := range c.slots {
			rest[i] = uint32(slot)
		}
		rest = rest[len(c.slots):]
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.parts == nil {
		l.parts = map[int]*memory.Buffer{}
	}
	if l.parts[part] == nil {
		l.parts[part] = slots.Retain()
	}
	return slots
}

// drop forgets every part, and reports whether there was any.
func (l *lineOrders) drop() bool {
	l.mu.Lock()
	parts := l.parts
	l.parts = nil
	l.mu.Unlock()
	for _, slots := range parts {
		slots.Release()
	}
	return len(parts) > 0
}

// Spare implements memory.Reclaimer.
func (l *lineOrders) Spare() (bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, slots := range l.parts {
		bytes += slots.Size()
	}
	return bytes
}

// Reclaim implements memory.Reclaimer.
func (l *lineOrders) Reclaim(int64) (bool, error) { return l.drop(), nil }
