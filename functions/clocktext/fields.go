package clocktext

import (
	"strings"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/wide"
)

// The fields that a text may give, by their letters. The first dateSlots are of the date. An hour is held as I and p.
const (
	slots     = "YymdjuUWGVIpMSfzs"
	dateSlots = 10
)

// slotOf is a letter's place in slots, or -1.
var slotOf = func() (places [256]int8) {
	for letter := range places {
		places[letter] = int8(strings.IndexByte(slots, byte(letter)))
	}
	return places
}()

type fields struct {
	values [len(slots)]int64
	given  uint32
}

func (f *fields) has(letter byte) bool  { return f.given>>slotOf[letter]&1 != 0 }
func (f *fields) get(letter byte) int64 { return f.values[slotOf[letter]] }

// set is false for a field that is out of range, or that was given another value before.
func (f *fields) set(letter byte, v int64) bool {
	switch letter {
	case 'H', 'k':
		return v < 24 && f.store('I', (v+11)%12+1) && f.store('p', v/12)
	case 'I', 'l':
		return v >= 1 && v <= 12 && f.store('I', v)
	case 'M':
		return v < 60 && f.store('M', v)
	case 'S':
		return v <= 60 && f.store('S', v)
	case 'w':
		return v < 7 && f.store('u', (v+6)%7+1)
	case 'd', 'e':
		return v >= 1 && v <= 31 && f.store('d', v)
	case 'm':
		return v >= 1 && v <= 12 && f.store('m', v)
	case 'j':
		return v >= 1 && v <= 366 && f.store('j', v)
	case 'u':
		return v >= 1 && v <= 7 && f.store('u', v)
	case 'U', 'W', 'V':
		return (v >= 1 || letter != 'V') && v <= 53 && f.store(letter, v)
	}
	return slotOf[letter] >= 0 && f.store(letter, v)
}

func (f *fields) store(letter byte, v int64) bool {
	if f.has(letter) {
		return f.get(letter) == v
	}
	f.values[slotOf[letter]], f.given = v, f.given|1<<slotOf[letter]
	return true
}

// agree reports whether every field that is given, among the first few slots, is that of a wall time.
func (f *fields) agree(count int, days, second int64) bool {
	for slot := range count {
		if f.given>>slot&1 != 0 && f.values[slot] != field(slots[slot], days, second) {
			return false
		}
	}
	return days >= FirstDay && days <= LastDay
}

func (f *fields) date() (days int64, ok bool) {
	year, hasYear := f.get('Y'), f.has('Y') || f.has('y')
	if !f.has('Y') {
		year = 1970 + (f.get('y')+30)%100
	}
	if max(year, -year, f.get('G'), -f.get('G')) > 1<<20 || year < 0 && f.has('y') {
		return 0, false
	}
	january := calendar.MonthStart(year * 12)
	switch {
	case hasYear && f.has('m') && f.has('d'):
		if days, ok = calendar.Date(year, f.get('m'), f.get('d')); !ok || f.given&(1<<dateSlots-1) == 0b1101 { // just Y, m and d
			return days, ok && days >= FirstDay && days <= LastDay
		}
	case hasYear && f.has('j'):
		days = january + f.get('j') - 1
	case hasYear && f.has('U') && f.has('u'):
		days = january + 6 - weekday(january) + (f.get('U')-1)*7 + f.get('u')%7
	case hasYear && f.has('W') && f.has('u'):
		days = january + (7-weekday(january))%7 + (f.get('W')-1)*7 + f.get('u') - 1
	case f.has('G') && f.has('V') && f.has('u'):
		fourth := calendar.MonthStart(f.get('G')*12) + 3
		days = fourth - weekday(fourth) + (f.get('V')-1)*7 + f.get('u') - 1
	default:
		return 0, false
	}
	return days, f.agree(dateSlots, days, 0)
}

// clock counts a leap second as the first of the next minute.
func (f *fields) clock() int64 {
	return (f.get('I')%12+f.get('p')*12)*3600 + f.get('M')*60 + f.get('S')
}

func (f *fields) moment(what Mode) (second, nanos int64, ok bool) {
	hasClock := f.has('I') && f.has('p') && f.has('M') && (f.has('S') || !f.has('f'))
	if what == Time {
		return f.clock(), f.get('f'), hasClock && f.clock() < secondsPerDay
	}
	offset := int64(0)
	if what == Instant {
		if offset = f.get('z'); !f.has('z') && !f.has('s') || max(offset, -offset) >= secondsPerDay {
			return 0, 0, false
		}
	}
	if what != Date && f.has('s') {
		wall := f.get('s') + offset
		return f.get('s'), f.get('f'), f.agree(int(slotOf['f']), calendar.FloorDiv(wall, secondsPerDay), calendar.FloorMod(wall, secondsPerDay))
	}
	days, ok := f.date()
	if what == Date || !hasClock {
		return days * secondsPerDay, 0, ok && what != Instant
	}
	return days*secondsPerDay + f.clock() - offset, f.get('f'), ok
}

func (f *fields) withDefaults(what Mode) (second, nanos int64, ok bool) {
	if !f.has('y') {
		f.store('Y', 1)
	}
	f.store('m', 1)
	f.store('d', 1)
	days, ok := f.date()
	if ok = ok && f.get('S') < 60; what == Date {
		return days * secondsPerDay, 0, ok
	}
	return days*secondsPerDay + f.clock(), f.get('f'), ok
}

// Ticks is a moment in units of which a second has so many. It is false if that does not fit 64 bits.
func Ticks(second, nanos, perSecond int64) (int64, bool) {
	total := wide.From(second).Mul(wide.From(perSecond)).Add(wide.From(nanos * perSecond / nanosPerSecond))
	return total.Int64(), total.IsInt64()
}
