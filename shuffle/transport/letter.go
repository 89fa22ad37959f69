package transport

import (
	"github.com/gqe/gqe/memory"
)

// letter is what a link sends in one piece, in as many frames as that takes. The first has the attempt, rank and channel,
// the header's length, the number of buffers and their sizes; the bytes of the header and the buffers follow end to end.
type letter struct {
	kind             kind
	attempt, channel uint64
	rank             int // the sender's
	header           []byte
	buffers          []*memory.Buffer
	words            []uint64 // after the sizes
	owner            *Attempt // which waits for the buffers to be released
}

const (
	mostBuffers     = 1 << 16 // so that their sizes and places fit a frame
	mostHeaderBytes = 1 << 30
	mostRanks       = 1 << 20
)

func (e letter) release() {
	if memory.ReleaseAll(e.buffers); e.owner != nil {
		e.owner.settle()
	}
}

func (e letter) onDevice() bool { return len(e.buffers) > 0 && e.buffers[0].Tier() == memory.Device }

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// post takes a letter, and never waits.
func (l *link) post(e letter) {
	l.mu.Lock()
	if l.dead {
		l.mu.Unlock()
		e.release()
		return
	}
	l.queue = append(l.queue, e)
	l.mu.Unlock()
	signal(l.wake)
}

func (l *link) takeQueue() []letter {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue := l.queue
	l.queue = nil
	return queue
}

func (l *link) write() error {
	for {
		select {
		case <-l.ctx.Done():
			return nil
		case <-l.wake:
		}
		// One wait for the card serves all the letters that were posted before it.
		l.lender.synchronised = false
		for _, e := range l.takeQueue() {
			l.run(func() error { return l.dispatch(e) })
		}
	}
}

// dispatch takes a letter, and sends it unless nobody wants it any more.
func (l *link) dispatch(e letter) error {
	defer func() { e.release() }()
	switch {
	case l.ctx.Err() != nil || e.owner != nil && e.owner.failed():
		return nil
	case e.kind == farewell:
		l.borrower.close()              // as in handle
		_ = l.send(wordFrame(farewell)) // as in beat
		return nil
	}
	sizes := make([]uint64, len(e.buffers))
	for i, b := range e.buffers {
		sizes[i] = uint64(b.Size())
	}
	var err error
	if e.onDevice() && l.direct.Load() {
		err = l.lender.lend(&e)
	}
	if err == nil {
		err = l.transmit(e, sizes)
	}
	if err != nil && e.owner != nil {
		e.owner.Fail(err) // the fault is this rank's, and not the peer's
	}
	return err
}

// transmit fails only if the buffers cannot be read.
func (l *link) transmit(e letter, sizes []uint64) error {
	unsent := int64(len(e.header))
	for _, b := range e.buffers {
		unsent += b.Size()
	}
	f := newFrame(e.kind, int64(8*(5+len(sizes)+len(e.words)))+unsent)
	f.words(e.attempt, uint64(e.rank), e.channel, uint64(len(e.header)), uint64(len(sizes))).words(sizes...).words(e.words...)
	add := func(size int64, fill func(part []byte, offset int64) error) error {
		for at := int64(0); at < size && l.ctx.Err() == nil; {
			part := f.extend(size - at)
			if len(part) == 0 {
				_ = l.send(f) // as in beat
				f = newFrame(more, unsent)
			} else if err := fill(part, at); err != nil {
				return err
			}
			at, unsent = at+int64(len(part)), unsent-int64(len(part))
		}
		return nil
	}
	err := add(int64(len(e.header)), func(part []byte, at int64) error { copy(part, e.header[at:]); return nil })
	for i := 0; i < len(e.buffers) && err == nil; i++ {
		b := e.buffers[i]
		err = add(b.Size(), func(part []byte, at int64) error { return l.node.spaceOf(b).Read(part, b, at) })
	}
	if err == nil && unsent == 0 {
		_ = l.send(f) // as in beat
	}
	return err
}

func (n *Node) spaceOf(b *memory.Buffer) memory.Space {
	if b.Tier() == memory.Host {
		return memory.HostSpace(n.options.Tiers.Host())
	}
	return n.options.Tiers.Top()
}
