package cell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/plan"
)

// Column is how a column's values are read.
type Column struct {
	Type plan.Type // not nested
	As   Readings  // one; or none, for text and for a Type that was given
	// Dressed is whether its numbers may have a unit, or another form of minus.
	Dressed bool
}

// Settle chooses among the readings of a column that has values. Where two disagree, the table's other columns decide. If
// they do not, doubt has the cause and the cure. A point is taken to be decimal, unless semicolons hint otherwise.
func (p *Parser) Settle(fits Readings, others []Readings, semicolons bool) (c Column, doubt string) {
	shown := func(this, that Readings) bool {
		return slices.ContainsFunc(others, func(r Readings) bool { return r&this != 0 && r&that == 0 })
	}
	switch first := fits & -fits; {
	case first&points != 0 && fits&commas != 0:
		if byPoint, byComma := shown(points, commas), shown(commas, points); byComma && !byPoint {
			fits &= commas
		} else if byPoint == byComma && (first != Float || semicolons) {
			doubt = "a number such as 1,234 or 1.234 may have a fraction or thousands, and no row shows which " +
				"(read_csv takes decimal_separator = ',' or '.')"
		}
	case first == dayFirst && fits&monthFirst != 0:
		if byDay, byMonth := shown(dayFirst, monthFirst), shown(monthFirst, dayFirst); byMonth && !byDay {
			fits &^= dayFirst
		} else if byDay == byMonth {
			doubt = "a date such as 03/04/2026 may have the day or the month first, and no row shows which " +
				"(read_csv and read_json take dateformat = '%d/%m/%Y' or '%m/%d/%Y')"
		}
	}
	switch {
	case fits&enclosed != 0:
		doubt = "a value such as (12) or 12- may be a negative number or a label, and no row shows which " +
			"(read_csv takes types = {'name': 'BIGINT'} or {'name': 'VARCHAR'})"
	case fits&percent != 0 && p.fractions == nil:
		doubt = "a value such as 25% may be meant as 0.25 or as 25 (read_csv takes percent_as_fraction = true or false)"
	}
	return Column{plan.Of(p.kindOf(fits)), fits & -fits, fits&numbers != 0 && fits&bare == 0}, doubt
}

func (p *Parser) kindOf(fits Readings) plan.Kind {
	switch first := fits & -fits; {
	case first == 0:
		return plan.String
	case first == Bool:
		return plan.Bool
	case fits&percent != 0 && p.fractions != nil && *p.fractions:
		return plan.Float64
	case first == Huge:
		return plan.Int128
	case first&(Integer|pointInteger|commaInteger) != 0:
		return plan.Int64
	case first&numbers != 0:
		return plan.Float64
	case first == clock:
		return plan.Time
	case first == formattedTimestamp:
		if hasZone, _ := p.timestamps.Zoned(); hasZone {
			return plan.TimestampTZ
		}
		return plan.Timestamp
	case first == formattedDate || fits&dateOnly != 0:
		return plan.Date
	case fits&zoned != 0:
		return plan.TimestampTZ
	}
	return plan.Timestamp
}

// Excerpt quotes the start of a value for a message.
func Excerpt(v string) string { return fmt.Sprintf("%.40q", v) }

// Distinct gives a name that is taken, in any case, a number after it.
func Distinct(names []string) []string {
	taken, out := map[string]bool{}, make([]string, len(names))
	next := map[string]int{}
	for i, name := range names {
		key := strings.ToLower(name)
		for out[i] = name; taken[strings.ToLower(out[i])]; out[i] = name + "_" + strconv.Itoa(next[key]) {
			next[key]++
		}
		taken[strings.ToLower(out[i])] = true
	}
	return out
}

// Mismatch ends a message about a value that is not of the type that was given for it.
func Mismatch(t plan.Type) string {
	if t.Kind == plan.Date || t.Kind == plan.Timestamp || t.Kind == plan.TimestampTZ {
		return "not clearly a " + t.String() + "; give dateformat or timestampformat, or another type"
	}
	return "no " + t.String() + "; mend it, or give another type or the option ignore_errors"
}

// Field describes a column, which cannot be read if there is a doubt.
func Field(name string, t plan.Type, doubt string) plan.Field {
	if doubt != "" {
		return plan.Field{Name: name, Type: plan.Of(plan.Opaque), Reason: doubt}
	}
	return plan.Field{Name: name, Type: t}
}
