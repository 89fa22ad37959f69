package cpu

import (
	"slices"

	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/pipeline"
)

// keep is the level of the rows that meet every condition. None of them can fail, so their order is free.
func (l *level) keep(conditions []pipeline.Value) *level {
	for len(conditions) > 0 {
		var choose selector
		if l == l.root {
			choose, conditions = l.sieve(conditions)
		}
		if choose == nil {
			choose, conditions = l.selector(conditions[0], conditions[1:])
		}
		next := l.child()
		l.add(func(n int) { next.runSubset(choose(next.selected[:n]), n) })
		l = next
	}
	return l
}

// selector writes the positions of the rows that pass, of len(out), and counts them.
type selector func(out []int32) int

// selector tests cond, and any of the others that come at no cost. It returns those that are left.
func (l *level) selector(cond pipeline.Value, others []pipeline.Value) (selector, []pipeline.Value) {
	s := l.step(cond)
	if x, r, ok := l.intervalTest(s); ok {
		merges := func(other pipeline.Value) bool {
			y, q, ok := l.intervalTest(l.step(other))
			lo, hi := max(r.lo, q.lo), min(r.hi(), q.hi())
			if ok = ok && y == x && lo <= hi; ok { // an interval that wraps has its ends reversed, and so never merges
				r = between(lo, hi)
			}
			return ok
		}
		const mostCompared = 256 // each with each
		if len(others) <= mostCompared {
			others = slices.DeleteFunc(others, merges)
		}
		values, w := l.operand(x)
		return func(out []int32) int {
			base, offsets := w.rows(len(out))
			return values.selectWithin(out, base, offsets, r)
		}, others
	}
	if s.Op == pipeline.Contains && s.Set.Exact {
		values, w := l.operand(s.Args[0])
		set := bitmapOf(s.Set)
		return func(out []int32) int {
			base, offsets := w.rows(len(out))
			return values.selectMembers(out, base, offsets, set)
		}, others
	}
	passes := l.value(cond).Bools
	return func(out []int32) int { return simd.Select(out, passes[:len(out)]) }, others
}
