package memory

import "github.com/gqe/gqe/internal/wide"

// Column is Len values in one tier. The struct is read-only once published; each owner holds a reference to every buffer.
type Column struct {
	Storage Storage
	Len     int64
	Data    *Buffer
	Text    *Buffer // the bytes of a Text32 or Text64 column; the first offset need not be zero
	// Valid has one byte a row, 0 for NULL and otherwise 1. It is nil if no row is NULL. Bytes stand in for Arrow's
	// bits so that threads can write neighbouring rows, and so that a step can read validity as it reads any column.
	Valid *Buffer
	// Dict, if set, is a text column of distinct strings in ascending order, at least one, and Data holds indexes into it.
	Dict *Column
	// Pins keeps alive the bytes that a Refs column points at.
	Pins []*Buffer
	// Range bounds every integer in Data, those under NULLs too. Strings under NULLs are readable as well.
	Range wide.Range
	// Sorted and Unique, if set, promise that there are no NULLs and that Data ascends, or has no value twice.
	Sorted, Unique bool
	// Tight, if set, promises that Text holds these rows' bytes and no others.
	Tight bool
	// Digest, unless it is zero, is a hash of a dictionary's strings. Two that have the same one are the same.
	Digest wide.Int
	Packing
}

// NewColumn allocates n unset rows of any storage but text, with the storage's full Range.
func NewColumn(r Reservation, s Storage, n int64) (*Column, error) {
	data, err := r.Alloc(n * s.Width())
	if err != nil {
		return nil, err
	}
	c := &Column{Storage: s, Len: n, Data: data}
	if s.IsInteger() {
		c.Range = s.Range()
	}
	return c, nil
}

func (c *Column) eachBuffer(do func(*Buffer)) {
	for ; c != nil; c = c.Dict {
		for _, b := range [...]*Buffer{c.Data, c.Text, c.Valid, c.Blocks} {
			if b != nil {
				do(b)
			}
		}
		for _, b := range c.Pins {
			do(b)
		}
	}
}

// Retain adds a reference to every buffer, and returns a copy of c that its new owner may change before publishing it.
func (c *Column) Retain() *Column {
	c.eachBuffer(func(b *Buffer) { b.Retain() })
	out := *c
	return &out
}

// Release drops a reference to every buffer. It accepts nil.
func (c *Column) Release() { c.eachBuffer((*Buffer).Release) }

// MarkCached says that a cache holds c for as long as anyone else does.
func (c *Column) MarkCached() { c.eachBuffer(func(b *Buffer) { b.Root().cached.Store(true) }) }

// HoldsStrings reports whether c is a text, Refs or dictionary column.
func (c *Column) HoldsStrings() bool { return c.Dict != nil || c.Storage >= Text32 }

// Size is the bytes in the column's buffers, without those that it only pins.
func (c *Column) Size() (bytes int64) {
	c.eachBuffer(func(b *Buffer) { bytes += b.size })
	for _, b := range c.Pins {
		bytes -= b.size
	}
	return bytes
}

// Slice is a new reference to n rows from offset.
func (c *Column) Slice(offset, n int64) *Column {
	out, entries := c.Retain(), n
	if c.Storage.IsText() {
		entries++
	}
	out.Len, out.Tight = n, c.Tight && n == c.Len
	if c.IsPacked() {
		c.slicePacked(out, offset)
		c.Blocks.Release()
	} else {
		out.Data = c.Data.Slice(offset*c.Storage.Width(), entries*c.Storage.Width())
	}
	out.Valid = c.Valid.Slice(offset, n)
	c.Data.Release()
	c.Valid.Release()
	return out
}

// Batch is rows that travel together. It may have no columns.
type Batch struct {
	Columns []*Column
	Rows    int64
	// Seq orders the batches of one stream.
	Seq int64
}

// Release releases every column. It accepts nil, and nil columns.
func (b *Batch) Release() {
	if b != nil {
		for _, c := range b.Columns {
			c.Release()
		}
	}
}

// Slice is a new reference to n rows from offset.
func (b *Batch) Slice(offset, n int64) *Batch {
	out := &Batch{Columns: make([]*Column, len(b.Columns)), Rows: n, Seq: b.Seq}
	for i, c := range b.Columns {
		out.Columns[i] = c.Slice(offset, n)
	}
	return out
}

// Size is the total Size of the columns.
func (b *Batch) Size() (bytes int64) {
	for _, c := range b.Columns {
		bytes += c.Size()
	}
	return bytes
}
