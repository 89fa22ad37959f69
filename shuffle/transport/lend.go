package transport

import (
	"sync"

	"github.com/gqe/gqe/gpu"
)

// lender is the sending end of CUDA IPC. It has the peer map each slab once, sends the places of buffers rather than their
// bytes, and holds the buffers until they are returned. If the peer cannot map a slab, as where two cards have no peer
// access, the link carries bytes from then on.
type lender struct {
	link         *link
	synchronised bool // the writer's: the card has finished the work that came before the letters in hand

	mu       sync.Mutex
	slabs    map[uint64]*offer
	loans    map[uint64]letter
	lastLoan uint64
	owed     int64 // bytes in loans
}

type offer struct {
	accepted chan bool
	unmapped chan struct{}
}

func (d *lender) init(l *link) {
	d.link, d.slabs, d.loans = l, map[uint64]*offer{}, map[uint64]letter{}
}

// lend takes the buffers out of a letter and puts in their places: the loan's number, whether it is urgent, and a slab and
// an offset for each. It leaves the letter alone if the buffers must be carried.
func (d *lender) lend(e *letter) error {
	card, words := d.link.node.options.Card, []uint64{0, 0}
	for _, b := range e.buffers {
		slab, offset, ok := card.Export(b)
		if !ok {
			return nil
		}
		if !d.offer(slab) {
			d.link.direct.Store(false)
			return nil
		}
		words = append(words, slab.Number, uint64(offset))
	}
	if !d.synchronised { // the peer's stream knows nothing of ours
		if err := card.Synchronize(); err != nil {
			return err
		}
		d.synchronised = true
	}
	pool := card.Pool()
	short := pool.Free() < pool.Margin()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastLoan++
	d.loans[d.lastLoan], d.owed = *e, d.owed+e.bufferBytes()
	// A borrower may give a credit when its copy has only been queued. Where memory is short it must wait for the copy, so
	// that credits bound the loans too.
	if words[0] = d.lastLoan; short || d.owed > 2*pool.ChunkBytes() {
		words[1] = 1
	}
	e.kind, e.words, e.buffers, e.owner = lent, words, nil, nil
	return nil
}

func (e letter) bufferBytes() (bytes int64) {
	for _, b := range e.buffers {
		bytes += b.Size()
	}
	return bytes
}

// offer reports whether the peer has a slab mapped, and asks it to if this is the first time.
func (d *lender) offer(slab gpu.Slab) bool {
	d.mu.Lock()
	if d.slabs[slab.Number] != nil {
		d.mu.Unlock()
		return true
	}
	o := &offer{make(chan bool, 1), make(chan struct{})}
	d.slabs[slab.Number] = o
	d.mu.Unlock()
	_ = d.link.send(newFrame(offered, 16+int64(len(slab.Handle))).words(slab.Number, uint64(slab.Size)).text(slab.Handle[:])) // as in beat
	select {
	case accepted := <-o.accepted:
		if !accepted {
			d.forget(slab.Number)
		}
		return accepted
	case <-d.link.ctx.Done():
		return false
	}
}

func (d *lender) settleOffer(slab uint64, accepted bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if o := d.slabs[slab]; o != nil && len(o.accepted) == 0 {
		o.accepted <- accepted
	}
}

func (d *lender) forget(slab uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if o := d.slabs[slab]; o != nil {
		close(o.unmapped)
		delete(d.slabs, slab)
	}
}

func (d *lender) takeBack(loan uint64) {
	d.mu.Lock()
	e := d.loans[loan]
	delete(d.loans, loan)
	d.owed -= e.bufferBytes()
	d.mu.Unlock()
	// Releasing takes the pool's lock, whose holder may be waiting for this link's reader to hear that a slab is unmapped.
	d.link.node.running.Go(e.release)
}

// close takes everything back from a peer that is lost. Should it still be reading, the attempt has failed anyway.
func (d *lender) close() {
	d.mu.Lock()
	slabs, loans := d.slabs, d.loans
	d.slabs, d.loans = nil, nil
	d.mu.Unlock()
	for _, o := range slabs {
		close(o.unmapped)
	}
	for _, e := range loans {
		e.release()
	}
}

// recall asks the peers that have mapped a slab to unmap it. Each channel is closed when one has, or is lost.
func (n *Node) recall(slab uint64) (done []<-chan struct{}) {
	for _, l := range n.allLinks() {
		l.lender.mu.Lock()
		o := l.lender.slabs[slab]
		if l.lender.mu.Unlock(); o != nil {
			l.note(wordFrame(recalled, slab))
			done = append(done, o.unmapped)
		}
	}
	return done
}
