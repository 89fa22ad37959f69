package memory

import (
	"sync/atomic"
	"unsafe"
)

// Buffer is a counted reference to bytes in one tier. Retain, Release and Slice accept nil.
type Buffer struct {
	addr uintptr
	size int64
	tier Tier
	refs atomic.Int32

	parent *Buffer // of a slice; the fields below are then unset
	owner  Reservation
	slab   *slab
	held   int64
	cached atomic.Bool
	lender func() // in place of an owner, if the memory is borrowed
}

// Addr is the address of the first byte, in the buffer's own tier.
func (b *Buffer) Addr() uintptr { return b.addr }

// Size is the length in bytes.
func (b *Buffer) Size() int64 { return b.size }

// Tier is where the bytes lie.
func (b *Buffer) Tier() Tier { return b.tier }

// Shared reports whether anyone else holds a reference.
func (b *Buffer) Shared() bool { return b.refs.Load() > 1 }

// Root is the allocated buffer that b is, or is a slice of. It adds no reference.
func (b *Buffer) Root() *Buffer {
	for b.parent != nil {
		b = b.parent
	}
	return b
}

// Cached reports whether b belongs to a column that a cache holds, so that releasing b frees nothing.
func (b *Buffer) Cached() bool { return b.Root().cached.Load() }

// Retain adds a reference, and returns b.
func (b *Buffer) Retain() *Buffer {
	if b != nil && b.refs.Add(1) <= 1 {
		panic("memory: a released buffer was retained")
	}
	return b
}

// Release drops a reference.
func (b *Buffer) Release() {
	if b == nil {
		return
	}
	switch refs := b.refs.Add(-1); {
	case refs > 0:
	case refs < 0:
		panic("memory: a buffer was released twice")
	case b.parent != nil:
		b.parent.Release()
	case b.lender != nil:
		b.lender()
	default:
		b.owner.give(b.slab, span{b.addr, b.held})
	}
}

// Slice is a new reference to size bytes at offset. It keeps all of b alive.
func (b *Buffer) Slice(offset, size int64) *Buffer {
	if b == nil {
		return nil
	}
	if offset < 0 || size < 0 || offset+size > b.size {
		panic("memory: slice out of bounds")
	}
	s := &Buffer{addr: b.addr + uintptr(offset), size: size, tier: b.tier, parent: b.Retain()}
	s.refs.Store(1)
	return s
}

// Shrink cuts a buffer that nobody shares yet down to size bytes, and returns the rest to the budget.
func (b *Buffer) Shrink(size int64) {
	if size > b.size {
		panic("memory: shrink to a larger size")
	}
	b.size = size
	if keep := roundUp(size + Slack); keep < b.held {
		b.owner.give(b.slab, span{b.addr + uintptr(keep), b.held - keep})
		b.held = keep
	}
}

// Bytes views a host buffer. The slice is valid until the buffer is released.
func (b *Buffer) Bytes() []byte { return View[byte](b) }

// View views a host buffer as elements of type T, which must not point into the Go heap. It is nil for a nil buffer.
func View[T any](b *Buffer) []T {
	if b == nil {
		return nil
	}
	if b.tier != Host {
		panic("memory: the host viewed a device buffer")
	}
	var zero T
	return unsafe.Slice(*(**T)(unsafe.Pointer(&b.addr)), b.size/int64(unsafe.Sizeof(zero)))
}

// AsBytes views a slice's elements as bytes.
func AsBytes[T any](s []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
}
