package transport

import (
	"sync"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/memory"
)

// borrower is the receiving end of CUDA IPC. Releasing a borrowed buffer means only that the work which reads it has been
// queued, so the loan is returned after a wait for the card.
type borrower struct {
	link *link
	wake chan struct{}

	leaving sync.Mutex // held while slabs are given up, so that close returns only when that is done

	mu    sync.Mutex
	slabs map[uint64]*mapping
	read  []uint64 // loans to return once the card has caught up
}

// mapping is a peer's slab. It lasts until its owner recalls it or is lost, and no buffer in it is borrowed.
type mapping struct {
	number uint64
	addr   uintptr
	size   uint64
	users  int // the borrowed buffers, and one for being in slabs
}

func (b *borrower) init(l *link) {
	b.link, b.wake, b.slabs = l, make(chan struct{}, 1), map[uint64]*mapping{}
}

// open answers an offer.
func (b *borrower) open(f *fields) error {
	m := &mapping{number: f.word(), size: f.word(), users: 1}
	b.mu.Lock()
	known := b.slabs[m.number] != nil
	if b.mu.Unlock(); known || len(f.rest) != len(cuda.Handle{}) {
		return damaged("it offers no new slab")
	}
	var accepted uint64
	if card := b.link.node.options.Card; card != nil {
		var err error
		if m.addr, err = card.Import(cuda.Handle(f.rest)); err == nil { // on failure, the bytes come through the host
			b.mu.Lock()
			b.slabs[m.number], accepted = m, 1
			b.mu.Unlock()
		}
	}
	b.link.note(wordFrame(mapped, m.number, accepted))
	return nil
}

// borrow gives the buffers of a lent message.
func (b *borrower) borrow(sizes []int64, f *fields) ([]*memory.Buffer, error) {
	loan, urgent := f.word(), f.word() == 1
	addrs, used := make([]uintptr, len(sizes)), make([]*mapping, len(sizes))
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, size := range sizes {
		m, offset := b.slabs[f.word()], f.word()
		if f.short || m == nil || offset > m.size || uint64(size)+memory.Slack > m.size-offset {
			return nil, damaged("a lent buffer is in no mapped slab")
		}
		addrs[i], used[i] = m.addr+uintptr(offset), m
	}
	if len(sizes) == 0 {
		return nil, damaged("nothing is lent")
	}
	for _, m := range used {
		m.users++
	}
	return memory.Borrow(memory.Device, addrs, sizes, func() {
		if urgent {
			_ = b.link.node.options.Card.Synchronize() // a card that has failed reads nothing more, and tells its next user
			b.link.note(wordFrame(returned, loan))
		} else {
			b.mu.Lock()
			b.read = append(b.read, loan)
			b.mu.Unlock()
			signal(b.wake)
		}
		for _, m := range used {
			b.drop(m)
		}
	}), nil
}

// repay returns loans, as many for each wait as have gathered.
func (b *borrower) repay() error {
	for {
		select {
		case <-b.link.ctx.Done():
			return nil
		case <-b.wake:
		}
		b.mu.Lock()
		loans := b.read
		b.read = nil
		if b.mu.Unlock(); len(loans) > 0 {
			_ = b.link.node.options.Card.Synchronize() // as in borrow
		}
		for at := 0; at < len(loans); at += mostBuffers {
			b.link.note(wordFrame(returned, loans[at:min(at+mostBuffers, len(loans))]...))
		}
	}
}

func (b *borrower) drop(m *mapping) {
	b.mu.Lock()
	m.users--
	last := m.users == 0
	if b.mu.Unlock(); last {
		b.link.node.options.Card.Unimport(m.addr)
		b.link.note(wordFrame(unmapped, m.number))
	}
}

func (b *borrower) recall(slab uint64) {
	b.leaving.Lock()
	defer b.leaving.Unlock()
	b.mu.Lock()
	m := b.slabs[slab]
	delete(b.slabs, slab)
	if b.mu.Unlock(); m != nil {
		b.drop(m)
	}
}

// close unmaps every slab, once no buffer in it is borrowed. It may be called again.
func (b *borrower) close() {
	b.leaving.Lock()
	defer b.leaving.Unlock()
	b.mu.Lock()
	slabs := b.slabs
	b.slabs = map[uint64]*mapping{}
	b.mu.Unlock()
	for _, m := range slabs {
		b.drop(m)
	}
}
