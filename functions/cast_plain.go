package functions

import (
	"math"

	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has conversions as most programming languages make them, which differ from SQL's casts.

var (
	// parseRadix takes a minus sign only if its last argument is true.
	parseRadix = try3("parse_radix", "parse_plain.cuh", unreadable("an integer"), func(_ *Call, s string, radix int64, signed bool) (wide.Int, error) {
		return check(spell.ParseRadix(s, radix, signed))
	})
	isBare    = map1("is_bare", "parse_plain.cuh", spell.IsBare)
	isHalfWay = map2("is_half_way", "parse_plain.cuh", spell.IsHalfWay)

	briefFloat = try2("brief_float", "format_float.cuh", "", func(c *Call, v float64, bits int64) (string, error) {
		var room [spell.Longest]byte
		return c.keep(spell.AppendBrief(room[:0], v, int(bits)))
	})
)

func init() {
	convert := func(params ...plan.Kind) overload {
		return takes(params...).binds(bindPlainCast).expands(expandPlainCast).orShortcut(castIfItFits)
	}
	fixedWidth.declare("plain_cast", ownDoc("A number or string in the second argument's type: toward zero for an integer, and half to even for a "+
		"decimal. A string may have no spaces or underscores, and for an integer only a sign and digits. What does not fit or cannot be "+
		"read is NULL, or an error if a constant message is given."), convert(anyKind, anyKind), convert(anyKind, anyKind, plan.String))
	fixedWidth.declare("from_base", ownDoc("The integer, of the last argument's type, that a sign and digits in a radix from 2 to 36 stand for; or NULL."),
		takes(plan.String, plan.Int64, anyKind).binds(func(e *plan.Expr) (*plan.Expr, error) {
			if e.Type = e.Args[2].Type; !e.Type.IsInteger() {
				return nil, fault.New(fault.Query, "from_base gives an integer, not %s", e.Type)
			}
			return e, nil
		}).expands(func(e *plan.Expr) *plan.Expr { return integerOfText(e.Args[0], e.Args[1], e.Type) }))
	fixedWidth.declare("brief_text", ownDoc("A float as text, with `NaN`, `0.00001` and `1e-7` where a cast gives `nan`, `1e-05` and `1e-07`."),
		takes(anyKind).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
			return briefFloat.of(varchar, e.Args[0], floatBits(e.Args[0].Type))
		}).over(floatKinds...)...)
}

func bindPlainCast(e *plan.Expr) (*plan.Expr, error) {
	from := e.Args[0].Type
	e.Type = e.Args[1].Type
	if converts := from.IsNumber() && e.Type.IsExact() || from == varchar && e.Type.IsNumber(); !converts {
		return nil, fault.New(fault.Query, "plain_cast does not convert %s to %s; use CAST", from, e.Type)
	}
	if len(e.Args) == 3 && (!isLiteral(e.Args[2]) || e.Args[2].Value.Str == "") {
		return nil, fault.New(fault.Query, "the message of plain_cast must be a constant that is not empty")
	}
	return e, nil
}

func expandPlainCast(e *plan.Expr) *plan.Expr {
	x, to := e.Args[0], e.Type
	var result *plan.Expr
	switch {
	case x.Type.IsExact():
		result = exactOfExact(x, to)
	case x.Type.IsFloat():
		result = exactOfFloat(plan.Cast(x, double), to)
	case to.IsInteger():
		result = integerOfText(x, num(10), to)
	case to.IsFloat():
		result = provided(isBare.of(boolean, x), attempted(parseFloat.of(to, x, floatBits(to))))
	default:
		result = provided(isBare.of(boolean, x), attempted(decimalOfText(x, to)))
	}
	if len(e.Args) == 2 {
		return result
	}
	return plan.Call(plan.OpCoalesce, to, result, provided(not(isNull(x)), plan.Call(plan.OpFail, to, e.Args[2])))
}

// attempted also hides the failures of a call's arguments, so something outside it must compute those too.
func attempted(e *plan.Expr) *plan.Expr { return plan.Call(plan.OpTry, e.Type, e) }

func exactOfExact(x *plan.Expr, to plan.Type) *plan.Expr {
	dropped := int(x.Type.Scale) - int(to.Scale)
	v, factor := retype(x, hugeint), wide.Pow10(max(-dropped, 0))
	if dropped > 0 && to.IsInteger() {
		v = quo(v, held(hugeint, wide.Pow10(dropped)))
	} else if dropped > 0 {
		v = nearestEven(v, held(hugeint, wide.Pow10(dropped)))
	}
	least, _ := to.Range().Lo.QuoRem(factor)
	most, _ := to.Range().Hi.QuoRem(factor)
	fits := plan.And(test(plan.OpGe, v, held(hugeint, least)), test(plan.OpLe, v, held(hugeint, most)))
	return provided(fits, plan.Call(plan.OpMul, to, v, held(hugeint, factor)))
}

func exactOfFloat(x *plan.Expr, to plan.Type) *plan.Expr {
	whole := roundToZero.of(double, x)
	if !to.IsInteger() {
		whole = roundHalfEven.of(double, times(x, float(math.Pow10(int(to.Scale)))))
	}
	least, beyond := to.Range().Lo.Float64(), to.Range().Hi.Float64()+1
	if !to.IsInteger() {
		beyond = math.Pow10(int(to.Precision))
		least = math.Nextafter(-beyond, 0)
	} else if to == hugeint {
		least = math.Nextafter(least, 0)
	}
	return provided(plan.And(test(plan.OpGe, whole, float(least)), test(plan.OpLt, whole, float(beyond))), wholeTo(to, whole))
}

func integerOfText(s, radix *plan.Expr, to plan.Type) *plan.Expr {
	v := parseRadix.of(hugeint, s, radix, plan.BoolLit(to.Range().Lo.Hi < 0))
	return provided(plan.And(not(isNull(s)), not(isNull(radix))), attempted(retype(v, to)))
}

func decimalOfText(s *plan.Expr, to plan.Type) *plan.Expr {
	scale := num(int64(to.Scale))
	away := parseDecimal.of(hugeint, s, scale)
	odd := rem(away, num(2)) // with the number's sign
	return retype(when(isHalfWay.of(boolean, s, scale), minus(away, odd), away), to)
}
