package recode

import "math"

// HalfToFloat widens the bits of a 16-bit float, subnormal ones too.
func HalfToFloat(bits uint16) float32 {
	sign, rest := uint32(bits&0x8000)<<16, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | rest | 0x7f800000)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference between the exponents' biases
}

// IsInfinite reports whether a stored timestamp is one of DuckDB's infinities, which are the same number in every unit.
func IsInfinite(v int64) bool { return v == math.MaxInt64 || v == -math.MaxInt64 }

// NanosToMicros rounds toward the past, so that an instant before 1970 keeps its second and its date.
func NanosToMicros(nanos int64) int64 { return nanos/1000 + nanos%1000>>63 }
