package clocktext

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/wide"
)

// Append writes an instant as a zone's clocks show it. It is false if that lies outside the calendar.
func Append(b []byte, format string, second, nanos int64, spans zone.Spans) ([]byte, bool) {
	span := spans.At(second)
	offset := spans.Offset(span)
	days, inDay := calendar.FloorDiv(second+offset, secondsPerDay), calendar.FloorMod(second+offset, secondsPerDay)
	if days < FirstDay || days > LastDay {
		return b, false
	}
	for format != "" {
		if format[0] != '%' {
			b, format = append(b, format[0]), format[1:]
			continue
		}
		var d directive
		switch d, format = nextDirective(format[1:]); d.letter {
		case '%':
			b = append(b, '%')
		case 'a', 'A':
			b = appendName(b, dayNames[weekday(days)], d.letter == 'a')
		case 'b', 'B':
			b = appendName(b, monthNames[dateField('m', days)-1], d.letter == 'b')
		case 'p':
			b = append(b, "AP"[field('p', days, inDay)], 'M')
		case 'P':
			b = append(b, "ap"[field('p', days, inDay)], 'm')
		case 'f':
			b = appendFraction(b, d, nanos)
		case 'z':
			b = appendOffset(b, d.colons, offset)
		case 'Z':
			b = append(b, spans.Name(span)...)
		case 's':
			b = appendNumber(b, d, second, 1)
		default:
			if w := width(d.letter); w > 0 {
				b = appendNumber(b, d, field(d.letter, days, inDay), w)
			}
		}
	}
	return b, true
}

func appendName(b []byte, name string, short bool) []byte {
	if short {
		name = name[:3]
	}
	return append(b, name...)
}

// appendNumber gives a year of other than four digits a sign, which does not count toward its width.
func appendNumber(b []byte, d directive, v int64, width int) []byte {
	sign, size := "", uint64(max(v, -v))
	if v < 0 {
		sign = "-"
	} else if v > 9999 && (d.letter == 'Y' || d.letter == 'G') {
		sign = "+"
	}
	spaced := d.flag == '_' || d.flag == 0 && (d.letter == 'e' || d.letter == 'k' || d.letter == 'l')
	for ; spaced && width > 1 && size < wide.Pow10(width-1).Lo; width-- {
		b = append(b, ' ')
	}
	if d.flag == '-' {
		width = 1
	}
	return spell.AppendPadded(append(b, sign...), size, width)
}

func appendFraction(b []byte, d directive, nanos int64) []byte {
	digits := d.digits
	switch {
	case digits > 0:
	case d.flag != '.':
		return appendNumber(b, d, nanos, 9)
	case nanos == 0:
		return b
	default:
		for digits = 3; nanos%wide.Pow10(9-digits).Int64() != 0; {
			digits += 3
		}
	}
	if d.flag == '.' {
		b = append(b, '.')
	}
	return spell.AppendPadded(b, uint64(nanos)/wide.Pow10(9-digits).Lo, digits)
}

// appendOffset writes +hhmm, +hh:mm, +hh:mm:ss or +hh, by the number of colons. The first two round to the minute.
func appendOffset(b []byte, colons int, offset int64) []byte {
	sign, size := byte('+'), uint64(max(offset, -offset))
	if offset < 0 {
		sign = '-'
	}
	if colons < 2 {
		size += 30
	}
	if b = spell.AppendPadded(append(b, sign), size/3600, 2); colons > 2 {
		return b
	}
	if colons > 0 {
		b = append(b, ':')
	}
	if b = spell.AppendPadded(b, size/60%60, 2); colons == 2 {
		b = spell.AppendPadded(append(b, ':'), size%60, 2)
	}
	return b
}
