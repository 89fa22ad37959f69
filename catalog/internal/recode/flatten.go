package recode

import (
	"math"
	"unsafe"

	"github.com/gqe/gqe/memory"
)

// Flatten gives a column of text or codes as plain text, with an empty string under each NULL.
func Flatten(r memory.Reservation, c *memory.Column) (*memory.Column, error) {
	bytes := FlatBytes(c)
	if c.Dict == nil && bytes == int64(len(Text(c))) {
		return c.Retain(), nil
	}
	var out *memory.Column
	var err error
	if c.Dict != nil && c.Dict.Storage == memory.Text32 && bytes <= math.MaxUint32 {
		if out, err = NewText(r, c.Len, bytes); err == nil {
			codesOf(c).spell(out, c.Dict, c.Valid.Bytes())
		}
	} else {
		out, err = TextOf(r, c.Len, func(i int64) string { return strOrEmpty(c, i) })
	}
	if err != nil {
		return nil, err
	}
	out.Valid = c.Valid.Retain()
	return out, nil
}

// FlatBytes is the length of the strings that are not NULL, in a column of text or codes.
func FlatBytes(c *memory.Column) (bytes int64) {
	switch {
	case c.Dict == nil && c.Valid == nil:
		return int64(len(Text(c)))
	case c.Dict != nil && c.Dict.Storage == memory.Text32:
		return codesOf(c).spelledBytes(offsetsOf[uint32](c.Dict), c.Valid.Bytes())
	}
	for i := range c.Len {
		bytes += int64(len(strOrEmpty(c, i)))
	}
	return bytes
}

func strOrEmpty(c *memory.Column, i int64) string {
	if c.IsNull(i) {
		return ""
	}
	return c.Str(i)
}

func (in narrow[T]) spelledBytes(offsets []uint32, valid []byte) (bytes int64) {
	for i, code := range in {
		if valid == nil || valid[i] != 0 {
			bytes += int64(offsets[int(code)+1] - offsets[code])
		}
	}
	return bytes
}

func (in narrow[T]) spell(out, dict *memory.Column, valid []byte) {
	offsets, words := offsetsOf[uint32](dict), dict.Text.Bytes()
	ends, text := offsetsOf[uint32](out), out.Text.Bytes()
	var at uint32
	ends[0] = 0
	for i, code := range in {
		if valid == nil || valid[i] != 0 {
			at += Append(text[at:], words[offsets[code]:offsets[int(code)+1]])
		}
		ends[i+1] = at
	}
}

// Append copies word, which must lie in a Buffer, to the start of room, and returns its length. It may overwrite the next
// few bytes of room: one move of a fixed size is much faster than one of the right size.
func Append(room, word []byte) uint32 {
	type block struct{ A, B, C, D [16]byte } // an array would be copied by a call
	const size = int(unsafe.Sizeof(block{}))
	if len(word) <= size && len(room) >= size {
		*(*block)(unsafe.Pointer(&room[0])) = *(*block)(unsafe.Pointer(unsafe.SliceData(word)))
	} else {
		copy(room, word)
	}
	return uint32(len(word))
}
