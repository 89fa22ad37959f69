package memory

import (
	"container/heap"
	"slices"
)

// shelf is the parcels in one pool that could go down a tier. It is that pool's Reclaimer. The Tiers' lock guards it.
type shelf struct {
	tiers   *Tiers
	pool    *Pool
	parcels []*Parcel // a heap, with the one needed last on top
	bytes   int64
	leaving int64 // bytes on their way down
	// strained is set from the time when the pool ran short until the shelf is empty. Parcels then leave in the background,
	// ahead of need, so that their copies overlap with computing.
	strained, clearing bool
	// owed is the bytes that must still leave for the headroom, and wanted the room that Tiers.Expect has asked for.
	owed, wanted int64
	// patience is how many evictions must pass before compact is tried again, since it looks at every parcel.
	patience int
}

func (s *shelf) Len() int           { return len(s.parcels) }
func (s *shelf) Less(i, j int) bool { return s.parcels[i].after(s.parcels[j]) }

func (s *shelf) Swap(i, j int) {
	p := s.parcels
	p[i], p[j] = p[j], p[i]
	p[i].index, p[j].index = i, j
}

func (s *shelf) Push(x any) {
	p := x.(*Parcel)
	p.shelf, p.index, s.parcels, s.bytes = s, len(s.parcels), append(s.parcels, p), s.bytes+p.bytes
}

func (s *shelf) Pop() any {
	last := len(s.parcels) - 1
	p := s.parcels[last]
	p.shelf, s.parcels, s.bytes = nil, slices.Delete(s.parcels, last, last+1), s.bytes-p.bytes
	s.strained = s.strained && (last > 0 || s.leaving > 0)
	return p
}

// Headroom is what Tiers keeps free in a pool that has run short, by sending parcels down ahead of need.
func (p *Pool) Headroom() int64 { return min(p.Limit()/8, 1<<30) }

// hasRoom reports whether so many bytes fit the pool without sending a parcel down. It takes the lock.
func (s *shelf) hasRoom(bytes int64) bool { return s.pool.Room()-s.Spare() >= bytes+s.pool.Headroom() }

// admits reports whether p fits, or is needed sooner than a parcel that could leave in its place. It takes the lock.
func (s *shelf) admits(p *Parcel) bool {
	if s.hasRoom(p.bytes) {
		return true
	}
	s.tiers.mu.Lock()
	defer s.tiers.mu.Unlock()
	return len(s.parcels) > 0 && s.parcels[0].after(p)
}

// Spare implements Reclaimer.
func (s *shelf) Spare() int64 {
	s.tiers.mu.Lock()
	defer s.tiers.mu.Unlock()
	return s.bytes + s.leaving
}

// Reclaim implements Reclaimer.
func (s *shelf) Reclaim(need int64) (bool, error) {
	t := s.tiers
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.patience = min(s.patience-1, len(s.parcels)/128); s.patience <= 0 {
		if made, err := s.compact(need); made || err != nil {
			return made, err
		}
		s.patience = len(s.parcels) / 128
	}
	switch {
	case s.leaving > 0:
		t.settled.Wait()
		return true, nil
	case len(s.parcels) == 0:
		return false, nil
	}
	s.strained = true
	return true, s.evict(0, true)
}

// evict sends parcel i down. It needs the lock, and lets go of it meanwhile.
func (s *shelf) evict(i int, toHost bool) error {
	t := s.tiers
	s.leaving += s.parcels[i].bytes
	p := heap.Remove(s, i).(*Parcel)
	p.moving = true
	t.mu.Unlock()
	lower, err := t.store(p, p.buffers, toHost && s.pool.tier == Device)
	t.mu.Lock()
	if err == nil {
		p.release()
		if p.contents = lower; s.pool == t.top.Pool() {
			t.traffic.Evicted += p.bytes
		}
	}
	p.moving = false
	s.leaving -= p.bytes
	if t.shelve(p); err == nil && p.shelf != nil {
		p.shelf.clear()
	}
	t.settled.Broadcast()
	return err
}

// clear starts sending parcels down if the pool is short of headroom, when one more has come: while they only leave, room
// comes by itself. It needs the lock.
func (s *shelf) clear() {
	// What is allocated while they leave is no reason for more to: it may be a whole partition, which is soon freed.
	if s.strained {
		s.owed = s.pool.Headroom() - s.pool.Free() - s.leaving
	}
	short := func() bool {
		return len(s.parcels) > 0 && (s.owed > 0 && s.pool.Free() < s.pool.Headroom() || s.bytes > s.pool.Limit()-s.wanted)
	}
	if s.clearing || !short() {
		return
	}
	s.clearing = true
	go func() {
		s.tiers.mu.Lock()
		defer s.tiers.mu.Unlock()
		for short() {
			if s.owed -= s.parcels[0].bytes; s.evict(0, true) != nil {
				s.strained = false
				break // the allocation that needs the room will meet the error itself
			}
		}
		s.clearing, s.owed, s.wanted = false, 0, 0
		s.tiers.settled.Broadcast()
	}()
}

// Expect says that the top tier will soon have to hold so many bytes beside its parcels. Those that must leave for that start
// to now, while there is other work for their copies to overlap with.
func (t *Tiers) Expect(bytes int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.shelves[t.top.Pool().tier]
	s.wanted = min(bytes, s.pool.Limit()/2)
	if s.clear(); !s.clearing {
		s.wanted = 0
	}
}

// Settle waits until no parcel is going down in the background.
func (t *Tiers) Settle() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.shelves[Host].clearing || t.shelves[Device].clearing {
		t.settled.Wait()
	}
}

// shelve lets p be evicted, if it is in memory and there is a tier below. It needs the lock.
func (t *Tiers) shelve(p *Parcel) {
	if len(p.buffers) == 0 || p.bytes == 0 || p.readers > 0 {
		return
	}
	if tier := p.buffers[0].tier; tier == Device || t.disk != nil {
		heap.Push(&t.shelves[tier], p)
	}
}
