package cpu

import (
	"math"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// interval is the span+1 numbers from lo. It may wrap around, which makes it all but a range.
type interval struct {
	lo   int64
	span uint64
}

func between(lo, hi int64) interval { return interval{lo, uint64(hi - lo)} }

func (r interval) has(v int64) bool { return uint64(v-r.lo) <= r.span }

func (r interval) hi() int64 { return r.lo + int64(r.span) }

// intervalTest reports whether s compares an Int with a constant, and if so which values pass. Some always do.
func (l *level) intervalTest(s *pipeline.Step) (x pipeline.Value, r interval, ok bool) {
	if s.Op < pipeline.Eq || s.Op > pipeline.Le || l.step(s.Args[0]).Class != functions.Int {
		return 0, r, false
	}
	x, c := s.Args[0], l.step(s.Args[1])
	constantFirst := c.Op != pipeline.Const
	if constantFirst {
		x, c = s.Args[1], l.step(s.Args[0])
	}
	strict := int64(one(s.Op == pipeline.Lt))
	switch k := c.Int.Int64(); {
	case c.Op != pipeline.Const:
		return 0, r, false
	case s.Op == pipeline.Eq:
		return x, between(k, k), true
	case s.Op == pipeline.Ne:
		return x, between(k+1, k-1), true
	case constantFirst:
		return x, between(k+strict, math.MaxInt64), k+strict >= k
	default:
		return x, between(math.MinInt64, k-strict), k-strict <= k
	}
}

func (l *level) compare(s *pipeline.Step, out []bool) {
	if x, r, ok := l.intervalTest(s); ok {
		values, w := l.operand(x)
		l.add(func(n int) {
			base, offsets := w.rows(n)
			values.within(out[:n], base, offsets, r)
		})
		return
	}
	x, y := l.contents(s.Args[0]), l.contents(s.Args[1])
	// Ne is the opposite of Eq, and Le that of Lt with its arguments swapped.
	equality := s.Op == pipeline.Eq || s.Op == pipeline.Ne
	opposite := s.Op == pipeline.Ne || s.Op == pipeline.Le
	if s.Op == pipeline.Le {
		x, y = y, x
	}
	switch {
	case x.Ints != nil:
		l.add(func(n int) { compareOrdered(out[:n], x.Ints, y.Ints, equality) })
	case x.Strs != nil:
		l.add(func(n int) { compareOrdered(out[:n], x.Strs, y.Strs, equality) })
	case x.Wides != nil:
		l.add(func(n int) { compareWides(out[:n], x.Wides, y.Wides, equality) })
	default:
		l.add(func(n int) { compareFloats(out[:n], x.Floats, y.Floats, equality) })
	}
	if opposite {
		l.add(func(n int) { negate(out, out, n) })
	}
}

func compareOrdered[T int64 | string](out []bool, x, y []T, equality bool) {
	x, y = x[:len(out)], y[:len(out)]
	if equality {
		for i := range out {
			out[i] = x[i] == y[i]
		}
		return
	}
	for i := range out {
		out[i] = x[i] < y[i]
	}
}

func compareWides(out []bool, x, y []int128, equality bool) {
	for i := range out {
		if equality {
			out[i] = x[i] == y[i]
		} else {
			out[i] = x[i].Less(y[i])
		}
	}
}

func compareFloats(out []bool, x, y []float64, equality bool) {
	for i := range out {
		if equality {
			out[i] = floatEqual(x[i], y[i])
		} else {
			out[i] = floatLess(x[i], y[i])
		}
	}
}

func floatEqual(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func floatLess(a, b float64) bool { return !math.IsNaN(a) && !(a >= b) }
