package functions

import (
	"math/bits"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

var (
	shiftLeft = try2("shift_left", "bits.cuh", "overflow in a left shift, or a negative number on either side of it",
		func(_ *Call, v, by wide.Int) (wide.Int, error) {
			if v == (wide.Int{}) || v.Hi < 0 || by.Hi != 0 || by.Lo > 126 {
				return check(v, v == wide.Int{} && by.Hi >= 0)
			}
			return check(v.MulChecked(wide.Int{Lo: 1 << by.Lo, Hi: int64(uint64(1) << (by.Lo - 64))}))
		})
	// shiftRight gives 0 for a shift that is negative or reaches the type's width, its last argument.
	shiftRight = map3("shift_right", "bits.cuh", func(v, by wide.Int, width int64) wide.Int {
		switch n := by.Lo; {
		case by.Hi != 0 || n >= uint64(width):
			return wide.Int{}
		case n >= 64:
			return wide.From(v.Hi >> (n - 64))
		default:
			return wide.Int{Lo: v.Lo>>n | uint64(v.Hi)<<(64-n), Hi: v.Hi >> n}
		}
	})
	// bitCount counts the ones among as many low bits as its last argument says.
	bitCount = map2("bit_count", "bits.cuh", func(v wide.Int, width int64) int64 {
		if width > 64 {
			return int64(bits.OnesCount64(v.Lo) + bits.OnesCount64(uint64(v.Hi)))
		}
		return int64(bits.OnesCount64(v.Lo << (64 - width)))
	}).between(0, 128)
)

func init() {
	one, two := takes(anyKind), takes(anyKind, anyKind)
	bitwise := func(name string, op func(a, b int64) int64) []overload {
		for64 := map2(name, "bits.cuh", op).calls("gqe::" + name + "<i64>")
		for128 := map2(name+"_wide", "bits.cuh", func(a, b wide.Int) wide.Int {
			return wide.Int{Lo: uint64(op(a.Int64(), b.Int64())), Hi: op(a.Hi, b.Hi)}
		}).calls("gqe::" + name + "<i128>")
		return two.expands(func(e *plan.Expr) *plan.Expr { return narrowest(e.Type, for64, for128).of(e.Type, e.Args...) }).over(integerKinds...)
	}
	operators.declare("&", "Bitwise AND.", bitwise("bit_and", func(a, b int64) int64 { return a & b })...)
	operators.declare("|", "Bitwise OR.", bitwise("bit_or", func(a, b int64) int64 { return a | b })...)
	operators.declare("xor", "Bitwise exclusive OR.", bitwise("bit_xor", func(a, b int64) int64 { return a ^ b })...)
	operators.declare("~", "Bitwise NOT.", one.expands(func(e *plan.Expr) *plan.Expr {
		r := e.Type.Range()
		return plan.Call(plan.OpSub, e.Type, held(e.Type, r.Lo.Add(r.Hi)), e.Args[0]) // from all ones
	}).over(integerKinds...)...)
	operators.declare("<<", "Shifts left. Losing a bit is an error.", two.expands(func(e *plan.Expr) *plan.Expr {
		return retype(shiftLeft.of(hugeint, e.Args...), e.Type)
	}).over(integerKinds...)...)
	operators.declare(">>", "Shifts right, keeping the sign.", two.expands(func(e *plan.Expr) *plan.Expr {
		return shiftRight.of(e.Type, e.Args[0], e.Args[1], bitWidth(e.Type))
	}).over(integerKinds...)...)
	numbers.declare("bit_count", "The number of bits that are set.", one.gives(plan.Int8).expands(func(e *plan.Expr) *plan.Expr {
		return retype(bitCount.of(bigint, e.Args[0], bitWidth(e.Args[0].Type)), e.Type)
	}).over(signedKinds...)...)
}

func bitWidth(t plan.Type) *plan.Expr {
	span := t.Range().Hi.Sub(t.Range().Lo)
	return num(int64(bits.OnesCount64(span.Lo) + bits.OnesCount64(uint64(span.Hi))))
}
