package functions

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has arithmetic on integers that never fails: it keeps the low bits of a result, as a machine does.

const fixedWidth topic = "Wrapping and rounding"

var (
	lowWord      = map1("low_bits", "wrapping.cuh", wide.Int.Int64)
	unsignedBits = map1("unsigned_bits", "wrapping.cuh", func(v int64) wide.Int { return wide.FromUint(uint64(v)) })
	// wrapInto takes the least and the greatest value of a type.
	wrapInto = map3("wrap_into", "wrapping.cuh", func(v, least, most int64) int64 { return (v-least)&(most-least) + least })

	wrappingPower = map2("wrapping_power", "wrapping.cuh", func(base, exponent int64) int64 {
		result := int64(1)
		for left := uint64(exponent); left != 0; left, base = left>>1, base*base {
			if left&1 != 0 {
				result *= base
			}
		}
		return result
	})
)

func init() {
	two := takes(anyKind, anyKind)
	wrapping := func(name, doc, op string, on64 func(a, b int64) int64, on128 func(a, b wide.Int) wide.Int,
		bound func(a, b wide.Range) (wide.Range, bool),
	) {
		for64 := map2(name, "wrapping.cuh", on64).calls("gqe::" + name + "<i64, u64>")
		for128 := map2(name+"_wide", "wrapping.cuh", on128).calls("gqe::" + name + "<i128, u128>")
		fixedWidth.declare(name, ownDoc(doc), two.expands(func(e *plan.Expr) *plan.Expr {
			if e.Type == hugeint {
				return for128.of(hugeint, e.Args...)
			}
			return inLowBits(e.Type, for64.of(bigint, low64(e.Args[0]), low64(e.Args[1])))
		}).orShortcut(func(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range) {
			r, ok := bound(rangeOf(e.Args[0]), rangeOf(e.Args[1]))
			if !ok || !r.Within(e.Type.Range()) {
				return nil, r
			}
			return plan.Call(op, e.Type, e.Args...), r
		}).over(integerKinds...)...)
	}
	wrapping("wrapping_add", "Sum, of which the type keeps the low bits.", plan.OpAdd,
		func(a, b int64) int64 { return a + b }, wide.Int.Add, wide.Range.Add)
	wrapping("wrapping_subtract", "Difference, of which the type keeps the low bits.", plan.OpSub,
		func(a, b int64) int64 { return a - b }, wide.Int.Sub, wide.Range.Sub)
	wrapping("wrapping_multiply", "Product, of which the type keeps the low bits.", plan.OpMul,
		func(a, b int64) int64 { return a * b }, wide.Int.Mul, wide.Range.Mul)

	upTo64Bits := slices.DeleteFunc(slices.Clone(integerKinds), func(k plan.Kind) bool { return k == plan.Int128 })
	fixedWidth.declare("wrapping_pow", ownDoc("Power, of which the type keeps the low bits."),
		takes(anyKind, plan.Uint32).expands(func(e *plan.Expr) *plan.Expr {
			return inLowBits(e.Type, wrappingPower.of(bigint, low64(e.Args[0]), e.Args[1]))
		}).over(upTo64Bits...)...)
	fixedWidth.declare("wrapping_abs", ownDoc("Absolute value, but a type's least value stays as it is."),
		takes(anyKind).expands(func(e *plan.Expr) *plan.Expr {
			x := e.Args[0]
			return when(versusZero(plan.OpLt, x), plan.Call("wrapping_subtract", e.Type, zero(e.Type), x), x)
		}).over(integerKinds...)...)
	fixedWidth.declare("wrapping_cast", ownDoc("The low bits of an integer, in the integer type of the second argument."),
		two.binds(bindWrappingCast).expands(func(e *plan.Expr) *plan.Expr {
			if e.Type == hugeint {
				return retype(e.Args[0], hugeint)
			}
			return inLowBits(e.Type, low64(e.Args[0]))
		}).orShortcut(castIfItFits))

	fixedWidth.declare("floored_quotient", ownDoc("Quotient, rounded down, which wraps. It is NULL for a zero divisor."),
		floored(plan.OpQuo, func(e, misses *plan.Expr) *plan.Expr {
			return minus(plan.Call(plan.OpQuo, hugeint, e.Args...), oneIf(misses))
		})...)
	fixedWidth.declare("floored_remainder", ownDoc("What `floored_quotient` leaves, which has the sign of the divisor."),
		floored(plan.OpRem, func(e, misses *plan.Expr) *plan.Expr {
			return plan.Call(plan.OpAdd, hugeint, plan.Call(plan.OpRem, e.Type, e.Args...), when(misses, e.Args[1], zero(e.Type)))
		})...)
}

func low64(x *plan.Expr) *plan.Expr {
	if x.Type.Range().Within(wide.Range64) {
		return x
	}
	return lowWord.of(bigint, x)
}

// inLowBits is the value of t, which has at most 64 bits, whose bits are the low ones of x.
func inLowBits(t plan.Type, x *plan.Expr) *plan.Expr {
	switch t.Kind {
	case plan.Int64:
		return retype(x, t)
	case plan.Uint64:
		return unsignedBits.of(t, x)
	default:
		return wrapInto.of(t, x, held(bigint, t.Range().Lo), held(bigint, t.Range().Hi))
	}
}

func bindWrappingCast(e *plan.Expr) (*plan.Expr, error) {
	if e.Type = e.Args[1].Type; !e.Type.IsInteger() || !e.Args[0].Type.IsInteger() {
		return nil, fault.New(fault.Query, "wrapping_cast takes two integers, not %s and %s", e.Args[0].Type, e.Type)
	}
	return e, nil
}

// castIfItFits is the shortcut of a call that casts an exact number, and differs from CAST only where that rounds or fails.
func castIfItFits(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range) {
	x := e.Args[0]
	if !x.Type.IsExact() || !e.Type.IsExact() || x.Type.Scale > e.Type.Scale {
		return nil, wide.Range{}
	}
	r, ok := rangeOf(x).Mul(wide.Point(wide.Pow10(int(e.Type.Scale - x.Type.Scale))))
	if !ok || !r.Within(e.Type.Range()) {
		return nil, r
	}
	return plan.Cast(x, e.Type), r
}

// floored declares a division that is op, toward zero, unless that misses the floor.
func floored(op string, mend func(e, misses *plan.Expr) *plan.Expr) []overload {
	return takes(anyKind, anyKind).expands(func(e *plan.Expr) *plan.Expr {
		left := plan.Call(plan.OpRem, e.Type, e.Args...)
		misses := plan.And(versusZero(plan.OpNe, left), test(plan.OpNe, versusZero(plan.OpLt, left), versusZero(plan.OpLt, e.Args[1])))
		return plan.Call("wrapping_cast", e.Type, mend(e, misses), plan.NullOf(e.Type))
	}).orShortcut(func(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range) {
		dividend, divisor := rangeOf(e.Args[0]), rangeOf(e.Args[1])
		if dividend.Lo.Hi < 0 || divisor.Lo.Hi < 0 {
			return nil, dividend
		}
		return plan.Call(op, e.Type, e.Args...), wide.Range{Hi: dividend.Hi}
	}).over(integerKinds...)
}
