package tpch

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// The tables that the tests can afford never reach the slots and keys of large scale factors, so these check the arithmetic.

func TestLeapsEqualPowers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for draws, l := range leaps {
		for range 500 {
			rows := random.Int64N(1 << (1 + random.IntN(39)))
			want := new(big.Int).Exp(big.NewInt(multiplier), big.NewInt(rows*int64(draws)), big.NewInt(modulus))
			if got := l.over(rows); got != want.Uint64() {
				t.Fatalf("%d rows of %d draws: got %d, want %d", rows, draws, got, want)
			}
		}
	}
}

func TestIntegerPicksEqualDbgens(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		span := 1 + random.Int64N(exactSpan)
		// The states whose quotients come closest to an integer are the inverse of the span, and its negative.
		nearest := new(big.Int).ModInverse(big.NewInt(span), big.NewInt(modulus)).Int64()
		for _, state := range []int64{1, modulus - 1, nearest, modulus - nearest, 1 + random.Int64N(modulus-1)} {
			if got, want := int64(pick(uint64(state), uint64(span))), pickWide(state, float64(span)); got != want {
				t.Fatalf("state %d, span %d: got %d, want %d", state, span, got, want)
			}
		}
	}
}

func TestSupplierRuleEqualsDivision(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, scale := range []float64{minScale, 0.0003, 0.57, 1, 100, 29999} {
		s := sizesAt(scale)
		for range 20000 {
			near := random.Int64N(21)*s.suppliers + random.Int64N(5) - 2
			for _, part := range []int64{min(max(near, 1), s.parts), 1 + random.Int64N(s.parts)} {
				number := random.Int64N(suppliersPerPart)
				want := (part+number*(s.suppliers/4+(part-1)/s.suppliers))%s.suppliers + 1
				if got := newSupplierRule(&s).supplier(part, number); got != want {
					t.Fatalf("scale %v, part %d, number %d: got %d, want %d", scale, part, number, got, want)
				}
			}
		}
	}
}
