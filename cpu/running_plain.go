package cpu

import "github.com/gqe/gqe/pipeline"

// A plainLoop combines a total with so many values from i on, in place, without a call for each. If the total runs, each result is
// the total for the next value, and the last is returned.
type plainLoop[T any] func(values []T, i, rows, step int64, total T, runs bool) T

// plainLoopOf has the reductions that lay out every window, and sums. It is nil for the rest.
func plainLoopOf[T any](how pipeline.Reduce) plainLoop[T] {
	var found any
	switch _, isInt := any(*new(T)).(int64); {
	case how == pipeline.First:
		return plainFirst[T]
	case how == pipeline.Max:
		found = plainLoop[int64](plainMax)
	case how == pipeline.Sum && isInt:
		found = plainLoop[int64](plainSum[int64])
	case how == pipeline.Sum:
		found = plainLoop[float64](plainSum[float64])
	}
	s, _ := found.(plainLoop[T])
	return s
}

func plainFirst[T any](values []T, i, rows, step int64, total T, _ bool) T {
	for ; rows > 0; i, rows = i+step, rows-1 {
		values[i] = total
	}
	return total
}

func plainSum[T int64 | float64](values []T, i, rows, step int64, total T, runs bool) T {
	for ; rows > 0; i, rows = i+step, rows-1 {
		sum := total + values[i]
		if values[i] = sum; runs {
			total = sum
		}
	}
	return total
}

// plainMax may always let its total run, since the values that it is carried into never fall.
func plainMax(values []int64, i, rows, step int64, total int64, _ bool) int64 {
	for ; rows > 0; i, rows = i+step, rows-1 {
		total = max(total, values[i])
		values[i] = total
	}
	return total
}
