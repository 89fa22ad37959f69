// Package wide is 128-bit signed integer arithmetic, and closed ranges of such integers.
// Everything is a plain value and safe to use concurrently.
package wide

import (
	"math"
	"math/big"
	"math/bits"
)

// Int is a two's-complement integer, laid out as Arrow's decimal128 and CUDA's __int128 are.
type Int struct {
	Lo uint64
	Hi int64
}

// The extremes of Int.
var (
	Min = Int{0, math.MinInt64}
	Max = Int{math.MaxUint64, math.MaxInt64}
)

// From widens v.
func From(v int64) Int { return Int{uint64(v), v >> 63} }

// FromUint widens v.
func FromUint(v uint64) Int { return Int{v, 0} }

// FromBig converts v, and reports whether it fits.
func FromBig(v *big.Int) (Int, bool) {
	if v.Cmp(Min.Big()) < 0 || v.Cmp(Max.Big()) > 0 {
		return Int{}, false
	}
	low := new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64))
	return Int{low.Uint64(), new(big.Int).Rsh(v, 64).Int64()}, true
}

var powers = func() (p [39]Int) {
	p[0] = From(1)
	for i := 1; i < len(p); i++ {
		p[i] = p[i-1].Mul(From(10))
	}
	return p
}()

// Pow10 is 10^n for n from 0 to 38.
func Pow10(n int) Int { return powers[n] }

// IsInt64 reports whether Int64 loses nothing.
func (a Int) IsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// Int64 is the low 64 bits.
func (a Int) Int64() int64 { return int64(a.Lo) }

// Big converts a.
func (a Int) Big() *big.Int {
	v := big.NewInt(a.Hi)
	return v.Add(v.Lsh(v, 64), new(big.Int).SetUint64(a.Lo))
}

func (a Int) String() string { return a.Big().String() }

// Float64 approximates a.
func (a Int) Float64() float64 {
	if a.IsInt64() {
		return float64(a.Int64())
	}
	return float64(float64(a.Hi)*0x1p64) + float64(a.Lo)
}

// Less reports whether a < b.
func (a Int) Less(b Int) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Cmp is -1, 0 or 1 as a is below, equal to or above b.
func (a Int) Cmp(b Int) int {
	switch {
	case a == b:
		return 0
	case a.Less(b):
		return -1
	}
	return 1
}

// Add wraps on overflow.
func (a Int) Add(b Int) Int {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int{lo, a.Hi + b.Hi + int64(carry)}
}

// Sub wraps on overflow.
func (a Int) Sub(b Int) Int {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Int{lo, a.Hi - b.Hi - int64(borrow)}
}

// Neg wraps on overflow.
func (a Int) Neg() Int { return Int{}.Sub(a) }

// Abs wraps on overflow, so its bits are always the unsigned magnitude.
func (a Int) Abs() Int {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Mul wraps on overflow.
func (a Int) Mul(b Int) Int {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Int{lo, int64(hi) + a.Hi*int64(b.Lo) + int64(a.Lo)*b.Hi}
}

// AddChecked reports false on overflow.
func (a Int) AddChecked(b Int) (Int, bool) {
	r := a.Add(b)
	return r, (a.Hi^r.Hi)&(b.Hi^r.Hi) >= 0
}

// SubChecked reports false on overflow.
func (a Int) SubChecked(b Int) (Int, bool) {
	r := a.Sub(b)
	return r, (a.Hi^b.Hi)&(a.Hi^r.Hi) >= 0
}

// MulChecked reports false on overflow.
func (a Int) MulChecked(b Int) (Int, bool) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		x, y = y, x
	}
	carry, lo := bits.Mul64(x.Lo, y.Lo)
	top, mid := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, over := bits.Add64(carry, mid, 0)
	r, ok := Int{lo, int64(hi)}, y.Hi == 0 && top == 0 && over == 0
	if a.Hi^b.Hi < 0 {
		return r.Neg(), ok && (r.Hi >= 0 || r == Min)
	}
	return r, ok && r.Hi >= 0
}

// QuoRem divides, truncating toward zero as Go does. b must not be zero; Min / -1 wraps.
func (a Int) QuoRem(b Int) (quo, rem Int) {
	x, y := a.Abs(), b.Abs()
	if y.Hi == 0 {
		hi, r := bits.Div64(0, uint64(x.Hi), y.Lo)
		lo, r := bits.Div64(r, x.Lo, y.Lo)
		quo, rem = Int{lo, int64(hi)}, FromUint(r)
	} else {
		// Dividing by the divisor's top 64 bits gives a quotient that is at most one too large.
		shift := uint(bits.LeadingZeros64(uint64(y.Hi)))
		top := uint64(y.Hi)<<shift | y.Lo>>(64-shift)
		q, _ := bits.Div64(uint64(x.Hi)>>1, uint64(x.Hi)<<63|x.Lo>>1, top)
		q = max(q>>(63-shift), 1) - 1
		quo = FromUint(q)
		rem = x.Sub(quo.Mul(y))
		if uint64(rem.Hi) > uint64(y.Hi) || rem.Hi == y.Hi && rem.Lo >= y.Lo {
			quo, rem = quo.Add(From(1)), rem.Sub(y)
		}
	}
	if a.Hi^b.Hi < 0 {
		quo = quo.Neg()
	}
	if a.Hi < 0 {
		rem = rem.Neg()
	}
	return quo, rem
}
