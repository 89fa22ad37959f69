package clocktext

// The parts of a period.
const (
	Months = iota
	Weeks
	Days
	Nanos
)

var periodUnits = []struct {
	word        string
	part, worth int64
}{
	{"ns", Nanos, 1}, {"us", Nanos, 1e3}, {"ms", Nanos, 1e6}, {"mo", Months, 1}, {"s", Nanos, 1e9}, {"m", Nanos, 60e9}, {"h", Nanos, 3600e9},
	{"i", Nanos, 1}, {"d", Days, 1}, {"w", Weeks, 1}, {"q", Months, 3}, {"y", Months, 12},
}

// PeriodPart reads one part, with its sign, of a period such as "-1y2mo3h".
func PeriodPart(text string, part int64) (total int64, ok bool) {
	r, sign := reader{text: text, rigid: true}, int64(1)
	if !r.take('+') && r.take('-') {
		sign = -1
	}
	for r.text != "" {
		v, count := r.digits(longestNumber)
		unit := 0
		for unit < len(periodUnits) && !r.word(periodUnits[unit].word) {
			unit++
		}
		if count == 0 || unit == len(periodUnits) {
			return 0, false
		}
		if periodUnits[unit].part == part {
			total += v * periodUnits[unit].worth
		}
	}
	return sign * total, true
}
