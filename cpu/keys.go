package cpu

import (
	"slices"

	"github.com/gqe/gqe/memory"
)

// slice is the values of a vector whose class is held as T.
func slice[T any](v *vector) []T {
	switch {
	case v.Ints != nil:
		return viewAs[T](v.Ints)
	case v.Wides != nil:
		return viewAs[T](v.Wides)
	}
	return viewAs[T](v.Floats)
}

// offsetKeys is the key of groups that are numbered by its offset from lo, which needs no memory.
type offsetKeys struct{ lo int64 }

func (offsetKeys) resize(memory.Reservation, int) error { return nil }

func (offsetKeys) release() {}

func (k offsetKeys) read(out *vector, groups []int32) {
	narrow[int32](groups).load(out.Ints[:len(groups)], 0, nil, 1, k.lo)
}

type plainKeys[T int64 | int128 | float64] struct{ array[T] }

func (k *plainKeys[T]) read(out *vector, groups []int32) { pick(slice[T](out), k.items, groups) }

func (k *plainKeys[T]) set(v *vector, rows, groups []int32) error {
	keys, values := k.items, slice[T](v)
	for _, row := range rows {
		keys[groups[row]] = values[row]
	}
	return nil
}

// all lets copyTo reach the keys inside a type that embeds them.
func (k *plainKeys[T]) all() any { return k.items }

func (k *plainKeys[T]) copyTo(other keyColumn, from int, groups []int32) {
	pick(other.(interface{ all() any }).all().([]T)[from:], k.items, groups)
}

func (k *plainKeys[T]) compare(v *vector, rows, groups []int32, differs []bool) {
	keys, values := k.items, slice[T](v)
	for _, row := range rows {
		if keys[groups[row]] != values[row] {
			differs[row] = true
		}
	}
}

type floatKeys struct{ plainKeys[float64] }

func (k *floatKeys) compare(v *vector, rows, groups []int32, differs []bool) {
	for _, row := range rows {
		if !floatEqual(k.items[groups[row]], v.Floats[row]) {
			differs[row] = true
		}
	}
}

type stringKeys struct {
	array[ref]
	strings *arena // nil if the keys need no copy
}

func (k *stringKeys) read(out *vector, groups []int32) {
	pick(out.Strs, viewAs[string](k.items), groups)
}

func (k *stringKeys) set(v *vector, rows, groups []int32) (err error) {
	for _, row := range rows {
		s := v.Strs[row]
		if k.strings != nil {
			if s, err = k.strings.clone(s); err != nil {
				return err
			}
		}
		k.items[groups[row]] = refOf(s)
	}
	return nil
}

func (k *stringKeys) copyTo(other keyColumn, from int, groups []int32) {
	pick(other.(*stringKeys).items[from:], k.items, groups)
}

// compare takes a few rows at a time through loops whose cache misses overlap: for the keys, and then for their bytes.
func (k *stringKeys) compare(v *vector, rows, groups []int32, differs []bool) {
	const few = 128
	var pairs [2 * few]ref
	var whose [few]int32
	values := viewAs[ref](v.Strs)
	for some := range slices.Chunk(rows, few) {
		n := 0
		for _, row := range some {
			key := k.items[groups[row]]
			pairs[2*n], pairs[2*n+1], whose[n] = key, values[row], row
			n += one(key.addr != values[row].addr) | one(key.size != values[row].size) // a new group's key is the row's own
		}
		touchStrings(viewAs[string](pairs[:2*n]))
		for i, row := range whose[:n] {
			if pairs[2*i].str() != pairs[2*i+1].str() {
				differs[row] = true
			}
		}
	}
}
