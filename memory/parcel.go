package memory

import (
	"container/heap"
	"slices"
)

// Turn says when something will be needed. Turns compare as words in a dictionary do.
type Turn []int64

// Then is a new Turn within t.
func (t Turn) Then(more ...int64) Turn { return slices.Concat(t, more) }

// Parcel is buffers that wait to be used, and meanwhile go down the tiers as memory runs short. They never come back up
// by themselves, so no parcel goes down a tier twice. Open and Lend are safe to call concurrently.
type Parcel struct {
	tiers  *Tiers
	name   string
	turn   Turn
	number int64
	sizes  []int64
	bytes  int64

	// The Tiers' lock guards the rest.
	contents
	moving  bool
	readers int
	shelf   *shelf // nil unless it may be evicted now
	index   int
}

func (p *Parcel) after(q *Parcel) bool {
	order := slices.Compare(p.turn, q.turn)
	return order > 0 || order == 0 && p.number > q.number
}

func (t *Tiers) newParcel(name string, turn Turn, buffers []*Buffer) *Parcel {
	p := &Parcel{tiers: t, name: name, turn: turn, sizes: sizesOf(buffers)}
	for _, size := range p.sizes {
		p.bytes += size
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.parked++
	p.number = t.parked
	return p
}

// Park makes a parcel of buffers that lie in one of these tiers, and takes them even if it fails. name is the reservation
// for its copies. Among parcels of one turn, the earlier are needed first.
func (t *Tiers) Park(name string, turn Turn, buffers []*Buffer) (*Parcel, error) {
	return t.keep(t.newParcel(name, turn, buffers), contents{buffers: buffers})
}

// Admit is Park for a copy of another rank's buffers, which it borrows. The copy goes straight to the highest tier that
// has room for it. A group that is in this rank's host pool already, and belongs there, is shared rather than copied.
func (t *Tiers) Admit(name string, turn Turn, buffers []*Buffer) (*Parcel, error) {
	p := t.newParcel(name, turn, buffers)
	if len(buffers) == 0 {
		return p, nil
	}
	top := t.top.Pool()
	// A chunk that took the last of the room would only push another down, or be pushed down itself.
	if top.tier == Device && t.shelves[Device].hasRoom(p.bytes+2*top.ChunkBytes()) {
		if group, err := t.copyTo(top, name, buffers); err == nil {
			return t.keep(p, contents{buffers: group})
		}
	}
	var c contents
	var err error
	if whole := wholeOf(buffers); whole != nil && whole.owner.pool == t.host.Pool() {
		for _, b := range buffers {
			c.buffers = append(c.buffers, b.Retain())
		}
	} else if c, err = t.store(p, buffers, true); err != nil {
		return nil, err
	}
	if top.tier == Device || c.record != nil {
		t.mu.Lock()
		t.traffic.Diverted += p.bytes
		t.mu.Unlock()
	}
	return t.keep(p, c)
}

func (t *Tiers) keep(p *Parcel, c contents) (_ *Parcel, err error) {
	t.mu.Lock()
	p.contents = c
	t.shelve(p)
	if t.Eager && p.shelf != nil {
		err = p.shelf.evict(p.index, t.disk == nil || p.number%2 == 0)
	} else if p.shelf != nil {
		p.shelf.clear()
	}
	t.mu.Unlock()
	if err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

// Size is the bytes in the parcel's buffers.
func (p *Parcel) Size() int64 { return p.bytes }

// Sizes lends the size of each.
func (p *Parcel) Sizes() []int64 { return p.sizes }

// Tier is where the parcel lies now.
func (p *Parcel) Tier() Tier {
	p.tiers.mu.Lock()
	defer p.tiers.mu.Unlock()
	switch {
	case p.record != nil:
		return Disk
	case len(p.buffers) == 0:
		return p.tiers.top.Pool().tier
	}
	return p.buffers[0].tier
}

// hold stops p from moving, and needs the lock.
func (p *Parcel) hold() {
	for p.moving {
		p.tiers.settled.Wait()
	}
	if p.readers++; p.shelf != nil {
		heap.Remove(p.shelf, p.index)
	}
}

// Open gives references to the parcel's buffers, or to copies of them, in the top tier. The parcel stays where it is.
func (p *Parcel) Open() ([]*Buffer, error) { return p.read(p.tiers.top, false) }

// Take is Open and then Release, which it does even if it fails.
func (p *Parcel) Take() ([]*Buffer, error) {
	defer p.Release()
	return p.Open()
}

// Lend is Open for a reader that can use any memory: only a parcel on the disk is copied, and only to the host.
func (p *Parcel) Lend() ([]*Buffer, error) { return p.read(p.tiers.host, true) }

func (p *Parcel) read(to Space, anywhere bool) ([]*Buffer, error) {
	t := p.tiers
	t.mu.Lock()
	p.hold()
	c := p.contents
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		p.readers--
		t.shelve(p)
	}()

	if c.record != nil {
		group, err := to.Pool().Reserve(p.name).AllocGroup(p.sizes)
		if err != nil {
			return nil, err
		}
		if err := t.timed(&t.traffic.FromDisk, p.sizes, func() error { return c.record.read(to, group) }); err != nil {
			ReleaseAll(group)
			return nil, err
		}
		return group, nil
	}
	if len(c.buffers) > 0 && !anywhere && c.buffers[0].tier != to.Pool().tier {
		return t.Raise(p.name, c.buffers)
	}
	for _, b := range c.buffers {
		b.Retain()
	}
	return slices.Clone(c.buffers), nil
}

// Release frees the parcel, which nobody may be opening. It accepts nil.
func (p *Parcel) Release() {
	if p == nil {
		return
	}
	p.tiers.mu.Lock()
	p.hold()
	c := p.contents
	p.contents = contents{}
	p.tiers.mu.Unlock()
	c.release()
}
