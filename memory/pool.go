package memory

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

// Tier is a kind of memory with a budget of its own.
type Tier uint8

// The tiers.
const (
	Host Tier = iota
	Device
	Disk
)

// Flag is the command-line flag that sets the tier's budget.
func (t Tier) Flag() string { return [...]string{"--host-memory", "--gpu-memory", "--spill-limit"}[t] }

// ErrNoRoom is wrapped by the error of an allocation that the budget cannot meet.
var ErrNoRoom = errors.New("out of memory")

// Allocator supplies a Pool with slabs, aligned to at least Alignment. Its methods are called one at a time.
type Allocator interface {
	Allocate(size int64) (uintptr, error)
	Free(addr uintptr, size int64)
}

// Reclaimer holds memory that it can do without, such as cached columns. Its methods must not allocate from the pool that
// calls them, nor wait for anything that may be doing so.
type Reclaimer interface {
	// Spare is how many bytes it could release now.
	Spare() int64
	// Reclaim releases about need bytes, and reports whether it released any. Its error fails the allocation.
	Reclaim(need int64) (bool, error)
}

const (
	// Alignment divides the address of every allocated Buffer.
	Alignment = 256
	// Slack is how many bytes past its end any Buffer may be read, so that loops can load whole words and vectors.
	Slack = 64
)

// Pool is one tier's memory and budget.
type Pool struct {
	tier     Tier
	limit    int64
	slabSize int64
	arena    bool
	hoard    int64 // bytes that may always stay idle
	source   Allocator
	withheld atomic.Int64 // of limit, by Confine
	sharers  atomic.Int64

	gauge      // whose lock guards the rest
	slabs      []*slab
	charged    int64 // the slabs' total, which never passes limit
	named      map[string]int64
	reclaimers []Reclaimer
}

// NewPool makes a pool that holds at most limit bytes, in slabs of slabSize unless a buffer needs more.
// With slabSize 0 every buffer is an allocation of its own, freed at once, which lets memory checkers see its bounds.
func NewPool(tier Tier, limit, slabSize int64, source Allocator) *Pool {
	p := &Pool{
		tier: tier, limit: limit, slabSize: roundUp(min(slabSize, limit/16)), source: source,
		named: map[string]int64{},
	}
	if tier == Device { // freeing waits for every kernel
		p.hoard = limit / 2
	}
	return p
}

// NewArena makes a pool whose one slab is the whole budget. Any freed neighbours can then serve a larger buffer, which
// matters where the budget is tight and the allocator slow.
func NewArena(tier Tier, limit int64, source Allocator) *Pool {
	p := NewPool(tier, limit, 0, source)
	p.slabSize, p.arena = limit&^(Alignment-1), true
	return p
}

// IsArena reports whether NewArena made the pool.
func (p *Pool) IsArena() bool { return p.arena }

// Tier is where the pool's memory lies.
func (p *Pool) Tier() Tier { return p.tier }

// Limit is the budget in bytes.
func (p *Pool) Limit() int64 { return p.limit - p.withheld.Load() }

// Free is the part of the budget that no live buffer uses.
func (p *Pool) Free() int64 { return p.limit - p.InUse() }

// Room is Free and what the reclaimers could release: the most that new buffers could take.
func (p *Pool) Room() int64 {
	p.mu.Lock()
	room, reclaimers := p.limit-p.inUse, p.reclaimers
	p.mu.Unlock()
	for _, r := range reclaimers {
		room += r.Spare()
	}
	return min(room, p.Limit())
}

// Margin is the part of the budget that is kept for rows on their way somewhere. Whatever stays for longer, such as a hash
// table or a cached column, must leave this much Room.
func (p *Pool) Margin() int64 { return min(p.Limit()/20*9, 8<<30) }

// ChunkBytes is the size of the pieces in which rows should travel, so that the several in flight fit the Margin.
func (p *Pool) ChunkBytes() int64 { return min(p.Limit()/16, 2<<30) / p.Sharers() }

// Share says how many queries are running. Each then sizes its chunks and its operators' state by its share.
func (p *Pool) Share(queries int) { p.sharers.Store(int64(queries)) }

