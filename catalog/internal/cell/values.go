package cell

import (
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Value reads a value that is not NULL.
func (p *Parser) Value(c Column, v string) (out plan.Value, ok bool) {
	switch {
	case c.Type.HeldAsBytes():
		return plan.Value{Str: v}, c.Type.Kind != plan.JSON || jsontext.Valid(v)
	case c.Type.IsFloat():
		out.Float, ok = p.float(c, v)
	default:
		out.Int, ok = p.integer(c, trim(v))
		ok = ok && c.Type.Range().Has(out.Int)
	}
	return out, ok
}

// plain takes the marks out of a number. A column whose type was given has decimal commas only if the options say so.
func (p *Parser) plain(c Column, v string) string {
	as, exponent := c.As, ""
	if c.Dressed || as == 0 && v != "" && numberReadings(v) == 0 {
		if plain, allows := undress(v); allows&units != 0 || allows == percent && p.fractions != nil {
			if v = plain; allows == percent && *p.fractions {
				exponent = "e-2"
			}
		}
	}
	if as == 0 && v != "" {
		fits := numberReadings(v) & p.Allowed(true)
		as = fits & -fits
	}
	switch {
	case as&commas != 0:
		v = ungrouped(v, ',')
	case as&(point|pointInteger) != 0:
		v = ungrouped(v, '.')
	}
	return v + exponent
}

func (p *Parser) float(c Column, v string) (float64, bool) {
	if v = p.plain(c, trim(v)); c.Type.Kind == plan.Float32 {
		return spell.ParseFloat(v, 32)
	}
	if n, scale, ok := parseShort(v); ok {
		return float64(n) / powers[scale], true
	}
	return spell.ParseFloat(v, 64)
}

// integer reads a value of any type that is held as one.
func (p *Parser) integer(c Column, v string) (wide.Int, bool) {
	var n int64
	var ok bool
	switch c.Type.Kind {
	case plan.Bool:
		var yes bool
		if yes, ok = spell.ParseBool(v); yes {
			n = 1
		}
	case plan.Date:
		n, ok = p.moment(c, v)
		n = (n - (n%day+day)%day) / day
	case plan.Timestamp, plan.TimestampTZ:
		n, ok = p.moment(c, v)
	case plan.Time:
		n, ok = parseTime(v)
	case plan.UUID:
		return spell.ParseUUID(v)
	case plan.Interval:
		return spell.ParseInterval(v)
	case plan.Decimal:
		return spell.ParseDecimal(p.plain(c, v), int64(c.Type.Scale))
	default:
		return spell.ParseInteger(p.plain(c, v))
	}
	return wide.From(n), ok
}

// moment gives microseconds. In a column whose type was given, it takes no value that could be read in two ways.
func (p *Parser) moment(c Column, v string) (int64, bool) {
	as := c.As
	if as == 0 {
		fits := p.Fits(v, p.allowed&Temporal&^clock)
		if as = fits & -fits; as == dayFirst && fits&monthFirst != 0 || as&orders != 0 && c.Type.Kind == plan.TimestampTZ && fits&zoned == 0 {
			return 0, false
		}
	}
	switch as {
	case 0:
		return 0, false
	case formattedDate:
		return p.dates.Parse(v, "", 0)
	case formattedTimestamp:
		return p.timestamps.Parse(v, "", 0)
	}
	micros, traits := parseMoment(v, as)
	return micros, traits != 0
}

// Cells gives the text in a row, unless that is NULL. The text need last only until the next call.
type Cells func(row int) (text string, present bool)

// Build makes a host column. It gives nil if a value is not of the column's type.
func (p *Parser) Build(r memory.Reservation, c Column, rows int, cells Cells) (out *memory.Column, err error) {
	valid, err := r.Alloc(int64(rows))
	if err != nil {
		return nil, err
	}
	defer valid.Release()
	flags := valid.Bytes()
	switch {
	case c.Type.HeldAsBytes():
		out, err = recode.TextOf(r, int64(rows), func(row int64) string {
			v, present := cells(int(row))
			if flags[row] = 0; !present {
				return ""
			}
			flags[row] = 1
			return v
		})
	case c.As == Integer && c.Type.Kind == plan.Int64:
		out, err = fill(r, memory.I64, flags, cells, func(v string) (int64, bool) {
			if n, scale, ok := parseShort(v); ok {
				return n, scale == 0
			}
			n, ok := p.integer(c, trim(v))
			return n.Int64(), ok
		})
	case c.Type.Kind == plan.Date && c.As&orders != 0:
		out, err = fill(r, memory.I32, flags, cells, func(v string) (int32, bool) {
			days, _, ok := parseDate(trim(v), c.As)
			return int32(days), ok
		})
	case c.Type.Kind == plan.Float64:
		out, err = fill(r, memory.F64, flags, cells, func(v string) (float64, bool) {
			if n, scale, ok := parseShort(v); ok && c.As == Float {
				return float64(n) / powers[scale], true
			}
			return p.float(c, v)
		})
	case c.Type.Kind == plan.Float32:
		out, err = fill(r, memory.F32, flags, cells, func(v string) (float32, bool) {
			f, ok := p.float(c, v)
			return float32(f), ok
		})
	default:
		out, err = fill(r, memory.I128, flags, cells, func(v string) (wide.Int, bool) { return p.integer(c, trim(v)) })
	}
	if out != nil {
		out.Valid = valid.Retain()
	}
	return out, err
}

func fill[T any](r memory.Reservation, s memory.Storage, valid []byte, cells Cells, parse func(string) (T, bool)) (*memory.Column, error) {
	c, err := memory.NewColumn(r, s, int64(len(valid)))
	if err != nil {
		return nil, err
	}
	values := memory.View[T](c.Data)
	for row := range values {
		v, ok := cells(row)
		if valid[row] = 0; !ok {
			continue
		}
		if values[row], ok = parse(v); !ok {
			c.Release()
			return nil, nil
		}
		valid[row] = 1
	}
	return c, nil
}
