package clocktext

import (
	"strings"

	"github.com/gqe/gqe/functions/calendar"
)

// The calendar is that of the years -262143 to 262142. These are its ends, in days since 1970.
const (
	FirstDay = -96465292
	LastDay  = 95026236
)

const (
	secondsPerDay  = 86400
	nanosPerSecond = 1_000_000_000
)

// A directive is a percent sign, its modifiers and a letter.
type directive struct {
	letter byte
	flag   byte // one of "-_0#.", or zero
	digits int  // of a fraction
	colons int
}

// nextDirective reads what follows a percent sign.
func nextDirective(format string) (d directive, rest string) {
	for i := range len(format) {
		switch c := format[i]; c {
		case '-', '_', '0', '#', '.':
			d.flag = c
		case '3', '6', '9':
			d.digits = int(c - '0')
		case ':':
			d.colons++
		default:
			d.letter = c
			return d, format[i+1:]
		}
	}
	return d, ""
}

// width is the digits of a field that is a number, and 0 for any other.
func width(letter byte) int {
	switch letter {
	case 'q', 'u', 'w', 's':
		return 1
	case 'C', 'y', 'g', 'm', 'd', 'e', 'U', 'W', 'V', 'H', 'k', 'I', 'l', 'M', 'S':
		return 2
	case 'j':
		return 3
	case 'Y', 'G':
		return 4
	}
	return 0
}

// weekday counts from 0 on Monday.
func weekday(days int64) int64 { return calendar.FloorMod(days+3, 7) }

// dateField is the number that a letter stands for on a day.
func dateField(letter byte, days int64) int64 {
	sinceMonday := weekday(days)
	if letter == 'G' || letter == 'g' || letter == 'V' {
		days += 3 - sinceMonday // an ISO week belongs to the year that has its Thursday
	}
	year, month, day := calendar.Civil(int32(days))
	switch letter {
	case 'Y', 'G':
		return int64(year)
	case 'C':
		return calendar.FloorDiv(int64(year), 100)
	case 'y', 'g':
		return calendar.FloorMod(int64(year), 100)
	case 'q':
		return int64(month+2) / 3
	case 'm':
		return int64(month)
	case 'd', 'e':
		return int64(day)
	case 'u':
		return sinceMonday + 1
	case 'w':
		return (sinceMonday + 1) % 7
	}
	inYear := days - calendar.MonthStart(int64(year)*12)
	switch letter {
	case 'U':
		return (inYear + 7 - (sinceMonday+1)%7) / 7
	case 'W':
		return (inYear + 7 - sinceMonday) / 7
	case 'V':
		return inYear/7 + 1
	}
	return inYear + 1
}

// field is the number that a letter stands for at a wall time.
func field(letter byte, days, second int64) int64 {
	switch letter {
	case 'H', 'k':
		return second / 3600
	case 'I', 'l':
		return (second/3600+11)%12 + 1
	case 'p':
		return second / (12 * 3600)
	case 'M':
		return second / 60 % 60
	case 'S':
		return second % 60
	}
	return dateField(letter, days)
}

var (
	monthNames = strings.Fields("January February March April May June July August September October November December")
	dayNames   = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
)
