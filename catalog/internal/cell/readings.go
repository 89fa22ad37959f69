package cell

import (
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
)

// Readings is a set of ways to read a value. Any value is also text, which is the empty set.
type Readings uint64

// The readings, the most preferred first.
const (
	formattedDate Readings = 1 << iota
	formattedTimestamp
	Bool
	Integer
	Huge
	Float
	pointInteger // 1,234
	point        // 1,234.5
	commaInteger // 1.234
	comma        // 1.234,5
	clock
	yearFirst
	dayFirst
	monthFirst

	// These say more of the last three.

	dateOnly
	local
	zoned

	// These say more of numbers.

	bare     // it needs no undressing
	enclosed // a whole number such as (12) or 12-
	percent
	firstUnit // and a bit for each of the others. A number without a unit has them all
)

// Sets of readings.
const (
	orders   = yearFirst | dayFirst | monthFirst
	moments  = orders | dateOnly | local | zoned
	points   = Float | pointInteger | point
	commas   = commaInteger | comma
	numbers  = Integer | Huge | points | commas
	units    = firstUnit<<(len(signs)+len(measures)) - firstUnit
	dress    = bare | enclosed | percent | units
	Literal  = Integer | Huge | Float | bare
	Temporal = formattedDate | formattedTimestamp | clock | moments
	all      = Temporal | numbers | dress | Bool
)

// Parser reads values as some options say.
type Parser struct {
	dates, timestamps spell.Pattern
	allowed           Readings
	fractions         *bool // whether 25% is 0.25
	strict            bool
}

// NewParser fails if a format is not valid.
func NewParser(o reading.Options) (p *Parser, err error) {
	p = &Parser{allowed: all &^ (formattedDate | formattedTimestamp), fractions: o.PercentAsFraction, strict: o.Strict}
	if o.Strict && o.Format == reading.JSON {
		p.allowed &^= Temporal
	}
	if p.dates, err = p.compile(o.DateFormat, formattedDate); err != nil {
		return nil, err
	}
	if p.timestamps, err = p.compile(o.TimestampFormat, formattedTimestamp); err != nil {
		return nil, err
	}
	switch o.DecimalMark {
	case ',':
		p.allowed &^= points
	case '.':
		p.allowed &^= commas
	}
	return p, nil
}

// compile also lets a format settle the order of day and month in the columns that it does not fit.
func (p *Parser) compile(format string, as Readings) (spell.Pattern, error) {
	if format == "" {
		return "", nil
	}
	pattern, err := spell.Compile(format)
	if err != nil {
		return "", fault.New(fault.Query, "the format '%s' is not valid: %w", format, err)
	} else if _, named := pattern.Zoned(); named {
		return "", fault.New(fault.Unsupported, "%%Z in the format '%s' is not supported; read the column as VARCHAR, and use strptime", format)
	}
	p.allowed |= as
	bare := strings.ReplaceAll(format, "%-", "%")
	if day, month := strings.Index(bare, "%d"), strings.Index(bare, "%m"); day == 0 && month > 0 {
		p.allowed &^= monthFirst
	} else if month == 0 && day > 0 {
		p.allowed &^= dayFirst
	}
	return pattern, nil
}

// Allowed is what a column may be before any value is seen. Where commas separate the columns, a value such as "1,2" is more
// likely a list than a number.
func (p *Parser) Allowed(commasSeparate bool) Readings {
	if commasSeparate && p.allowed&points != 0 {
		return p.allowed &^ commas
	}
	return p.allowed
}

// Fits gives those of some readings that a value has.
func (p *Parser) Fits(v string, among Readings) (fits Readings) {
	if v = trim(v); v == "" {
		return 0
	}
	if among&numbers != 0 {
		if fits = numberReadings(v); fits != 0 {
			fits |= bare | units
		}
	}
	if fits == 0 && among&orders != 0 {
		fits = momentReadings(v, among)
	}
	if fits == 0 && among&clock != 0 {
		if _, ok := parseTime(v); ok {
			fits = clock
		}
	}
	if fits == 0 && among&Bool != 0 && (strings.EqualFold(v, "true") || strings.EqualFold(v, "false")) {
		fits = Bool
	}
	if fits == 0 && among&(units|percent) != 0 {
		fits = dressedReadings(v)
	}
	if among&formattedDate != 0 {
		if _, ok := p.dates.Parse(v, "", 0); ok {
			fits |= formattedDate
		}
	}
	if among&formattedTimestamp != 0 {
		if _, ok := p.timestamps.Parse(v, "", 0); ok {
			fits |= formattedTimestamp
		}
	}
	return Both(fits, among)
}

// Both is the readings of a column that has the values of two others.
func Both(a, b Readings) Readings {
	if a &= b; a&numbers == 0 || a&(bare|percent|units) == 0 {
		a &^= numbers | dress
	}
	if a&orders == 0 || a&(local|zoned) == 0 {
		return a &^ moments
	}
	return a
}

func trim(v string) string {
	for v != "" && v[0] == ' ' {
		v = v[1:]
	}
	for v != "" && v[len(v)-1] == ' ' {
		v = v[:len(v)-1]
	}
	return v
}
