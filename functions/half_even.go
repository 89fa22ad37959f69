package functions

import (
	"math"
	"math/big"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the products, quotients and floats of decimals that are rounded once, with a half going to the even side.

// exactInDoubles are the dividends whose quotient, as a double, cannot pass for a half without being one.
var exactInDoubles = wide.Between(-1<<51, 1<<51)

var (
	// smallQuotient takes a dividend within exactInDoubles, and a divisor other than zero. Both devices divide doubles
	// several times faster than integers.
	smallQuotient = kernel("small_quotient", "half_even.cuh", Int, []Class{Int, Int}, func(c *Call) error {
		const whole = 3 << 51 // a sum with this has no bits for a fraction, and the rest in its last ones
		divisors, out := c.Args[1].Ints, c.Out.Ints
		for i, v := range c.Args[0].Ints {
			out[i] = int64(math.Float64bits(float64(v)/float64(divisors[i])+whole) - math.Float64bits(whole))
		}
		return nil
	}).bounded(func(r []wide.Range) wide.Range { return nearestQuotients(r[0], r[1]) })

	// scaledQuotient is a × b / c.
	scaledQuotient = try3("scaled_quotient", "half_even.cuh", "overflow: a decimal is divided by zero, or a result needs more than 38 digits",
		func(_ *Call, a, b, c wide.Int) (wide.Int, error) {
			if c == (wide.Int{}) {
				return c, errRow
			}
			if v, ok := a.MulChecked(b); ok && exactInDoubles.Has(v) && c.IsInt64() {
				return wide.From(int64(math.RoundToEven(float64(v.Int64()) / float64(c.Int64())))), nil
			}
			product := new(big.Int).Mul(a.Big(), b.Big())
			away := int64(product.Sign() * c.Big().Sign())
			q, left := product.QuoRem(product, c.Big(), new(big.Int))
			if left.Lsh(left, 1).CmpAbs(c.Big())+int(q.Bit(0)) > 0 {
				q.Add(q, big.NewInt(away))
			}
			v, ok := wide.FromBig(q)
			return check(v, ok && plan.DecimalOf(plan.MaxPrecision, 0).Range().Has(v))
		})

	// nearestRatio is the float of so many bits that is nearest to v / unit, where unit is positive.
	nearestRatio = map3("nearest_ratio", "half_even.cuh", func(v, unit wide.Int, bits int64) float64 {
		if bits == 64 && wholeDoubles.Has(v) && wholeDoubles.Has(unit) {
			return float64(v.Int64()) / float64(unit.Int64())
		}
		digits := uint(53)
		if bits == 32 {
			digits = 24
		}
		nearest, _ := new(big.Float).SetPrec(digits).Quo(new(big.Float).SetInt(v.Big()), new(big.Float).SetInt(unit.Big())).Float64()
		return nearest
	})
)

// wholeDoubles are the integers up to the first that a double lacks.
var wholeDoubles = wide.Between(-1<<53, 1<<53)

// nearestQuotients bounds quotients that are rounded either way.
func nearestQuotients(dividend, divisor wide.Range) wide.Range {
	if divisor.Lo.Less(wide.From(1)) {
		r, _ := dividend.Mul(wide.Between(-1, 1))
		return r
	}
	lo, _ := dividend.Lo.QuoRem(divisor.Lo)
	hi, _ := dividend.Hi.QuoRem(divisor.Lo)
	r := wide.Point(hi.Add(wide.From(1))).Union(wide.Range{})
	if dividend.Lo.Hi < 0 {
		r = r.Union(wide.Point(lo.Sub(wide.From(1))))
	}
	return r
}

func init() {
	fixedWidth.declare("rounded_product", ownDoc("Product, rounded half to even at a constant scale."),
		atGivenScale(func(a, b, scale int) int { return a + b - scale }, func(a, b, unit *plan.Expr) [3]*plan.Expr { return [3]*plan.Expr{a, b, unit} }))
	fixedWidth.declare("rounded_quotient", ownDoc("Quotient, rounded half to even at a constant scale. A zero divisor is an error."),
		atGivenScale(func(a, b, scale int) int { return scale + b - a }, func(a, b, unit *plan.Expr) [3]*plan.Expr { return [3]*plan.Expr{a, unit, b} }))
	fixedWidth.declare("nearest_float", ownDoc("The value of the second argument's float type that is nearest to a number, or else infinity."),
		takes(anyKind, anyKind).binds(bindNearestFloat).expands(expandNearestFloat).orShortcut(nearestOfSmall))
}

// atGivenScale declares a × b / c, where arrange makes those of the two decimals and of ten to the power that digits gives.
func atGivenScale(digits func(a, b, scale int) int, arrange func(a, b, unit *plan.Expr) [3]*plan.Expr) overload {
	power := func(e *plan.Expr) int {
		return digits(int(e.Args[0].Type.Scale), int(e.Args[1].Type.Scale), int(e.Type.Scale))
	}
	terms := func(e *plan.Expr) (a, b, c *plan.Expr) {
		all := arrange(e.Args[0], e.Args[1], held(hugeint, wide.Pow10(power(e))))
		return all[0], all[1], all[2]
	}
	return takes(plan.Decimal, plan.Decimal, plan.Int32).gives(plan.Decimal).binds(func(e *plan.Expr) (*plan.Expr, error) {
		scale, ok := intLiteral(e.Args[2])
		if e.Type = plan.DecimalOf(plan.MaxPrecision, int(scale)); !ok || scale < 0 || scale > plan.MaxPrecision {
			return nil, fault.New(fault.Query, "the scale of %s must be a constant INTEGER from 0 to %d", e.Name, plan.MaxPrecision)
		}
		if power(e) < 0 || power(e) > plan.MaxPrecision {
			return nil, fault.New(fault.Unsupported, "%s of %s and %s at a scale of %d is not supported; cast them to other scales",
				e.Name, e.Args[0].Type, e.Args[1].Type, scale)
		}
		return e, nil
	}).expands(func(e *plan.Expr) *plan.Expr {
		a, b, c := terms(e)
		return scaledQuotient.of(e.Type, a, b, c)
	}).orShortcut(func(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range) {
		a, b, c := terms(e)
		products, ok := rangeOf(a).Mul(rangeOf(b))
		switch divisors := rangeOf(c); {
		case ok && isLiteral(c) && divisors == wide.Between(1, 1) && products.Within(e.Type.Range()):
			return plan.Call(plan.OpMul, e.Type, a, b), products
		case ok && products.Within(exactInDoubles) && divisors.Within(wide.Range64) && !divisors.Has(wide.Int{}):
			return smallQuotient.of(e.Type, plan.Call(plan.OpMul, bigint, a, b), c), nearestQuotients(products, divisors)
		}
		return nil, products
	})
}

func bindNearestFloat(e *plan.Expr) (*plan.Expr, error) {
	if e.Type = e.Args[1].Type; !e.Type.IsFloat() || !e.Args[0].Type.IsNumber() {
		return nil, fault.New(fault.Query, "nearest_float takes a number and a float, not %s and %s", e.Args[0].Type, e.Type)
	}
	return e, nil
}

func expandNearestFloat(e *plan.Expr) *plan.Expr {
	x := e.Args[0]
	if x.Type.IsFloat() {
		return plan.Call(plan.OpMul, e.Type, x, plan.Lit(e.Type, plan.Value{Float: 1})) // which rounds, and unlike a cast never fails
	}
	return nearestRatio.of(e.Type, x, held(hugeint, wide.Pow10(int(x.Type.Scale))), floatBits(e.Type))
}

func nearestOfSmall(e *plan.Expr, rangeOf RangeOf) (small *plan.Expr, _ wide.Range) {
	const exactPowers = 22
	switch x := e.Args[0]; {
	case x.Type.IsFloat():
	case x.Type.Scale == 0 && rangeOf(x).Within(wide.Range64) && e.Type == double:
		small = intToDouble.of(double, x)
	case x.Type.Scale == 0 && rangeOf(x).Within(wide.Range64):
		small = intToFloat.of(e.Type, x)
	case x.Type.Scale <= exactPowers && rangeOf(x).Within(wholeDoubles) && e.Type == double:
		small = ratio(intToDouble.of(double, x), float(math.Pow10(int(x.Type.Scale))))
	}
	return small, wide.Range{}
}
