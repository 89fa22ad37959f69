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
	Ranked                 // a bitmap of Keys, in which the rank of a key's bit leads to its row
	Hashed                 // open addressing
)

func (l Layout) String() string {
	return [...]string{"all rows", "identity", "direct", "ranked", "hashed"}[l]
}

// MaxIndexRows is the most rows in one Index: they are numbered in 32 bits.
const MaxIndexRows = math.MaxInt32

// Index maps Int keys to the rows of a join's build side.
type Index struct {
	Layout Layout
	Rows   int64
	Keys   wide.Range
	// Ascends says that each row's key is above the one before. A Ranked index then needs no Slots: a key's rank is its row.
	Ascends bool
	// Spans makes an AllRows index give only the rows that the key names, as Builder.Span writes them.
	Spans bool
	// Capacity is the number of slots in a Hashed index, more than Rows.
	Capacity int64
	// Bits is a Ranked index's bitmap, laid out as an exact KeySet's. The caller of Device.Index may set it to a reference to
	// the bits of such a set of the same keys.
	Bits *memory.Buffer
	// Unique says that no key has two rows. Device.Index sets it.
	Unique bool
	// The rest belong to the device that built the index: its table, the chains of rows that share a key, the rank of
	// the first key in each word of Bits, and the keys if it needs them again.
	Slots, Next, Ranks *memory.Buffer
	KeyColumn          *memory.Column
}

// IndexRowBytes is the most that a planned Index and KeySet take together for each row, without the keys themselves and
// before any Loosen: 12 for a table, 4 for chains and 2.5 for a set.
const IndexRowBytes = 19

// PlanIndex chooses the smallest layout for a build side from its real size. keys is nil for a join that has none.
func PlanIndex(keys *memory.Column, rows int64) (*Index, error) {
	if rows > MaxIndexRows {
		return nil, fault.New(fault.Resource, "a join's smaller side has %d rows, and at most %d fit; filter it first", rows, MaxIndexRows)
	}
	if keys == nil || rows == 0 {
		return &Index{Layout: AllRows, Rows: rows, Unique: rows <= 1}, nil
	}
	x := &Index{Layout: Hashed, Rows: rows, Keys: keys.Range, Ascends: keys.Sorted && keys.Unique, Capacity: rows + rows/2 + 1}
	switch size := keys.Range.Size(); {
	case x.Ascends && size == rows:
		x.Layout, x.Unique = Identity, true
	case size <= rows+rows/4 && !x.Ascends: // no larger than ranks, and one look-up fewer
		x.Layout = Direct
	case x.rankedBytes() <= 12*rows:
		x.Layout = Ranked
	}
	return x, nil
}

// Words is the size of a Ranked index's bitmap in 64-bit words.
func (x *Index) Words() int64 { return wordsFor(x.Keys) }

func wordsFor(keys wide.Range) int64 { return (keys.Size()-1)/64 + 1 }

func (x *Index) rankedBytes() int64 {
	if x.Ascends {
		return 12 * x.Words()
	}
	return 12*x.Words() + 4*x.Rows
}

// cacheBytes is the size up to which a table stays in either device's cache, however empty it is.
const cacheBytes = 4 << 20

// Loosen changes a planned index to a faster one, if there is one of at most so many bytes.
func (x *Index) Loosen(bytes int64) {
	switch size, small := x.Keys.Size(), min(bytes, cacheBytes); {
	case x.Layout <= Direct:
	case size <= small/4 && size <= max(1<<16, 32*x.Rows), size <= bytes/4 && size <= 2*x.Rows:
		x.Layout = Direct
	case x.Layout == Ranked:
	case x.Rows >= 1<<14 && size/256 <= x.Rows && x.rankedBytes() <= bytes:
		x.Layout = Ranked // which never collides, and keeps the locality of sorted probes
	default:
		x.Capacity = max(x.Capacity, min(2*x.Rows, bytes/8), min(8*x.Rows, small/8))
	}
}

// KeySet is a Ranked index's bitmap as a new set, which shares its memory.
func (x *Index) KeySet() *KeySet {
	return &KeySet{Exact: true, Keys: x.Keys, Words: x.Words(), Bits: x.Bits.Retain()}
}

// Release frees the index. It accepts nil.
func (x *Index) Release() {
	if x != nil {
		x.Slots.Release()
		x.Next.Release()
		x.Bits.Release()
		x.Ranks.Release()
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

// PlanKeySet chooses the form of the set of a column's keys, in at most 20 bits a key once there are a few hundred.
func PlanKeySet(keys *memory.Column) *KeySet {
	most := max(keys.Len*5/16, 64)
	if words := wordsFor(keys.Range); words <= most {
		return &KeySet{Exact: true, Keys: keys.Range, Words: words}
	}
	return &KeySet{Keys: keys.Range, Words: 1 << (bits.Len64(uint64(most)) - 1)}
}

// Loosen changes a planned set to a better one, if there is one of at most so many bytes.
func (s *KeySet) Loosen(bytes int64) {
	switch words := wordsFor(s.Keys); {
	case s.Exact:
	case words <= bytes/8 && words <= max(cacheBytes/8, 48*s.Words):
		// A bitmap is worth far more memory than a Bloom filter: it needs no hashing and keeps the locality of its probes.
		s.Exact, s.Words = true, words
	case 16*s.Words <= min(bytes, 4*cacheBytes):
		s.Words *= 2
	}
}

// Release frees the set. It accepts nil.
func (s *KeySet) Release() {
	if s != nil {
		s.Bits.Release()
	}
}

// Span is the key of the rows from lo to before hi, both of which are from 0 to the index's Rows.
func (b *Builder) Span(lo, hi Value) Value {
	return b.Arithmetic(Add, b.Arithmetic(Mul, lo, b.Int(1<<32), Blame{}), hi, Blame{})
}

// SpanOf undoes Builder.Span.
func SpanOf(key int64) (lo, hi int64) { return key >> 32, key & math.MaxUint32 }
