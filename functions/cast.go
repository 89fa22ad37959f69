package functions

import (
	"math"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// BindCast converts e to another type, as CAST does.
func BindCast(e *plan.Expr, to plan.Type, pos fault.Pos) (*plan.Expr, error) {
	if err := checkCast(e.Type, to); err != nil {
		return nil, fault.Place(err, pos)
	}
	switch {
	case e.Kind == plan.ExprLiteral && e.Value.Null:
		return plan.NullOf(to).At(pos), nil
	case e.Type == to && !adapts(e, to):
		return e, nil
	}
	if parts := castInSession(e, to); parts != nil {
		return place(parts, []*plan.Expr{e}, pos), nil
	}
	// A literal is cast even to its own type, which stops it from adapting to others.
	return &plan.Expr{Kind: plan.ExprCast, Type: to, Args: []*plan.Expr{e}, Pos: pos}, nil
}

func checkCast(from, to plan.Type) error {
	if from != to && max(listDepth(from), listDepth(to)) > deepestCast && !sameForm(from, to) {
		return fault.New(fault.Unsupported, "a cast of lists or maps more than %d deep is not supported; unnest them first", deepestCast)
	}
	if _, ok := castExpansion(from, to); !ok {
		return fault.New(fault.Query, "cannot cast %s to %s", from, to)
	}
	return nil
}

// isBasic reports whether t's casts are in this file and the next, rather than declared by its own.
func isBasic(t plan.Type) bool {
	return t.Kind <= plan.Timestamp || t.Kind >= plan.Interval && t.Kind <= plan.String
}

// castExpansion reports whether a cast exists. The expansion is nil for those that lowering handles.
func castExpansion(from, to plan.Type) (expansion, bool) {
	switch {
	case from.Kind == plan.Null, from.IsExact() && to.IsExact(), from.Kind == plan.Bool && to.IsInteger():
		return nil, true
	case from == to:
		return firstArgument, true
	case from.IsFloat() && to.IsFloat():
		return nil, true
	case from.Kind == plan.Opaque || to.Kind == plan.Opaque || to.Kind == plan.Null:
		return nil, false
	}
	if expand := declaredCast(from, to); expand != nil {
		return expand, true
	}
	switch {
	case !isBasic(from) || !isBasic(to):
		return nil, false
	case to.Kind == plan.String:
		return castToText, true
	case from.Kind == plan.String:
		return castFromText, true
	case from.Kind == plan.Bool && to.IsNumber():
		return func(e *plan.Expr) *plan.Expr { return plan.Cast(oneIf(e.Args[0]), to) }, true
	case from.IsNumber() && to.Kind == plan.Bool:
		return func(e *plan.Expr) *plan.Expr { return versusZero(plan.OpNe, e.Args[0]) }, true
	case from.IsExact() && to.IsFloat():
		return castExactToFloat, true
	case from.IsFloat() && to.IsExact():
		return castFloatToExact, true
	case from.Kind == plan.Date && to.Kind == plan.Timestamp:
		return func(e *plan.Expr) *plan.Expr { return midnightOf(e.Args[0]) }, true
	case from.Kind == plan.Timestamp && to.Kind == plan.Date:
		return func(e *plan.Expr) *plan.Expr { return dayOf(e.Args[0]) }, true
	}
	return nil, false
}

const (
	// unscaled names the function that gives the integer that holds a decimal.
	unscaled     = "unscaled_value"
	floatTooWide = "overflow: a float is out of range for the type that it is cast to"
)

func init() {
	numbers.declare(unscaled, "A decimal without its point: 1.25 gives 125. DuckDB has no such function.",
		takes(plan.Decimal).gives(plan.Int128).expands(retyped))
	dates.declare("date", "The same as a cast to DATE.", takes(anyKind).gives(plan.Date).binds(func(e *plan.Expr) (*plan.Expr, error) {
		return BindCast(e.Args[0], date, 0)
	}))
	text.declare("typeof", "The name of the argument's type.", takes(anyKind).gives(plan.String).becomes(func(e *plan.Expr) *plan.Expr {
		if t := e.Args[0].Type; t.Kind != plan.Null {
			return plan.StringLit(t.String())
		}
		return plan.StringLit(`"NULL"`)
	}))
}

var (
	intToDouble = kernel("int_to_double", "convert.cuh", Float, []Class{Int}, func(c *Call) error {
		for i, v := range c.Args[0].Ints {
			c.Out.Floats[i] = float64(v)
		}
		return nil
	})
	intToFloat   = map1("int_to_float", "convert.cuh", func(v int64) float64 { return float64(float32(v)) })
	wideToDouble = map1("wide_to_double", "convert.cuh", wide.Int.Float64)

	// These take the power of ten both as an integer and as a double.
	intOverUnit = map3("int_over_unit", "convert.cuh", func(v, unit int64, divisor float64) float64 {
		if -1<<53 <= v && v <= 1<<53 {
			return float64(v) / divisor
		}
		return float64(v/unit) + float64(v%unit)/divisor
	})
	wideOverUnit = map3("wide_over_unit", "convert.cuh", func(v, unit wide.Int, divisor float64) float64 {
		if v.IsInt64() && -1<<53 <= v.Int64() && v.Int64() <= 1<<53 {
			return float64(v.Int64()) / divisor
		}
		whole, fraction := v.QuoRem(unit)
		return whole.Float64() + fraction.Float64()/divisor
	})

	// These take whole numbers.
	doubleToInt = try1("double_to_int", "convert.cuh", floatTooWide, func(_ *Call, x float64) (int64, error) {
		return check(int64(x), x >= -0x1p63 && x < 0x1p63)
	})
	doubleToWide = try1("double_to_wide", "convert.cuh", floatTooWide, func(_ *Call, x float64) (wide.Int, error) {
		high := math.Floor(math.Abs(x) * 0x1p-64)
		v := wide.Int{Lo: uint64(math.Abs(x) - high*0x1p64), Hi: int64(high)}
		if x < 0 {
			v = v.Neg()
		}
		return check(v, math.Abs(x) < 0x1p127)
	})
)

// castExactToFloat rounds as DuckDB does. A decimal whose digits the float holds takes one division; any other is
// converted as a whole part and a fraction.
func castExactToFloat(e *plan.Expr) *plan.Expr {
	x, to := e.Args[0], e.Type
	convert := func(x *plan.Expr) *plan.Expr {
		if to == double {
			return narrowest(x.Type, intToDouble, wideToDouble).of(to, x)
		}
		return narrowest(x.Type, intToFloat, wideToDouble).of(to, x)
	}
	scale := int(x.Type.Scale)
	if scale == 0 {
		return convert(x)
	}
	unit, divisor := held(hugeint, wide.Pow10(scale)), float(math.Pow10(scale))
	if x.Type.Range().Within(wide.Range64) {
		unit.Type = bigint
	}
	if to == double {
		if x.Type.Range().Within(wide.Between(-1<<53, 1<<53)) {
			return ratio(convert(x), divisor)
		}
		return narrowest(x.Type, intOverUnit, wideOverUnit).of(to, x, unit, divisor)
	}
	divisor = plan.Lit(to, plan.Value{Float: float64(float32(divisor.Value.Float))})
	digits := retype(x, unit.Type)
	fits := plan.And(test(plan.OpGe, digits, held(unit.Type, wide.From(-1<<24))), test(plan.OpLe, digits, held(unit.Type, wide.From(1<<24))))
	return when(fits, ratio(convert(x), divisor), plus(convert(quo(x, unit)), ratio(convert(rem(x, unit)), divisor)))
}

// castFloatToExact rounds a half to even for an integer, but away from zero for a decimal.
func castFloatToExact(e *plan.Expr) *plan.Expr {
	x := plan.Cast(e.Args[0], double)
	if e.Type.IsInteger() {
		return wholeTo(e.Type, roundHalfEven.of(double, x))
	}
	return wholeTo(e.Type, roundHalfAway.of(double, times(x, float(math.Pow10(int(e.Type.Scale))))))
}

// wholeTo is the value of type t that a whole DOUBLE holds.
func wholeTo(t plan.Type, x *plan.Expr) *plan.Expr {
	if t.Range().Within(wide.Range64) {
		return retype(doubleToInt.of(bigint, x), t)
	}
	return retype(doubleToWide.of(hugeint, x), t)
}
