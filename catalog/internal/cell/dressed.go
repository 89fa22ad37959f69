package cell

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// A spreadsheet saves a number as it shows it: with a currency or a unit, and with a minus in several forms.

// signs may stand on either side of a number. measures follow it after a space, since 1990s and 5g are more likely names.
var (
	signs    = [...]string{"$", "€", "£", "¥", "₹", "₩", "₽", "₺", "R$", "zł", "kr", "CHF", "USD", "EUR", "GBP", "JPY", "CNY", "°C", "°F"}
	measures = [...]string{"mg", "g", "kg", "t", "lb", "mm", "cm", "m", "km", "mi", "ms", "s", "min", "h", "ml", "l", "hz", "v", "w", "kw", "kwh", "kb", "mb", "gb"}
)

// unitOf is 0 for an unknown one.
func unitOf(name string, apart bool) Readings {
	if i := slices.Index(signs[:], name); i >= 0 {
		return firstUnit << i
	} else if name == "%" {
		return percent
	}
	if i := slices.IndexFunc(measures[:], func(m string) bool { return strings.EqualFold(m, name) }); i >= 0 && apart {
		return firstUnit << (len(signs) + i)
	}
	return 0
}

// IsUnit reports whether v is a currency or a unit of measure.
func IsUnit(v string) bool { return unitOf(v, true) != 0 }

const blanks = " \u00a0\u202f"

// apostrophes group digits in Switzerland.
var apostrophes = strings.NewReplacer("'", "\u00a0", "’", "\u00a0")

// undress gives the plain spelling of a dressed number, which is still to be checked, and what its dress allows of the column.
// That is 0 if v is something else.
func undress(v string) (plain string, allows Readings) {
	v = strings.ReplaceAll(width.Narrow.String(v), "\u2212", "-")
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	from, to := strings.IndexFunc(v, isDigit), strings.LastIndexFunc(v, isDigit)+1
	if from < 0 { // the accounting format shows zero as a currency and a dash
		sign := strings.Trim(v, "-"+blanks)
		if strings.Count(v, "-") != 1 {
			return "", 0
		}
		return "0", unitOf(sign, false) &^ percent
	}
	if from == 1 || from > 1 && IsUnit(strings.Trim(v[:from-1], "(-+"+blanks)) {
		from -= strings.Count(v[from-1:from], ".")
	}
	before, after, minus := v[:from], v[to:], "-"
	// A plus, or spaces between digits, would also suit a telephone number, but that has no fraction or unit.
	amount := strings.ContainsAny(v[from:to], ".,") || strings.Trim(before+after, "()-+"+blanks) != ""
	digits := apostrophes.Replace(v[from:to])
	if amount {
		before, digits = strings.TrimPrefix(before, "+"), strings.ReplaceAll(digits, " ", "\u00a0")
	}
	switch {
	case strings.Contains(before, "(") && strings.Contains(after, ")"):
		before, after, allows = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), enclosed
	case strings.Contains(before, "-"):
		before = strings.Replace(before, "-", "", 1)
	case strings.HasPrefix(after, "-"):
		after, allows = after[1:], enclosed
	default:
		minus = ""
	}
	if digitsEnd(v, from) != to {
		allows = 0
	}
	switch prefix, suffix := strings.Trim(before, blanks), strings.Trim(after, blanks); {
	case prefix == "" && suffix == "":
		allows |= units
	case prefix == "":
		allows = unitOf(suffix, !strings.HasPrefix(after, suffix))
	case suffix == "":
		allows = unitOf(prefix, false)
	default:
		allows = 0
	}
	return minus + digits, allows
}

func dressedReadings(v string) Readings {
	if plain, allows := undress(v); allows != 0 && (allows != percent || !strings.ContainsAny(plain, "eE")) {
		return numberReadings(plain) | allows
	}
	return 0
}
