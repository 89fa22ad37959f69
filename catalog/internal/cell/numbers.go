package cell

import (
	"strconv"
	"strings"
)

func digitsEnd(v string, at int) int {
	for at < len(v) && v[at]-'0' < 10 {
		at++
	}
	return at
}

// numberReadings has none for what is more likely a code: digits after a zero or a plus, or too many for any integer.
func numberReadings(v string) Readings {
	digits := v
	if v[0] == '-' {
		digits = v[1:]
	}
	whole := digitsEnd(digits, 0)
	switch {
	case whole > 1 && digits[0] == '0' || digits == "":
		return 0
	case whole == len(digits):
		if whole < 19 {
			return numbers
		} else if _, err := strconv.ParseInt(v, 10, 64); err == nil {
			return numbers
		} else if whole <= 38 {
			return Huge | Float | point | comma
		}
		return 0
	case whole == 0 && (strings.EqualFold(digits, "nan") || strings.EqualFold(digits, "inf") || strings.EqualFold(digits, "infinity")):
		return Float | point | comma
	case digits[whole] == '.' && whole > 0 && len(digits)-whole != 4 && digitsEnd(digits, whole+1) == len(digits) && len(digits) > whole+1:
		return Float | point // the commonest, and no thousands
	}
	var fits Readings
	if ok, integer, grouped := marked(digits, whole, '.', ','); ok {
		if fits |= point; integer {
			fits |= pointInteger
		} else if !grouped {
			fits |= Float
		}
	}
	if ok, integer, _ := marked(digits, whole, ',', '.'); ok {
		if fits |= comma; integer {
			fits |= commaInteger
		}
	}
	return fits
}

// marked checks a number, whose first digits end at an offset, against a decimal mark and a mark for thousands. Spaces that
// do not break may stand for the latter.
func marked(v string, at int, decimal, thousands byte) (ok, integer, grouped bool) {
	for groups := at > 0 && at <= 3 && v[0] != '0'; groups && at < len(v); grouped = true {
		next := at + 1
		if strings.HasPrefix(v[at:], "\u00a0") {
			next = at + len("\u00a0")
		} else if strings.HasPrefix(v[at:], "\u202f") {
			next = at + len("\u202f")
		} else if v[at] != thousands {
			break
		}
		if at = digitsEnd(v, next); at != next+3 {
			return false, false, false
		}
	}
	if at == len(v) {
		return true, len(v) < 24 && len(ungrouped(v, decimal)) < 19, grouped
	}
	if v[at] == decimal {
		fraction := at + 1
		if at = digitsEnd(v, fraction); at == fraction {
			return false, false, false
		}
	}
	if at > 0 && at+1 < len(v) && v[at]|0x20 == 'e' {
		if at++; v[at] == '-' || v[at] == '+' {
			at++
		}
		return at < len(v) && digitsEnd(v, at) == len(v) && len(v)-at <= 3, false, grouped
	}
	return at == len(v), false, grouped
}

// ungrouped spells a number with a decimal point and no other marks.
func ungrouped(v string, decimal byte) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == rune(decimal):
			return '.'
		case r == '.' || r == ',' || r > 0x7f:
			return -1
		}
		return r
	}, v)
}

// parseShort reads up to 15 digits, perhaps with a minus and a point: an integer, and how many of its digits follow the point.
func parseShort(v string) (n int64, scale int, ok bool) {
	negative := v != "" && v[0] == '-'
	if negative {
		v = v[1:]
	}
	for i := range len(v) {
		if d := v[i] - '0'; d < 10 {
			n = 10*n + int64(d)
		} else if v[i] != '.' || scale > 0 || i+1 == len(v) {
			return 0, 0, false
		} else {
			scale = len(v) - i - 1
		}
	}
	if negative {
		n = -n
	}
	return n, scale, v != "" && len(v) <= 15 && (n != 0 || !negative)
}

// powers are exact, as is an integer of 15 digits, so their quotient is correctly rounded.
var powers = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
