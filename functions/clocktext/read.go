package clocktext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/wide"
)

// Mode says what Read looks for, and how.
type Mode int64

// One of the first four, with any of the others.
const (
	Date    Mode = iota // the midnight of a date, whatever time is given
	Time                // a time of day, whatever date is given
	Wall                // a date, with a time if enough of one is given
	Instant             // a date and a time, less their offset
	// Rigid first tries the text with every field at its full width. If that fits, missing fields are those of 0001-01-01.
	Rigid Mode = 4
	// Anywhere takes the first place in the text where a format fits.
	Anywhere Mode = 8
)

// Read gives the moment in a text, by the first that fits of some formats with "%|" between them.
func Read(text, formats string, mode Mode) (second, nanos int64, ok bool) {
	for formats != "" {
		format := formats
		if formats = afterFormat(formats); mode&Rigid != 0 {
			r := reader{text: text, rigid: true}
			if r.match(format) && r.text == "" {
				if second, nanos, ok = r.withDefaults(mode & Instant); ok {
					return second, nanos, true
				}
			}
		}
		for left := text; left != ""; {
			r := reader{text: left}
			if r.match(format) && (r.text == "" || mode&Anywhere != 0) {
				if second, nanos, ok = r.moment(mode & Instant); ok {
					return second, nanos, true
				}
			}
			if mode&Anywhere == 0 {
				break
			}
			for left = left[1:]; left != "" && !utf8.RuneStart(left[0]); {
				left = left[1:]
			}
		}
	}
	return 0, 0, false
}

func afterFormat(formats string) string {
	for formats != "" {
		var d directive
		if formats[0] != '%' {
			formats = formats[1:]
		} else if d, formats = nextDirective(formats[1:]); d.letter == '|' {
			break
		}
	}
	return formats
}

// A reader takes fields from the start of its text.
type reader struct {
	fields
	text  string
	rigid bool
}

func (r *reader) match(format string) bool {
	for format != "" {
		var d directive
		switch c := format[0]; {
		case c == '%':
			if d, format = nextDirective(format[1:]); d.letter == '|' {
				return true
			} else if !r.directive(d) {
				return false
			}
		case !r.rigid && (c == ' ' || c-'\t' < 5):
			r.skipSpaces()
			format = format[1:]
		case r.take(c):
			format = format[1:]
		default:
			return false
		}
	}
	return true
}

func (r *reader) directive(d directive) bool {
	switch d.letter {
	case '%':
		return r.take('%')
	case 'a', 'A':
		return r.name('u', dayNames, d.letter == 'A')
	case 'b', 'B':
		return r.name('m', monthNames, d.letter == 'B')
	case 'p', 'P':
		return r.word("AM") && r.set('p', 0) || r.word("PM") && r.set('p', 1)
	case 'f':
		return r.fraction(d)
	case 'z':
		return r.offset(d.flag == '#')
	case 'Z':
		r.text = strings.TrimLeftFunc(r.text, func(c rune) bool { return !unicode.IsSpace(c) })
		return true
	}
	most, sign := width(d.letter), int64(1)
	if r.rigid {
		if d.letter == 'Y' && r.given == 0 && r.take('-') {
			sign = -1
		}
		v, count := r.digits(most)
		if d.letter == 'y' && count == 1 && r.text != "" { // Polars passes over whatever follows a lone digit
			r.text, count = r.text[1:], most
		}
		return count == most && r.set(d.letter, sign*v)
	}
	if r.skipSpaces(); d.letter == 's' {
		most = longestNumber
	} else if d.letter == 'Y' || d.letter == 'G' {
		if r.take('-') {
			most, sign = longestNumber, -1
		} else if r.take('+') {
			most = longestNumber
		}
	}
	v, count := r.digits(most)
	return count > 0 && r.set(d.letter, sign*v)
}

// longestNumber is the most digits that cannot overflow.
const longestNumber = 18

func (r *reader) digits(most int) (v int64, count int) {
	for ; count < min(most, len(r.text)) && r.text[count]-'0' < 10; count++ {
		v = v*10 + int64(r.text[count]-'0')
	}
	r.text = r.text[count:]
	return v, count
}

func (r *reader) take(c byte) bool {
	if r.text == "" || r.text[0] != c {
		return false
	}
	r.text = r.text[1:]
	return true
}

// word takes letters in either case, unless the reader is rigid.
func (r *reader) word(w string) bool {
	for i := range len(w) {
		if i >= len(r.text) || r.text[i] != w[i] && (r.rigid || r.text[i] != w[i]^0x20) {
			return false
		}
	}
	r.text = r.text[len(w):]
	return true
}

func (r *reader) skipSpaces() { r.text = strings.TrimLeftFunc(r.text, unicode.IsSpace) }

func (r *reader) name(letter byte, names []string, long bool) bool {
	for i, name := range names {
		if r.word(name[:3]) {
			if long {
				r.word(name[3:])
			}
			return r.set(letter, int64(i)+1)
		}
	}
	return false
}

// fraction reads a bare %f as a count of nanoseconds, and the others as digits after a point.
func (r *reader) fraction(d directive) bool {
	switch {
	case d.flag == '.' && !r.take('.'):
		return true
	case d.digits > 0:
		v, count := r.digits(d.digits)
		return count == d.digits && r.set('f', v*wide.Pow10(9-count).Int64())
	case d.flag != '.':
		r.skipSpaces()
		v, count := r.digits(9)
		return count > 0 && r.set('f', v)
	}
	v, count := r.digits(9)
	r.text = strings.TrimLeft(r.text, "0123456789")
	return count > 0 && r.set('f', v*wide.Pow10(9-count).Int64())
}

// offset reads a sign, hours and minutes. If loose, it also takes Z, and hours alone at the end of the text.
func (r *reader) offset(loose bool) bool {
	if r.skipSpaces(); loose && r.word("Z") {
		return r.set('z', 0)
	}
	sign := int64(1)
	if rest, found := strings.CutPrefix(r.text, "\u2212"); found {
		r.text, sign = rest, -1
	} else if r.take('-') {
		sign = -1
	} else if !r.take('+') {
		return false
	}
	hours, count := r.digits(2)
	if count != 2 {
		return false
	}
	for r.skipSpaces(); r.take(':'); {
		r.skipSpaces()
	}
	if loose && r.text == "" {
		return r.set('z', sign*hours*3600)
	}
	minutes, count := r.digits(2)
	return count == 2 && minutes < 60 && r.set('z', sign*(hours*3600+minutes*60))
}
