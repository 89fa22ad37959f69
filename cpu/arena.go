package cpu

import (
	"slices"
	"unsafe"

	"github.com/gqe/gqe/memory"
)

const leastArenaBlock, mostArenaBlock = 4 << 10, 1 << 20

// arena hands out bytes for strings. Setting its mark back frees, for reuse, all that it has handed out since.
type arena struct {
	reservation memory.Reservation
	job         *job // if set, its consumer is waited for when there is no room
	blocks      []*memory.Buffer
	arenaMark
}

type arenaMark struct {
	next int    // the first block not in use
	room []byte // the rest of the block before it
}

func (a *arena) alloc(size int) ([]byte, error) {
	if size > len(a.room) {
		open := func() error { return a.open(int64(size)) }
		err := open()
		if err != nil && a.job != nil {
			err = a.job.patiently(open)
		}
		if err != nil {
			return nil, err
		}
	}
	out := a.room[:size:size]
	a.room = a.room[size:]
	return out, nil
}

func (a *arena) open(size int64) error {
	if a.next == len(a.blocks) {
		a.blocks = append(a.blocks, nil)
	}
	if b := a.blocks[a.next]; b == nil || b.Size() < size {
		b.Release()
		var err error
		if a.blocks[a.next], err = a.reservation.Alloc(max(size, min(int64(leastArenaBlock)<<min(a.next, 16), mostArenaBlock))); err != nil {
			a.blocks = slices.Delete(a.blocks, a.next, a.next+1)
			return err
		}
	}
	a.room = a.blocks[a.next].Bytes()
	a.next++
	return nil
}

func (a *arena) clone(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	room, err := a.alloc(len(s))
	return unsafe.String(unsafe.SliceData(room), copy(room, s)), err
}

// detach hands the blocks over to the caller, and leaves the arena empty.
func (a *arena) detach() []*memory.Buffer {
	blocks := a.blocks
	a.blocks, a.arenaMark = nil, arenaMark{}
	return blocks
}

func (a *arena) release() { memory.ReleaseAll(a.detach()) }

// array is a slice in pool memory that can grow.
type array[T any] struct {
	buffer *memory.Buffer
	items  []T
}

// resize keeps the items that there are, and leaves the new ones unset.
func (a *array[T]) resize(r memory.Reservation, n int) error {
	var item T
	b, err := r.Alloc(int64(n) * int64(unsafe.Sizeof(item)))
	if err != nil {
		return err
	}
	items := memory.View[T](b)
	copy(items, a.items)
	a.buffer.Release()
	a.buffer, a.items = b, items
	return nil
}

func (a *array[T]) release() {
	a.buffer.Release()
	*a = array[T]{}
}
