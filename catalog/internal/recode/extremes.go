package recode

import "unsafe"

const vectorBytes = 32

// Extremes is the least and the greatest of at least one integer.
func Extremes[T integer](in []T) (lo, hi int64) {
	width := int(unsafe.Sizeof(in[0]))
	lanes := vectorBytes / width
	if !accelerated || len(in) < 4*lanes {
		return extremesOf(in, int64(in[0]), int64(in[0]))
	}
	var both [2 * vectorBytes]T
	vectors := len(in) / lanes &^ 1
	laneExtremes(unsafe.Pointer(&both), unsafe.Pointer(&in[0]), vectors, width, ^T(0) < 0)
	lo, hi = extremesOf(both[:2*lanes], int64(in[0]), int64(in[0]))
	return extremesOf(in[vectors*lanes:], lo, hi)
}

func extremesOf[T integer](in []T, lo, hi int64) (_, _ int64) {
	// Four at a time, so that each step waits for one comparison of the last and not four.
	for ; len(in) >= 4; in = in[4:] {
		a, b, c, d := int64(in[0]), int64(in[1]), int64(in[2]), int64(in[3])
		lo, hi = min(lo, min(min(a, b), min(c, d))), max(hi, max(max(a, b), max(c, d)))
	}
	for _, v := range in {
		lo, hi = min(lo, int64(v)), max(hi, int64(v))
	}
	return lo, hi
}
