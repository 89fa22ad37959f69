package spell

import (
	"strings"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

// Pattern is formats of strptime, compiled so that both back ends need know only a few kinds of step. A step is
// stepSize bytes: its kind, the field that it sets, and then what its kind says. Each format ends with stepEnd.
type Pattern string

const stepSize = 16

// The kinds of step, with their further bytes.
const (
	stepEnd  = iota // the way to find the day
	stepByte        // the byte
	stepSpaces
	stepNumber   // the most digits, the least value, and the low and high bytes of the greatest
	stepFraction // the most digits
	stepWord     // the value if the word is there, and up to 9 letters; a run of these ends with stepOneOf
	stepOneOf
	stepOffset
	stepZone
)

// The fields that a text may give.
const (
	fieldYear = iota
	fieldShortYear
	fieldISOYear
	fieldMonth
	fieldDay
	fieldDayOfYear
	fieldWeek
	fieldWeekday
	fieldHour
	fieldHalfDay
	fieldMinute
	fieldSecond
	fieldNanos
	fieldIgnored
	fieldCount
)

// The ways to find the day, by rising precedence.
const (
	byDefault = iota
	byISOWeek
	byYear
	bySundayWeek
	byMondayWeek
	byDayOfYear
	byMonthAndDay
)

var numberSteps = map[byte]struct {
	field, digits, least byte
	greatest             int
	way                  byte
}{
	'Y': {fieldYear, 4, 0, 9999, byYear}, 'y': {fieldShortYear, 2, 0, 99, byYear}, 'G': {fieldISOYear, 4, 0, 9999, byISOWeek},
	'm': {fieldMonth, 2, 1, 12, byMonthAndDay}, 'd': {fieldDay, 2, 1, 31, byMonthAndDay}, 'j': {fieldDayOfYear, 3, 1, 366, byDayOfYear},
	'U': {fieldWeek, 2, 0, 53, bySundayWeek}, 'W': {fieldWeek, 2, 0, 53, byMondayWeek}, 'V': {fieldWeek, 2, 1, 53, byISOWeek},
	'w': {fieldWeekday, 1, 0, 6, byDefault}, 'u': {fieldWeekday, 1, 1, 7, byDefault},
	'H': {fieldHour, 2, 0, 23, byDefault}, 'I': {fieldHour, 2, 1, 12, byDefault},
	'M': {fieldMinute, 2, 0, 59, byDefault}, 'S': {fieldSecond, 2, 0, 59, byDefault},
}

// A Piece of a format is plain text, or else a field, which a percent sign and a letter name.
type Piece struct {
	Text   string
	Letter byte
	Bare   bool // whether a number is written without padding
}

var shorthands = map[byte]string{'c': "%Y-%m-%d %H:%M:%S", 'x': "%Y-%m-%d", 'X': "%H:%M:%S", 'T': "%H:%M:%S"}

// Pieces splits a format of strftime or strptime, and spells out the letters that stand for several fields.
func Pieces(format string) (pieces []Piece, _ error) {
	if format == "" {
		return nil, fault.New(fault.Query, "the format is empty; write one such as '%%Y-%%m-%%d'")
	}
	for {
		plain, after, found := strings.Cut(format, "%")
		if plain != "" {
			pieces = append(pieces, Piece{Text: plain})
		}
		if !found {
			return pieces, nil
		}
		after, bare := strings.CutPrefix(after, "-")
		if after == "" {
			return nil, fault.New(fault.Query, "the format ends with %%; write %%%% for a percent sign")
		}
		switch letter := after[0]; {
		case letter == '%':
			pieces = append(pieces, Piece{Text: "%"})
		case strings.IndexByte("aAbBdfgGhHIjmMnpSuUVwWyYzZ", letter) >= 0:
			pieces = append(pieces, Piece{Letter: letter, Bare: bare})
		case shorthands[letter] == "":
			return nil, fault.New(fault.Query, "a format has no field %%%.1s; docs/time.md lists those there are", after)
		}
		format = shorthands[after[0]] + after[1:]
	}
}

// Compile makes a pattern that tries formats in turn.
func Compile(formats ...string) (Pattern, error) {
	var c compiler
	for _, format := range formats {
		pieces, err := Pieces(format)
		if err != nil {
			return "", err
		}
		way, isoWeek := byte(byDefault), false
		for _, p := range pieces {
			c.plain(p.Text)
			way, isoWeek = max(way, c.field(p.Letter)), isoWeek || p.Letter == 'V'
		}
		if isoWeek && way >= byYear && way < byDayOfYear {
			return "", fault.New(fault.Query, "the ISO week %%V goes with the ISO year %%G, not with %%Y, %%y, %%U or %%W")
		}
		c.step(stepEnd, fieldIgnored, way)
	}
	return Pattern(c), nil
}

// Zoned reports whether a format reads an offset or a zone's name, and whether one reads a name.
func (p Pattern) Zoned() (zoned, named bool) {
	for ; p != ""; p = p[stepSize:] {
		zoned, named = zoned || p[0] >= stepOffset, named || p[0] == stepZone
	}
	return zoned, named
}

type compiler []byte

func (c *compiler) step(bytes ...byte) {
	*c = append(append(*c, bytes...), make([]byte, stepSize-len(bytes))...)
}

func (c *compiler) plain(text string) {
	for s := scanner(text); s != ""; {
		if isSpace(s[0]) {
			c.step(stepSpaces, fieldIgnored)
			s.skipSpaces()
		} else {
			c.step(stepByte, fieldIgnored, s[0])
			s = s[1:]
		}
	}
}

// words reads one of the names of the values from 1 to count, cut to a length.
func (c *compiler) words(field byte, count, length int, name func(int) string) {
	for value := 1; value <= count; value++ {
		word := strings.ToLower(name(value))
		c.step(append([]byte{stepWord, field, byte(value)}, word[:min(length, len(word))]...)...)
	}
	c.step(stepOneOf, fieldIgnored)
}

// field adds the steps for a letter, and gives the way to find the day that it asks for.
func (c *compiler) field(letter byte) byte {
	length := 3
	if letter == 'A' || letter == 'B' {
		length = stepSize
	}
	switch letter {
	case 0:
	case 'a', 'A':
		c.words(fieldIgnored, 7, length, func(n int) string { return time.Weekday(n % 7).String() })
	case 'b', 'h', 'B':
		c.words(fieldMonth, 12, length, func(n int) string { return time.Month(n).String() })
		return byMonthAndDay
	case 'p':
		c.words(fieldHalfDay, 2, length, func(n int) string { return [...]string{1: "am", 2: "pm"}[n] })
	case 'g', 'f', 'n':
		c.step(stepFraction, fieldNanos, byte(3*strings.IndexByte(" gfn", letter)))
	case 'z':
		c.step(stepOffset, fieldIgnored)
	case 'Z':
		c.step(stepZone, fieldIgnored)
	default:
		n := numberSteps[letter]
		c.step(stepNumber, n.field, n.digits, n.least, byte(n.greatest), byte(n.greatest>>8))
		return n.way
	}
	return byDefault
}
