package cpu

import (
	"context"
	"math/bits"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// ranks is a bitmap of keys, and for each of its words the count of all keys before it.
type ranks struct {
	words  []uint64
	before []uint32
}

// of counts from 1. It is 0 for an offset that is not a key's.
func (r ranks) of(offset uint64) uint32 {
	if offset/64 >= uint64(len(r.words)) {
		return 0
	}
	upToKey := r.words[offset/64] << (^offset % 64)
	return (r.before[offset/64] + uint32(bits.OnesCount64(upToKey))) & uint32(int64(upToKey)>>63)
}

// rank gives x its Ranks, and its Bits if it has none, and counts the distinct keys.
func (d *Device) rank(ctx context.Context, x *pipeline.Index, keys *memory.Column) (distinct int64, err error) {
	if x.Bits == nil {
		set := x.KeySet()
		if err := d.KeySet(ctx, set, keys); err != nil {
			return 0, err
		}
		x.Bits = set.Bits
	}
	if x.Ranks, err = d.Pool().Reserve(indexReservation).Alloc(4 * x.Words()); err != nil {
		return 0, err
	}
	r, starts := viewIndex(x).ranks, make([]int64, d.chunks(x.Words()))
	err = d.eachChunk(ctx, x.Words(), func(chunk int, from, to int64) {
		var count int
		for _, word := range r.words[from:to] {
			count += bits.OnesCount64(word)
		}
		starts[chunk] = int64(count)
	})
	if err != nil {
		return 0, err
	}
	for chunk, count := range starts {
		starts[chunk], distinct = distinct, distinct+count
	}
	return distinct, d.eachChunk(ctx, x.Words(), func(chunk int, from, to int64) {
		count, before := uint32(starts[chunk]), r.before[from:to]
		for i, word := range r.words[from:to] {
			before[i] = count
			count += uint32(bits.OnesCount64(word))
		}
	})
}

func (x *index) findRanked(out, keys []int64) {
	ranks, direct, lo := x.ranks, x.direct, x.keys.lo
	if direct == nil {
		for i, key := range keys[:len(out)] {
			out[i] = int64(ranks.of(uint64(key-lo))) - 1
		}
		return
	}
	for i, key := range keys[:len(out)] {
		out[i] = int64(direct[ranks.of(uint64(key-lo))]) - 1
	}
}
