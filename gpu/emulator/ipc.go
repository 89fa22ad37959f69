package emulator

import (
	"crypto/rand"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
)

// exports stands in for the host: Drivers of one process play the processes that share memory.
var exports = struct {
	sync.Mutex
	byHandle map[cuda.Handle]*export
}{byHandle: map[cuda.Handle]*export{}}

// export is an allocation that has a handle. The lock of exports guards it, and is taken after a Driver's.
type export struct {
	allocation
	handle    cuda.Handle
	owner     *Driver // nil once it has let go
	importers int
}

// Export implements cuda.Driver.
func (d *Driver) Export(addr uintptr) (cuda.Handle, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	a, ok := d.allocations[addr]
	if !ok {
		return cuda.Handle{}, fault.New(fault.Internal, "exported %#x, which is no allocation", addr)
	}
	if a.export == nil {
		a.export = &export{allocation: a, owner: d}
		_, _ = rand.Read(a.export.handle[:]) // it never fails
		exports.Lock()
		defer exports.Unlock()
		d.allocations[addr], exports.byHandle[a.export.handle] = a, a.export
	}
	return a.export.handle, nil
}

// Import implements cuda.Driver.
func (d *Driver) Import(h cuda.Handle) (uintptr, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	exports.Lock()
	defer exports.Unlock()
	switch e := exports.byHandle[h]; {
	case e == nil || e.owner == d:
		return 0, fault.New(fault.Internal, "the handle is not of another emulated GPU's live allocation")
	case d.isolated || e.owner.isolated:
		return 0, fault.New(fault.Resource, "the emulated GPUs have no peer access")
	default:
		e.importers++
		d.imports = append(d.imports, e)
		return e.addr(), nil
	}
}

// Unimport implements cuda.Driver.
func (d *Driver) Unimport(addr uintptr) {
	d.stream.Lock()
	defer d.stream.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	exports.Lock()
	defer exports.Unlock()
	for i, e := range d.imports {
		if e.addr() == addr {
			d.imports = append(d.imports[:i], d.imports[i+1:]...)
			if e.importers--; e.importers == 0 && e.owner == nil {
				d.fail(unix.Munmap(e.mapping))
			}
			return
		}
	}
	d.fail(fault.New(fault.Internal, "unmapped %#x, which was not imported", addr))
}

// Imported is the number of other Drivers' allocations that are mapped.
func (d *Driver) Imported() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.imports)
}

// free is an error while another Driver has the allocation mapped, and then leaves the memory to that one.
func (a allocation) free() error {
	if e := a.export; e != nil {
		exports.Lock()
		defer exports.Unlock()
		delete(exports.byHandle, e.handle)
		if e.owner = nil; e.importers > 0 {
			return fault.New(fault.Internal, "freed %#x while another emulated GPU had it mapped", a.addr())
		}
	}
	return unix.Munmap(a.mapping)
}
