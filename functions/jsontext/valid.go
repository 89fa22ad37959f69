package jsontext

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"

	"github.com/gqe/gqe/functions/draft"
)

// Deepest is how far arrays and objects may nest.
const Deepest = 1024

// peek is 0 past the end.
func peek(s string, at int) byte {
	if at < len(s) {
		return s[at]
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func skipSpace(s string, at int) int {
	for at < len(s) && s[at] <= ' ' && isSpace(s[at]) {
		at++
	}
	return min(at, len(s))
}

func skipDigits(s string, at int) int {
	for peek(s, at)-'0' < 10 {
		at++
	}
	return at
}

// Valid reports whether s is one JSON document.
func Valid(s string) bool {
	var objects [Deepest / 64]uint64 // a bit for each open container
	depth, closer := 0, byte(0)
	for at := skipSpace(s, 0); ; {
		// A member is due, or the end of its container.
		if depth > 0 && peek(s, at) == closer {
			at, depth = at+1, depth-1
		} else {
			if closer == '}' {
				at = checkKey(s, at)
			}
			if c := peek(s, at); (c == '[' || c == '{') && depth < Deepest {
				objects[depth/64] = objects[depth/64]&^(1<<(depth%64)) | uint64(c>>5&1)<<(depth%64)
				at, depth, closer = skipSpace(s, at+1), depth+1, c+2
				continue
			}
			if at = checkScalar(s, at); at < 0 {
				return false
			}
		}
		if at = skipSpace(s, at); depth == 0 {
			return at == len(s)
		}
		closer = ']' | byte(objects[(depth-1)/64]>>((depth-1)%64)&1)<<5
		if peek(s, at) == ',' {
			at = skipSpace(s, at+1)
		} else if peek(s, at) != closer {
			return false
		}
	}
}

// checkKey gives the offset of a member's value, or else the end of s.
func checkKey(s string, at int) int {
	if at = checkString(s, at); at < 0 || peek(s, skipSpace(s, at)) != ':' {
		return len(s)
	}
	return skipSpace(s, skipSpace(s, at)+1)
}

// checkScalar and the functions that it calls give the offset after what they check, or -1.
func checkScalar(s string, at int) int {
	if peek(s, at) == '"' {
		return checkString(s, at)
	}
	start := at
	if peek(s, at) == '-' {
		at++
	}
	if peek(s, at)-'0' < 10 {
		return checkNumber(s, at)
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(s[start:], word) {
			return start + len(word)
		}
	}
	for _, word := range [...]string{"infinity", "inf", "nan"} {
		if len(s)-at >= len(word) && strings.EqualFold(s[at:at+len(word)], word) {
			return at + len(word)
		}
	}
	return -1
}

func checkNumber(s string, start int) int {
	at := skipDigits(s, start)
	ok := s[start] != '0' || at == start+1
	if peek(s, at) == '.' {
		ok, at = ok && peek(s, at+1)-'0' < 10, skipDigits(s, at+1)
	}
	if peek(s, at)|0x20 == 'e' {
		if at++; peek(s, at) == '+' || peek(s, at) == '-' {
			at++
		}
		ok, at = ok && peek(s, at)-'0' < 10, skipDigits(s, at)
	}
	if !ok {
		return -1
	}
	return at
}

// skipPlain passes, 8 at a time, over bytes that mean nothing in a string. It may stop short near the end of s.
func skipPlain(s string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(s); at += 8 {
		w := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
		if special := ((w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) &^ w & highs; special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	return at
}

func checkString(s string, at int) int {
	if peek(s, at) != '"' {
		return -1
	}
	for at = skipPlain(s, at+1); at < len(s) && s[at] >= ' '; at = skipPlain(s, at+1) {
		switch s[at] {
		case '"':
			return at + 1
		case '\\':
			r, size := unescape(s, at)
			if r < 0 {
				return -1
			}
			at += size - 1
		}
	}
	return -1
}

// The characters that have an escape of one letter, and those letters.
const escaped, escapes = "\"\\\b\f\n\r\t/", `"\bfnrt/`

// unescape reads the escape at an offset. The character is -1 if that is not valid.
func unescape(s string, at int) (r rune, size int) {
	if i := strings.IndexByte(escapes, peek(s, at+1)); i >= 0 {
		return rune(escaped[i]), 2
	}
	if r = rune(draft.Unhex(s, at+2, 4)); peek(s, at+1) != 'u' || r < 0 {
		return -1, 1
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	low := rune(draft.Unhex(s, at+8, 4))
	if r >= 0xDC00 || peek(s, at+6) != '\\' || peek(s, at+7) != 'u' || low>>10 != 0x37 {
		return -1, 1
	}
	return utf16.DecodeRune(r, low), 12
}
