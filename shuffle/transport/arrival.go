package transport

import (
	"errors"

	"github.com/gqe/gqe/memory"
)

const reservation = "network"

// arrival is a letter on the receiving end. A message's bytes go straight into a group in the host's pool if that has room
// to spare. Otherwise each frame is stowed by itself, on the disk if need be, and the group is made only when the message is
// received; so a stream never waits for memory, however many peers send at once.
type arrival struct {
	letter
	target      *Attempt // nil if the bytes are to be thrown away
	sizes       []int64
	headerBytes int64
	missing     int64 // of the buffers' bytes

	filling cursor
	stowed  []*memory.Parcel
	parked  *memory.Parcel
}

// cursor fills buffers as if they were one.
type cursor struct {
	buffers []*memory.Buffer
	at      int64
}

func (c *cursor) write(n *Node, data []byte) error {
	for len(data) > 0 {
		b := c.buffers[0]
		part := data[:min(int64(len(data)), b.Size()-c.at)]
		if err := n.spaceOf(b).Write(b, c.at, part); err != nil {
			return err
		}
		if data, c.at = data[len(part):], c.at+int64(len(part)); c.at == b.Size() {
			c.buffers, c.at = c.buffers[1:], 0
		}
	}
	return nil
}

func (r *arrival) release() {
	if r != nil {
		memory.ReleaseAll(r.buffers)
		memory.ReleaseAll(r.stowed)
		r.parked.Release()
		r.buffers, r.stowed, r.parked = nil, nil, nil
	}
}

func parseArrival(k kind, f *fields) (*arrival, error) {
	attempt, rank, channel, headerBytes, count := f.word(), f.word(), f.word(), f.word(), f.word()
	if k < carried || k > dropped || rank >= mostRanks || headerBytes > mostHeaderBytes || count > mostBuffers || count > 0 && k > lent {
		return nil, damaged("it starts no known letter")
	}
	r := &arrival{letter: letter{kind: k, attempt: attempt, rank: int(rank), channel: channel}, headerBytes: int64(headerBytes)}
	for range count {
		size := f.word()
		if f.short || size > 1<<44 {
			return nil, damaged("a buffer has no possible size")
		}
		if r.sizes = append(r.sizes, int64(size)); k == carried {
			r.missing += int64(size)
		}
	}
	if f.short {
		return nil, damaged("it is too short")
	}
	return r, nil
}

// arrive deals with a frame of a letter.
func (l *link) arrive(k kind, f *fields) (err error) {
	if (k == more) != (l.arriving != nil) {
		return damaged("it is out of order")
	}
	if k != more {
		if l.arriving, err = parseArrival(k, f); err != nil {
			return err
		}
		if err := l.begin(l.arriving, f); err != nil {
			return err
		}
	}
	r := l.arriving
	r.header = append(r.header, f.take(r.headerBytes-int64(len(r.header)))...)
	if r.missing -= int64(len(f.rest)); r.missing < 0 {
		return damaged("it is too long")
	}
	if r.target != nil && len(f.rest) > 0 {
		r.check(r.store(l.node, f.rest))
	}
	if r.missing > 0 || int64(len(r.header)) < r.headerBytes {
		return nil
	}
	l.arriving = nil
	switch {
	case r.kind >= asked:
		l.converse(r.letter)
	case r.kind > lent:
		l.node.attempt(r.attempt).notify(l, r.letter)
	default:
		r.finish(l.node.options.Tiers)
	}
	return nil
}

// begin finds a message its attempt and its buffers.
func (l *link) begin(r *arrival, f *fields) (err error) {
	if r.kind > lent {
		return nil
	}
	if a := l.node.attempt(r.attempt); a.wants(r.channel) {
		r.target = a
	}
	switch host := l.node.options.Tiers.Host(); {
	case r.kind == lent:
		r.buffers, err = l.borrower.borrow(r.sizes, f)
	case r.target != nil && len(r.sizes) > 0 && r.missing <= host.Room()-host.Margin()/2:
		if r.buffers, err = host.Reserve(reservation).AllocGroup(r.sizes); !errors.Is(err, memory.ErrNoRoom) {
			r.check(err)
		}
		r.filling.buffers, err = r.buffers, nil
	}
	return err
}

// check fails only the message's attempt, since the stream is sound.
func (r *arrival) check(err error) {
	if err != nil {
		r.release()
		r.target.Fail(err)
		r.target = nil
	}
}

// soonest is the turn of what will be received at once, and so should spill last.
var soonest = memory.Turn{}

func (r *arrival) store(n *Node, data []byte) error {
	if r.buffers != nil {
		return r.filling.write(n, data)
	}
	parcel, err := n.options.Tiers.Stow(reservation, soonest, data)
	if err == nil {
		r.stowed = append(r.stowed, parcel)
	}
	return err
}

func (r *arrival) finish(tiers *memory.Tiers) {
	if r.target != nil && r.kind == carried && r.buffers != nil {
		parked, err := tiers.Park(reservation, soonest, r.buffers)
		r.parked, r.buffers, r.filling = parked, nil, cursor{}
		r.check(err)
	}
	if r.target == nil || !r.target.deliver(r) {
		r.release()
	}
}

// open gives the message's buffers, and releases the rest.
func (r *arrival) open(n *Node) (buffers []*memory.Buffer, err error) {
	defer r.release()
	tiers := n.options.Tiers
	switch {
	case r.parked != nil:
		return r.parked.Lend()
	case r.buffers != nil || len(r.sizes) == 0:
		buffers, r.buffers = r.buffers, nil
		return buffers, nil
	}
	// A chunk is sized for the top tier, so it may be too large for the host's budget.
	r.buffers, err = tiers.Host().Reserve(reservation).AllocGroup(r.sizes)
	if top := tiers.Top().Pool(); errors.Is(err, memory.ErrNoRoom) && top != tiers.Host() {
		r.buffers, err = top.Reserve(reservation).AllocGroup(r.sizes)
	}
	filling := cursor{buffers: r.buffers}
	for err == nil && len(r.stowed) > 0 {
		next := r.stowed[0]
		r.stowed = r.stowed[1:]
		err = next.Unstow(func(data []byte) error { return filling.write(n, data) })
	}
	if err == nil {
		buffers, r.buffers = r.buffers, nil
	}
	return buffers, err
}
