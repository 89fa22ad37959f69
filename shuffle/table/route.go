package table

import (
	"context"
	"math/bits"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

const routeReservation = "routing"

// Router gives the partition of each row of a batch, which it borrows and which has rows, as Device.Scatter needs it.
type Router func(context.Context, *memory.Batch) (*memory.Column, error)

// Key is a value, or NULL where Valid is false.
type Key struct{ Value, Valid pipeline.Value }

func keyAt(b *pipeline.Builder, c *memory.Column, row pipeline.Value) Key {
	k := Key{logical(b, c, row), pipeline.True}
	if c.Valid != nil {
		k.Valid = b.ReadFlag(c.Valid, row)
	}
	return k
}

// Hashing spreads rows over partitions by the logical values of their keys, alike on every device. Rows that one Seed
// puts together another spreads again.
type Hashing struct {
	Partitions int
	Seed       int64
}

// Bucket is the partition of a row with these keys.
func (h Hashing) Bucket(b *pipeline.Builder, keys []Key) pipeline.Value {
	values := []pipeline.Value{b.Int(h.Seed + 1)} // a hash that starts from zero is the one that tables use
	for i, k := range keys {
		// A NULL hashes as zero under another seed, or no seed could part the two.
		null := b.Select(k.Valid, b.Int(0), b.Int(int64(pipeline.HashInt(0, int64(i+1))>>24)))
		values[0] = b.Arithmetic(pipeline.Add, values[0], null, pipeline.Blame{})
		v, zero := b.Ordinal(k.Value), b.Int(0)
		if b.Class(v) > functions.Wide {
			zero = b.Filler(v)
		}
		values = append(values, b.Select(k.Valid, v, zero))
	}
	return b.Bucket(h.Partitions, values...)
}

// ByHash routes by the columns at these positions.
func (r Rank) ByHash(h Hashing, columns []int) Router { return r.ByHashRuns(h, nil, columns) }

// ByHashRuns is ByHash with the buckets from each of starts to the next taken together, unless starts is nil.
func (r Rank) ByHashRuns(h Hashing, starts, columns []int) Router {
	return func(ctx context.Context, batch *memory.Batch) (*memory.Column, error) {
		return r.column(ctx, routeReservation, batch.Rows, func(b *pipeline.Builder) pipeline.Value {
			keys := make([]Key, len(columns))
			for i, at := range columns {
				keys[i] = keyAt(b, batch.Columns[at], b.Row())
			}
			bucket, run := h.Bucket(b, keys), b.Int(0)
			if starts == nil {
				return bucket
			}
			for i, start := range starts[1:] {
				run = b.Select(b.Compare(pipeline.Le, b.Int(int64(start)), bucket), b.Int(int64(i+1)), run)
			}
			return b.Confine(run, wide.Between(0, int64(len(starts)-1)))
		})
	}
}

// Order is one term of an order of rows.
type Order struct {
	Column           int
	Desc, NullsFirst bool
}

// Ranges cuts an order at Splitters: at least one row, in that order, whose column i is the key of Order[i].
// Partition i has the rows from splitter i-1 up to, but without, splitter i. With Ties, the rows equal to splitter i have
// partition 2i+1 to themselves, and need no sorting however many they are; the even partitions have those between.
type Ranges struct {
	Order     []Order
	Splitters *memory.Batch
	Ties      bool
}

// Partitions is how many there are.
func (g Ranges) Partitions() int {
	if g.Ties {
		return 2*int(g.Splitters.Rows) + 1
	}
	return int(g.Splitters.Rows) + 1
}

// compare tells whether the source row comes before splitter at, and whether it ties with it.
func (g Ranges) compare(b *pipeline.Builder, batch *memory.Batch, at pipeline.Value) (before, ties pipeline.Value) {
	before, ties = pipeline.False, pipeline.True
	for i, o := range slices.Backward(g.Order) {
		x, y := keyAt(b, batch.Columns[o.Column], b.Row()), keyAt(b, g.Splitters.Columns[i], at)
		both := b.And(x.Valid, y.Valid)
		null := b.And(x.Valid, b.Not(y.Valid))
		if o.NullsFirst {
			null = b.And(y.Valid, b.Not(x.Valid))
		}
		same := b.Or(b.And(both, b.Compare(pipeline.Eq, x.Value, y.Value)), b.Not(b.Or(x.Valid, y.Valid)))
		if o.Desc {
			x, y = y, x
		}
		less := b.Or(null, b.And(both, b.Compare(pipeline.Lt, x.Value, y.Value)))
		before, ties = b.Or(less, b.And(same, before)), b.And(same, ties)
	}
	return before, ties
}

// ByRange routes by a binary search of the splitters, which it borrows.
func (r Rank) ByRange(g Ranges) Router {
	return func(ctx context.Context, batch *memory.Batch) (*memory.Column, error) {
		return r.column(ctx, routeReservation, batch.Rows, func(b *pipeline.Builder) pipeline.Value {
			add := func(x, y pipeline.Value) pipeline.Value { return b.Arithmetic(pipeline.Add, x, y, pipeline.Blame{}) }
			splitters := wide.Between(0, g.Splitters.Rows-1)
			passed, tied := b.Int(0), pipeline.False // how many splitters are not after the row, and whether the last ties
			for step := int64(1) << (bits.Len64(uint64(g.Splitters.Rows)) - 1); step > 0; step /= 2 {
				at := add(passed, b.Int(step-1))
				before, ties := g.compare(b, batch, b.Confine(at, splitters))
				passes := b.And(b.InRange(at, splitters), b.Not(before))
				passed, tied = b.Select(passes, add(passed, b.Int(step)), passed), b.Select(passes, ties, tied)
			}
			if g.Ties {
				passed = add(add(passed, passed), b.Select(tied, b.Int(-1), b.Int(0)))
			}
			return b.Confine(passed, wide.Between(0, int64(g.Partitions()-1)))
		})
	}
}
