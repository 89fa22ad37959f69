package memory

import (
	"errors"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

// Tiers is one rank's memory, from the tier that it computes in down to the disk. When a pool runs short, Tiers moves the
// Parcels that are needed last down a tier.
type Tiers struct {
	// Eager sends every parcel down at once, to each lower tier in turn. It is for tests, and is set before use.
	Eager bool

	top  Space
	host Space
	disk *SpillFile

	mu      sync.Mutex
	settled sync.Cond // signalled when a parcel stops moving
	shelves [2]shelf  // by Tier
	parked  int64     // counts the parcels made
	traffic Traffic
}

// NewTiers joins a host pool, a device and a spill file. device is nil, or a Space of that same pool, where there is no
// GPU. With a nil disk, the host is the last tier.
func NewTiers(host *Pool, device Space, disk *SpillFile) *Tiers {
	t := &Tiers{top: device, host: HostSpace(host), disk: disk}
	if device == nil {
		t.top = t.host
	}
	t.settled.L = &t.mu
	for _, pool := range []*Pool{host, t.top.Pool()} {
		if s := &t.shelves[pool.tier]; s.pool == nil {
			s.tiers, s.pool = t, pool
			pool.OnPressure(s)
		}
	}
	return t
}

// Top is the space that the rank computes in.
func (t *Tiers) Top() Space { return t.top }

// Host is the host's pool.
func (t *Tiers) Host() *Pool { return t.host.Pool() }

// Disk is the spill file, or nil.
func (t *Tiers) Disk() *SpillFile { return t.disk }

func (t *Tiers) space(tier Tier) Space {
	if tier == Host {
		return t.host
	}
	return t.top
}

// Flow is the bytes copied in one direction, and the time that took.
type Flow struct {
	Bytes int64
	Time  time.Duration
}

// Traffic is what has moved between tiers. ToHost and ToDisk are spills; ToDevice includes tables streamed from the host.
type Traffic struct {
	ToHost, ToDevice, ToDisk, FromDisk Flow
	// Evicted is the bytes that left the top tier to make room. Diverted is those that came from other ranks and were
	// received into a lower tier, without ever entering it.
	Evicted, Diverted int64
}

// Since is the traffic after an earlier reading.
func (a Traffic) Since(b Traffic) Traffic { return a.add(-1, b) }

// Plus is the total of two readings.
func (a Traffic) Plus(b Traffic) Traffic { return a.add(1, b) }

func (a Traffic) add(times int64, b Traffic) Traffic {
	sum := func(x, y Flow) Flow { return Flow{x.Bytes + times*y.Bytes, x.Time + time.Duration(times)*y.Time} }
	return Traffic{
		sum(a.ToHost, b.ToHost), sum(a.ToDevice, b.ToDevice), sum(a.ToDisk, b.ToDisk), sum(a.FromDisk, b.FromDisk),
		a.Evicted + times*b.Evicted, a.Diverted + times*b.Diverted,
	}
}

// Traffic is all that has moved so far.
func (t *Tiers) Traffic() Traffic {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.traffic
}

// timed runs a copy of buffers of these sizes, and counts it in flow unless that is nil.
func (t *Tiers) timed(flow *Flow, sizes []int64, transfer func() error) (err error) {
	defer fault.Recover(&err)
	started := time.Now()
	if err := transfer(); err != nil || flow == nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	flow.Time += time.Since(started)
	for _, size := range sizes {
		flow.Bytes += size
	}
	return nil
}

// Raise copies buffers, which it borrows and which lie in one tier, into a new group in the top one.
func (t *Tiers) Raise(name string, buffers []*Buffer) ([]*Buffer, error) {
	return t.copyTo(t.top.Pool(), name, buffers)
}

// Raising counts a transfer of so many bytes to the device that the caller makes by other means.
func (t *Tiers) Raising(bytes int64, transfer func() error) error {
	return t.timed(&t.traffic.ToDevice, []int64{bytes}, transfer)
}

// Lower is Raise into the host's memory.
func (t *Tiers) Lower(name string, buffers []*Buffer) ([]*Buffer, error) {
	return t.copyTo(t.host.Pool(), name, buffers)
}

func (t *Tiers) copyTo(pool *Pool, name string, buffers []*Buffer) ([]*Buffer, error) {
	if len(buffers) == 0 {
		return nil, nil
	}
	sizes := sizesOf(buffers)
	group, err := pool.Reserve(name).AllocGroup(sizes)
	if err != nil {
		return nil, err
	}
	var flow *Flow
	mover := t.top
	switch from := buffers[0].tier; {
	case from == Host && pool.tier == Host:
		mover = t.host
	case from == Host:
		flow = &t.traffic.ToDevice
	case pool.tier == Host:
		flow = &t.traffic.ToHost
	}
	if err := t.timed(flow, sizes, func() error { return mover.Move(movesBetween(group, buffers)) }); err != nil {
		ReleaseAll(group)
		return nil, err
	}
	return group, nil
}

// contents is a parcel's bytes: buffers in one tier, or else a record.
type contents struct {
	buffers []*Buffer
	record  *record
}

func (c contents) release() {
	ReleaseAll(c.buffers)
	c.record.release()
}

// store copies buffers for p into the host's memory, if toHost allows and that is where they belong, or else to disk.
func (t *Tiers) store(p *Parcel, buffers []*Buffer, toHost bool) (c contents, err error) {
	if toHost && (t.disk == nil || t.shelves[Host].admits(p)) {
		if c.buffers, err = t.copyTo(t.host.Pool(), p.name, buffers); t.disk == nil || !errors.Is(err, ErrNoRoom) {
			return c, err
		}
	}
	err = t.timed(&t.traffic.ToDisk, p.sizes, func() (err error) {
		c.record, err = t.disk.write(p.name, t.space(buffers[0].tier), buffers)
		return err
	})
	return c, err
}
