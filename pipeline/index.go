package pipeline

import (
	"math"
	"math/bits"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Layout is how an Index finds the rows that have a key.
type Layout uint8

// The layouts. The first two need no memory and no call of Device.Index.
const (
	AllRows  Layout = iota // every row has every key: a cross join
	Identity               // row i has the key Keys.Lo + i
	Direct                 // an array with an entry for each number in Keys
	Hashed                 // open addressing
)

func (l Layout) String() string { return [...]string{"all rows", "identity", "direct", "hashed"}[l] }

// MaxIndexRows is the most rows in one Index: they are numbered in 32 bits.
const MaxIndexRows = math.MaxInt32

// Index maps Int keys to the rows of a join's build side.
type Index struct {
	Layout Layout
	Rows   int64
	Keys   wide.Range
	// Unique says that no key has two rows. Device.Index sets it.
	Unique bool
	// Slots, Next and KeyColumn belong to the device that built the index: its table, the chains of rows that share a
	// key, and the keys if it needs them again.
	Slots, Next *memory.Buffer
	KeyColumn   *memory.Column
}

// PlanIndex chooses the layout for a build side from its real size. keys is nil for a join that has none.
func PlanIndex(keys *memory.Column, rows int64) (*Index, error) {
	if rows > MaxIndexRows {
		return nil, fault.New(fault.Resource, "a join's smaller side has %d rows, and at most %d fit; filter it first", rows, MaxIndexRows)
	}
	if keys == nil || rows == 0 {
		return &Index{Layout: AllRows, Rows: rows, Unique: rows <= 1}, nil
	}
	x := &Index{Layout: Hashed, Rows: rows, Keys: keys.Range}
	switch size := keys.Range.Size(); {
	case keys.Sorted && keys.Unique && size == rows:
		x.Layout, x.Unique = Identity, true
	case size <= 1<<16 || size <= 8*rows:
		x.Layout = Direct
	}
	return x, nil
}

// Release frees the index. It accepts nil.
func (x *Index) Release() {
	if x != nil {
		x.Slots.Release()
		x.Next.Release()
		x.KeyColumn.Release()
	}
}

// KeySet tells quickly whether a join's build side may have a key.
type KeySet struct {
	// Exact says that Bits has one bit for each number in Keys. Otherwise it is a Bloom filter, in which a key sets a few
	// bits of one word.
	Exact bool
	Keys  wide.Range
	// Words is the size of Bits in 64-bit words; a power of two for a Bloom filter.
	Words int64
	// Bits belongs to the device that built the set.
	Bits *memory.Buffer
}

// PlanKeySet chooses the form of the set of a column's keys.
func PlanKeySet(keys *memory.Column) *KeySet {
	// A bitmap is worth far more memory than a Bloom filter: it needs no hashing and keeps the locality of its probes.
	if size := keys.Range.Size(); size <= 1<<25 || size/512 <= keys.Len {
		return &KeySet{Exact: true, Keys: keys.Range, Words: (size + 63) / 64}
	}
	return &KeySet{Keys: keys.Range, Words: 1 << bits.Len64(uint64(keys.Len/5+64))}
}

// Release frees the set. It accepts nil.
func (s *KeySet) Release() {
	if s != nil {
		s.Bits.Release()
	}
}
