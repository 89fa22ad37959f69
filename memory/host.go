package memory

import (
	"context"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/internal/parallel"
)

const hostSlab = 32 << 20

// Pinner locks host memory for a GPU, which can then copy to and from it at full speed beside its kernels.
type Pinner interface {
	Pin(addr uintptr, size int64) error
	Unpin(addr uintptr)
}

// NewHostPool makes a pool of ordinary memory. A limit of 0 takes four fifths of what the process may use.
func NewHostPool(limit int64) *Pool { return NewPinnedPool(limit, nil) }

// NewPinnedPool is NewHostPool with memory that pinner locks, unless that is nil. Close it before the pinner.
func NewPinnedPool(limit int64, pinner Pinner) *Pool {
	if limit == 0 {
		limit = systemMemory() / 5 * 4
	}
	p := NewPool(Host, limit, hostSlab, &mappings{pinner, map[uintptr]mapping{}})
	if pinner != nil { // pinning takes three times as long as a copy to the device
		p.hoard = min(limit/8, 4<<30)
	}
	return p
}

// NewHostArena is NewPinnedPool as an arena: all of the limit is mapped, and pinned, at the first need and never again.
func NewHostArena(limit int64, pinner Pinner) *Pool {
	return NewArena(Host, limit, &mappings{pinner, map[uintptr]mapping{}})
}

// mappings allocates anonymous pages, and remembers the slices that munmap needs.
type mappings struct {
	pinner Pinner
	live   map[uintptr]mapping
}

type mapping struct {
	bytes  []byte
	pinned bool
}

func (m *mappings) Allocate(size int64) (uintptr, error) {
	b, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return 0, err
	}
	preferHugePages(b)
	addr := uintptr(unsafe.Pointer(&b[0]))
	if m.pinner != nil {
		touch(b)
	}
	// Memory that cannot be pinned still works, more slowly.
	m.live[addr] = mapping{b, m.pinner != nil && m.pinner.Pin(addr, size) == nil}
	return addr, nil
}

// touch faults pages in on every core, which pinning would do on one.
func touch(b []byte) {
	const stride = 2 << 20
	_ = parallel.For(context.Background(), runtime.GOMAXPROCS(0), (len(b)+stride-1)/stride, func(_, i int) error {
		for at := i * stride; at < min(len(b), (i+1)*stride); at += diskBlock {
			b[at] = 0
		}
		return nil
	})
}

func (m *mappings) Free(addr uintptr, _ int64) {
	if m.live[addr].pinned {
		m.pinner.Unpin(addr)
	}
	_ = unix.Munmap(m.live[addr].bytes) // fails only for a slice that Mmap did not return
	delete(m.live, addr)
}
