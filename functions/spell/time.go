package spell

import (
	"math"
	"strings"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// ParseDate reads a date, and ignores any time of day after it.
func ParseDate(text string) (int64, bool) {
	m, ok := readMoment(scan(text))
	return orInfinity(text, plan.Date, m.days, ok)
}

// ParseTimestamp reads a date and an optional time of day. As in DuckDB, an offset or a zone's name is ignored.
func ParseTimestamp(text string) (int64, bool) {
	m, ok := readMoment(scan(text))
	wall, fits := m.wall()
	return orInfinity(text, plan.Timestamp, wall, ok && fits)
}

// ParseInstant reads a timestamp at the offset or in the zone that it names, or else in the zone at the position home.
func ParseInstant(text string, zones zone.Table, home int64) (int64, bool) {
	m, ok := readMoment(scan(text))
	instant, found := m.instant(zones, home)
	return orInfinity(text, plan.TimestampTZ, instant, ok && found)
}

// orInfinity is v if that was read, and otherwise the infinity of the kind k that text names.
func orInfinity(text string, k plan.Kind, v int64, ok bool) (int64, bool) {
	if ok {
		return v, true
	}
	s, end := scan(text), plan.Of(k).Infinity()
	if s.take("-") {
		end = -end
	}
	return end, s.is("infinity") || s.is("inf")
}

// ZoneOf is the name of the zone that a timestamp ends with, if any.
func ZoneOf(text string) string {
	m, _ := readMoment(scan(text))
	return m.zone
}

// ParseTime reads a time of day, whatever follows its seconds, or that of a timestamp.
func ParseTime(text string) (int64, bool) {
	all := scan(text)
	s := all
	if micros, ok := s.clock(); ok {
		return micros, s == "" || strings.Count(string(all[:len(all)-len(s)]), ":") == 2
	}
	m, ok := readMoment(scan(text))
	return m.micros % calendar.Day, ok
}

// A moment is what a text says of a date, a time and a zone.
type moment struct {
	days, micros int64
	hasOffset    bool
	offset       int64 // in seconds
	zone         string
}

func (m moment) wall() (int64, bool) {
	t := product(m.days, calendar.Day).Add(wide.From(m.micros))
	return t.Int64(), t.Abs().Less(wide.From(math.MaxInt64))
}

func (m moment) instant(zones zone.Table, home int64) (int64, bool) {
	wall, ok := m.wall()
	if ok && m.zone != "" {
		home, ok = zones.Find(m.zone)
	}
	if ok && !m.hasOffset {
		m.offset = zones.WallOffset(home, wall)
	}
	m.micros -= m.offset * calendar.Second
	instant, fits := m.wall()
	return instant, ok && fits
}

func readMoment(s scanner) (m moment, ok bool) {
	if s.is("epoch") {
		return moment{hasOffset: true}, true
	}
	if m.days, ok = s.date(); !ok || s == "" {
		return m, ok
	}
	if !s.take("t") && !s.take(" ") {
		return m, false
	}
	s.skipSpaces()
	if m.micros, ok = s.clock(); !ok || s == "" {
		return m, ok
	}
	if s.take(" ") {
		m.zone = s.zoneName()
	} else if m.hasOffset = true; !s.take("z") {
		m.offset, ok = s.offset()
	}
	return m, ok && s == ""
}

func (s *scanner) clock() (int64, bool) {
	hours, ok := s.number(2)
	rest, okToo := s.afterHours()
	micros := hours*calendar.Hour + rest
	return micros, ok && okToo && micros <= calendar.Day
}

func (s *scanner) date() (int64, bool) {
	negative := s.take("-")
	year, ok := s.number(9)
	at := strings.IndexByte(`-/\ `, s.peek())
	if !ok || at < 0 {
		return 0, false
	}
	separator := string((*s)[:1])
	s.take(separator)
	month, _ := s.number(2) // a missing month or day is 0, which no date has
	if !s.take(separator) {
		return 0, false
	}
	day, _ := s.number(2)
	if negative {
		year = -year
	} else if year > 0 && s.take(" (bc)") {
		year = 1 - year
	}
	return calendar.Date(year, month, day)
}

// afterHours reads :MM, and perhaps :SS and a fraction.
func (s *scanner) afterHours() (int64, bool) {
	if !s.take(":") {
		return 0, false
	}
	minutes, ok := s.number(2)
	if !ok || !s.take(":") {
		return minutes * calendar.Minute, ok && minutes < 60
	}
	seconds, ok := s.number(2)
	return minutes*calendar.Minute + seconds*calendar.Second + s.millionths(), ok && minutes < 60 && seconds < 60
}

// offset reads a sign and two digits of hours, then perhaps of minutes and of seconds, and gives seconds.
func (s *scanner) offset() (seconds int64, ok bool) {
	sign := int64(1)
	if s.take("-") {
		sign = -1
	} else if !s.take("+") {
		return 0, false
	}
	for worth := int64(3600); worth > 0; worth /= 60 {
		next := *s
		if ok {
			next.take(":")
		}
		if !isDigit(next.peek()) || !isDigit(next[1:].peek()) {
			break
		}
		n, _ := next.number(2)
		seconds, ok, *s = seconds+n*worth, true, next
	}
	return sign * seconds, ok
}

func (s *scanner) zoneName() string {
	n := 0
	for c := s.peek(); isDigit(c) || c|0x20-'a' < 26 || strings.IndexByte("_/+-:", c) >= 0; c = (*s)[n:].peek() {
		n++
	}
	name := (*s)[:n]
	*s = (*s)[n:]
	return string(name)
}
