package cpu

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// reducer is one accumulator's state in each group of a table.
type reducer interface {
	resize(r memory.Reservation, groups int) error
	release()
	// reset gives a range of groups the state for no rows.
	reset(from, to int)
	// update adds n rows to their groups, or with no groups to the first.
	update(groups []int32, values *vector, n int) error
	// merge adds each group from[i] of a reducer of the same type to to[i].
	merge(other reducer, from, to []int32)
	// read gives results. It reports false if one overflows.
	read(out *vector, groups []int32) bool
}

// newReducer copies the strings that it keeps to the arena, if there is one.
func newReducer(a *pipeline.Accumulator, value *pipeline.Step, strings *arena) reducer {
	switch {
	case a.Reduce == pipeline.Count:
		return new(counts)
	case a.Reduce != pipeline.Sum:
		return newExtremes(a, strings)
	case a.Class == functions.Float:
		return new(sums[float64])
	case a.Class == functions.Int:
		return &intSums{bounds: a.Range}
	case value.Class == functions.Int:
		return &longSums{bounds: a.Range}
	}
	return &wideSums{bounds: a.Range}
}

// zeroed is states that start as zero.
type zeroed[T any] struct{ array[T] }

func (z *zeroed[T]) reset(from, to int) { clear(z.items[from:to]) }

type sums[T int64 | float64] struct{ zeroed[T] }

// totals lets merge reach the sums inside the types that embed them.
func (s *sums[T]) totals() any { return s.items }

func (s *sums[T]) update(groups []int32, v *vector, n int) error {
	totals, values := s.items, slice[T](v)[:n]
	if groups == nil {
		var total T
		for _, value := range values {
			total += value
		}
		totals[0] += total
		return nil
	}
	for i, group := range groups[:n] {
		totals[group] += values[i]
	}
	return nil
}

func (s *sums[T]) merge(other reducer, from, to []int32) {
	theirs := other.(interface{ totals() any }).totals().([]T)
	for i, group := range from {
		s.items[to[i]] += theirs[group]
	}
}

func (s *sums[T]) read(out *vector, groups []int32) bool {
	pick(slice[T](out), s.items, groups)
	return true
}

type counts struct{ sums[int64] }

func (c *counts) update(groups []int32, _ *vector, n int) error {
	totals := c.items
	if groups == nil {
		totals[0] += int64(n)
	}
	for _, group := range groups {
		totals[group]++
	}
	return nil
}

// intSums cannot leave 64 bits, though it may leave its type.
type intSums struct {
	sums[int64]
	bounds wide.Range
}

func (s *intSums) read(out *vector, groups []int32) bool {
	s.sums.read(out, groups)
	totals := out.Ints[:len(groups)]
	allowed := between(s.bounds.Lo.Int64(), s.bounds.Hi.Int64())
	for _, total := range totals {
		if !allowed.has(total) {
			return false
		}
	}
	return true
}

// longSums adds Ints in 128 bits, which no number of rows can overflow.
type longSums struct {
	zeroed[int128]
	bounds wide.Range
}

func (s *longSums) update(groups []int32, v *vector, n int) error {
	totals := s.items
	for i, value := range v.Ints[:n] {
		total := &totals[groupOf(groups, i)]
		*total = total.Add(wide.From(value))
	}
	return nil
}

func groupOf(groups []int32, i int) int32 {
	if groups == nil {
		return 0
	}
	return groups[i]
}

func (s *longSums) merge(other reducer, from, to []int32) {
	theirs := other.(*longSums).items
	for i, group := range from {
		s.items[to[i]] = s.items[to[i]].Add(theirs[group])
	}
}

func (s *longSums) read(out *vector, groups []int32) bool {
	for i, group := range groups {
		if out.Wides[i] = s.items[group]; !s.bounds.Has(out.Wides[i]) {
			return false
		}
	}
	return true
}

// wrappingSum counts how often it has wrapped, up or down, so that only the final total can overflow, whatever the order
// of the rows.
type wrappingSum struct {
	total int128
	wraps int64
}

func (w *wrappingSum) add(v int128) {
	var fits bool
	if w.total, fits = w.total.AddChecked(v); !fits {
		w.wraps += v.Hi>>63 | 1
	}
}

type wideSums struct {
	zeroed[wrappingSum]
	bounds wide.Range
}

func (s *wideSums) update(groups []int32, v *vector, n int) error {
	totals := s.items
	for i, value := range v.Wides[:n] {
		totals[groupOf(groups, i)].add(value)
	}
	return nil
}

func (s *wideSums) merge(other reducer, from, to []int32) {
	theirs := other.(*wideSums).items
	for i, group := range from {
		s.items[to[i]].add(theirs[group].total)
		s.items[to[i]].wraps += theirs[group].wraps
	}
}

func (s *wideSums) read(out *vector, groups []int32) bool {
	for i, group := range groups {
		if out.Wides[i] = s.items[group].total; s.items[group].wraps != 0 || !s.bounds.Has(out.Wides[i]) {
			return false
		}
	}
	return true
}
