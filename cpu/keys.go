package cpu

import "github.com/gqe/gqe/memory"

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

func (k *stringKeys) compare(v *vector, rows, groups []int32, differs []bool) {
	for _, row := range rows {
		if k.items[groups[row]].str() != v.Strs[row] {
			differs[row] = true
		}
	}
}
