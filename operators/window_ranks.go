package operators

import (
	"math/bits"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// This file answers questions about the order of the values in each frame, in a pass for each bit of a partition's size. It is a
// wavelet matrix that is used as it is built: the rows are divided by the top bit of a key, keeping their order, and every frame
// follows its own rows into one of the halves; then by the next bit, and so on.

// level is the rows as they are divided by one bit.
type level struct {
	*sheet
	bit            int64
	clear, payload *cell // clear is 1 where the key lacks the bit
}

// choice says, given the frames' stretches among all of a level's rows and among its clear ones, which rows follow the half
// that has the bit. It also gives the next value of their state.
type choice func(at level, frame, clear []stretch, state *cell) (upper, next *cell)

// descend takes frames down through keys below a limit. It gives the payload in its last order, and the frames and state by then.
func (l *layout) descend(key, payload *cell, limit int64, frame []stretch, state *cell, choose choice) (*cell, []stretch, *cell) {
	mark, rows := len(l.strips), l.sheet
	for bit := int64(1) << bits.Len64(uint64(limit)) / 2; bit > 0 && l.err == nil; bit /= 2 {
		own := key
		clear := numberCell(func(v *view) pipeline.Value { return v.Ordinal(v.below(v.get(own).v, v.Int(bit))) })
		counted := rows.running(pipeline.Sum, clear, nil, false)
		total := rows.largest(func(v *view) pipeline.Value { return v.get(counted).v })
		among := l.renumbered(counted, frame)
		upper, next := choose(level{rows, bit, clear, payload}, frame, among, state)
		follow := func(row, clearBefore *cell) *cell {
			return numberCell(func(v *view) pipeline.Value {
				above := v.plus(v.minus(v.get(row).v, v.get(clearBefore).v), v.Int(total))
				return v.Confine(v.Select(v.get(upper).v, above, v.get(clearBefore).v), wide.Between(0, l.rows()))
			})
		}
		kept := []*cell{next}
		for i, p := range frame {
			kept = append(kept, follow(p.lo, among[i].lo), follow(p.hi, among[i].hi))
		}
		kept = l.store(kept...)
		state, frame = kept[0], make([]stretch, len(frame))
		for i := range frame {
			frame[i] = stretch{lo: kept[1+2*i], hi: kept[2+2*i]}
		}
		set := numberCell(func(v *view) pipeline.Value { return v.minus(v.Int(1), v.get(clear).v) })
		rest := numberCell(func(v *view) pipeline.Value {
			return v.Confine(v.minus(v.get(own).v, v.times(v.get(set).v, v.Int(bit))), wide.Between(0, bit-1))
		})
		var divided []*cell
		rows, divided = rows.filtered([]*cell{clear, set}, rest, payload)
		key, payload = divided[0], divided[1]
		l.dropSince(mark, state, key)
	}
	return payload, frame, state
}

// kth is the row that c wants, or NULL.
func (l *layout) kth(c plan.WindowCall, frame []stretch) *cell {
	rows, limit, wanted := l.operand(nil, c.Filter), l.longest(), l.stored(exprCell(c.Args[1]))
	count := l.count(rows, frame)
	key := l.stored(numberCell(func(v *view) pipeline.Value { // rows that do not count come last
		rank := v.argument(plan.Agg{Args: c.Args[2:], Filter: c.Filter})
		return v.Confine(v.Select(rank.valid, rank.v, v.Int(limit)), wide.Between(0, limit))
	}))
	sizes := wide.Between(0, l.rows())
	places, frame, _ := l.descend(key, l.row, limit, frame, wanted, func(_ level, _, clear []stretch, k *cell) (upper, next *cell) {
		lower := span(clear, sizes)
		upper = numberCell(func(v *view) pipeline.Value { return v.atMost(v.get(lower).v, v.get(k).v) })
		return upper, numberCell(func(v *view) pipeline.Value {
			return v.Confine(v.minus(v.get(k).v, v.Select(v.get(upper).v, v.get(lower).v, v.Int(0))), sizes)
		})
	})
	return l.at(places, &cell{lower: func(v *view) datum {
		k := v.get(wanted)
		found := datum{v: v.Int(0), valid: v.And(k.valid, v.And(v.atMost(v.Int(0), k.v), v.below(k.v, v.get(count).v)))}
		for _, p := range frame {
			found.v = v.Select(v.below(v.Int(0), p.size(v)), v.get(p.lo).v, found.v)
		}
		return found
	}})
}

// once adds up term over the rows of p whose earlier twin, if they have one, lies before p.
func (l *layout) once(term *cell, earlier *plan.Expr, p stretch, bounds wide.Range) *cell {
	start, limit := l.start(), l.longest()+1
	key := l.stored(numberCell(func(v *view) pipeline.Value {
		twin := v.eval(earlier, pipeline.True)
		return v.Confine(v.Select(twin.valid, v.plus(twin.v, v.Int(1)), v.Int(0)), wide.Between(0, limit))
	}))
	where := func(flag, term *cell) *cell {
		return numberCell(func(v *view) pipeline.Value { return v.Select(v.truth(v.get(flag)), v.get(term).v, v.Int(0)) })
	}
	if p.fromStart {
		first := numberCell(func(v *view) pipeline.Value { return v.below(v.get(key).v, v.Int(1)) })
		return span(l.renumbered(l.running(pipeline.Sum, where(first, term), nil, false), []stretch{p}), bounds)
	}
	// The keys that count are those below the frame's own place in its partition, plus one.
	zero := numberCell(func(v *view) pipeline.Value { return v.Int(0) })
	_, _, total := l.descend(key, term, limit, []stretch{p}, zero, func(at level, frame, _ []stretch, sum *cell) (upper, next *cell) {
		upper = numberCell(func(v *view) pipeline.Value {
			above := v.per(v.plus(v.minus(v.get(p.lo).v, v.get(start).v), v.Int(1)), v.Int(at.bit))
			return v.Compare(pipeline.Ne, v.Arithmetic(pipeline.Rem, above, v.Int(2), pipeline.Blame{}), v.Int(0))
		})
		passed := where(upper, span(l.renumbered(at.running(pipeline.Sum, where(at.clear, at.payload), nil, false), frame), bounds))
		return upper, numberCell(func(v *view) pipeline.Value { return v.Confine(v.plus(v.get(sum).v, v.get(passed).v), bounds) })
	})
	return total
}
