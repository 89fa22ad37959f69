package tpch

import "math/bits"

// maxScrambledKey is the largest key whose scrambled form fits a BIGINT.
const maxScrambledKey = 1<<31 - 1

// ScrambleKey is the key that stands for k in a scrambled table: k times 2^32, plus a 32-bit hash of k.
func ScrambleKey(k int64) int64 { return k<<32 | int64(mix(uint64(k)+golden)>>32) }

// UnscrambleKey undoes ScrambleKey. It reports false for a number that ScrambleKey never gives.
func UnscrambleKey(scrambled int64) (int64, bool) {
	k := scrambled >> 32
	return k, k >= 0 && ScrambleKey(k) == scrambled
}

// golden is 2^64 divided by the golden ratio.
const golden = 0x9e3779b97f4a7c15

// mix lets every bit of x affect each of the high bits of the result.
func mix(x uint64) uint64 {
	x *= 0xbf58476d1ce4e5b9
	return (x ^ x>>32) * 0x94d049bb133111eb
}

// permutation is a pseudo-random order of 0..size-1 that takes no memory: a Feistel network over a number's low bits and
// the rest, which together cover a little more than size.
type permutation struct {
	size  uint64
	shift uint   // the number of low bits
	highs uint64 // the number of values that the rest may take
	keys  [4]uint64
}

func newPermutation(size int64, seed uint64) *permutation {
	p := &permutation{size: uint64(size), shift: uint(bits.Len64(uint64(size))) / 2}
	p.highs = (p.size-1)>>p.shift + 1
	for i := range p.keys {
		p.keys[i] = mix(seed*golden + uint64(i+1))
	}
	return p
}

// apply replaces each position by the number that the permutation puts there.
func (p *permutation) apply(positions []int64) {
	shift, highs := p.shift%64, p.highs
	mask := uint64(1)<<shift - 1
	// A loop for each pair of rounds keeps the chains short enough for the CPU to work on many positions at once.
	for round := 0; round < len(p.keys); round += 2 {
		lowKey, highKey := p.keys[round], p.keys[round+1]
		for i, x := range positions {
			high := uint64(x) >> shift
			low := (uint64(x) + mix(high+lowKey)>>32) & mask
			high += mix(low+highKey) >> 32 * highs >> 32
			positions[i] = int64(min(high, high-highs)<<shift | low) // the difference wraps unless high has to
		}
	}
	// A number beyond the size goes through again, which keeps the map one to one.
	for i, x := range positions {
		if uint64(x) >= p.size {
			p.apply(positions[i : i+1])
		}
	}
}
