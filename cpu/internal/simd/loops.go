package simd

import (
	"math/bits"
	"unsafe"
)

// Narrow is the integers that tests take.
type Narrow interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32
}

// block is the rows that the assembly takes at a time.
const block = 32

// fast is how many of n rows go to the assembly.
func fast(n int) int {
	if !accelerated {
		return 0
	}
	return n &^ (block - 1)
}

func start[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

func width[T Narrow | int64]() int { return int(unsafe.Sizeof(T(0))) }

// signBit is T's top bit if it is unsigned, and otherwise 0. Flipping it makes T order as a signed number.
func signBit[T Narrow]() uint32 {
	if ^T(0) < 0 {
		return 0
	}
	return 1 << (8*width[T]() - 1)
}

// Within sets out[i] to whether values[i] is one of the numbers from lo up to hi. If hi is below lo they wrap around.
func Within[T Narrow](out []bool, values []T, lo, hi T) {
	values = values[:len(out)]
	done, mask := fast(len(out)), ^uint32(0)>>(32-8*width[T]())
	span := uint32(hi-lo) & mask
	within(start(out), start(values), done, width[T](), uint32(lo), span)
	for i := done; i < len(out); i++ {
		out[i] = uint32(values[i]-lo)&mask <= span
	}
}

// Less sets out[i] to x[i] < y[i].
func Less[T Narrow](out []bool, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	done := fast(len(out))
	less(start(out), start(x), start(y), done, width[T](), signBit[T]())
	for i := done; i < len(out); i++ {
		out[i] = x[i] < y[i]
	}
}

// ByteSet is a set of bytes, laid out for two 16-byte shuffles.
type ByteSet [32]uint8

func (s *ByteSet) place(b uint8) (*uint8, uint8) { return &s[b&15|b>>7<<4], 1 << (b >> 4 & 7) }

// Add puts b in the set.
func (s *ByteSet) Add(b uint8) {
	at, bit := s.place(b)
	*at |= bit
}

// Test sets out[i] to whether the set has values[i].
func (s *ByteSet) Test(out []bool, values []uint8) {
	values = values[:len(out)]
	done := fast(len(out))
	inByteSet(start(out), start(values), done, s)
	for i := done; i < len(out); i++ {
		at, bit := s.place(values[i])
		out[i] = *at&bit != 0
	}
}

// InBitmap sets out[i] to the bit at values[i]-lo, counted modulo 2^32, or to false if the bitmap is too short for that.
func InBitmap[T Narrow](out []bool, values []T, lo uint32, bitmap []uint32) {
	values, bitmap = values[:len(out)], bitmap[:min(len(bitmap), 1<<27)]
	var done int
	if width[T]() == 4 || width[T]() == 2 && signBit[T]() != 0 {
		done = fast(len(out))
		inBitmap(start(out), start(values), done, width[T](), lo, start(bitmap), len(bitmap))
	}
	for i := done; i < len(out); i++ {
		bit := uint32(values[i]) - lo
		out[i] = int(bit/32) < len(bitmap) && bitmap[bit/32]&(1<<(bit%32)) != 0
	}
}

// And clears out[i] wherever x[i] is false, and counts those left.
func And(out, x []bool) int {
	x = x[:len(out)]
	done := fast(len(out))
	n := and(start(out), start(x), done)
	to, from := asBytes(out), asBytes(x)
	for i := done; i < len(to); i++ {
		to[i] &= from[i]
		n += int(to[i])
	}
	return n
}

func asBytes(s []bool) []uint8 { return unsafe.Slice((*uint8)(start(s)), len(s)) }

// Select writes the positions of the true values, and counts them. It may write to all of out[:len(values)].
func Select(out []int32, values []bool) int {
	out = out[:len(values)]
	done := fast(len(values))
	n := selectTrue(start(out), start(values), done, &positionsOf)
	for i, v := range asBytes(values)[done:] {
		out[n] = int32(done + i)
		n += int(v)
	}
	return n
}

// positionsOf lists the set bits of each byte.
var positionsOf = func() (table [256][8]uint8) {
	for mask := range table {
		for n, rest := 0, uint8(mask); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[mask][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

// Widen sets out[i] to values[i].
func Widen[T Narrow | int64](out []int64, values []T) {
	if values = values[:len(out)]; width[T]() == 8 {
		copy(out, unsafe.Slice((*int64)(start(values)), len(values)))
		return
	}
	done := fast(len(out))
	widen(start(out), start(values), done, width[T](), ^T(0) < 0)
	for i := done; i < len(out); i++ {
		out[i] = int64(values[i])
	}
}
