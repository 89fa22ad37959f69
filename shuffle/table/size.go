package table

import (
	"encoding/binary"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle"
)

// anchorsOf lists the buffers that b needs but that hold more than its own rows.
func anchorsOf(b *memory.Batch) (anchors []*memory.Buffer) {
	for _, c := range b.Columns {
		if anchors = append(anchors, c.Pins...); c.Text != nil && !c.Tight {
			anchors = append(anchors, c.Text)
		}
		if c.Dict != nil {
			anchors = append(anchors, c.Dict.Data, c.Dict.Text)
		}
	}
	return anchors
}

// ownBytes is the size of b without its anchors, and without what it shares with a cache.
func ownBytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		for _, buffer := range [...]*memory.Buffer{c.Data, c.Valid, c.Text} {
			if buffer != nil && !buffer.Cached() && (buffer != c.Text || c.Tight) {
				bytes += buffer.Size()
			}
		}
	}
	return bytes
}

// flatRowBytes is the size of a row of b if each of its strings is a reference.
func flatRowBytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		if bytes += c.Storage.Width(); c.Storage.IsText() {
			bytes += memory.Refs.Width() - c.Storage.Width()
		}
		if c.Valid != nil {
			bytes++
		}
	}
	return bytes
}

// Bytes is the size of a copy of b's rows, without its anchors.
func Bytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		if bytes += c.Len * c.Storage.Width(); c.Valid != nil {
			bytes += c.Len
		}
		if c.Tight {
			bytes += c.Text.Size()
		}
	}
	return bytes
}

// footprint is about how much memory holding b keeps from other uses.
func footprint(b *memory.Batch) int64 {
	bytes := Bytes(b)
	for _, anchor := range anchorsOf(b) {
		if !anchor.Cached() {
			bytes += anchor.Root().Size()
		}
	}
	return bytes
}

// codingOf is a number that is the same for batches whose strings can be joined as they are, and how many columns have strings.
func codingOf(b *memory.Batch) (coding, strings int64) {
	var h uint64
	for _, c := range b.Columns {
		switch {
		case !c.HoldsStrings():
			continue
		case c.Dict == nil && c.Tight:
			h = pipeline.HashInt(h, 1)
		case c.Dict == nil:
			h = pipeline.HashInt(h, int64(c.Storage))
		case c.Dict.Digest != wide.Int{}:
			h = pipeline.HashWide(h, c.Dict.Digest)
		default:
			h = pipeline.HashInt(h, int64(c.Dict.Data.Addr()))
		}
		strings++
	}
	return int64(h), strings
}

// tally is the size of some pieces.
type tally struct {
	rows, own, coding, strings int64
	mixed                      bool
}

func (t tally) with(p *shuffle.Piece) tally {
	word := func(i int) int64 { return int64(binary.NativeEndian.Uint64(p.Header()[8*i:])) }
	return tally{t.rows + word(0), t.own + word(1), word(2), word(3), t.mixed || t.rows > 0 && t.coding != word(2)}
}

// bytes is about the size of the pieces as one batch, in which strings that are coded differently become references.
func (t tally) bytes() int64 {
	if t.mixed {
		return t.own + t.rows*t.strings*memory.Refs.Width()
	}
	return t.own
}
