package functions

import (
	"time"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

// A datePart is a field of a moment: a function of its own, and a word that date_part, date_trunc and date_diff take.
type datePart struct {
	functions  string // its names as a function, which are also words for it
	doc        string
	ofMoment   func(moment *plan.Expr) *plan.Expr
	ofInterval func(span intervalFields) *plan.Expr // nil if an interval has no such part
	// ofInstant is set if the part of an instant is not that of its wall time.
	ofInstant func(instant *plan.Expr, z timeZone) *plan.Expr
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
	count := func(micros *plan.Expr) *plan.Expr {
		if within == calendar.Day {
			return quo(micros, num(unit))
		}
		return quo(rem(micros, num(within)), num(unit))
	}
	return datePart{
		functions: name, doc: doc, micros: unit,
		ofMoment:   func(m *plan.Expr) *plan.Expr { return count(timeOf(m)) },
		ofInterval: func(s intervalFields) *plan.Expr { return count(s.micros) },
	}
}

// offsetPart is a field of a zone's offset, which only an instant has.
func offsetPart(name, doc string, field func(seconds *plan.Expr) *plan.Expr) datePart {
	return datePart{
		functions: name, doc: doc,
		ofMoment:  func(m *plan.Expr) *plan.Expr { return times(m, num(0)) },
		ofInstant: func(instant *plan.Expr, z timeZone) *plan.Expr { return field(z.offset(instant)) },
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
			ofMoment:   dayInMonth,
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
			ofMoment: secondsSinceEpoch, ofInterval: intervalFields.seconds,
			ofInstant: func(instant *plan.Expr, _ timeZone) *plan.Expr { return secondsSinceEpoch(instant) }},
		{functions: "julian", doc: "The Julian day, with the time as its fraction.", micros: calendar.Day,
			ofMoment: func(m *plan.Expr) *plan.Expr {
				fraction := ratio(plan.Cast(timeOf(m), double), float(float64(calendar.Day)))
				return plus(fraction, plan.Cast(plus(dayOf(m), num(julianEpoch)), double))
			}},
		offsetPart("timezone", "The seconds that the session's zone is ahead of UTC. Given a zone first, as by `x AT TIME ZONE zone`: "+
			"what its clocks show at an instant, or the instant at which they show a timestamp.",
			func(seconds *plan.Expr) *plan.Expr { return seconds }),
		offsetPart("timezone_hour", "The hours of the session's offset.", func(seconds *plan.Expr) *plan.Expr { return quo(seconds, num(3600)) }),
		offsetPart("timezone_minute", "The minutes of the session's offset.", func(seconds *plan.Expr) *plan.Expr {
			return rem(quo(seconds, num(60)), num(60))
		}),
	}
}

// julianEpoch is the Julian day of 1970-01-01.
const julianEpoch = 2440588

func secondsSinceEpoch(moment *plan.Expr) *plan.Expr {
	if moment.Type == date {
		return plan.Cast(times(moment, num(secondsPerDay)), double)
	}
	return ratio(plan.Cast(retype(moment, bigint), double), float(1e6))
}

func init() {
	for _, p := range allDateParts() {
		o := takes(anyKind).gives(p.ofMoment(zero(date)).Type.Kind)
		plain := o.expands(func(e *plan.Expr) *plan.Expr { return p.ofMoment(e.Args[0]) })
		f := dates.declare(p.functions, p.doc, plain.over(momentKinds...)...)
		if p.ofInstant == nil {
			f.also(onWall(o.result, plain.expand))
		} else {
			f.also(o.zoned(func(e *plan.Expr, z timeZone) *plan.Expr { return p.ofInstant(e.Args[0], z) }).over(plan.TimestampTZ)...)
		}
		if p.isOfClock() || p.ofInstant != nil {
			f.also(plain.over(plan.Time)...)
		}
		if p.ofInterval != nil {
			f.also(o.expands(func(e *plan.Expr) *plan.Expr { return p.ofInterval(fieldsOf(e.Args[0])) }).over(plan.Interval)...)
		}
		for _, name := range f.names {
			dateParts[name] = &p
		}
	}
	dateParts["dow"], dateParts["doy"], dateParts["jd"] = dateParts["dayofweek"], dateParts["dayofyear"], dateParts["julian"]
	for _, unit := range calendar.Units {
		for _, word := range unit.Words {
			dateParts[word] = dateParts[unit.Words[0]]
		}
	}
}
