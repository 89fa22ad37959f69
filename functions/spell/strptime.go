package spell

import (
	"math"
	"strings"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/wide"
)

// Parse reads text by the first of p's formats that it fits. A text that gives no offset or zone is in the zone at the
// position home, or in UTC if that is 0.
func (p Pattern) Parse(text string, zones zone.Table, home int64) (int64, bool) {
	start := scanner(text)
	start.skipSpaces()
	switch word := scan(text); {
	case word.is("epoch"):
		return 0, true
	case word.is("infinity"):
		return math.MaxInt64, true
	case word.is("-infinity"):
		return -math.MaxInt64, true
	}
	r := newReading(start)
	for ; p != ""; p = p[stepSize:] {
		if p[0] != stepEnd {
			r.ok = r.ok && r.step(p)
			continue
		}
		if r.rest.skipSpaces(); r.ok && r.rest == "" && r.settle(p[2]) {
			return r.instant(zones, home)
		}
		r = newReading(start)
	}
	return 0, false
}

// A reading is one format's progress through a text.
type reading struct {
	moment
	rest     scanner
	fields   [fieldCount]int64
	ok, word bool // word is set once a run of stepWord has found one
}

func newReading(text scanner) reading {
	return reading{rest: text, ok: true, fields: [fieldCount]int64{
		fieldYear: 1900, fieldShortYear: -1, fieldISOYear: 1900, fieldMonth: 1, fieldDay: 1, fieldWeek: 1, fieldWeekday: -1,
	}}
}

func (r *reading) step(step Pattern) (ok bool) {
	s, field, before := &r.rest, &r.fields[step[1]], len(r.rest)
	switch step[0] {
	case stepByte:
		if ok = *s != "" && s.peek() == step[2]; ok {
			*s = (*s)[1:]
		}
	case stepSpaces:
		s.skipSpaces()
		ok = len(*s) < before
	case stepNumber:
		*field, ok = s.number(int(step[2]))
		ok = ok && *field >= int64(step[3]) && *field <= int64(step[4])|int64(step[5])<<8
	case stepFraction:
		*field, ok = s.number(int(step[2]))
		*field *= wide.Pow10(9 - (before - len(*s))).Int64()
	case stepWord:
		if !r.word && s.peek()|0x20 == step[3] && s.take(strings.TrimRight(string(step[3:stepSize]), "\x00")) {
			*field, r.word = int64(step[2]), true
		}
		ok = true
	case stepOneOf:
		ok, r.word = r.word, false
	case stepOffset:
		r.offset, ok = s.offset()
		r.hasOffset = true
	default:
		s.skipSpaces()
		r.zone = s.zoneName()
		ok = r.zone != ""
	}
	return ok
}

// settle works out the moment from the fields.
func (r *reading) settle(way byte) (ok bool) {
	f := &r.fields
	year, hour := f[fieldYear], f[fieldHour]
	if short := f[fieldShortYear]; short >= 0 {
		year = 1969 + (short+31)%100
	}
	if f[fieldHalfDay] != 0 {
		if hour > 12 {
			return false
		}
		hour = hour%12 + (f[fieldHalfDay]-1)*12
	}
	r.micros = hour*calendar.Hour + f[fieldMinute]*calendar.Minute + f[fieldSecond]*calendar.Second + f[fieldNanos]/1000
	// inWeek is the day, in so many weeks after that which has a given day. Weeks start on the weekday first.
	inWeek := func(day, weeks, first int64) int64 {
		day += 7*weeks - calendar.FloorMod(day+4-first, 7)
		if f[fieldWeekday] < 0 {
			return day
		}
		return day + (f[fieldWeekday]+7-first)%7
	}
	switch january := calendar.MonthStart(year * 12); way {
	case byISOWeek:
		r.days = inWeek(calendar.MonthStart(f[fieldISOYear]*12)+3, f[fieldWeek]-1, 1)
	case bySundayWeek, byMondayWeek:
		r.days = inWeek(january-1, f[fieldWeek], int64(way-bySundayWeek))
	case byDayOfYear:
		r.days = january + f[fieldDayOfYear] - 1
	default:
		r.days, ok = calendar.Date(year, f[fieldMonth], f[fieldDay])
		return ok
	}
	return true
}
