package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hostSlab = 32 << 20

// NewHostPool makes a pool of ordinary memory. A limit of 0 takes four fifths of what the process may use.
func NewHostPool(limit int64) *Pool {
	if limit == 0 {
		limit = systemMemory() / 5 * 4
	}
	return NewPool(Host, limit, hostSlab, mappings{})
}

// mappings allocates anonymous pages, and remembers the slices that munmap needs.
type mappings map[uintptr][]byte

func (m mappings) Allocate(size int64) (uintptr, error) {
	b, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return 0, err
	}
	preferHugePages(b)
	addr := uintptr(unsafe.Pointer(&b[0]))
	m[addr] = b
	return addr, nil
}

func (m mappings) Free(addr uintptr, _ int64) {
	_ = unix.Munmap(m[addr]) // fails only for a slice that Mmap did not return
	delete(m, addr)
}
