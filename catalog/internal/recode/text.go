package recode

import (
	"unicode/utf8"

	"github.com/gqe/gqe/memory"
)

type offset interface{ uint32 | int64 }

func offsetsOf[T offset](c *memory.Column) []T { return memory.View[T](c.Data)[:c.Len+1] }

// Offset is where row i of a text column starts, and row i-1 ends.
func Offset(c *memory.Column, i int64) int64 {
	if c.Storage == memory.Text32 {
		return int64(memory.View[uint32](c.Data)[i])
	}
	return memory.View[int64](c.Data)[i]
}

// Text is the bytes of a text column's strings, end to end.
func Text(c *memory.Column) []byte { return c.Text.Bytes()[Offset(c, 0):Offset(c, c.Len)] }

// IsUTF8 reports whether each string of a text column that is not NULL is valid UTF-8.
func IsUTF8(c *memory.Column) bool {
	// One pass over all the bytes nearly always settles it.
	if text := c.Text.Bytes()[:Offset(c, c.Len)]; utf8.Valid(Text(c)) {
		if c.Storage == memory.Text32 && startRunes(offsetsOf[uint32](c), text) ||
			c.Storage == memory.Text64 && startRunes(offsetsOf[int64](c), text) {
			return true
		}
	}
	for i := range c.Len {
		if !utf8.ValidString(strOrEmpty(c, i)) {
			return false
		}
	}
	return true
}

func startRunes[T offset](offsets []T, text []byte) bool {
	for _, at := range offsets {
		if int(at) < len(text) && !utf8.RuneStart(text[at]) {
			return false
		}
	}
	return true
}

// NewText allocates a column of so many unset strings, with so many bytes between them.
func NewText(r memory.Reservation, rows, bytes int64) (*memory.Column, error) {
	c := &memory.Column{Storage: memory.TextFor(bytes), Len: rows}
	var err error
	if c.Data, err = r.Alloc((rows + 1) * c.Storage.Width()); err != nil {
		return nil, err
	}
	if c.Text, err = r.Alloc(bytes); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

// TextOf copies the strings that at gives, each of which it asks for twice, into a column.
func TextOf(r memory.Reservation, rows int64, at func(row int64) string) (*memory.Column, error) {
	var bytes int64
	for i := range rows {
		bytes += int64(len(at(i)))
	}
	c, err := NewText(r, rows, bytes)
	if err != nil {
		return nil, err
	}
	if c.Storage == memory.Text32 {
		fillText(offsetsOf[uint32](c), c.Text.Bytes(), at)
	} else {
		fillText(offsetsOf[int64](c), c.Text.Bytes(), at)
	}
	return c, nil
}

func fillText[T offset](offsets []T, text []byte, at func(int64) string) {
	offsets[0] = 0
	for i := range int64(len(offsets) - 1) {
		offsets[i+1] = offsets[i] + T(copy(text[offsets[i]:], at(i)))
	}
}

// Rebase gives a text column's offsets in storage s, moved so that the first is base.
func Rebase(r memory.Reservation, c *memory.Column, s memory.Storage, base int64) (*memory.Buffer, error) {
	b, err := r.Alloc((c.Len + 1) * s.Width())
	if err != nil {
		return nil, err
	}
	if by := base - Offset(c, 0); s == memory.Text32 {
		shiftInto(memory.View[uint32](b), c, by)
	} else {
		shiftInto(memory.View[int64](b), c, by)
	}
	return b, nil
}

// SetOffsets gives a column from NewText the offsets of another layout, moved so that the first is 0.
func SetOffsets[T int32 | int64](c *memory.Column, offsets []T) {
	if by := -int64(offsets[0]); c.Storage == memory.Text32 {
		shift(offsetsOf[uint32](c), offsets, by)
	} else {
		shift(offsetsOf[int64](c), offsets, by)
	}
}

// ShiftOffsets sets out's offsets, from one index up to another, to c's plus by.
func ShiftOffsets(out, c *memory.Column, from, to, by int64) {
	part := c.Slice(from, to-from-1)
	defer part.Release()
	if out.Storage == memory.Text32 {
		shiftInto(offsetsOf[uint32](out)[from:], part, by)
	} else {
		shiftInto(offsetsOf[int64](out)[from:], part, by)
	}
}

func shiftInto[T offset](out []T, c *memory.Column, by int64) {
	if c.Storage == memory.Text32 {
		shift(out, offsetsOf[uint32](c), by)
	} else {
		shift(out, offsetsOf[int64](c), by)
	}
}

func shift[To offset, From integer](out []To, in []From, by int64) {
	out = out[:len(in)]
	for i, v := range in {
		out[i] = To(int64(v) + by)
	}
}
