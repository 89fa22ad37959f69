package memory

import (
	"runtime"
	"unsafe"
)

// Borrow makes buffers of memory that no pool here owns, such as another process's. done is called once all are released.
// Those that lie as a group does are copied as one.
func Borrow(tier Tier, addrs []uintptr, sizes []int64, done func()) []*Buffer {
	whole := &Buffer{addr: addrs[0], size: groupSize(sizes), tier: tier, lender: done}
	whole.refs.Store(int32(len(sizes)))
	buffers := make([]*Buffer, len(sizes))
	for i, size := range sizes {
		buffers[i] = &Buffer{addr: addrs[i], size: size, tier: tier, parent: whole}
		buffers[i].refs.Store(1)
	}
	return buffers
}

// Slab is the address of the Allocator's allocation that b lies in, or 0 if b is borrowed.
func (b *Buffer) Slab() uintptr {
	if s := b.Root().slab; s != nil {
		return s.addr
	}
	return 0
}

// Stow makes a parcel of a copy of data, in the host's memory if that has room and otherwise on the disk.
func (t *Tiers) Stow(name string, turn Turn, data []byte) (*Parcel, error) {
	buffers := []*Buffer{{addr: uintptr(unsafe.Pointer(unsafe.SliceData(data))), size: int64(len(data)), tier: Host}}
	pin := runtime.Pinner{} // which keeps data off the stack, where it could move
	pin.Pin(unsafe.SliceData(data))
	defer pin.Unpin()
	p := t.newParcel(name, turn, buffers)
	c, err := t.store(p, buffers, true)
	if err != nil {
		return nil, err
	}
	return t.keep(p, c)
}

// Unstow lends use the bytes of a parcel that Stow made, and releases it.
func (p *Parcel) Unstow(use func(data []byte) error) error {
	defer p.Release()
	buffers, err := p.Lend()
	if err != nil {
		return err
	}
	defer ReleaseAll(buffers)
	return use(buffers[0].Bytes())
}
