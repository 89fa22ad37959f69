package memory

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/gqe/gqe/internal/fault"
)

// Tier is a kind of memory with a budget of its own.
type Tier uint8

// The tiers.
const (
	Host Tier = iota
	Device
)

// Flag is the command-line flag that sets the tier's budget.
func (t Tier) Flag() string { return [...]string{"--host-memory", "--gpu-memory"}[t] }

// ErrNoRoom is wrapped by the error of an allocation that the budget cannot meet.
var ErrNoRoom = errors.New("out of memory")

// Allocator supplies a Pool with slabs, aligned to at least Alignment. Its methods are called one at a time.
type Allocator interface {
	Allocate(size int64) (uintptr, error)
	Free(addr uintptr, size int64)
}

// Reclaimer is asked to release about need bytes that it can do without, such as cached columns. It reports whether it
// released anything. It must not allocate, nor wait for anything that may be allocating.
type Reclaimer func(need int64) bool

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
	source   Allocator

	mu         sync.Mutex
	slabs      []*slab
	charged    int64 // the slabs' total, which never passes limit
	inUse      int64
	named      map[string]int64
	watches    map[*Watch]struct{}
	reclaimers []Reclaimer
}

// NewPool makes a pool that holds at most limit bytes, in slabs of slabSize unless a buffer needs more.
// With slabSize 0 every buffer is an allocation of its own, freed at once, which lets memory checkers see its bounds.
func NewPool(tier Tier, limit, slabSize int64, source Allocator) *Pool {
	return &Pool{
		tier: tier, limit: limit, slabSize: roundUp(min(slabSize, limit/16)), source: source,
		named: map[string]int64{}, watches: map[*Watch]struct{}{},
	}
}

// Tier is where the pool's memory lies.
func (p *Pool) Tier() Tier { return p.tier }

// Limit is the budget in bytes.
func (p *Pool) Limit() int64 { return p.limit }

// InUse is the bytes in live buffers.
func (p *Pool) InUse() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.inUse
}

// Room is the part of the budget that no live buffer uses.
func (p *Pool) Room() int64 { return p.limit - p.InUse() }

// Usage is the bytes in live buffers, by reservation.
func (p *Pool) Usage() map[string]int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.named)
}

// OnPressure registers r, to be called before an allocation fails.
func (p *Pool) OnPressure(r Reclaimer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reclaimers = append(p.reclaimers, r)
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

// Alloc charges size bytes to the budget and returns them, not zeroed.
func (r Reservation) Alloc(size int64) (*Buffer, error) {
	p := r.pool
	if size < 0 || size > p.limit {
		return nil, r.noRoom(size, nil)
	}
	need := roundUp(size + Slack)
	for {
		p.mu.Lock()
		s, addr, err := p.take(need)
		if s != nil {
			p.charge(r.name, need)
			p.mu.Unlock()
			b := &Buffer{addr: addr, size: size, tier: p.tier, owner: r, slab: s, held: need}
			b.refs.Store(1)
			return b, nil
		}
		reclaimers := p.reclaimers
		p.mu.Unlock()
		if !slices.ContainsFunc(reclaimers, func(reclaim Reclaimer) bool { return reclaim(need) }) {
			return nil, r.noRoom(size, err)
		}
	}
}

func (r Reservation) noRoom(size int64, cause error) error {
	p := r.pool
	if cause != nil {
		return fault.New(fault.Resource, "%w: %s needs %s with %s in use, which the system refused (%w); free some memory",
			ErrNoRoom, r.name, FormatBytes(size), FormatBytes(p.InUse()), cause)
	}
	return fault.New(fault.Resource, "%w: %s needs %s, and %s of %s %s is in use; raise %[5]s",
		ErrNoRoom, r.name, FormatBytes(size), FormatBytes(p.InUse()), p.tier.Flag(), FormatBytes(p.limit))
}

func (p *Pool) charge(name string, bytes int64) {
	p.inUse += bytes
	if p.named[name] += bytes; p.named[name] == 0 {
		delete(p.named, name)
	}
	for w := range p.watches {
		w.peak = max(w.peak, p.inUse)
	}
}

// Watch follows a pool's peak use.
type Watch struct {
	pool *Pool
	peak int64
}

// Watch starts following the pool's use.
func (p *Pool) Watch() *Watch {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := &Watch{p, p.inUse}
	p.watches[w] = struct{}{}
	return w
}

// Stop ends the watch and returns the most bytes that were in use during it.
func (w *Watch) Stop() int64 {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	delete(w.pool.watches, w)
	return w.peak
}
