package functions

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// findEnd is the offset just past the first match that starts at or after an offset. It is -1 if there is none or if
// that offset is -1, so that calls chain. It is the inner loop of LIKE.
var findEnd = kernel("find_end", "find.cuh", Int, []Class{Str, Str, Int}, func(c *Call) error {
	rows, needles, starts, out := c.Args[0].Strs, c.Args[1].Strs, c.Args[2].Ints, c.Out.Ints
	if c.Args[1].Const && len(rows) > 0 && needles[0] != "" {
		skipAhead(out, starts, rows, needles[0])
		starts = out
	}
	for i, from := range starts {
		out[i] = -1
		if s := rows[i]; uint64(from) <= uint64(len(s)) {
			if at := index(s[from:], needles[i]); at >= 0 {
				out[i] = from + int64(at+len(needles[i]))
			}
		}
	}
	return nil
}).between(-1, longestString)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// word is the 8 bytes at an offset, which the caller knows s to have.
func word(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

// index is strings.Index for the short text of a table: it tests 8 places at once for the needle's first and last
// bytes. The library's is better for one byte, and has a bound on its work that matters for long text.
func index(s, needle string) int {
	const long = 1024
	last := len(needle) - 1
	final := len(s) - last - 8 // the offset of the last 8 places
	if last < 1 || final < 0 || final > long {
		return strings.Index(s, needle)
	}
	firsts, lasts := uint64(needle[0])*lowBits, uint64(needle[last])*lowBits
	for at := 0; ; at = min(at+8, final) {
		differ := (word(s, at) ^ firsts) | (word(s, at+last) ^ lasts)
		for places := (differ - lowBits) &^ differ & highBits; places != 0; places &= places - 1 {
			start := at + bits.TrailingZeros64(places)>>3
			if s[start+1] == needle[1] && s[start:start+len(needle)] == needle {
				return start
			}
		}
		if at == final {
			return -1
		}
	}
}
