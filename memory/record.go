package memory

import (
	"hash/crc32"
	"sync"
	"unsafe"

	"github.com/gqe/gqe/internal/fault"
)

// record is the bytes of some buffers, end to end, in the spill file. Its checksum stays in memory.
type record struct {
	owner  *SpillFile
	file   file
	pieces []span
	sum    uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// pages are the aligned buffers through which records pass. They lie outside the budgets, since a spill must work when
// those are spent; there is one for each transfer in progress.
var pages = sync.Pool{New: func() any {
	const size = 2 << 20
	b := make([]byte, size+diskBlock)
	b = b[-uintptr(unsafe.Pointer(&b[0]))%diskBlock:][:size]
	return &b
}}

// cursor walks through buffers of one space as if they were one.
type cursor struct {
	buffers []*Buffer
	at      int64
}

// pass calls do for each part of page that a buffer covers, and returns how much of the page that is.
func (c *cursor) pass(page []byte, do func(part []byte, b *Buffer, offset int64) error) (done int64, err error) {
	for len(c.buffers) > 0 && done < int64(len(page)) && err == nil {
		b := c.buffers[0]
		n := min(b.size-c.at, int64(len(page))-done)
		err = do(page[done:done+n], b, c.at)
		if done, c.at = done+n, c.at+n; c.at == b.size {
			c.buffers, c.at = c.buffers[1:], 0
		}
	}
	return done, err
}

func (r *record) eachPage(do func(page []byte, offset int64) error) error {
	page := pages.Get().(*[]byte)
	defer pages.Put(page)
	for _, piece := range r.pieces {
		for at := int64(0); at < piece.size; at += int64(len(*page)) {
			if err := do((*page)[:min(int64(len(*page)), piece.size-at)], int64(piece.addr)+at); err != nil {
				return err
			}
		}
	}
	return nil
}

// write stores buffers, which lie in from.
func (f *SpillFile) write(name string, from Space, buffers []*Buffer) (_ *record, err error) {
	var size int64
	for _, b := range buffers {
		size += b.size
	}
	r := &record{owner: f}
	if r.file, r.pieces, err = f.take(name, (size+diskBlock-1)&^(diskBlock-1)); err != nil {
		return nil, err
	}
	source := cursor{buffers: buffers}
	err = r.eachPage(func(page []byte, offset int64) error {
		used, err := source.pass(page, from.Read)
		if err != nil {
			return err
		}
		clear(page[used:])
		r.sum = crc32.Update(r.sum, castagnoli, page)
		if _, err := r.file.WriteAt(page, offset); err != nil {
			return f.failure(err)
		}
		return nil
	})
	if err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

// read fills buffers, which lie in to and have the sizes of those written.
func (r *record) read(to Space, buffers []*Buffer) error {
	damaged := func(why any) error {
		return fault.New(fault.Corrupt, "the spill file in %s is damaged (%v); check that disk, or choose another --spill-dir", r.owner.dir, why)
	}
	var sum uint32
	target := cursor{buffers: buffers}
	err := r.eachPage(func(page []byte, offset int64) error {
		if _, err := r.file.ReadAt(page, offset); err != nil {
			return damaged(err)
		}
		sum = crc32.Update(sum, castagnoli, page)
		_, err := target.pass(page, func(part []byte, b *Buffer, offset int64) error { return to.Write(b, offset, part) })
		return err
	})
	if err == nil && sum != r.sum {
		return damaged("wrong checksum")
	}
	return err
}

func (r *record) release() {
	if r != nil {
		r.owner.give(r.pieces)
	}
}
