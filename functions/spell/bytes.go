package spell

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"

	"github.com/gqe/gqe/internal/wide"
)

// UUIDOf is the value that holds a UUID's 16 bytes.
func UUIDOf(b []byte) wide.Int {
	return wide.Int{Hi: int64(binary.BigEndian.Uint64(b)) ^ math.MinInt64, Lo: binary.BigEndian.Uint64(b[8:])}
}

// AppendUUIDBytes undoes UUIDOf.
func AppendUUIDBytes(dst []byte, v wide.Int) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(v.Hi^math.MinInt64)), v.Lo)
}

func appendUUID(dst []byte, v wide.Int) []byte {
	var room [16]byte
	b := AppendUUIDBytes(room[:0], v)
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, b = append(hex.AppendEncode(dst, b[:size]), '-'), b[size:]
	}
	return hex.AppendEncode(dst, b)
}

// ParseUUID reads 32 hexadecimal digits, with hyphens anywhere, and perhaps in curly brackets.
func ParseUUID(text string) (wide.Int, bool) {
	if len(text) > 1 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	var room [32]byte
	digits := room[:0]
	for i := range len(text) {
		if text[i] != '-' {
			digits = append(digits, text[i])
		}
	}
	var b [16]byte
	if len(digits) != len(room) {
		return wide.Int{}, false
	}
	_, err := hex.Decode(b[:], digits)
	return UUIDOf(b[:]), err == nil
}

func appendBlob(dst []byte, s string) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || strings.IndexByte(`\'"`, c) >= 0 {
			dst = append(dst, '\\', 'x', digits[c>>4], digits[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
