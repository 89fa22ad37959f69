package simd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBothFormsOfEachLoopGiveThePlainAnswer(t *testing.T) {
	defer func(was bool) { accelerated = was }(accelerated)
	for _, accelerated = range []bool{accelerated, false} {
		t.Run(fmt.Sprintf("assembly=%t", accelerated), func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for n := range 200 {
				testWidth[uint8](t, r, n)
				testWidth[int8](t, r, n)
				testWidth[uint16](t, r, n)
				testWidth[int16](t, r, n)
				testWidth[uint32](t, r, n)
				testWidth[int32](t, r, n)
				testBytes(t, r, n)
			}
		})
	}
}

func each[T any](n int, f func(i int) T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = f(i)
	}
	return out
}

// expect also checks that the loop writes nothing after its rows.
func expect[T comparable](t *testing.T, name string, n int, loop func(out []T), want func(i int) T) {
	t.Helper()
	got := make([]T, n+block)
	loop(got[:n])
	if want := append(each(n, want), make([]T, block)...); !slices.Equal(got, want) {
		t.Fatalf("%s of %d rows gave\n%v, want\n%v", name, n, got, want)
	}
}

func testWidth[T Narrow](t *testing.T, r *rand.Rand, n int) {
	random := func(int) T { return T(int32(r.Uint32()) >> (8 * r.IntN(4))) }
	x, y, lo, hi := each(n, random), each(n, random), random(0), random(0)
	name := fmt.Sprintf("%T ", lo)
	expect(t, name+"Less", n, func(out []bool) { Less(out, x, y) }, func(i int) bool { return x[i] < y[i] })
	expect(t, name+"Widen", n, func(out []int64) { Widen(out, x) }, func(i int) int64 { return int64(x[i]) })
	expect(t, name+"Within", n, func(out []bool) { Within(out, x, lo, hi) }, func(i int) bool {
		return lo <= x[i] && x[i] <= hi || hi < lo && (lo <= x[i] || x[i] <= hi)
	})
	bitmap, first := each(r.IntN(8), func(int) uint32 { return r.Uint32() }), uint32(r.IntN(100)-80)
	expect(t, name+"InBitmap", n, func(out []bool) { InBitmap(out, x, first, bitmap) }, func(i int) bool {
		bit := int64(uint32(x[i]) - first)
		return bit < 32*int64(len(bitmap)) && bitmap[bit/32]>>(bit%32)&1 == 1
	})
}

func testBytes(t *testing.T, r *rand.Rand, n int) {
	random := func(int) uint8 { return uint8(r.Uint32()) }
	var set ByteSet
	members, values := each(n, random), each(n, random)
	for _, b := range members {
		set.Add(b)
	}
	has := func(i int) bool { return slices.Contains(members, values[i]) }
	expect(t, "Test", n, func(out []bool) { set.Test(out, values) }, has)

	var want []int32
	both, other := each(n, has), each(n, func(int) bool { return r.IntN(8) > 0 })
	for i := range n {
		if both[i] && other[i] {
			want = append(want, int32(i))
		}
	}
	count, got := And(both, other), make([]int32, n)
	if got = got[:Select(got, both)]; count != len(want) || !slices.Equal(got, want) {
		t.Fatalf("counted %d and selected %v, want %v", count, got, want)
	}
}
