package cpu

import (
	"math/bits"
	"slices"

	"github.com/gqe/gqe/pipeline"
)

// keep is the level of the rows that meet every condition. None of them can fail, so their order is free.
func (l *level) keep(conditions []pipeline.Value) *level {
	for len(conditions) > 0 {
		var choose selector
		choose, conditions = l.selector(conditions[0], conditions[1:])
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
		others = slices.DeleteFunc(others, func(other pipeline.Value) bool {
			y, q, ok := l.intervalTest(l.step(other))
			lo, hi := max(r.lo, q.lo), min(r.hi(), q.hi())
			if ok = ok && y == x && lo <= hi; ok { // an interval that wraps has its ends reversed, and so never merges
				r = between(lo, hi)
			}
			return ok
		})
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
	return func(out []int32) int { return selectTrue(out, passes[:len(out)]) }, others
}

// selectTrue writes the positions of the true Bools, and counts them.
func selectTrue(out []int32, bools []bool) (n int) {
	whole := viewAs[uint64](bools)
	for i, word := range whole {
		// Multiplying gathers the low bit of each byte into the top one.
		mask := uint8(word * 0x0102040810204080 >> 56)
		to, from, base := out[n:n+8], &positionsOf[mask], int32(8*i)
		to[0], to[1], to[2], to[3] = base+int32(from[0]), base+int32(from[1]), base+int32(from[2]), base+int32(from[3])
		to[4], to[5], to[6], to[7] = base+int32(from[4]), base+int32(from[5]), base+int32(from[6]), base+int32(from[7])
		n += bits.OnesCount8(mask)
	}
	for i := 8 * len(whole); i < len(bools); i++ {
		out[n] = int32(i)
		n += one(bools[i])
	}
	return n
}

// positionsOf lists the set bits of each byte.
var positionsOf = func() (table [256][8]uint8) {
	for mask := range table {
		for n, rest := 0, uint8(mask); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[mask][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()
