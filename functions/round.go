package functions

import (
	"math"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// The ways that roundPlaces rounds.
const (
	towardZero = iota
	halfAway
	halfEven
)

var (
	roundHalfAway = mathKernel("round", math.Round)
	roundHalfEven = mathKernel("rint", math.RoundToEven)
	roundToZero   = mathKernel("trunc", math.Trunc)

	// roundPlaces rounds at a number of decimal places, in the way that its last argument names.
	roundPlaces = map3("round_places", "round.cuh", func(x float64, places, way int64) float64 {
		if math.IsInf(x, 0) || math.IsNaN(x) {
			return x
		}
		round := math.Trunc
		switch way {
		case halfAway:
			round = math.Round
		case halfEven:
			round = math.RoundToEven
		}
		// Multiplying out is exact up to 10^22, and beyond that gives both back ends the same error.
		unit := 1.0
		for range min(max(places, -places), 309) {
			unit *= 10
		}
		result, fallback := round(x*unit)/unit, x
		if places < 0 {
			result, fallback = round(x/unit)*unit, 0
		}
		if math.IsInf(result, 0) || math.IsNaN(result) {
			return fallback
		}
		return result
	})
	// placeValue is the worth of the last digit kept by rounding an integer at a number of places: 100 for -2.
	placeValue = map1("place_value", "round.cuh", func(places int64) wide.Int {
		return wide.Pow10(int(min(max(-places, 0), plan.MaxPrecision)))
	}).bounded(func([]wide.Range) wide.Range { return wide.Range{Lo: wide.From(1), Hi: wide.Pow10(plan.MaxPrecision)} })
)

// A rounding divides the integer that holds x by a positive unit.
type rounding func(x, unit *plan.Expr) *plan.Expr

func nearest(x, unit *plan.Expr) *plan.Expr {
	r, half := rem(x, unit), quo(plus(unit, num(1)), num(2))
	half = plan.Cast(half, r.Type)
	up, down := test(plan.OpGe, r, half), test(plan.OpLe, r, minus(num(0), half))
	return plus(quo(x, unit), minus(oneIf(up), oneIf(down)))
}

func nearestEven(x, unit *plan.Expr) *plan.Expr {
	whole, r, half := quo(x, unit), rem(x, unit), quo(unit, num(2))
	tie := test(plan.OpOr, versusZero(plan.OpEq, minus(r, half)), versusZero(plan.OpEq, plus(r, half)))
	rounded := nearest(x, unit)
	return when(plan.And(tie, versusZero(plan.OpEq, rem(whole, num(2)))), retype(whole, rounded.Type), rounded)
}

func downward(x, unit *plan.Expr) *plan.Expr {
	return minus(quo(x, unit), oneIf(versusZero(plan.OpLt, rem(x, unit))))
}

func upward(x, unit *plan.Expr) *plan.Expr {
	return plus(quo(x, unit), oneIf(versusZero(plan.OpGt, rem(x, unit))))
}

func init() {
	one, two := takes(anyKind), takes(anyKind, plan.Int32)
	same := one.becomes(firstArgument)
	whole := func(k *Kernel, r rounding) []overload {
		return append(one.runs(k).over(floatKinds...), takes(plan.Decimal).gives(plan.Decimal).binds(bindPlaces).expands(roundDecimal(r)))
	}
	atPlaces := func(integers []plan.Kind, r rounding, way int64) []overload {
		all := two.expands(roundInteger(r)).over(integers...)
		all = append(all, two.expands(func(e *plan.Expr) *plan.Expr {
			return roundPlaces.of(e.Type, e.Args[0], e.Args[1], num(way))
		}).over(floatKinds...)...)
		return append(all, takes(plan.Decimal, plan.Int32).gives(plan.Decimal).binds(bindPlaces).expands(roundDecimal(r)))
	}
	numbers.declare("floor", "Rounds down.", whole(mathKernel("floor", math.Floor), downward)...)
	numbers.declare("ceil, ceiling", "Rounds up.", whole(mathKernel("ceil", math.Ceil), upward)...)
	numbers.declare("round", "Rounds half away from zero, at a number of places that for a decimal must be a literal.",
		whole(roundHalfAway, nearest)...).also(same.over(signedKinds...)...).also(atPlaces(signedKinds, nearest, halfAway)...)
	numbers.declare("round_even, roundbankers", "As `round`, but a half goes to the even digit.", atPlaces(signedKinds, nearestEven, halfEven)...)
	numbers.declare("trunc", "Rounds toward zero, at a number of places that for a decimal must be a literal.",
		whole(roundToZero, quo)...).also(same.over(integerKinds...)...).also(atPlaces(integerKinds, quo, towardZero)...)
}

// literalPlaces is the number of places that a call on a decimal keeps.
func literalPlaces(e *plan.Expr) (int, bool) {
	if len(e.Args) == 1 {
		return 0, true
	}
	places := e.Args[1]
	for places.Kind == plan.ExprCast && places.Args[0].Type.IsInteger() {
		places = places.Args[0]
	}
	n, ok := intLiteral(places)
	return int(n), ok
}

func bindPlaces(e *plan.Expr) (*plan.Expr, error) {
	places, ok := literalPlaces(e)
	switch {
	case ok:
		// 99 rounds to 100. A digit for that is free if there were any after the point.
		if t := e.Type; e.Name != "trunc" && t.Scale == 0 && places < 0 && -places <= int(t.Precision) {
			e.Type = cappedDecimal(int(t.Precision)+1, 0)
		}
		e.Type.Scale = uint8(min(max(places, 0), int(e.Type.Scale)))
		return e, nil
	case e.Args[1].Kind == plan.ExprLiteral:
		return plan.NullOf(plan.Of(plan.Null)), nil
	}
	return nil, fault.New(fault.Query, "%s of a decimal needs a constant number of places, such as 2, since that decides its type; "+
		"or cast the decimal to DOUBLE", e.Name)
}

// powerOfTen is 10^n, as a BIGINT if that and x's values fit one.
func powerOfTen(n int, x *plan.Expr) *plan.Expr {
	if n < 18 && x.Type.Range().Within(wide.Range64) {
		return held(bigint, wide.Pow10(n))
	}
	return held(hugeint, wide.Pow10(n))
}

func roundDecimal(divide rounding) expansion {
	return func(e *plan.Expr) *plan.Expr {
		x := e.Args[0]
		places, _ := literalPlaces(e)
		dropped := int(x.Type.Scale) - max(places, -2*plan.MaxPrecision)
		switch {
		case dropped <= 0:
			return x
		case dropped > int(x.Type.Precision):
			return plan.Call(plan.OpMul, e.Type, x, num(0))
		}
		kept := divide(x, powerOfTen(dropped, x))
		if places < 0 {
			kept = times(kept, powerOfTen(-places, x))
		}
		return retype(kept, e.Type)
	}
}

func roundInteger(divide rounding) expansion {
	return func(e *plan.Expr) *plan.Expr {
		x, places := e.Args[0], e.Args[1]
		if n, ok := intLiteral(places); ok && n >= -plan.MaxPrecision {
			unit := powerOfTen(int(max(-n, 0)), x)
			return plan.Call(plan.OpMul, e.Type, divide(x, unit), unit)
		}
		unit := placeValue.of(hugeint, places)
		anyDigitKept := test(plan.OpGe, places, held(integer, wide.From(-plan.MaxPrecision)))
		return plan.Call(plan.OpMul, e.Type, times(divide(x, unit), oneIf(anyDigitKept)), unit)
	}
}
