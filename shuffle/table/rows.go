package table

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// Rows is rows in order, in pieces that wait in any tier. Drain, Whole, Cut and Append empty it, so a deferred Release is
// always safe.
type Rows struct {
	rank   Rank
	pieces []*shuffle.Piece
}

// NoRows is empty Rows.
func (r Rank) NoRows() *Rows { return &Rows{rank: r} }

func (r *Rows) tally() (t tally) {
	for _, p := range r.pieces {
		t = t.with(p)
	}
	return t
}

// Count is the number of rows.
func (r *Rows) Count() int64 { return r.tally().rows }

// Pieces is the number of pieces.
func (r *Rows) Pieces() int { return len(r.pieces) }

// Bytes is about the size of Whole.
func (r *Rows) Bytes() int64 { return r.tally().bytes() }

// Together is how many of the leading parts fit as one Whole, which may be larger than they are apart; at least one.
func Together(parts []*Rows, fits func(rows, bytes int64) bool) (n int, rows int64) {
	var t tally
	for i, part := range parts {
		for _, p := range part.pieces {
			t = t.with(p)
		}
		if i > 0 && !fits(t.rows, t.bytes()) {
			break
		}
		n, rows = i+1, t.rows
	}
	return n, rows
}

// take empties r.
func (r *Rows) take() []*shuffle.Piece {
	pieces := r.pieces
	r.pieces = nil
	return pieces
}

// Release frees the rows. It accepts nil.
func (r *Rows) Release() {
	if r != nil {
		memory.ReleaseAll(r.take())
	}
}

// Share is a new reference to every piece, or to at most so many, evenly spaced, if that is above zero.
func (r *Rows) Share(most int) *Rows {
	if most <= 0 || most > len(r.pieces) {
		most = len(r.pieces)
	}
	out := &Rows{r.rank, make([]*shuffle.Piece, most)}
	for i := range out.pieces {
		out.pieces[i] = r.pieces[(2*i+1)*len(r.pieces)/(2*most)].Retain()
	}
	return out
}

// Append moves the rows of others to the end of r, and returns r.
func (r *Rows) Append(others ...*Rows) *Rows {
	for _, o := range others {
		r.pieces = append(r.pieces, o.take()...)
	}
	return r
}

// Cut takes from r the leading pieces whose rows and bytes fit; at least one, if there is any.
func (r *Rows) Cut(fits func(rows, bytes int64) bool) *Rows {
	var t tally
	n := 0
	for ; n < len(r.pieces); n++ {
		if t = t.with(r.pieces[n]); n > 0 && !fits(t.rows, t.bytes()) {
			break
		}
	}
	out := &Rows{r.rank, r.pieces[:n:n]}
	r.pieces = r.pieces[n:]
	return out
}

// Drain hands each piece to use, which owns it, as a batch on the device. The next is fetched meanwhile.
func (r *Rows) Drain(ctx context.Context, use func(*memory.Batch) error) error {
	return shuffle.Drain(ctx, r.take(), r.rank.Device.Pool().Tier(), func(c shuffle.Chunk) error {
		b := decode(c)
		if err := r.rank.detach(b); err != nil {
			b.Release()
			return err
		}
		return use(b)
	})
}

// detach copies the dictionaries that came in a much larger chunk, all of which they would otherwise keep alive.
func (r Rank) detach(b *memory.Batch) error {
	for _, c := range b.Columns {
		dict := c.Dict
		if dict == nil || dict.Data.Cached() || dict.Data.Root().Size() <= 2*dict.Size()+1024 {
			continue
		}
		own, err := r.Tiers.Raise("dictionary", []*memory.Buffer{dict.Data, dict.Text})
		if err != nil {
			return err
		}
		dict.Release()
		dict.Data, dict.Text = own[0], own[1]
	}
	return nil
}

// shapes is each piece's columns.
func (r *Rows) shapes() [][]shape {
	all := make([][]shape, len(r.pieces))
	for i, p := range r.pieces {
		_, all[i] = newDecoder(p.Header(), nil, p.Anchors()).shapes()
	}
	return all
}

// Describe is column i of Whole, but without any buffers of its own. There must be rows.
func (r *Rows) Describe(i int) *memory.Column { return commonShape(r.shapes(), i).Column }

// Whole is the rows as one batch on the device, or nil if there are none. Each piece is freed once it has been copied;
// if there is no room for the batch, r keeps them all.
func (r *Rows) Whole(ctx context.Context, name string) (*memory.Batch, error) {
	return r.rank.concat(ctx, name, r.Count(), r.shapes(), func(use func(*memory.Batch) error) error { return r.Drain(ctx, use) })
}
