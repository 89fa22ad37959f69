package snappy

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/s2"
)

// Decode fills all of out.
func Decode(out, in []byte) error {
	size, start := binary.Uvarint(in)
	if start <= 0 || size != uint64(len(out)) {
		return errors.New("its size is not as its header says")
	}
	if accelerated && decode(out, in, start) {
		return nil
	}
	_, err := s2.Decode(out, in)
	return err
}

// token is what a tag byte says. The assembly reads it too.
type token struct {
	length uint8  // 0 if the assembly leaves it to decode
	bytes  uint8  // of input, with any literal
	back   uint16 // the part of a copy's distance that is in the tag; for a literal, its length
	mask   uint32 // of the next bytes, for the rest of that distance
}

var tokens = func() (all [256]token) {
	for tag := range all {
		switch n := uint8(tag>>2) + 1; {
		case tag&3 == 0 && n <= 60:
			all[tag] = token{n, n + 1, uint16(n), 0}
		case tag&3 == 1:
			all[tag] = token{(n-1)&7 + 4, 2, uint16(tag >> 5 << 8), 0xff}
		case tag&3 == 2:
			all[tag] = token{n, 3, 0, 0xffff}
		case tag&3 == 3:
			all[tag] = token{n, 5, 0, 0xffffffff}
		}
	}
	return all
}()

// decode takes the tokens that run leaves, one at a time. It is false for damage.
func decode(out, in []byte, at int) bool {
	done := 0
	for {
		if done, at = run(out, in, done, at, &tokens); at == len(in) {
			return done == len(out)
		}
		var word [8]byte
		copy(word[:5], in[at:])
		tag, next := word[0], int(binary.LittleEndian.Uint32(word[1:]))
		t := tokens[tag]
		length, bytes, back := int(t.length), int(t.bytes), int(t.back)+next&int(t.mask)
		if more := int(tag>>2) - 59; tag&3 == 0 && more > 0 {
			length = next&(1<<(8*more)-1) + 1
			bytes = 1 + more + length
		}
		if length == 0 || bytes > len(in)-at || length > len(out)-done || tag&3 != 0 && (back == 0 || back > done) {
			return false
		}
		if at += bytes; tag&3 == 0 {
			done += copy(out[done:], in[at-length:at])
			continue
		}
		for end := done + length; done < end; done++ {
			out[done] = out[done-back]
		}
	}
}
