package zone

import (
	"encoding/binary"
	"unsafe"

	"github.com/gqe/gqe/functions/calendar"
)

// Table holds the rules of some zones, in little-endian words of 8 bytes. First comes a count of names; then each name,
// sorted, in lower case and padded with zeros, with the position of its rules. Rules are a count of changes, and then
// the changes: a word each, with the second at which it happens above the offset that it brings.
type Table string

const (
	word        = 8
	longestName = 32
	entrySize   = longestName + word
	offsetBits  = 24
	// longAgo is the second of each zone's first change, which stands for all earlier time too.
	longAgo = -1 << 36
	// By cycleStart every zone follows a recurring rule. The 28 years from then have every calendar that a year can have,
	// so any later year is looked up as its like among them.
	cycleStart  = 2101
	cycleEnd    = cycleStart + 28
	cycleEndDay = 58074 // the first of that year
)

func (t Table) word(at int64) int64 {
	text := string(t[at : at+word])
	return int64(binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), word)))
}

// Find is the position of a zone's rules, given its name in either case.
func (t Table) Find(name string) (int64, bool) {
	if len(name) > longestName {
		return 0, false
	}
	var key [longestName]byte
	for i := range len(name) {
		if key[i] = name[i]; key[i]-'A' < 26 {
			key[i] += 'a' - 'A'
		} else if key[i] == 0 {
			return 0, false
		}
	}
	for low, high := int64(0), t.word(0); low < high; {
		middle := (low + high) / 2
		at := word + middle*entrySize
		switch stored := string(t[at : at+longestName]); {
		case stored == string(key[:]):
			return t.word(at + longestName), true
		case stored < string(key[:]):
			low = middle + 1
		default:
			high = middle
		}
	}
	return 0, false
}

// Offset is how many seconds the clocks of the zone at a position are ahead of UTC, at an instant in microseconds.
func (t Table) Offset(position, instant int64) int64 { return t.search(position, instant, 0) }

// WallOffset is Offset for what the zone's clocks show. As in ICU, a time that they skip has the offset from before the
// change, and one that they show twice has the offset from after it.
func (t Table) WallOffset(position, wall int64) int64 { return t.search(position, wall, -1) }

// Change is the seconds to add to an instant, which is whole days from another, to give it the other's time of day.
// If the clocks skip that time, it leads to the later of the two instants that could be meant.
func (t Table) Change(position, from, to int64) int64 {
	const day = calendar.Day / calendar.Second
	offset := t.Offset(position, to)
	change := (t.Offset(position, from) - offset) % day
	if change < 0 && (t.Offset(position, to+change*calendar.Second)-offset)%day != 0 {
		return 0
	}
	return change
}

func offsetOf(change int64) int64 { return change << (64 - offsetBits) >> (64 - offsetBits) }

// search finds the last change that is not after a moment. wallMask is all ones to time changes by the new clocks.
func (t Table) search(position, micros, wallMask int64) int64 {
	if position == 0 {
		return 0 // what is left in a row whose name was NULL or not found
	}
	second := intoCycle(calendar.FloorDiv(micros, calendar.Second))
	at := position + word
	for left := t.word(position); left > 1; left -= left / 2 {
		step := left / 2 * word
		change := t.word(at + step)
		at += step &^ ((second - change>>offsetBits - offsetOf(change)&wallMask) >> 63)
	}
	return offsetOf(t.word(at))
}

func intoCycle(second int64) int64 {
	const day = calendar.Day / calendar.Second
	if second < cycleEndDay*day {
		return second
	}
	year, _, _ := calendar.Civil(int32(second / day))
	january, march := calendar.MonthStart(int64(year)*12), calendar.MonthStart(int64(year)*12+2)
	for like := int64(cycleStart * 12); ; like += 12 {
		if shift := january - calendar.MonthStart(like); shift%7 == 0 && shift == march-calendar.MonthStart(like+2) {
			return second - shift*day
		}
	}
}
