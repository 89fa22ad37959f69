package plan

import (
	"hash/maphash"
	"math"
)

// Finder searches a list that only grows, such as a grouping's keys, for an item like another. Comparing each with each would
// take a wide query's planning seconds. The zero Finder is ready.
type Finder struct {
	places map[uint64][]int
	known  int
}

// Find is the place of the first item that is the same as like, or -1. Items that are the same must have equal digests.
func Find[T any](f *Finder, items []T, like T, digest func(T) uint64, same func(a, b T) bool) int {
	const few = 16
	if len(items) <= few {
		for i, item := range items {
			if same(item, like) {
				return i
			}
		}
		return -1
	}
	if f.places == nil || f.known > len(items) {
		*f = Finder{places: map[uint64][]int{}}
	}
	for ; f.known < len(items); f.known++ {
		d := digest(items[f.known])
		f.places[d] = append(f.places[d], f.known)
	}
	for _, i := range f.places[digest(like)] {
		if same(items[i], like) {
			return i
		}
	}
	return -1
}

var digestSeed = maphash.MakeSeed()

// Digest is the same for expressions that are Equal. It reads only the first parts of a large one.
func (e *Expr) Digest() (digest uint64) {
	left := 64
	e.Walk(func(e *Expr) bool {
		if left--; left >= 0 {
			digest = maphash.Comparable(digestSeed, [...]uint64{digest, uint64(e.Column), e.Value.Int.Lo, math.Float64bits(e.Value.Float)}) +
				maphash.String(digestSeed, e.Value.Str[:min(len(e.Value.Str), 256)])
		}
		return left > 0
	})
	return digest
}

// Digest is the same for calls of which one Computes the other.
func (a Agg) Digest() uint64 {
	digest := a.Filter.Digest()
	for _, arg := range a.Args {
		digest = 31*digest + arg.Digest()
	}
	return digest
}
