package cpu

import (
	"math"
	"unsafe"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

func newExtremes(a *pipeline.Accumulator, strings *arena) reducer {
	least := a.Reduce == pipeline.Min
	bound, infinity := a.Range.Lo, math.Inf(-1)
	if least {
		bound, infinity = a.Range.Hi, math.NaN()
	}
	switch a.Class {
	case functions.Int:
		return &intExtremes{extremes[int64]{least: least, worst: bound.Int64()}}
	case functions.Wide:
		return &wideExtremes{extremes[int128]{least: least, worst: bound}}
	case functions.Float:
		return &floatExtremes{extremes[float64]{least: least, worst: infinity}}
	}
	return &stringExtremes{extremes[heldString]{least: least}, strings}
}

// extremes is the states of a Min, if least is set, or of a Max.
type extremes[T any] struct {
	array[T]
	least bool
	worst T // a value that no row is worse than
}

func (e *extremes[T]) reset(from, to int) { fill(e.items[from:to], e.worst) }

func (e *extremes[T]) read(out *vector, groups []int32) bool {
	pick(slice[T](out), e.items, groups)
	return true
}

type intExtremes struct{ extremes[int64] }

func (e *intExtremes) offer(best *int64, v int64) {
	if e.least {
		*best = min(*best, v)
	} else {
		*best = max(*best, v)
	}
}

func (e *intExtremes) update(groups []int32, v *vector, n int) error {
	for i, value := range v.Ints[:n] {
		e.offer(&e.items[groupOf(groups, i)], value)
	}
	return nil
}

func (e *intExtremes) merge(other reducer, from, to []int32) {
	theirs := other.(*intExtremes).items
	for i, group := range from {
		e.offer(&e.items[to[i]], theirs[group])
	}
}

type wideExtremes struct{ extremes[int128] }

func (e *wideExtremes) offer(best *int128, v int128) {
	if v.Less(*best) == e.least {
		*best = v
	}
}

func (e *wideExtremes) update(groups []int32, v *vector, n int) error {
	for i, value := range v.Wides[:n] {
		e.offer(&e.items[groupOf(groups, i)], value)
	}
	return nil
}

func (e *wideExtremes) merge(other reducer, from, to []int32) {
	theirs := other.(*wideExtremes).items
	for i, group := range from {
		e.offer(&e.items[to[i]], theirs[group])
	}
}

type floatExtremes struct{ extremes[float64] }

func (e *floatExtremes) offer(best *float64, v float64) {
	if floatLess(v, *best) == e.least {
		*best = v
	}
}

func (e *floatExtremes) update(groups []int32, v *vector, n int) error {
	for i, value := range v.Floats[:n] {
		e.offer(&e.items[groupOf(groups, i)], value)
	}
	return nil
}

func (e *floatExtremes) merge(other reducer, from, to []int32) {
	theirs := other.(*floatExtremes).items
	for i, group := range from {
		e.offer(&e.items[to[i]], theirs[group])
	}
}

// heldString is a group's best string. A copy is overwritten by the next that fits, so memory does not grow with the rows.
type heldString struct {
	ref
	room int
	set  bool
}

type stringExtremes struct {
	extremes[heldString]
	strings *arena // nil if the strings need no copy
}

func (e *stringExtremes) beats(s string, best *heldString) bool {
	return !best.set || e.least && s < best.str() || !e.least && s > best.str()
}

func (e *stringExtremes) update(groups []int32, v *vector, n int) error {
	for i, s := range v.Strs[:n] {
		best := &e.items[groupOf(groups, i)]
		if !e.beats(s, best) {
			continue
		}
		if best.set = true; e.strings == nil {
			best.ref = refOf(s)
			continue
		}
		room := unsafe.Slice(unsafe.StringData(best.str()), best.room)
		if len(s) > len(room) {
			var err error
			if room, err = e.strings.alloc(max(len(s), 2*len(room))); err != nil {
				return err
			}
		}
		best.ref, best.room = refOf(unsafe.String(unsafe.SliceData(room), copy(room, s))), len(room)
	}
	return nil
}

func (e *stringExtremes) merge(other reducer, from, to []int32) {
	theirs := other.(*stringExtremes).items
	for i, group := range from {
		if s := &theirs[group]; s.set && e.beats(s.str(), &e.items[to[i]]) {
			e.items[to[i]] = *s
		}
	}
}

func (e *stringExtremes) read(out *vector, groups []int32) bool {
	for i, group := range groups {
		out.Strs[i] = e.items[group].str()
	}
	return true
}
