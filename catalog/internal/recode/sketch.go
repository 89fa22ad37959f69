package recode

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gqe/gqe/memory"
)

// sketchBits gives a standard error of 0.8%, in registers that fit the first-level cache.
const sketchBits = 14

// Sketch estimates how many different values it has seen, by HyperLogLog. The zero value is empty.
type Sketch struct {
	registers [1 << sketchBits]uint8
}

func mix(v uint64) uint64 {
	v = (v + 1) * 0x9e3779b97f4a7c15
	v = (v ^ v>>32) * 0xd6e8feb86659fd93
	return (v ^ v>>32) * 0xd6e8feb86659fd93
}

func (s *Sketch) add(hash uint64) {
	rank := uint8(bits.LeadingZeros64(hash<<sketchBits|1<<(sketchBits-1))) + 1
	if r := &s.registers[hash>>(64-sketchBits)]; *r < rank {
		*r = rank
	}
}

// AddNumbers adds every row of a column of floats, or of integers within its Range.
func (s *Sketch) AddNumbers(c *memory.Column) {
	size := c.Range.Size()
	if !c.Storage.IsInteger() || c.Storage == memory.I128 || size > min(c.Len/2, 1<<16) {
		integersOf(c).sketch(s)
		return
	}
	// Ticking a value off costs a third of hashing it.
	var seen [1 << 16]bool
	lo := c.Range.Lo.Int64()
	codesOf(c).mark(&seen, lo)
	for i, ok := range seen[:size] {
		if ok {
			s.add(mix(uint64(lo + int64(i))))
		}
	}
}

// AddString adds one string.
func (s *Sketch) AddString(v string) { s.add(xxh3.HashString(v)) }

// AddText adds the strings of a text column that are not NULL.
func (s *Sketch) AddText(c *memory.Column) {
	if c.Storage == memory.Text32 {
		sketchText(s, offsetsOf[uint32](c), c.Text.Bytes(), c.Valid.Bytes())
	} else {
		sketchText(s, offsetsOf[int64](c), c.Text.Bytes(), c.Valid.Bytes())
	}
}

func sketchText[T offset](s *Sketch, offsets []T, text, valid []byte) {
	for i, end := range offsets[1:] {
		if valid == nil || valid[i] != 0 {
			s.add(xxh3.Hash(text[offsets[i]:end]))
		}
	}
}

// Merge adds what other has seen.
func (s *Sketch) Merge(other *Sketch) {
	for i, rank := range other.registers[:] {
		s.registers[i] = max(s.registers[i], rank)
	}
}

// Estimate uses Otmar Ertl's improved raw estimator, which needs no table of corrections for small counts.
func (s *Sketch) Estimate() int64 {
	const m = float64(len(s.registers))
	var counts [66 - sketchBits]int32
	for _, rank := range s.registers[:] {
		counts[rank]++
	}
	if float64(counts[0]) == m {
		return 0
	}
	var z float64
	for rank := len(counts) - 1; rank > 0; rank-- {
		z = (z + float64(counts[rank])) / 2
	}
	x := float64(counts[0]) / m
	sigma := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		sigma += x * weight
	}
	return int64(math.Round(m * m / (2 * math.Ln2) / (z + m*sigma)))
}

// Bytes is a view of the sketch, for MergeBytes in another process.
func (s *Sketch) Bytes() []byte { return s.registers[:] }

// MergeBytes is Merge for what Bytes gave.
func (s *Sketch) MergeBytes(other []byte) {
	for i, rank := range other[:min(len(other), len(s.registers))] {
		s.registers[i] = max(s.registers[i], min(rank, 65-sketchBits))
	}
}
