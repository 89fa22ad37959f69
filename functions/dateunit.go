package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

// This file truncates to units of time, and counts them.

func init() {
	const instant = plan.TimestampTZ
	one := takes(plan.String, anyKind).binds(bindUnit)
	dates.declare("date_trunc, datetrunc", "The start of the unit that a word names, such as `'month'`.").
		also(one.gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr { return partOf(e).truncate(e.Args[1]) }).over(momentKinds...)...).
		also(one.zoned(func(e *plan.Expr, z timeZone) *plan.Expr { return partOf(e).truncateIn(z, e.Args[1]) }).over(instant)...).
		also(one.expands(truncateInterval).over(plan.Interval)...)

	counts := func(plain func(p *datePart, from, to *plan.Expr) *plan.Expr, zoned zonedExpansion) []overload {
		two := takes(plan.String, anyKind, anyKind).gives(plan.Int64).binds(bindUnit)
		return append(two.expands(func(e *plan.Expr) *plan.Expr {
			if e.Args[1].Type == timeOfDay {
				return plain(partOf(e), retype(e.Args[1], timestamp), retype(e.Args[2], timestamp))
			}
			return plain(partOf(e), e.Args[1], e.Args[2])
		}).over(plan.Date, plan.Timestamp, plan.Time), two.zoned(zoned).over(instant)...)
	}
	dates.declare("date_diff, datediff", "How many starts of a unit lie between two moments; for weeks, how many whole ones.",
		counts((*datePart).boundaries, boundariesInZone)...)
	dates.declare("date_sub, datesub", "How many whole units lie between two moments.", counts((*datePart).wholeUnits, wholeUnitsInZone)...)

	dates.declare("age", "The first moment less the second, in years, months, days and time. Given one, today's midnight less that.",
		takes(plan.Timestamp, plan.Timestamp).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			return signedSpan(e.Args[0], e.Args[1], age)
		}),
		takes(instant, instant).gives(plan.Interval).zoned(func(e *plan.Expr, z timeZone) *plan.Expr {
			return signedSpan(z.wall(e.Args[0]), z.wall(e.Args[1]), age)
		})).
		also(takes(anyKind).gives(plan.Interval).becomes(func(e *plan.Expr) *plan.Expr {
			today := plan.Cast(plan.Call(clockNow, timestampTZ), date)
			return plan.Call(e.Name, interval, plan.Cast(today, e.Args[0].Type), e.Args[0])
		}).over(plan.Timestamp, instant)...)

	intervals.declare("normalized_interval", "The same length, with a time under a day and under 30 days, neither negative.",
		takes(plan.Interval).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			f := fieldsOf(e.Args[0])
			days := plus(f.days, floorDiv(f.micros, calendar.Day))
			months := plus(f.months, floorDiv(days, calendar.DaysPerMonth))
			return intervalFields{months, floorMod(days, calendar.DaysPerMonth), floorMod(f.micros, calendar.Day)}.interval()
		}))
}

// isOfClock reports whether p is a unit shorter than a day.
func (p *datePart) isOfClock() bool { return p.micros > 0 && p.micros < calendar.Day }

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

func (p *datePart) truncate(moment *plan.Expr) *plan.Expr {
	switch {
	case p.start != nil:
		return midnightOf(p.start(moment))
	case p.months > 0:
		return midnightOf(monthStart.of(bigint, times(p.unitNumber(moment), num(p.months))))
	}
	return plan.Call(plan.OpMul, timestamp, p.unitNumber(moment), num(p.micros))
}

// truncateIn keeps the offset for units under an hour. For others, as in DuckDB, a start that the clocks show twice is the later.
func (p *datePart) truncateIn(z timeZone, instant *plan.Expr) *plan.Expr {
	if p.isOfClock() && p.micros < calendar.Hour {
		return plan.Call(plan.OpSub, timestampTZ, instant, floorMod(z.wall(instant), p.micros))
	}
	return z.instant(p.truncate(z.wall(instant)))
}

func truncateInterval(e *plan.Expr) *plan.Expr {
	p, f := partOf(e), fieldsOf(e.Args[1])
	whole := func(field *plan.Expr, unit int64) *plan.Expr { return minus(field, rem(field, num(unit))) }
	switch {
	case p.months > 0:
		f = intervalFields{whole(f.months, p.months), num(0), num(0)}
	case p.isOfClock():
		f.micros = whole(f.micros, p.micros)
	default:
		f.days, f.micros = whole(f.days, p.micros/calendar.Day), num(0)
	}
	return f.interval()
}

