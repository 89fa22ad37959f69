package calendar

import "math"

// Lengths of time in microseconds.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// DaysPerMonth is what a month counts for in an interval.
const DaysPerMonth = 30

const (
	daysPerEra = 146097 // in 400 years
	epochDay   = 719468 // 1970-01-01, counted from 0000-03-01
)

// Civil splits a number of days since 1970-01-01. The method is Neri and Schneider's: years start in March, so that the
// leap day comes last. Taking out whole eras first keeps all else within 32 unsigned bits.
func Civil(days int32) (year, month, day int32) {
	era := days / daysPerEra
	n := 4*uint32(days-era*daysPerEra+epochDay) + 3
	inCentury := n%daysPerEra | 3
	inYear := inCentury % 1461 / 4
	year = era*400 + int32(n/daysPerEra*100+inCentury/1461)
	month, day = int32((5*inYear+461)/153), int32((5*inYear+461)%153/5+1)
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// MonthStart is the first day of a month, counted in months from January of the year 0.
func MonthStart(months int64) int64 {
	era := FloorDiv(months-2, 4800)
	inEra := months - 2 - era*4800
	year, month := inEra/12, inEra%12
	return era*daysPerEra + year*365 + year/4 - year/100 + (153*month+2)/5 - epochDay
}

// Date is the day number of a date, if there is such a day and DATE holds it as a finite one.
func Date(year, month, day int64) (int64, bool) {
	if year < math.MinInt32 || year > math.MaxInt32 || month < 1 || month > 12 || day < 1 || day > 31 {
		return 0, false
	}
	days := MonthStart(year*12+month-1) + day - 1
	return days, days < MonthStart(year*12+month) && days > -math.MaxInt32 && days < math.MaxInt32
}

// AddMonths moves a date by months, to the month's last day if it has too few.
func AddMonths(days int32, months int64) int64 {
	year, month, day := Civil(days)
	months += int64(year)*12 + int64(month) - 1
	return min(MonthStart(months)+int64(day), MonthStart(months+1)) - 1
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// FloorMod is the remainder of FloorDiv, which is never negative.
func FloorMod(a, b int64) int64 { return a%b + a%b>>63&b }
