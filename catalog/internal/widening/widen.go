package widening

import (
	"math/big"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

const microsPerDay = 86400e6

// Common is the type that holds the values of both, if there is one. It may fail to hold a few extreme ones, which Column reports.
func Common(a, b plan.Type) (plan.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b || a.Kind == plan.Null || a.Kind == plan.Date && b.Kind == plan.Timestamp:
		return b, true
	case a.Kind == plan.String && b.Kind == plan.JSON:
		return a, true
	case (a.IsInteger() || a.IsFloat()) && b.IsFloat(): // pandas saves integers as floats when one is missing
		return plan.Of(plan.Float64), true
	case a.IsExact() && b.IsExact():
		t, ok := functions.CommonType(a, b)
		return t, ok && t.IsExact() && holds(t, a) && holds(t, b)
	}
	return plan.Type{}, false
}

func holds(to, from plan.Type) bool {
	if to.Scale < from.Scale {
		return false
	}
	scaled, ok := from.Range().Mul(wide.Point(wide.Pow10(int(to.Scale - from.Scale))))
	return ok && scaled.Within(to.Range())
}

// Keeps reports whether both types hold a value as the same integer, float or bytes.
func Keeps(from, to plan.Type) bool {
	return from == to || from.IsExact() && to.IsExact() && from.Scale == to.Scale || from.IsFloat() || from.HeldAsBytes()
}

// integer converts between two types that are held as integers. It keeps their order.
func integer(v wide.Int, from, to plan.Type) (wide.Int, bool) {
	factor := wide.Pow10(int(to.Scale - from.Scale))
	if from.Kind == plan.Date {
		if from.InfiniteName(v.Int64()) != "" {
			if v.Hi < 0 {
				return to.Range().Hi.Neg(), true
			}
			return to.Range().Hi, true
		}
		factor = wide.From(microsPerDay)
	}
	v, ok := v.MulChecked(factor)
	return v, ok && to.Range().Has(v)
}

// Declared is what d says of the same rows in a wider type.
func Declared(d catalog.Declared, from, to plan.Type) catalog.Declared {
	if !d.HasRange || Keeps(from, to) {
		return d
	}
	if d.HasRange = false; to.HeldAsInteger() {
		lo, okLo := integer(d.Range.Lo, from, to)
		hi, okHi := integer(d.Range.Hi, from, to)
		d.Range, d.HasRange = wide.Range{Lo: lo, Hi: hi}, okLo && okHi
	}
	return d
}

// Column gives a column, as a catalog.Source does, in a type that came from Common.
func Column(r memory.Reservation, c *memory.Column, from, to plan.Type) (*memory.Column, error) {
	if Keeps(from, to) && (!to.IsFloat() || from == to) {
		return c.Retain(), nil
	}
	storage := memory.I128
	if to.IsFloat() {
		storage = memory.F64
	}
	out, err := memory.NewColumn(r, storage, c.Len)
	if err != nil {
		return nil, err
	}
	out.Valid = c.Valid.Retain()
	floats, integers := memory.View[float64](out.Data), memory.View[wide.Int](out.Data)
	for i := range c.Len {
		var ok bool
		switch {
		case from.IsFloat():
			floats[i], ok = c.Float(i), true
		case to.IsFloat():
			floats[i], ok = float(c.Int(i))
		default:
			integers[i], ok = integer(c.Int(i), from, to)
		}
		if !ok && !c.IsNull(i) {
			out.Release()
			return nil, fault.New(fault.Query, "it holds %s, which the %s of the other files cannot; read it as a table of its own",
				plan.Value{Int: c.Int(i)}.Literal(from), to)
		}
	}
	return out, nil
}

func float(v wide.Int) (_ float64, exact bool) {
	if n := v.Int64(); v.IsInt64() && -1<<53 <= n && n <= 1<<53 {
		return float64(n), true
	}
	f, accuracy := v.Big().Float64()
	return f, accuracy == big.Exact
}

// Nulls is a column of so many, for a file that lacks it.
func Nulls(r memory.Reservation, t plan.Type, rows int64) (c *memory.Column, err error) {
	switch {
	case t.HeldAsBytes():
		c, err = recode.TextOf(r, rows, func(int64) string { return "" })
	case t.Kind == plan.Float32:
		c, err = memory.NewColumn(r, memory.F32, rows)
	case t.Kind == plan.Float64:
		c, err = memory.NewColumn(r, memory.F64, rows)
	default:
		c, err = memory.NewColumn(r, memory.U8, rows)
	}
	if err != nil {
		return nil, err
	}
	if c.Valid, err = r.Alloc(rows); err != nil {
		c.Release()
		return nil, err
	}
	clear(c.Valid.Bytes())
	return c, nil
}
