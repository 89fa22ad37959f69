package spell

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// ParseInterval reads amounts with units, such as "1 year 2.5 days", then perhaps a time such as "-01:30:00", or "ago".
// A number alone is seconds.
func ParseInterval(text string) (wide.Int, bool) {
	s := scan(text)
	s.take("@")
	var total span
	for first := true; first || s != ""; first = false {
		s.skipSpaces()
		if !first && s.is("ago") {
			total = span{total.months.Neg(), total.days.Neg(), total.micros.Neg()}
			break
		}
		sign := int64(1)
		if s.take("-") {
			sign = -1
		}
		whole, ok := s.number(18)
		if !ok {
			return wide.Int{}, false
		}
		if s.peek() == ':' {
			rest, ok := s.afterHours()
			if !ok || s != "" && s.peek() != ' ' {
				return wide.Int{}, false
			}
			total.micros = total.micros.Add(product(sign*whole, calendar.Hour)).Add(wide.From(sign * rest))
			break
		}
		fraction := s.millionths()
		s.skipSpaces()
		unit, ok := calendar.Unit{Micros: calendar.Second}, true
		if !first || s != "" {
			unit, ok = s.unit()
		}
		if !ok {
			return wide.Int{}, false
		}
		total.add(unit, sign*whole, sign*fraction)
	}
	return plan.IntervalValue(int32(total.months.Lo), int32(total.days.Lo), total.micros.Int64()).Int,
		wide.Range32.Has(total.months) && wide.Range32.Has(total.days) && total.micros.IsInt64()
}

func (s *scanner) unit() (calendar.Unit, bool) {
	n := 0
	for (*s)[n:].peek()|0x20-'a' < 26 {
		n++
	}
	word := (*s)[:n]
	*s = (*s)[n:]
	for _, unit := range calendar.Units {
		for _, w := range unit.Words {
			if word.is(w) {
				return unit, true
			}
		}
	}
	return calendar.Unit{}, false
}

// A span is an interval whose fields may not fit yet.
type span struct{ months, days, micros wide.Int }

func product(a, b int64) wide.Int { return wide.From(a).Mul(wide.From(b)) }

// add adds whole units and millionths of one. A fraction is kept in the next smaller field, and no further.
func (t *span) add(unit calendar.Unit, whole, millionths int64) {
	const one = 1000000
	rounded := func(v int64) int64 { return (v + one/2*(v>>63|1)) / one }
	var months, days, micros int64
	switch {
	case unit.Months >= 12:
		months = rounded(millionths * unit.Months)
	case unit.Months > 0:
		months, days = millionths*unit.Months/one, rounded(millionths*unit.Months%one*calendar.DaysPerMonth)
	case unit.Days > 0:
		days, micros = millionths*unit.Days/one, millionths*unit.Days%one*(calendar.Day/one)
	case unit.Micros > 1:
		micros = rounded(millionths * unit.Micros)
	}
	t.months = t.months.Add(product(whole, unit.Months)).Add(wide.From(months))
	t.days = t.days.Add(product(whole, unit.Days)).Add(wide.From(days))
	t.micros = t.micros.Add(product(whole, unit.Micros)).Add(wide.From(micros))
}
