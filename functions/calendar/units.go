package calendar

import "strings"

// Unit is a unit that intervals are written in. Just one of Months, Days and Micros is set.
type Unit struct {
	// Words are its spellings in lower case, the usual one first.
	Words                []string
	Months, Days, Micros int64
}

// Units are all the units. Callers must not change them.
var Units = []Unit{
	{Words: strings.Fields("millennium millennia millenniums millenium mil mils"), Months: 12000},
	{Words: strings.Fields("century centuries cent c"), Months: 1200},
	{Words: strings.Fields("decade decades dec decs"), Months: 120},
	{Words: strings.Fields("year years yr yrs y"), Months: 12},
	{Words: strings.Fields("quarter quarters"), Months: 3},
	{Words: strings.Fields("month months mon mons"), Months: 1},
	{Words: strings.Fields("week weeks w weekofyear"), Days: 7},
	{Words: strings.Fields("day days d dayofmonth"), Days: 1},
	{Words: strings.Fields("hour hours hr hrs h"), Micros: Hour},
	{Words: strings.Fields("minute minutes min mins m"), Micros: Minute},
	{Words: strings.Fields("second seconds sec secs s"), Micros: Second},
	{Words: strings.Fields("millisecond milliseconds ms msec msecs msecond mseconds"), Micros: Millisecond},
	{Words: strings.Fields("microsecond microseconds us usec usecs usecond useconds"), Micros: 1},
}
