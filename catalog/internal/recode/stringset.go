package recode

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/gqe/gqe/memory"
)

// The most that a StringSet holds. They bound its share of the Go heap, and keep codes within 16 bits. While its codes fit
// a byte it may hold more text, so that only a column of whole documents misses out on a small dictionary.
const (
	maxSetStrings    = 1 << 15
	maxSetBytes      = 4 << 20
	maxSmallSetBytes = 16 << 20
)

// StringSet numbers strings in the order it meets them, until it is full. The zero value is empty.
type StringSet struct {
	strings []string
	bytes   int
	slots   []slot // open addressing; a power of two
}

// shortString is the longest string that a slot holds whole, so that finding it takes no call and no loop over bytes.
const shortString = 24

type slot struct {
	key
	length uint32
	entry  uint32 // the code plus one; 0 if the slot is free
}

// key is a short string padded with zeros, or a long one's hash.
type key struct{ a, b, c uint64 }

var keyMasks = func() (masks [shortString + 1]key) {
	var ones [shortString]byte
	for n := range ones {
		ones[n] = 0xff
		masks[n+1] = keyOfBytes(&ones)
	}
	return masks
}()

func keyOfBytes(b *[shortString]byte) key {
	return key{binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:]), binary.LittleEndian.Uint64(b[16:])}
}

func keyOf(v string) key {
	if len(v) > shortString {
		return key{a: xxh3.HashString(v)}
	}
	var padded [shortString]byte
	copy(padded[:], v)
	return keyOfBytes(&padded)
}

func (k key) hash() uint64 {
	h := k.a*0x9e3779b97f4a7c15 + k.b*0xd6e8feb86659fd93 + k.c*0xff51afd7ed558ccd
	return (h ^ h>>32) * 0xc4ceb9fe1a85ec53 >> 40
}

// Strings lists the members by code. It is valid until the next Add or Encode.
func (s *StringSet) Strings() []string { return s.strings }

// Add finds or copies in v. It reports false if v is new and the set is full.
func (s *StringSet) Add(v string) (code uint16, ok bool) {
	// A sparse table spares most look-ups a second probe, which the CPU would mispredict.
	if len(s.slots) < min(16*(len(s.strings)+1), 2*maxSetStrings) {
		s.grow()
	}
	k, mask := keyOf(v), uint64(len(s.slots)-1)
	for at := k.hash(); ; at++ {
		switch e := &s.slots[at&mask]; {
		case e.entry == 0:
			if !s.hasRoom(len(v)) {
				return 0, false
			}
			s.strings, s.bytes = append(s.strings, strings.Clone(v)), s.bytes+len(v)
			*e = slot{k, uint32(len(v)), uint32(len(s.strings))}
			return uint16(e.entry - 1), true
		case e.key == k && s.strings[e.entry-1] == v:
			return uint16(e.entry - 1), true
		}
	}
}

func (s *StringSet) hasRoom(bytes int) bool {
	if len(s.strings) < 1<<8 {
		return s.bytes+bytes <= maxSmallSetBytes
	}
	return len(s.strings) < maxSetStrings && s.bytes+bytes <= maxSetBytes
}

func (s *StringSet) grow() {
	old := s.slots
	s.slots = make([]slot, max(1024, 4*len(old)))
	mask := uint64(len(s.slots) - 1)
	for _, e := range old {
		if e.entry != 0 {
			at := e.hash()
			for s.slots[at&mask].entry != 0 {
				at++
			}
			s.slots[at&mask] = e
		}
	}
}

// Encode adds the strings of a column of text or codes, and gives their codes in the set as U8 or U16, with 0 or some
// other string's code under a NULL. It gives nil if the set fills up. The column's NULLs must be tidy and not all of it.
func (s *StringSet) Encode(r memory.Reservation, c *memory.Column) (*memory.Column, error) {
	if c.Dict != nil && c.Dict.Len <= 1<<16 {
		return s.translate(r, c)
	}
	if c.Dict != nil {
		flat, err := Flatten(r, c)
		if err != nil {
			return nil, err
		}
		defer flat.Release()
		c = flat
	}
	out, err := memory.NewColumn(r, memory.U16, c.Len)
	if err != nil {
		return nil, err
	}
	defer out.Release()
	out.Valid = c.Valid.Retain()
	if len(s.slots) == 0 {
		s.grow()
	}
	if c.Storage == memory.Text32 && encode(s, narrowOf[uint16](out), offsetsOf[uint32](c), c.Text.Bytes(), c.Valid.Bytes()) ||
		c.Storage == memory.Text64 && encode(s, narrowOf[uint16](out), offsetsOf[int64](c), c.Text.Bytes(), c.Valid.Bytes()) {
		return Convert(r, out, s.Storage())
	}
	return nil, nil
}

// Storage is the narrowest that holds the set's codes.
func (s *StringSet) Storage() memory.Storage {
	if len(s.strings) <= 1<<8 {
		return memory.U8
	}
	return memory.U16
}

// translate looks up each string of c's dictionary once, and only if a row uses it.
func (s *StringSet) translate(r memory.Reservation, c *memory.Column) (*memory.Column, error) {
	var used [1 << 16]bool
	codesOf(c).mark(&used, 0)
	table := make([]uint16, c.Dict.Len)
	for i := range c.Dict.Len {
		if used[i] {
			var ok bool
			if table[i], ok = s.Add(c.Dict.Str(i)); !ok {
				return nil, nil
			}
		}
	}
	return Remap(r, c, table, s.Storage())
}

func encode[T offset](s *StringSet, out []uint16, offsets []T, text, valid []byte) (ok bool) {
	for i := 0; ; i++ {
		if i += encodeKnown(s.slots, out[i:], offsets[i:], text); i == len(out) {
			return true
		}
		if valid != nil && valid[i] == 0 {
			out[i] = 0
			continue
		}
		v := text[offsets[i]:offsets[i+1]]
		if out[i], ok = s.Add(unsafe.String(unsafe.SliceData(v), len(v))); !ok {
			return false
		}
	}
}

// encodeKnown codes rows until one is long or is not in its first slot, and counts them. It makes no calls, so that its
// variables stay in registers. It reads past a string's end, as memory.Slack allows.
func encodeKnown[T offset](slots []slot, out []uint16, offsets []T, text []byte) int {
	base, mask := unsafe.Pointer(unsafe.SliceData(text)), uint64(len(slots)-1)
	offsets = offsets[:len(out)+1]
	for i := range out {
		from, to := uint64(offsets[i]), uint64(offsets[i+1])
		if to-from > shortString || to > uint64(len(text)) || from > to {
			return i
		}
		words, m := (*[3]uint64)(unsafe.Add(base, from)), &keyMasks[to-from]
		k := key{words[0] & m.a, words[1] & m.b, words[2] & m.c}
		e := &slots[k.hash()&mask]
		if (e.a^k.a)|(e.b^k.b)|(e.c^k.c)|(uint64(e.length)^(to-from)) != 0 || e.entry == 0 {
			return i
		}
		out[i] = uint16(e.entry - 1)
	}
	return len(out)
}
