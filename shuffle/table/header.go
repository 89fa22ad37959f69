package table

import (
	"encoding/binary"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// A chunk's header is int64 words: the rows, their Bytes, their coding, the columns of strings, all the columns, and then each
// column as encoder.column writes it. A buffer is named by its place among the chunk's buffers plus one, or the negative of that among its anchors; 0 is none.
// The words after the leading ones are varints, since a header stays in the Go heap while its chunk is on the disk.

const leadingWords = 5

const (
	isSorted = 1 << iota
	isUnique
	isTight
	hasDict
)

type encoder struct {
	words []int64
	chunk shuffle.Chunk
	// carried says that nothing may be anchored, since the chunk will leave its rank.
	carried bool
}

// encode makes a chunk with new references to the buffers of b.
func encode(b *memory.Batch, carried bool) shuffle.Chunk {
	coding, strings := codingOf(b)
	e := encoder{words: []int64{b.Rows, Bytes(b), coding, strings, int64(len(b.Columns))}, carried: carried}
	for _, c := range b.Columns {
		e.column(c, false)
	}
	header := slices.Clone(memory.AsBytes(e.words[:leadingWords]))
	for _, word := range e.words[leadingWords:] {
		header = binary.AppendVarint(header, word)
	}
	e.chunk.Header = slices.Clone(header) // without the spare capacity
	return e.chunk
}

func (e *encoder) buffer(b *memory.Buffer, anchored bool) {
	name := 0
	switch {
	case b == nil:
	case !e.carried && (anchored || b.Cached()):
		e.chunk.Anchors = append(e.chunk.Anchors, b.Retain())
		name = -len(e.chunk.Anchors)
	default:
		e.chunk.Buffers = append(e.chunk.Buffers, b.Retain())
		name = len(e.chunk.Buffers)
	}
	e.words = append(e.words, int64(name))
}

func (e *encoder) column(c *memory.Column, anchored bool) {
	var flags, textBytes int64
	for flag, set := range [...]bool{c.Sorted, c.Unique, c.Tight, c.Dict != nil} {
		if set {
			flags |= 1 << flag
		}
	}
	if c.Text != nil {
		textBytes = c.Text.Size()
	}
	lo, hi := c.Range.Lo, c.Range.Hi
	if c.Storage.IsText() { // which has no range
		lo = c.Digest
	}
	e.words = append(e.words, int64(c.Storage), c.Len, flags, textBytes, int64(lo.Lo), lo.Hi, int64(hi.Lo), hi.Hi, int64(len(c.Pins)))
	e.buffer(c.Data, anchored)
	e.buffer(c.Text, anchored || !c.Tight)
	e.buffer(c.Valid, anchored)
	for _, pin := range c.Pins {
		e.buffer(pin, true)
	}
	if c.Dict != nil {
		e.column(c.Dict, true)
	}
}

type decoder struct {
	words            []int64
	buffers, anchors []*memory.Buffer
}

// newDecoder has no words if the header ends within one.
func newDecoder(header []byte, buffers, anchors []*memory.Buffer) *decoder {
	d := &decoder{buffers: buffers, anchors: anchors}
	if len(header) < 8*leadingWords {
		return d
	}
	words := make([]int64, leadingWords, len(header))
	for rest := header[copy(memory.AsBytes(words), header):]; len(rest) > 0; {
		word, size := binary.Varint(rest)
		if size <= 0 {
			return d
		}
		words, rest = append(words, word), rest[size:]
	}
	d.words = words
	return d
}

func (d *decoder) next() int64 {
	word := d.words[0]
	d.words = d.words[1:]
	return word
}

func (d *decoder) buffer() (b *memory.Buffer, present bool) {
	switch name := d.next(); {
	case name < 0:
		return d.anchors[-name-1], true
	case name > 0 && d.buffers != nil:
		return d.buffers[name-1], true
	default:
		return nil, name > 0
	}
}

// shape is a column whose buffers may be out of reach, and so nil.
type shape struct {
	*memory.Column
	nullable  bool
	textBytes int64
}

func shapeOf(c *memory.Column) shape {
	s := shape{Column: c, nullable: c.Valid != nil}
	if c.Text != nil {
		s.textBytes = c.Text.Size()
	}
	return s
}

func (d *decoder) column() shape {
	s := shape{Column: &memory.Column{Storage: memory.Storage(d.next()), Len: d.next()}}
	flags := d.next()
	s.Sorted, s.Unique, s.Tight, s.textBytes = flags&isSorted != 0, flags&isUnique != 0, flags&isTight != 0, d.next()
	s.Range = wide.Range{Lo: wide.Int{Lo: uint64(d.next()), Hi: d.next()}, Hi: wide.Int{Lo: uint64(d.next()), Hi: d.next()}}
	if s.Storage.IsText() {
		s.Digest, s.Range = s.Range.Lo, wide.Range{}
	}
	s.Pins = make([]*memory.Buffer, d.next())
	s.Data, _ = d.buffer()
	s.Text, _ = d.buffer()
	s.Valid, s.nullable = d.buffer()
	for i := range s.Pins {
		s.Pins[i], _ = d.buffer()
	}
	if flags&hasDict != 0 {
		s.Dict = d.column().Column
	}
	return s
}

func (d *decoder) shapes() (rows int64, columns []shape) {
	rows, d.words = d.words[0], d.words[leadingWords-1:]
	columns = make([]shape, d.next())
	for i := range columns {
		columns[i] = d.column()
	}
	return rows, columns
}

// decode makes a batch that takes over the chunk's references.
func decode(c shuffle.Chunk) *memory.Batch {
	rows, shapes := newDecoder(c.Header, c.Buffers, c.Anchors).shapes()
	b := &memory.Batch{Rows: rows, Columns: make([]*memory.Column, len(shapes))}
	for i, s := range shapes {
		b.Columns[i] = s.Column
	}
	return b
}