// Sharers is what Share last said, and at least 1.
func (p *Pool) Sharers() int64 { return max(p.sharers.Load(), 1) }

// Usage is the bytes in live buffers, by reservation.
func (p *Pool) Usage() map[string]int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.named)
}

// OnPressure registers r, to be asked before an allocation fails, and before those registered earlier.
func (p *Pool) OnPressure(r Reclaimer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reclaimers = append([]Reclaimer{r}, p.reclaimers...)
}

// AsLastResort is OnPressure for memory that costs more to make again than spilling does: r is asked after all others.
func (p *Pool) AsLastResort(r Reclaimer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reclaimers = append(p.reclaimers[:len(p.reclaimers):len(p.reclaimers)], r)
}

// Dismiss undoes OnPressure. An allocation that is under way may still ask r.
func (p *Pool) Dismiss(r Reclaimer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reclaimers = slices.DeleteFunc(slices.Clone(p.reclaimers), func(other Reclaimer) bool { return other == r })
}

// Shrink gives back the idle slabs, and reports whether there were any.
func (p *Pool) Shrink() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(p.slabs)
	p.dropIdleSlabs()
	return len(p.slabs) < before
}

// Close gives back the idle slabs. It is an error if a buffer is still live; that buffer stays valid.
func (p *Pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.slabSize = 0
	p.dropIdleSlabs()
	if p.inUse != 0 {
		return fault.New(fault.Internal, "internal error: buffers were never released: %v", p.named)
	}
	return nil
}

// Reservation charges buffers to a pool under a name that says what they are for.
type Reservation struct {
	pool *Pool
	name string
}

// Reserve names a use of the pool, such as "join build".
func (p *Pool) Reserve(name string) Reservation { return Reservation{p, name} }

// Budget is the limit of the whole pool.
func (r Reservation) Budget() int64 { return r.pool.Limit() }

// Alloc charges size bytes to the budget and returns them, not zeroed.
func (r Reservation) Alloc(size int64) (*Buffer, error) {
	p := r.pool
	if size < 0 || size > p.limit {
		return nil, r.noRoom(size, nil)
	}
	if err := failpoint.Check(failpoint.Allocate); err != nil {
		return nil, r.noRoom(size, err)
	}
	need := roundUp(size + Slack)
	for lastResort := false; ; {
		p.mu.Lock()
		s, addr, err := p.take(need, lastResort)
		if s != nil {
			p.charge(r.name, need)
			p.mu.Unlock()
			b := &Buffer{addr: addr, size: size, tier: p.tier, owner: r, slab: s, held: need}
			b.refs.Store(1)
			return b, nil
		}
		reclaimers, inUse := p.reclaimers, p.inUse
		p.mu.Unlock()
		if need > p.Room()+p.Limit()/8 { // not worth emptying the tier for
			return nil, r.noRoom(size, nil)
		}
		switch released, failure := reclaim(reclaimers, need); {
		case failure != nil:
			return nil, failure
		case !released && p.InUse() >= inUse:
			if lastResort {
				return nil, r.noRoom(size, err)
			}
			lastResort = true
		}
	}
}

func reclaim(reclaimers []Reclaimer, need int64) (bool, error) {
	for _, r := range reclaimers {
		if released, err := r.Reclaim(need); released || err != nil {
			return released, err
		}
	}
	return false, nil
}

func (r Reservation) noRoom(size int64, cause error) error {
	p := r.pool
	if cause != nil {
		return fault.New(fault.Resource, "%w: %s needs %s with %s in use, which the system refused (%w); free some memory",
			ErrNoRoom, r.name, FormatBytes(size), FormatBytes(p.InUse()), cause)
	}
	return fault.New(fault.Resource, "%w: %s needs %s, and %s of %s %s is in use; raise %[5]s",
		ErrNoRoom, r.name, FormatBytes(size), FormatBytes(p.Limit()-p.Free()), p.tier.Flag(), FormatBytes(p.Limit()))
}

func (p *Pool) charge(name string, bytes int64) {
	if p.named[name] += bytes; p.named[name] == 0 {
		delete(p.named, name)
	}
	p.add(name, bytes, p.named[name])
}
