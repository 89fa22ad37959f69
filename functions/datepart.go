package functions

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// A datePart is a field of a moment: a function of its own, and a word that date_part, date_trunc and date_diff take.
type datePart struct {
	functions  string // its names as a function, which are also words for it
	doc        string
	ofMoment   func(moment *plan.Expr) *plan.Expr
	ofInterval func(span intervalFields) *plan.Expr // nil if an interval has no such part
	// The part's unit is a number of months or of microseconds. It has neither if it is no unit.
	months, micros int64
	// start and ordinal replace the usual way to truncate a moment to the unit, and to number the unit that it is in.
	start, ordinal func(moment *plan.Expr) *plan.Expr
}

// dateParts holds each part under every word for it.
var dateParts = map[string]*datePart{}

func dayOfYear(moment *plan.Expr) *plan.Expr {
	return plus(minus(dayOf(moment), monthStart.of(bigint, times(yearOf(moment), num(12)))), num(1))
}

func mondayOf(moment *plan.Expr) *plan.Expr {
	return minus(dayOf(moment), weekdayOf(moment, time.Monday))
}

// An ISO week belongs to the year that has its Thursday.
func thursdayOf(moment *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpAdd, date, mondayOf(moment), num(3))
}
func isoYearOf(moment *plan.Expr) *plan.Expr { return yearOf(thursdayOf(moment)) }
func isoWeekOf(moment *plan.Expr) *plan.Expr {
	return quo(plus(dayOfYear(thursdayOf(moment)), num(6)), num(7))
}

// spanOfYears is a century or a millennium, of which there is no number 0.
func spanOfYears(name, doc string, years int64) datePart {
	return datePart{
		functions: name, doc: doc, months: 12 * years,
		ofInterval: func(s intervalFields) *plan.Expr { return quo(s.months, num(12*years)) },
		ofMoment: func(m *plan.Expr) *plan.Expr {
			year := yearOf(m)
			return when(versusZero(plan.OpGt, year), plus(quo(minus(year, num(1)), num(years)), num(1)), minus(quo(year, num(years)), num(1)))
		},
	}
}

// clockPart counts units within a longer one.
func clockPart(name, doc string, unit, within int64) datePart {
	return datePart{
		functions: name, doc: doc, micros: unit,
		ofMoment: func(m *plan.Expr) *plan.Expr { return quo(rem(timeOf(m), num(within)), num(unit)) },
		ofInterval: func(s intervalFields) *plan.Expr {
			if within == calendar.Day {
				return quo(s.micros, num(unit))
			}
			return quo(rem(s.micros, num(within)), num(unit))
		},
	}
}

func allDateParts() []datePart {
	return []datePart{
		spanOfYears("millennium", "The millennium; the third began in 2001.", 1000),
		spanOfYears("century", "The century; the 21st began in 2001.", 100),
		{functions: "decade", doc: "The year divided by 10.", months: 120,
			ofMoment:   func(m *plan.Expr) *plan.Expr { return quo(yearOf(m), num(10)) },
			ofInterval: func(s intervalFields) *plan.Expr { return quo(s.months, num(120)) }},
		{functions: "year", doc: "The year.", months: 12, ofMoment: yearOf,
			ofInterval: func(s intervalFields) *plan.Expr { return quo(s.months, num(12)) }},
		{functions: "quarter", doc: "The quarter, from 1 to 4.", months: 3,
			ofMoment:   func(m *plan.Expr) *plan.Expr { return quo(plus(monthOf(m), num(2)), num(3)) },
			ofInterval: func(s intervalFields) *plan.Expr { return plus(quo(rem(s.months, num(12)), num(3)), num(1)) }},
		{functions: "month", doc: "The month, from 1 to 12.", months: 1, ofMoment: monthOf,
			ofInterval: func(s intervalFields) *plan.Expr { return rem(s.months, num(12)) }},
		{functions: "day, dayofmonth", doc: "The day of the month.", micros: calendar.Day,
			ofMoment:   func(m *plan.Expr) *plan.Expr { return dayOfMonth.of(bigint, dayOf(m)) },
			ofInterval: func(s intervalFields) *plan.Expr { return retype(s.days, bigint) }},
		{functions: "dayofweek, weekday", doc: "The day of the week, from 0 on Sunday.", micros: calendar.Day,
			ofMoment: func(m *plan.Expr) *plan.Expr { return weekdayOf(m, time.Sunday) }},
		{functions: "isodow", doc: "The day of the week, from 1 on Monday.", micros: calendar.Day,
			ofMoment: func(m *plan.Expr) *plan.Expr { return plus(weekdayOf(m, time.Monday), num(1)) }},
		{functions: "dayofyear", doc: "The day of the year, from 1.", micros: calendar.Day, ofMoment: dayOfYear},
		{functions: "week, weekofyear", doc: "The ISO week.", micros: 7 * calendar.Day, ofMoment: isoWeekOf, start: mondayOf},
		{functions: "yearweek", doc: "The ISO year times 100, plus the ISO week.", micros: 7 * calendar.Day, start: mondayOf,
			ofMoment: func(m *plan.Expr) *plan.Expr {
				year, week := isoYearOf(m), isoWeekOf(m)
				return plus(times(year, num(100)), when(versusZero(plan.OpGt, year), week, minus(num(0), week)))
			}},
		{functions: "isoyear", doc: "The year that the ISO week belongs to.", months: 12, ofMoment: isoYearOf, ordinal: isoYearOf,
			start: func(m *plan.Expr) *plan.Expr { return minus(mondayOf(m), times(minus(isoWeekOf(m), num(1)), num(7))) }},
		{functions: "era", doc: "1 from the year 1 on, and 0 before.",
			ofMoment: func(m *plan.Expr) *plan.Expr { return oneIf(versusZero(plan.OpGt, yearOf(m))) }},
		clockPart("hour", "The hour.", calendar.Hour, calendar.Day),
		clockPart("minute", "The minute.", calendar.Minute, calendar.Hour),
		clockPart("second", "The whole seconds.", calendar.Second, calendar.Minute),
		clockPart("millisecond", "The seconds, as whole milliseconds.", calendar.Millisecond, calendar.Minute),
		clockPart("microsecond", "The seconds, as microseconds.", 1, calendar.Minute),
		{functions: "epoch", doc: "Seconds since 1970, or in an interval.", micros: calendar.Second,
			ofMoment: secondsSinceEpoch, ofInterval: intervalFields.seconds},
	}
}

