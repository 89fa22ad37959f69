package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// samples has the edges of both halves, and random numbers of every length.
func samples() []Int {
	out := []Int{Min, Max, {}, From(1), From(-1), From(math.MinInt64), From(math.MaxInt64), FromUint(1 << 63), {0, 1}, {0, -1}, Pow10(38)}
	r := rand.New(rand.NewPCG(1, 2))
	for bits := uint(1); bits < 128; bits++ {
		v, _ := FromBig(new(big.Int).Rsh(Int{r.Uint64(), r.Int64()}.Big(), 127-bits))
		out = append(out, v, v.Neg())
	}
	return out
}

func TestArithmeticMatchesBig(t *testing.T) {
	ops := map[string]struct {
		wide func(a, b Int) (Int, bool)
		big  func(z, a, b *big.Int) *big.Int
	}{
		"add": {Int.AddChecked, (*big.Int).Add}, "sub": {Int.SubChecked, (*big.Int).Sub}, "mul": {Int.MulChecked, (*big.Int).Mul},
	}
	all := samples()
	for _, a := range all {
		for _, b := range all {
			for name, op := range ops {
				got, ok := op.wide(a, b)
				if want, fits := FromBig(op.big(new(big.Int), a.Big(), b.Big())); ok != fits || ok && got != want {
					t.Fatalf("%s(%v, %v) = %v, %v; want %v, %v", name, a, b, got, ok, want, fits)
				}
			}
			if a.Cmp(b) != a.Big().Cmp(b.Big()) {
				t.Fatalf("Cmp(%v, %v) = %d", a, b, a.Cmp(b))
			}
			if b == (Int{}) || a == Min && b == From(-1) {
				continue
			}
			quo, rem := a.QuoRem(b)
			if q, r := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int)); q.Cmp(quo.Big()) != 0 || r.Cmp(rem.Big()) != 0 {
				t.Fatalf("QuoRem(%v, %v) = %v, %v; want %v, %v", a, b, quo, rem, q, r)
			}
		}
	}
}

func TestRanges(t *testing.T) {
	if got, ok := Between(-3, 2).Mul(Between(-5, 4)); !ok || got != Between(-12, 15) {
		t.Errorf("product = %v, %v", got, ok)
	}
	if got, ok := Between(1, 2).Sub(Between(10, 20)); !ok || got != Between(-19, -8) {
		t.Errorf("difference = %v, %v", got, ok)
	}
	if got, ok := Range128.Add(Between(0, 1)); ok || got != Range128 {
		t.Errorf("an overflowing sum = %v, %v", got, ok)
	}
	for r, want := range map[Range]int64{{}: 1, Between(-1, 1): 3, Range32: 1 << 32, Range64: math.MaxInt64, Range128: math.MaxInt64} {
		if r.Size() != want {
			t.Errorf("Size(%v) = %d, want %d", r, r.Size(), want)
		}
	}
}
