package cpu

import (
	"context"
	"sync/atomic"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// bitmap is an exact KeySet.
type bitmap struct {
	words []uint64
	lo    int64
}

func bitmapOf(s *pipeline.KeySet) bitmap {
	return bitmap{memory.View[uint64](s.Bits), s.Keys.Lo.Int64()}
}

// count is 1 if the set has key, and otherwise 0.
func (b bitmap) count(key int64) int {
	bit := uint64(key - b.lo)
	if bit/64 >= uint64(len(b.words)) {
		return 0
	}
	return one(b.words[bit/64]&(1<<(bit%64)) != 0)
}

// bloomBits is the word of a Bloom filter that a key uses, and its four bits there.
func bloomBits(key int64, words int) (word int, bits uint64) {
	h := pipeline.HashInt(0, key)
	return int(h>>24) & (words - 1), bloomPatterns[h%uint64(len(bloomPatterns))]
}

// bloomPatterns saves each probe four shifts.
var bloomPatterns = func() (patterns [2048]uint64) {
	for i := range patterns {
		h := pipeline.HashInt(1, int64(i))
		patterns[i] = 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63) | 1<<(h>>18&63)
	}
	return patterns
}()

// KeySet implements pipeline.Device.
func (d *Device) KeySet(ctx context.Context, s *pipeline.KeySet, keys *memory.Column) (err error) {
	buffer := s.Bits.Retain()
	if buffer == nil {
		if buffer, err = d.zeros(ctx, "join filter", 8*s.Words); err != nil {
			return err
		}
	}
	words, lo := memory.View[uint64](buffer), s.Keys.Lo.Int64()
	err = d.eachKey(ctx, keys, func(_ int64, keys []int64, valid []bool) {
		// Neighbouring keys often share a word, which then takes one atomic write.
		var at int
		var pending uint64
		for i, key := range keys {
			if valid != nil && !valid[i] {
				continue
			}
			word, bits := int(uint64(key-lo)/64), uint64(1)<<(uint64(key-lo)%64)
			if !s.Exact {
				word, bits = bloomBits(key, len(words))
			}
			if word != at {
				setBits(&words[at], pending)
				at, pending = word, 0
			}
			pending |= bits
		}
		setBits(&words[at], pending)
	})
	if err != nil {
		buffer.Release()
		return err
	}
	s.Bits.Release()
	s.Bits = buffer
	return nil
}

func setBits(word *uint64, bits uint64) {
	if atomic.LoadUint64(word)&bits != bits {
		atomic.OrUint64(word, bits)
	}
}

// eachKey calls do, in parallel, with vectors of an integer column's values. valid is nil if none is NULL.
// Within a chunk the vectors come last first.
func (d *Device) eachKey(ctx context.Context, c *memory.Column, do func(base int64, keys []int64, valid []bool)) error {
	column, flags, size := integersIn(c), memory.View[bool](c.Valid), int64(d.vectorRows)
	return d.eachChunk(ctx, c.Len, func(_ int, from, to int64) {
		keys := make([]int64, min(size, to-from))
		for ; to > from; to -= size {
			base := max(to-size, from)
			column.load(keys[:to-base], base, nil, 1, 0)
			var valid []bool
			if flags != nil {
				valid = flags[base:to]
			}
			do(base, keys[:to-base], valid)
		}
	})
}

func (l *level) contains(s *pipeline.Step, out []bool) {
	keys, set := l.value(s.Args[0]).Ints, bitmapOf(s.Set)
	if s.Set.Exact {
		l.add(func(n int) {
			out, set := out[:n], set
			for i, key := range keys[:n] {
				out[i] = set.count(key) != 0
			}
		})
		return
	}
	l.add(func(n int) {
		out, words := out[:n], set.words
		for i, key := range keys[:n] {
			word, bits := bloomBits(key, len(words))
			out[i] = words[word]&bits == bits
		}
	})
}
