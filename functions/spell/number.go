package spell

import (
	"math"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/wide"
)

// A numeral is a number in decimal notation.
type numeral struct {
	negative bool
	mantissa string // digits, perhaps with a point and underscores
	whole    int64  // how many of the digits come before the point, once the exponent is applied
}

func readNumeral(s scanner) (n numeral, ok bool) {
	n.negative = s.sign()
	start := s
	n.whole = s.digits()
	count := n.whole
	if s.take(".") {
		count += s.digits()
	}
	n.mantissa = string(start[:len(start)-len(s)])
	if s.take("e") {
		negative := s.sign()
		exponent, ok := s.number(18)
		if !ok {
			return n, false
		}
		if negative {
			exponent = -exponent
		}
		n.whole += exponent
	}
	return n, count > 0 && s == ""
}

// ParseDecimal reads a number times 10^scale, rounded half away from zero.
func ParseDecimal(text string, scale int64) (wide.Int, bool) {
	n, ok := readNumeral(scan(text))
	var v wide.Int
	// Digits are added with the number's sign, since the most negative value has no positive twin.
	push := func(base, digit int64) {
		if n.negative {
			digit = -digit
		}
		if small := v.Int64(); v.IsInt64() && small > -1e17 && small < 1e17 {
			v = wide.From(small*base + digit)
			return
		}
		shifted, fits := v.MulChecked(wide.From(base))
		sum, fitsToo := shifted.AddChecked(wide.From(digit))
		v, ok = sum, ok && fits && fitsToo
	}
	left := n.whole + scale
	for i := 0; i < len(n.mantissa) && left >= 0 && ok; i++ {
		if c := n.mantissa[i]; isDigit(c) {
			if left > 0 {
				push(10, int64(c-'0'))
			} else if c >= '5' {
				push(1, 1)
			}
			left--
		}
	}
	for ; left > 0 && ok && v != (wide.Int{}); left-- {
		push(10, 0)
	}
	return v, ok
}

// ParseInteger is ParseDecimal with no scale, but also reads hexadecimal after 0x and binary after 0b.
func ParseInteger(text string) (wide.Int, bool) {
	s, base := scan(text), 16
	if !s.take("0x") {
		if base = 2; !s.take("0b") {
			return ParseDecimal(text, 0)
		}
	}
	v, err := strconv.ParseUint(string(s), base, 64)
	return wide.FromUint(v), err == nil
}

// ParseFloat reads the nearest float of 32 or 64 bits. A number that is too large is infinite.
func ParseFloat(text string, bits int64) (float64, bool) {
	s := scan(text)
	if _, ok := readNumeral(s); ok {
		v, _ := strconv.ParseFloat(strings.ReplaceAll(string(s), "_", ""), int(bits)) // the one error left is of range
		return v, true
	}
	infinity := math.Inf(1)
	if s.sign() {
		infinity = -infinity
	}
	if s.is("nan") {
		return math.NaN(), true
	}
	return infinity, s.is("inf") || s.is("infinity")
}

// ParseBool reads true, t, yes, y or 1, or their opposites.
func ParseBool(text string) (value, ok bool) {
	s := scanner(text)
	if s.is("true") || s.is("t") || s.is("yes") || s.is("y") || s.is("1") {
		return true, true
	}
	return false, s.is("false") || s.is("f") || s.is("no") || s.is("n") || s.is("0")
}
