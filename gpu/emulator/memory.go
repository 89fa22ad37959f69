package emulator

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

const (
	alignment  = 256      // as cuMemAlloc promises
	guardBytes = 64 << 10 // a whole number of pages everywhere
	poison     = 0xa5
	poisonSize = 4 << 20
)

// poisonFile backs fresh allocations. Mapping it copy-on-write poisons a slab of any size without touching its pages.
var poisonFile = sync.OnceValues(func() (*os.File, error) {
	f, err := os.CreateTemp("", "gqe-poison-")
	if err != nil {
		return nil, err
	}
	_, err = f.Write(bytes.Repeat([]byte{poison}, poisonSize))
	return f, errors.Join(err, os.Remove(f.Name()))
})

// allocation is data between two guards that fault when touched. It ends as near the second as alignment allows.
type allocation struct {
	mapping, data []byte
	export        *export // nil unless it has a handle
}

func (a allocation) addr() uintptr { return uintptr(unsafe.Pointer(&a.data[0])) }

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }

func mapPoisoned(size int64) (allocation, error) {
	file, err := poisonFile()
	if err != nil {
		return allocation{}, err
	}
	usable := roundUp(size, guardBytes)
	mapping, err := unix.Mmap(-1, 0, int(usable+2*guardBytes), unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return allocation{}, err
	}
	for at := int64(0); at < usable; at += poisonSize {
		_, err := unix.MmapPtr(int(file.Fd()), 0, unsafe.Pointer(&mapping[guardBytes+at]), uintptr(min(poisonSize, usable-at)),
			unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED)
		if err != nil {
			return allocation{}, errors.Join(err, unix.Munmap(mapping))
		}
	}
	return allocation{mapping: mapping, data: mapping[guardBytes+usable-roundUp(size, alignment):][:size]}, nil
}

// Allocate returns poisoned memory.
func (d *Driver) Allocate(size int64) (uintptr, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if size <= 0 {
		return 0, fault.New(fault.Internal, "cannot allocate %d bytes", size)
	}
	if size > d.info.TotalMemory-d.allocated {
		return 0, fault.New(fault.Resource, "%w: the emulated GPU has no room for %s more", memory.ErrNoRoom, memory.FormatBytes(size))
	}
	a, err := mapPoisoned(size)
	if err != nil {
		return 0, fault.New(fault.Resource, "cannot map memory for the emulated GPU: %w", err)
	}
	addr := a.addr()
	d.allocations[addr] = a
	d.allocated += size
	return addr, nil
}

// Free waits for earlier work. Freeing what was not allocated fails the Driver.
func (d *Driver) Free(addr uintptr, size int64) {
	d.stream.Lock()
	defer d.stream.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	a, ok := d.allocations[addr]
	if !ok || int64(len(a.data)) != size {
		d.fail(fault.New(fault.Internal, "freed %d bytes at %#x, which is no allocation", size, addr))
		return
	}
	delete(d.allocations, addr)
	d.allocated -= size
	d.fail(a.free())
}

// Allocated is the number of bytes not yet freed.
func (d *Driver) Allocated() int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.allocated
}

// view returns a range of device memory, which must lie within one allocation. The caller holds mu.
func (d *Driver) view(addr uintptr, size int64) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	holds := func(a allocation) bool {
		offset := int64(addr - a.addr())
		return offset >= 0 && size > 0 && size <= int64(len(a.data))-offset
	}
	for _, a := range d.allocations {
		if holds(a) {
			return a.data[addr-a.addr():][:size], nil
		}
	}
	for _, e := range d.imports {
		if holds(e.allocation) {
			return e.data[addr-e.addr():][:size], nil
		}
	}
	return nil, fault.New(fault.Internal, "%d bytes at %#x are not within an allocation on the emulated GPU", size, addr)
}

// inOrder waits for earlier work, and then passes a range of device memory to use.
func (d *Driver) inOrder(addr uintptr, size int64, use func(data []byte) error) error {
	d.stream.Lock()
	defer d.stream.Unlock()
	if d.failure != nil {
		return d.failure
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	data, err := d.view(addr, size)
	if err != nil {
		return err
	}
	return use(data)
}

// Write implements cuda.Driver.
func (d *Driver) Write(dst uintptr, src []byte) error {
	return d.inOrder(dst, int64(len(src)), func(to []byte) error { copy(to, src); return nil })
}

// Read implements cuda.Driver.
func (d *Driver) Read(dst []byte, src uintptr) error {
	return d.inOrder(src, int64(len(dst)), func(from []byte) error { copy(dst, from); return nil })
}

// Transfer implements cuda.Driver.
func (d *Driver) Transfer(toCard bool, spans []cuda.Span) (err error) {
	for _, s := range spans {
		if toCard {
			err = errors.Join(err, d.Write(s.Card, s.Host))
		} else {
			err = errors.Join(err, d.Read(s.Host, s.Card))
		}
	}
	return err
}

// Intake implements cuda.Driver. Each copy is made as late as it may be, which shows up a sender that reuses its bytes too soon.
func (d *Driver) Intake(senders int) (cuda.Intake, error) {
	return &intake{d, make([]cuda.Span, senders)}, nil
}

type intake struct {
	driver  *Driver
	pending []cuda.Span
}

func (in *intake) Send(sender int, s cuda.Span) error {
	s, in.pending[sender] = in.pending[sender], s
	return in.driver.Write(s.Card, s.Host)
}

func (in *intake) Close() error { return in.driver.Transfer(true, in.pending) }

// Pin has nothing to do, since the emulated card's memory is the host's.
func (*Driver) Pin(uintptr, int64) error { return nil }

// Unpin has nothing to undo.
func (*Driver) Unpin(uintptr) {}

// Copy refuses ranges that overlap, for which a card's result is undefined.
func (d *Driver) Copy(dst, src uintptr, size int64) error {
	return d.inOrder(dst, size, func(to []byte) error {
		if max(dst, src)-min(dst, src) < uintptr(size) {
			return fault.New(fault.Internal, "a copy of %d bytes from %#x to %#x overlaps itself", size, src, dst)
		}
		from, err := d.view(src, size)
		copy(to, from)
		return err
	})
}

// Fill implements cuda.Driver.
func (d *Driver) Fill(dst uintptr, value byte, size int64) error {
	return d.inOrder(dst, size, func(to []byte) error {
		for done := copy(to, []byte{value}); done < len(to); {
			done += copy(to[done:], to[:done])
		}
		return nil
	})
}

// Interrupt implements cuda.Driver.
func (d *Driver) Interrupt(dst uintptr, value uint32) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	word, err := d.view(dst, 4)
	if err == nil {
		atomic.StoreUint32((*uint32)(unsafe.Pointer(&word[0])), value)
	}
	return err
}
