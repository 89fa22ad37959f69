package cpu

import "github.com/gqe/gqe/pipeline"

// A plainLoop combines a total with so many values from i on, in place, without a call for each. If the total runs, each result is
// the total for the next value, and the last is returned.
type plainLoop[T any] func(values []T, i, rows, step int64, total T, runs bool) T

// With First, which suits any type, these are the reductions that lay out every window, and sums.
var (
	plainInts   = map[pipeline.Reduce]plainLoop[int64]{pipeline.Sum: plainSum[int64], pipeline.Max: plainMax}
	plainFloats = map[pipeline.Reduce]plainLoop[float64]{pipeline.Sum: plainSum[float64]}
)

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
