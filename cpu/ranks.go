package cpu

import (
	"context"
	"math/bits"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// ranked reports whether a Hashed index has keys dense enough for a perfect hash: the rank of a key's bit in a bitmap.
// That is about as small as open addressing, never collides, and keeps the locality of sorted probes.
func ranked(x *pipeline.Index) bool {
	return x.Layout == pipeline.Hashed && x.Keys.Size()/256 <= x.Rows
}

// ranks has a word for each 32 numbers of the key range: their bits, and above those the count of all keys before them.
type ranks []uint64

func rankWords(x *pipeline.Index) int64 { return 2 * ceilDiv(x.Keys.Size(), 64) }

// of counts from 1. It is 0 for an offset that is not a key's.
func (r ranks) of(offset uint64) uint32 {
	if offset/32 >= uint64(len(r)) {
		return 0
	}
	word := r[offset/32]
	upToKey := uint32(word) << (^offset % 32)
	return (uint32(word>>32) + uint32(bits.OnesCount32(upToKey))) & uint32(int32(upToKey)>>31)
}

// rank fills in r for the keys, and counts the distinct ones.
func (d *Device) rank(ctx context.Context, r ranks, x *pipeline.Index, keys *memory.Column) (distinct int64, err error) {
	set := &pipeline.KeySet{Exact: true, Keys: x.Keys, Words: int64(len(r) / 2)}
	if err := d.KeySet(ctx, set, keys); err != nil {
		return 0, err
	}
	defer set.Release()
	words, before := memory.View[uint32](set.Bits), make([]int64, d.chunks(int64(len(r))))
	err = d.eachChunk(ctx, int64(len(r)), func(chunk int, from, to int64) {
		var count int
		for _, word := range viewAs[uint64](words[from:to]) {
			count += bits.OnesCount64(word)
		}
		before[chunk] = int64(count)
	})
	if err != nil {
		return 0, err
	}
	for chunk, count := range before {
		before[chunk], distinct = distinct, distinct+count
	}
	return distinct, d.eachChunk(ctx, int64(len(r)), func(chunk int, from, to int64) {
		count, r := uint64(before[chunk]), r[from:to]
		for i, word := range words[from:to] {
			r[i] = count<<32 | uint64(word)
			count += uint64(bits.OnesCount32(word))
		}
	})
}

func (x *index) findRanked(out, keys []int64) {
	ranks, direct, lo := x.ranks, x.direct, x.keys.lo
	for i, key := range keys[:len(out)] {
		out[i] = int64(direct[ranks.of(uint64(key-lo))]) - 1
	}
}
