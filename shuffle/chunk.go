package shuffle

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Chunk is part of a partition.
type Chunk struct {
	// Header describes the buffers. It is small, lies outside the budgets, and must not change once inserted.
	Header []byte
	// Buffers all lie in one tier.
	Buffers []*memory.Buffer
	// Anchors are buffers that the chunk needs but that stay where they are, such as a shared dictionary. A chunk with any
	// cannot leave its rank.
	Anchors []*memory.Buffer
}

// Release releases the buffers and anchors.
func (c Chunk) Release() {
	memory.ReleaseAll(c.Buffers)
	memory.ReleaseAll(c.Anchors)
}

// Piece is a counted reference to a chunk that waits in any tier.
type Piece struct {
	header  []byte
	anchors []*memory.Buffer
	parcel  *memory.Parcel
	from    int
	others  atomic.Int32 // references beyond the first
}

// Header is the chunk's.
func (p *Piece) Header() []byte { return p.header }

// Anchors lends the chunk's.
func (p *Piece) Anchors() []*memory.Buffer { return p.anchors }

// From is the rank that inserted the chunk.
func (p *Piece) From() int { return p.from }

// Size is the bytes in the chunk's buffers.
func (p *Piece) Size() int64 { return p.parcel.Size() }

// Sizes lends the size of each.
func (p *Piece) Sizes() []int64 { return p.parcel.Sizes() }

// Tier is where they lie now.
func (p *Piece) Tier() memory.Tier { return p.parcel.Tier() }

// Open gives the chunk in the rank's top tier. The caller releases it, and the piece, separately.
func (p *Piece) Open() (Chunk, error) {
	buffers, err := p.parcel.Open()
	if err != nil {
		return Chunk{}, err
	}
	for _, b := range p.anchors {
		b.Retain()
	}
	return Chunk{p.header, buffers, slices.Clone(p.anchors)}, nil
}

// Retain adds a reference, and returns p.
func (p *Piece) Retain() *Piece {
	p.others.Add(1)
	return p
}

// Release drops a reference.
func (p *Piece) Release() {
	if p.others.Add(-1) < 0 {
		p.parcel.Release()
		memory.ReleaseAll(p.anchors)
	}
}

// Drain opens pieces in order and hands each chunk to use, which owns it. It releases every piece, as soon as it can.
// While use works on one chunk the next is fetched, unless it is in the tier top already.
func Drain(ctx context.Context, pieces []*Piece, top memory.Tier, use func(Chunk) error) error {
	type opened struct {
		Chunk
		err   error
		again *Piece // set if there was no room, which there may be once use has returned
	}
	take := func(p *Piece, early bool) (o opened) {
		defer p.Release()
		defer fault.Recover(&o.err)
		if o.Chunk, o.err = p.Open(); early && errors.Is(o.err, memory.ErrNoRoom) {
			o.again = p.Retain()
		}
		return o
	}
	var ahead chan opened
	defer func() {
		if memory.ReleaseAll(pieces); ahead == nil {
			return
		}
		last := <-ahead
		if last.Release(); last.again != nil {
			last.again.Release()
		}
	}()
	for len(pieces) > 0 || ahead != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		var now opened
		if ahead == nil {
			now, pieces = take(pieces[0], false), pieces[1:]
		} else if now, ahead = <-ahead, nil; now.again != nil {
			now = take(now.again, false)
		}
		if now.err != nil {
			return now.err
		}
		if len(pieces) > 0 && pieces[0].Tier() != top {
			next, result := pieces[0], make(chan opened, 1)
			pieces, ahead = pieces[1:], result
			go func() { result <- take(next, true) }()
		}
		if err := use(now.Chunk); err != nil {
			return err
		}
	}
	return nil
}
