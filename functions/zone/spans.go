package zone

// Spans is one zone's rules as a client gives them, so that its answers do not depend on this machine's zone files.
// Each span takes 24 little-endian bytes: the second at which it starts (8), the seconds that its clocks are ahead of
// UTC (4), how many of those are daylight saving (4), and its abbreviation, padded with zeros (8). The spans ascend, and
// the first stands for all earlier time too. With none, the zone is UTC.
type Spans string

const (
	spanSize = 3 * word
	// farthest bounds a span's offset and saving, whatever its bytes say.
	farthest = 2 * 86400
)

// Count is the number of spans.
func (s Spans) Count() int64 { return int64(len(s) / spanSize) }

// word is 0 for a span that does not exist.
func (s Spans) word(span, number int64) int64 {
	if span < 0 || span >= s.Count() {
		return 0
	}
	return Table(s).word(span*spanSize + number*word)
}

// At is the span that has an instant, in seconds.
func (s Spans) At(second int64) (span int64) {
	for left := s.Count(); left > 1; left -= left / 2 {
		if Table(s).word((span+left/2)*spanSize) <= second {
			span += left / 2
		}
	}
	return span
}

// Offset is the seconds that a span's clocks are ahead of UTC.
func (s Spans) Offset(span int64) int64 { return int64(int32(s.word(span, 1))) % farthest }

// Saving is the part of Offset that is daylight saving.
func (s Spans) Saving(span int64) int64 { return s.word(span, 1) >> 32 % farthest }

// Name is a span's abbreviation. It ends at the first byte that is zero or not ASCII.
func (s Spans) Name(span int64) string {
	if span < 0 || span >= s.Count() {
		return UTC
	}
	name, size := string(s[span*spanSize+2*word:][:word]), 0
	for size < word && int8(name[size]) > 0 {
		size++
	}
	return name[:size]
}

// Showing is the first and the last span whose clocks show a second. Both are -1 if the clocks skip it.
func (s Spans) Showing(wall int64) (first, last int64) {
	first, last = -1, -1
	for span := s.At(wall - farthest); span == 0 || span < s.Count() && s.word(span, 0) <= wall+farthest; span++ {
		instant := wall - s.Offset(span)
		if (span == 0 || s.word(span, 0) <= instant) && (span+1 >= s.Count() || instant < s.word(span+1, 0)) {
			if last = span; first < 0 {
				first = span
			}
		}
	}
	return first, last
}

// OffsetLike is the seconds to take from a wall time that was reached by moving an instant. A time that is shown twice
// keeps the instant's daylight saving. One that is skipped moves past the gap if the instant had daylight saving, and
// otherwise back before it.
func (s Spans) OffsetLike(wall, instant int64) (int64, bool) {
	first, last := s.Showing(wall)
	if first >= 0 && first == last {
		return s.Offset(first), true
	}
	saving := s.Saving(s.At(instant))
	if first >= 0 {
		if s.Saving(first) == saving {
			return s.Offset(first), true
		}
		return s.Offset(last), s.Saving(last) == saving
	}
	if saving == 0 {
		next, _ := s.Showing(wall + 3600)
		saving = -s.Saving(next)
	}
	first, last = s.Showing(wall + saving)
	return s.Offset(first) - saving, first >= 0 && first == last
}
