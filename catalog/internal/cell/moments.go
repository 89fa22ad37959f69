package cell

import (
	"strings"
	"time"
)

const (
	second = 1_000_000
	day    = 24 * 60 * 60 * second
)

// momentReadings gives the orders in which a value is a date, with what else it has.
func momentReadings(v string, among Readings) (fits Readings) {
	for order := yearFirst; order <= monthFirst; order <<= 1 {
		if among&order != 0 {
			if _, traits := parseMoment(v, order); traits != 0 {
				fits |= order | traits
			}
		}
	}
	return fits
}

// parseMoment reads a date, and any time and offset after it, as microseconds. It gives no traits if it cannot.
func parseMoment(v string, order Readings) (micros int64, traits Readings) {
	days, rest, ok := parseDate(v, order)
	if !ok {
		return 0, 0
	} else if rest == "" {
		return days * day, dateOnly | local
	} else if rest[0] != ' ' && rest[0] != 'T' {
		return 0, 0
	}
	if micros, rest, ok = parseClock(rest[1:]); !ok {
		return 0, 0
	}
	switch micros += days * day; rest {
	case "":
		return micros, local
	case "Z", " UTC", " GMT":
		return micros, zoned
	}
	rest = strings.TrimPrefix(rest, " ")
	offset := strings.Replace(rest, ":", "", 1)
	if len(offset) != 3 && len(offset) != 5 || offset[0] != '+' && offset[0] != '-' || digitsEnd(offset, 1) != len(offset) {
		return 0, 0
	}
	hours, _, _ := number(offset[1:3])
	minutes, _, _ := number(offset[3:])
	if offset[0] == '-' {
		hours, minutes = -hours, -minutes
	}
	return micros - int64(hours*60+minutes)*60*second, zoned
}

// number reads the first digits, of which only a few may count.
func number(v string) (n, digits int, rest string) {
	for ; digits < len(v) && v[digits]-'0' < 10; digits++ {
		n = 10*n + int(v[digits]-'0')
	}
	return n, digits, v[digits:]
}

func parseDate(v string, order Readings) (days int64, rest string, ok bool) {
	if order == yearFirst && len(v) == 10 && v[4] == '-' && v[7] == '-' { // the commonest by far
		y0, y1, y2, y3, m0, m1, d0, d1 := v[0]-'0', v[1]-'0', v[2]-'0', v[3]-'0', v[5]-'0', v[6]-'0', v[8]-'0', v[9]-'0'
		if y0 < 10 && y1 < 10 && y2 < 10 && y3 < 10 && m0 < 10 && m1 < 10 && d0 < 10 && d1 < 10 {
			days, ok = daysOf(100*int(10*y0+y1)+int(10*y2+y3), int(10*m0+m1), int(10*d0+d1))
			return days, "", ok
		}
	}
	a, aDigits, rest := number(v)
	if len(rest) < 4 {
		return 0, "", false
	}
	mark := rest[0]
	b, bDigits, rest := number(rest[1:])
	if aDigits == 0 || bDigits == 0 {
		return parseNamedDate(v)
	} else if rest == "" || rest[0] != mark || mark != '-' && mark != '/' && mark != '.' || bDigits > 2 {
		return 0, "", false
	}
	c, cDigits, rest := number(rest[1:])
	switch {
	case order == yearFirst:
		days, ok = daysOf(a, b, c)
		return days, rest, ok && aDigits == 4 && cDigits <= 2
	case aDigits > 2 || cDigits != 4 && (cDigits != 2 || mark != '/'): // 1.2.10 is a version
		return 0, "", false
	case order == monthFirst:
		days, ok = daysOf(fullYear(c, cDigits), a, b)
		return days, rest, ok && mark != '.' // nobody writes the month first with points
	}
	days, ok = daysOf(fullYear(c, cDigits), b, a)
	return days, rest, ok
}

// parseNamedDate reads 31 Jan 2024, 31-Jan-24 and January 31, 2024, perhaps after the day of the week.
func parseNamedDate(v string) (days int64, rest string, ok bool) {
	const marks = " -/,."
	if name, after, found := strings.Cut(v, ", "); found {
		for weekday := range time.Weekday(7) {
			if full := weekday.String(); name == full || name == full[:3] {
				v = after
			}
		}
	}
	date, dateDigits, rest := number(v)
	rest = strings.TrimLeft(rest, marks)
	name := rest[:max(0, strings.IndexAny(rest, marks))]
	month := 12
	for ; month > 0; month-- {
		if full := time.Month(month).String(); strings.EqualFold(name, full) || strings.EqualFold(name, full[:3]) {
			break
		}
	}
	if rest = strings.TrimLeft(rest[len(name):], marks); dateDigits == 0 {
		date, dateDigits, rest = number(rest)
		rest = strings.TrimLeft(rest, marks)
	}
	year, yearDigits, rest := number(rest)
	days, ok = daysOf(fullYear(year, yearDigits), month, date)
	return days, rest, ok && dateDigits <= 2 && (yearDigits == 2 || yearDigits == 4)
}

// fullYear reads two digits as strptime's %y does.
func fullYear(year, digits int) int {
	if digits != 2 {
		return year
	}
	return 1969 + (year+31)%100
}

var daysBefore = [13]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

func daysOf(year, month, date int) (int64, bool) {
	if year < 1 || month < 1 || month > 12 || date < 1 {
		return 0, false
	}
	if date > daysBefore[month]-daysBefore[month-1] && (month != 2 || date != 29 || year%4 != 0 || year%100 == 0 && year%400 != 0) {
		return 0, false
	}
	past := uint(year) // the last year whose February is over
	if month <= 2 {
		past--
	}
	const epoch = 719163 // 1970-01-01, if 0001-01-01 is 1
	return int64(365*(year-1) + int(past/4-past/100+past/400) + daysBefore[month-1] + date - epoch), true
}

func parseTime(v string) (int64, bool) {
	micros, rest, ok := parseClock(v)
	return micros, ok && rest == ""
}

// parseClock reads 9:05, 21:05:30.25 and 9:05 PM.
func parseClock(v string) (micros int64, rest string, ok bool) {
	hours, digits, rest := number(v)
	if digits < 1 || digits > 2 || hours > 23 || !strings.HasPrefix(rest, ":") {
		return 0, "", false
	}
	minutes, digits, rest := number(rest[1:])
	seconds := 0
	if digits == 2 && strings.HasPrefix(rest, ":") {
		if seconds, digits, rest = number(rest[1:]); len(rest) > 1 && rest[0] == '.' {
			end := digitsEnd(rest, 1)
			for i, worth := 1, int64(second/10); i < end; i, worth = i+1, worth/10 {
				micros += worth * int64(rest[i]-'0')
			}
			rest = rest[end:]
		}
	}
	if len(rest) >= 3 && hours >= 1 && hours <= 12 {
		if strings.EqualFold(rest[:3], " am") {
			hours, rest = hours%12, rest[3:]
		} else if strings.EqualFold(rest[:3], " pm") {
			hours, rest = hours%12+12, rest[3:]
		}
	}
	return micros + int64((hours*60+minutes)*60+seconds)*second, rest, digits == 2 && minutes < 60 && seconds < 60
}
