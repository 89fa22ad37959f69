package cpu

import (
	"context"
	"sync/atomic"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

const indexReservation = "join index"

// index is a view of a pipeline.Index. Its tables hold a row number plus one, so that zero is no row.
type index struct {
	layout pipeline.Layout
	rows   int64
	keys   interval
	// direct is addressed by a key's offset in the range, or by its rank if there are ranks. It is nil if that is its row.
	direct []int32
	ranks  ranks
	// slots have a key's tag above its first row. The tag is the key's offset in the range if that fits 32 bits. If not,
	// it is part of the hash, and full holds each row's key.
	slots []uint64
	full  []int64
	next  []int32 // nil if no key has two rows
}

func viewIndex(x *pipeline.Index) *index {
	v := &index{layout: x.Layout, rows: x.Rows, keys: between(x.Keys.Lo.Int64(), x.Keys.Hi.Int64()), next: memory.View[int32](x.Next)}
	if x.Layout == pipeline.Hashed {
		v.slots = memory.View[uint64](x.Slots)
	} else {
		v.direct, v.ranks = memory.View[int32](x.Slots), ranks{memory.View[uint64](x.Bits), memory.View[uint32](x.Ranks)}
	}
	if x.KeyColumn != nil {
		v.full = memory.View[int64](x.KeyColumn.Data)
	}
	return v
}

// Index implements pipeline.Device.
func (d *Device) Index(ctx context.Context, x *pipeline.Index, keys *memory.Column) (err error) {
	built := *x
	built.Bits.Retain()
	defer func() {
		if err == nil {
			built, *x = *x, built
		}
		built.Release()
	}()
	var bytes, distinct int64
	switch x.Layout {
	case pipeline.Direct:
		bytes = 4 * x.Keys.Size()
	case pipeline.Ranked:
		distinct, err = d.rank(ctx, &built, keys)
		if bytes, built.Unique = 4*(distinct+1), x.Ascends; x.Ascends {
			return err
		}
	case pipeline.Hashed:
		if bytes = 8 * x.Capacity; x.Keys.Size() > 1<<32 {
			built.KeyColumn, err = d.asInt64(ctx, keys)
		}
	}
	if err != nil {
		return err
	}
	if built.Slots, err = d.zeros(ctx, indexReservation, bytes); err != nil {
		return err
	}
	if !keys.Unique && distinct != x.Rows {
		if built.Next, err = d.Pool().Reserve(indexReservation).Alloc(4 * x.Rows); err != nil {
			return err
		}
	}
	view := viewIndex(&built)
	var repeats atomic.Bool
	err = d.eachKey(ctx, keys, func(base int64, keys []int64, valid []bool) {
		if view.insert(int32(base), keys, valid) {
			repeats.Store(true)
		}
	})
	if err != nil {
		return err
	}
	if built.Unique = !repeats.Load(); built.Unique {
		built.Next.Release()
		built.Next = nil
	}
	return nil
}

func (d *Device) asInt64(ctx context.Context, c *memory.Column) (*memory.Column, error) {
	if c.Storage == memory.I64 {
		return c.Retain(), nil
	}
	out, err := memory.NewColumn(d.Pool().Reserve(indexReservation), memory.I64, c.Len)
	if err != nil {
		return nil, err
	}
	err = d.eachKey(ctx, c, func(base int64, keys []int64, _ []bool) { copy(memory.View[int64](out.Data)[base:], keys) })
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// home is the first slot that a key may be in, and its tag.
func (x *index) home(key int64) (at, tag uint64) {
	h := pipeline.HashInt(0, key)
	if tag = uint64(key - x.keys.lo); x.full != nil {
		tag = h
	}
	return h >> 32 * uint64(len(x.slots)) >> 32, tag << 32
}

// beyond is the slot to try after one that holds another key.
func (x *index) beyond(at uint64) uint64 {
	if at++; at == uint64(len(x.slots)) {
		return 0
	}
	return at
}

func (x *index) holds(slot, tag uint64, key int64) bool {
	return (slot^tag)>>32 == 0 && (x.full == nil || x.full[int32(slot)-1] == key)
}

// find sets out to the first row that has each key, or -1.
func (x *index) find(out, keys []int64) {
	keys = keys[:len(out)]
	switch lo := x.keys.lo; x.layout {
	case pipeline.AllRows:
		fill(out, min(x.rows, 1)-1)
	case pipeline.Identity:
		rows := uint64(x.rows)
		for i, key := range keys {
			out[i] = (key - lo) | -int64(one(uint64(key-lo) >= rows))
		}
	case pipeline.Direct:
		direct := x.direct
		for i, key := range keys {
			if at := uint64(key - lo); at < uint64(len(direct)) {
				out[i] = int64(direct[at]) - 1
			} else {
				out[i] = -1
			}
		}
	case pipeline.Ranked:
		x.findRanked(out, keys)
	case pipeline.Hashed:
		x.findHashed(out, keys)
	}
}

// findHashed keeps the loads that miss the cache in loops that do not wait for them, so that they overlap.
func (x *index) findHashed(out, keys []int64) {
	slots := x.slots
	for i, key := range keys {
		at, _ := x.home(key)
		out[i] = int64(slots[at])
	}
	for i, key := range keys {
		slot := uint64(out[i])
		if !x.keys.has(key) {
			slot = 0
		}
		for at, tag := x.home(key); slot != 0 && (slot^tag)>>32 != 0; slot = slots[at] {
			at = x.beyond(at)
		}
		out[i] = int64(int32(slot)) - 1
	}
	if x.full == nil {
		return
	}
	for i, key := range keys {
		// Two keys seldom have one tag.
		if row := out[i]; (x.full[max(row, 0)]^key)&^(row>>63) != 0 {
			at, tag := x.home(key)
			for slots[at] != 0 && !x.holds(slots[at], tag, key) {
				at = x.beyond(at)
			}
			out[i] = int64(int32(slots[at])) - 1
		}
	}
}
