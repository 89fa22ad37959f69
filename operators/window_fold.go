package operators

import (
	"math/bits"
	"slices"

	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// This file is the aggregates that cannot be undone by subtracting, or not without losing digits.

// totals is a way to sum up rows in a few values, which are all NULL if no row counts.
type totals struct {
	// running gives them, stored, from each row back to the start of its segment, or on to its end.
	running func(segment *cell, backward bool) []*cell
	merge   func(v *view, a, b []datum) []datum
}

func (t totals) merged(a, b []*cell) []*cell {
	out := make([]*cell, len(a))
	for i := range out {
		out[i] = &cell{lower: func(v *view) datum { return t.merge(v, v.getAll(a), v.getAll(b))[i] }}
	}
	return out
}

// fold is the totals of each row's frame.
func (l *layout) fold(t totals, frame []stretch) []*cell {
	all := l.foldStretch(t, frame[0])
	for _, p := range frame[1:] {
		all = t.merged(all, l.foldStretch(t, p))
	}
	return all
}

// foldStretch costs a pass or two for each way that it tries. A stretch that touches an end of its partition is one running
// total. Any other crosses exactly one border between blocks of some power of two, and is then a total on to that border and
// one from it. Frames of one width need about three sizes of block, and the worst need one for each bit of the widest.
func (l *layout) foldStretch(t totals, p stretch) []*cell {
	total := func(segment *cell, backward bool) (out []*cell) {
		end := &cell{lower: func(v *view) datum {
			d := datum{v: v.get(p.lo).v, valid: v.below(v.Int(0), p.size(v))}
			if !backward {
				d.v = v.minus(v.get(p.hi).v, v.Int(1))
			}
			return d
		}}
		for _, c := range t.running(segment, backward) {
			out = append(out, l.at(c, end))
		}
		return out
	}
	start := l.start()
	if p.fromStart || p.toEnd {
		return total(start, !p.fromStart)
	}
	end := l.end()
	mark := len(l.strips)
	equal := func(a, b *cell) func(*view) pipeline.Value {
		return func(v *view) pipeline.Value { return v.Compare(pipeline.Eq, v.get(a).v, v.get(b).v) }
	}
	// The first of known says whether the others are the row's totals yet.
	known := l.store(slices.Insert(total(start, false), 0, numberCell(func(v *view) pipeline.Value {
		return v.Or(equal(p.lo, start)(v), equal(p.lo, p.hi)(v))
	}))...)
	l.dropSince(mark, known...)
	try := func(applies func(*view) pipeline.Value, way func() []*cell) {
		old := known
		fresh := numberCell(func(v *view) pipeline.Value { return v.And(v.Not(v.truth(v.get(old[0]))), applies(v)) })
		if l.largest(func(v *view) pipeline.Value { return v.get(fresh).v }) == 0 {
			return
		}
		next := []*cell{numberCell(func(v *view) pipeline.Value { return v.Or(v.truth(v.get(old[0])), v.get(fresh).v) })}
		for i, c := range way() {
			next = append(next, &cell{lower: func(v *view) datum { return v.either(v.get(fresh).v, v.get(c), v.get(old[i+1])) }})
		}
		known = l.store(next...)
		l.dropSince(mark, known...)
	}
	try(equal(p.hi, end), func() []*cell { return total(start, true) })
	try(equal(shifted(p.lo, 1), p.hi), func() []*cell { return total(l.row, true) })
	for level := bits.Len64(uint64(l.largest(p.size))); level >= 0; level-- {
		block := func(row *cell) *cell {
			return numberCell(func(v *view) pipeline.Value { return v.per(v.get(row).v, v.Int(1<<level)) })
		}
		try(equal(shifted(block(p.lo), 1), block(shifted(p.hi, -1))), func() []*cell {
			return t.merged(total(block(l.row), true), total(block(l.row), false))
		})
	}
	return known[1:]
}

// reduction has one total.
func (l *layout) reduction(how pipeline.Reduce, value *cell) totals {
	return totals{
		running: func(segment *cell, backward bool) []*cell { return []*cell{l.running(how, value, segment, backward)} },
		merge:   func(v *view, a, b []datum) []datum { return []datum{v.reduced(how, a[0], b[0])} },
	}
}

// The totals of pairs. Each side is summed as its distance from an origin, one of its own values, so that values which lie close
// together keep their digits, and equal ones have a comoment of exactly zero.
const (
	pairCount = iota
	comoment
	originX
	sumX
	originY
	sumY
)

// comoments runs by Welford's method, and merges by Chan's.
func (l *layout) comoments(c plan.WindowCall) totals {
	x, y := l.operand(c.Args[0], c.Filter).value, l.operand(c.Args[1], c.Filter).value
	paired := func(number func(*view) pipeline.Value) *cell {
		return &cell{lower: func(v *view) datum { return datum{v: number(v), valid: v.And(v.get(x).valid, v.get(y).valid)} }}
	}
	running := func(segment *cell, backward bool) []*cell {
		count := l.running(pipeline.Sum, paired(func(v *view) pipeline.Value { return v.Float(1) }), segment, backward)
		side := func(c *cell) (origin, sum *cell, deviation func(*view) pipeline.Value) {
			origin = l.running(pipeline.First, paired(func(v *view) pipeline.Value { return v.get(c).v }), segment, backward)
			distance := func(v *view) pipeline.Value { return v.minus(v.get(c).v, v.get(origin).v) }
			sum = l.running(pipeline.Sum, paired(distance), segment, backward)
			return origin, sum, func(v *view) pipeline.Value { return v.minus(distance(v), v.per(v.get(sum).v, v.get(count).v)) }
		}
		x0, sx, dx := side(x)
		y0, sy, dy := x0, sx, dx
		if y != x {
			y0, sy, dy = side(y)
		}
		moment := l.running(pipeline.Sum, paired(func(v *view) pipeline.Value {
			n := v.get(count).v
			others := v.Select(v.below(v.Float(1), n), v.minus(n, v.Float(1)), n)
			return v.times(v.times(dx(v), dy(v)), v.per(n, others))
		}), segment, backward)
		return []*cell{pairCount: count, comoment: moment, originX: x0, sumX: sx, originY: y0, sumY: sy}
	}
	return totals{running, mergeComoments}
}

func mergeComoments(v *view, a, b []datum) []datum {
	na, nb, both := a[pairCount].v, b[pairCount].v, slices.Clone(a)
	both[pairCount].v = v.plus(na, nb)
	gap := func(origin, sum int) pipeline.Value { // between the means
		apart := v.minus(b[origin].v, a[origin].v)
		both[sum].v = v.plus(a[sum].v, v.plus(b[sum].v, v.times(apart, nb)))
		return v.plus(apart, v.minus(v.per(b[sum].v, nb), v.per(a[sum].v, na)))
	}
	between := v.times(v.times(gap(originX, sumX), gap(originY, sumY)), v.per(v.times(na, nb), both[pairCount].v))
	both[comoment].v = v.plus(v.plus(a[comoment].v, b[comoment].v), between)
	for i := range both {
		both[i] = v.either(a[i].valid, v.either(b[i].valid, both[i], a[i]), b[i])
	}
	return both
}