func (p *datePart) boundaries(from, to *plan.Expr) *plan.Expr {
	switch {
	case p.micros > calendar.Day:
		return quo(minus(dayOf(to), dayOf(from)), num(p.micros/calendar.Day))
	case p.months > 0 && p.months < 12:
		return minus(quo(monthNumber(to), num(p.months)), quo(monthNumber(from), num(p.months)))
	}
	return minus(p.unitNumber(to), p.unitNumber(from))
}

func boundariesInZone(e *plan.Expr, z timeZone) *plan.Expr {
	p, from, to := partOf(e), e.Args[1], e.Args[2]
	switch {
	case p.isOfClock():
		return quo(minus(p.truncateIn(z, to), p.truncateIn(z, from)), num(p.micros))
	case p == dateParts["yearweek"]:
		return quo(minus(mondayOf(z.wall(to)), mondayOf(z.wall(from))), num(7))
	}
	return p.boundaries(z.wall(from), z.wall(to))
}

func (p *datePart) wholeUnits(from, to *plan.Expr) *plan.Expr {
	if p.months == 0 && from.Type == date && !p.isOfClock() {
		return quo(minus(to, from), num(p.micros/calendar.Day))
	}
	from, to = plan.Cast(from, timestamp), plan.Cast(to, timestamp)
	if p.months == 0 {
		return quo(minus(to, from), num(p.micros))
	}
	first, last, sign := inOrder(from, to)
	guess := minus(monthNumber(last), monthNumber(first))
	return times(quo(notPast(guess, intervalFields{guess, num(0), num(0)}.addTo(first), last), num(p.months)), sign)
}

func wholeUnitsInZone(e *plan.Expr, z timeZone) *plan.Expr {
	p, from, to := partOf(e), e.Args[1], e.Args[2]
	if !p.isOfClock() || p.micros == calendar.Hour {
		// DuckDB counts these between whole milliseconds: it rounds the start down, and the end toward 1970.
		from = plan.Call(plan.OpSub, timestampTZ, from, floorMod(from, calendar.Millisecond))
		to = plan.Call(plan.OpSub, timestampTZ, to, rem(to, num(calendar.Millisecond)))
	}
	switch {
	case p.isOfClock():
		return quo(minus(to, from), num(p.micros))
	case p.months == 0:
		return quo(z.wholeDays(from, to), num(p.micros/calendar.Day))
	case p == dateParts["isoyear"]:
		return wholeISOYears(z.wall(from), z.wall(to))
	}
	guess := minus(monthNumber(z.wall(to)), monthNumber(z.wall(from)))
	return quo(notPast(guess, z.addMonths(from, guess), to), num(p.months))
}

// wholeISOYears steps by years that keep the week and its day. A week 53 that a year lacks is the next one's first, so the
// first guess may be two too far.
func wholeISOYears(from, to *plan.Expr) *plan.Expr {
	year := isoYearOf(from)
	within := minus(from, dateParts["isoyear"].truncate(from))
	count := minus(minus(isoYearOf(to), year), oneIf(test(plan.OpLt, to, from)))
	for range 2 {
		fourth := retype(plus(monthStart.of(bigint, times(plus(year, count), num(12))), num(3)), date) // always in week 1
		count = notPast(count, plan.Call(plan.OpAdd, timestamp, midnightOf(mondayOf(fourth)), within), to)
	}
	return count
}

// age subtracts field by field, and borrows a month of the length of the earlier moment's.
func age(from, to *plan.Expr) intervalFields {
	micros := minus(timeOf(to), timeOf(from))
	days := minus(minus(dayInMonth(to), dayInMonth(from)), oneIf(versusZero(plan.OpLt, micros)))
	borrowed, month := oneIf(versusZero(plan.OpLt, days)), monthNumber(from)
	return intervalFields{
		months: minus(minus(monthNumber(to), month), borrowed),
		days:   plus(days, times(borrowed, monthLength(month))),
		micros: floorMod(micros, calendar.Day),
	}
}
