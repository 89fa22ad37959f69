package spell

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/wide"
)

// This file reads and writes numbers as most programming languages do, rather than as SQL does.

// ParseRadix reads a sign, which may be a minus only if signed, and digits in a radix from 2 to 36.
func ParseRadix(text string, radix int64, signed bool) (v wide.Int, ok bool) {
	s := scanner(text)
	negative := s.sign()
	ok = s != "" && (signed || !negative) && radix >= 2 && radix <= 36
	for i := 0; ok && i < len(s); i++ {
		digit := int64(s[i] - '0')
		if letter := s[i] | 0x20 - 'a'; letter < 26 {
			digit = int64(letter) + 10
		} else if digit > 9 {
			digit = radix
		}
		if ok = digit < radix; negative {
			digit = -digit
		}
		if small := v.Int64(); v.IsInt64() && small > -1e17 && small < 1e17 {
			v = wide.From(small*radix + digit)
			continue
		}
		shifted, fits := v.MulChecked(wide.From(radix))
		sum, fitsToo := shifted.AddChecked(wide.From(digit))
		v, ok = sum, ok && fits && fitsToo
	}
	return v, ok
}

// IsBare reports whether text has none of the spaces and underscores that SQL allows in a number.
func IsBare(text string) bool { return len(scan(text)) == len(text) && !strings.Contains(text, "_") }

// IsHalfWay reports whether text is a number that, times 10^scale, lies half way between two integers.
func IsHalfWay(text string, scale int64) bool {
	n, ok := readNumeral(scan(text))
	left := n.whole + scale
	ok = ok && left >= 0
	for _, c := range []byte(n.mantissa) {
		if isDigit(c) {
			ok = ok && (left > 0 || left == 0 && c == '5' || left < 0 && c == '0')
			left--
		}
	}
	return ok && left < 0
}

// AppendBrief writes the fewest digits that read back as v. Numbers from 1e-5 to below 1e16 have no exponent, or with 32 bits
// those from 1e-6 to below 1e13, and an exponent has no leading zero.
func AppendBrief(dst []byte, v float64, bits int) []byte {
	least, beyond := 1e-5, 1e16
	if bits == 32 {
		least, beyond = float64(float32(1e-6)), float64(float32(1e13))
	}
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(dst, "NaN"...)
	case v != 0 && !math.IsInf(v, 0) && (size < least || size >= beyond):
		dst = strconv.AppendFloat(dst, v, 'e', -1, bits)
		if last := len(dst) - 1; bytes.HasSuffix(dst[:last], []byte("e-0")) {
			return append(dst[:last-1], dst[last])
		}
		return dst
	case v != 0 && size < 2e-4:
		return strconv.AppendFloat(dst, v, 'f', -1, bits)
	}
	return appendFloat(dst, v, bits)
}