func secondsSinceEpoch(moment *plan.Expr) *plan.Expr {
	if moment.Type == date {
		return plan.Cast(times(moment, num(calendar.Day/calendar.Second)), double)
	}
	return ratio(plan.Cast(retype(moment, bigint), double), float(1e6))
}

func init() {
	for _, p := range allDateParts() {
		o := takes(anyKind).gives(p.ofMoment(zero(date)).Type.Kind)
		f := dates.declare(p.functions, p.doc, o.expands(func(e *plan.Expr) *plan.Expr { return p.ofMoment(e.Args[0]) }).over(momentKinds...)...)
		if p.ofInterval != nil {
			f.also(o.expands(func(e *plan.Expr) *plan.Expr { return p.ofInterval(fieldsOf(e.Args[0])) }).over(plan.Interval)...)
		}
		for _, name := range f.names {
			dateParts[name] = &p
		}
	}
	dateParts["dow"], dateParts["doy"] = dateParts["dayofweek"], dateParts["dayofyear"]
	for _, unit := range calendar.Units {
		for _, word := range unit.Words {
			dateParts[word] = dateParts[unit.Words[0]]
		}
	}

	dates.declare("date_part, datepart", "The part that a constant word names, such as `'year'`; `extract(year FROM x)` is the same.",
		takes(plan.String, plan.Date).binds(bindDatePart), takes(plan.String, plan.Timestamp).binds(bindDatePart),
		takes(plan.String, plan.Interval).binds(bindDatePart))
	dates.declare("date_trunc, datetrunc", "The start of the unit that a constant word names, such as `'month'`.",
		takes(plan.String, anyKind).gives(plan.Timestamp).binds(bindUnit).expands(truncateMoment).over(momentKinds...)...)
	dates.declare("date_diff, datediff", "How many starts of a unit lie between two moments; for weeks, how many whole ones.",
		takes(plan.String, anyKind, anyKind).gives(plan.Int64).binds(bindUnit).expands(countBoundaries).over(momentKinds...)...)
}

// partOf is the part that a call's first argument names.
func partOf(e *plan.Expr) (*datePart, error) {
	word := e.Args[0]
	if !isLiteral(word) {
		return nil, fault.New(fault.Unsupported, "the first argument of %s must be a constant word, such as 'month'", e.Name)
	}
	p := dateParts[strings.ToLower(word.Value.Str)]
	if p == nil {
		return nil, fault.New(fault.Query, "no date part %q%s", word.Value.Str, suggest(word.Value.Str, slices.Collect(maps.Keys(dateParts))))
	}
	return p, nil
}

func bindDatePart(e *plan.Expr) (*plan.Expr, error) {
	p, err := partOf(e)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(p.functions, ",")
	return Bind(name, e.Args[1:], 0)
}

func bindUnit(e *plan.Expr) (*plan.Expr, error) {
	p, err := partOf(e)
	if err == nil && p.months == 0 && p.micros == 0 {
		err = fault.New(fault.Query, "%s needs a unit of time, such as 'month', and %q is not one", e.Name, e.Args[0].Value.Str)
	}
	return e, err
}

// unitNumber numbers the unit that a moment is in. Units longer than a year are counted toward the year 0.
func (p *datePart) unitNumber(moment *plan.Expr) *plan.Expr {
	switch {
	case p.ordinal != nil:
		return p.ordinal(moment)
	case p.months >= 12:
		return quo(yearOf(moment), num(p.months/12))
	case p.months > 0:
		return floorDiv(monthNumber(moment), p.months)
	case p.micros == calendar.Day:
		return dayOf(moment)
	}
	return floorDiv(plan.Cast(moment, timestamp), p.micros)
}

func truncateMoment(e *plan.Expr) *plan.Expr {
	p, _ := partOf(e)
	moment := e.Args[1]
	switch {
	case p.start != nil:
		return midnightOf(p.start(moment))
	case p.months > 0:
		return midnightOf(monthStart.of(bigint, times(p.unitNumber(moment), num(p.months))))
	}
	return plan.Call(plan.OpMul, timestamp, p.unitNumber(moment), num(p.micros))
}

func countBoundaries(e *plan.Expr) *plan.Expr {
	p, _ := partOf(e)
	from, to := e.Args[1], e.Args[2]
	switch {
	case p.micros > calendar.Day:
		return quo(minus(dayOf(to), dayOf(from)), num(p.micros/calendar.Day))
	case p.months > 0 && p.months < 12:
		return minus(quo(monthNumber(to), num(p.months)), quo(monthNumber(from), num(p.months)))
	}
	return minus(p.unitNumber(to), p.unitNumber(from))
}
