package operators

import (
	"slices"
	"sync"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// layout is where a sheet's partitions and sets of peers lie. Each part is worked out when it is first wanted.
type layout struct {
	*sheet
	node *plan.Window
	row  *cell
	// An end is the row after the last. group numbers the sheet's sets of peers.
	start, end, peerStart, peerEnd, group func() *cell
	longest                               func() int64 // the most rows in a partition

	bounds   []knownBound
	operands []*operand
}

type knownBound struct {
	plan.Bound
	unit plan.FrameUnit
	end  bool
	*cell
}

func newLayout(s *sheet, n *plan.Window) *layout {
	l := &layout{sheet: s, node: n, row: numberCell((*view).row)}
	l.start = sync.OnceValue(func() *cell {
		return l.startOf(n.Partition, numberCell(func(v *view) pipeline.Value { return v.Int(0) }))
	})
	l.end = sync.OnceValue(func() *cell {
		if len(n.Partition) == 0 {
			return numberCell(func(v *view) pipeline.Value { return v.Int(s.rows()) })
		}
		return s.running(pipeline.First, shifted(l.row, 1), l.start(), true)
	})
	l.peerStart = sync.OnceValue(func() *cell {
		var keys []*plan.Expr
		for _, k := range n.Order {
			keys = append(keys, k.Expr)
		}
		return l.startOf(keys, l.start())
	})
	l.peerEnd = sync.OnceValue(func() *cell {
		if len(n.Order) == 0 {
			return l.end()
		}
		return s.running(pipeline.First, shifted(l.row, 1), l.peerStart(), true)
	})
	l.group = sync.OnceValue(func() *cell {
		first := l.peerStart()
		leads := numberCell(func(v *view) pipeline.Value { return v.Ordinal(v.Compare(pipeline.Eq, v.row(), v.get(first).v)) })
		return s.running(pipeline.Sum, leads, nil, false)
	})
	l.longest = sync.OnceValue(func() int64 {
		start := l.start()
		return s.largest(func(v *view) pipeline.Value { return v.minus(v.row(), v.get(start).v) }) + 1
	})
	return l
}

// startOf is the first row, from within on, of each run of rows with the same keys.
func (l *layout) startOf(keys []*plan.Expr, within *cell) *cell {
	if len(keys) == 0 {
		return within
	}
	mark := len(l.strips)
	var own, before []*cell
	for _, e := range keys {
		key := l.stored(exprCell(e))
		own, before = append(own, key), append(before, l.at(key, shifted(l.row, -1)))
	}
	start := l.running(pipeline.Max, numberCell(func(v *view) pipeline.Value {
		same := pipeline.True
		for i := range keys {
			same = v.And(same, v.compare(plan.OpSame, v.get(own[i]), v.get(before[i])).v)
		}
		return v.Select(same, v.get(within).v, v.row())
	}), nil, false)
	l.dropSince(mark, start)
	return start
}

// stretch is the rows of a partition from lo to before hi, which is not below it.
type stretch struct {
	lo, hi           *cell
	fromStart, toEnd bool // of the partition, for every row
}

func (p stretch) size(v *view) pipeline.Value {
	return v.Confine(v.minus(v.get(p.hi).v, v.get(p.lo).v), wide.Between(0, v.sheet.rows()))
}

// clamped is c, or the nearest end of p.
func (p stretch) clamped(c *cell) *cell {
	return numberCell(func(v *view) pipeline.Value {
		return v.Confine(v.clamp(v.get(c).v, v.get(p.lo).v, v.get(p.hi).v), wide.Between(0, v.sheet.rows()))
	})
}

// stretches is each row's frame, in order.
func (l *layout) stretches(f plan.Frame) []stretch {
	all := stretch{l.bound(f.Start, f.Unit, false), l.bound(f.End, f.Unit, true), f.Start.Kind == plan.Unbounded, f.End.Kind == plan.Unbounded}
	if lo, hi := all.lo, all.hi; !all.fromStart && !all.toEnd {
		all.hi = numberCell(func(v *view) pipeline.Value {
			return v.Select(v.below(v.get(hi).v, v.get(lo).v), v.get(lo).v, v.get(hi).v)
		})
	}
	own := stretch{lo: all.clamped(l.row), hi: all.clamped(shifted(l.row, 1))}
	gap := own
	switch f.Exclude {
	case plan.ExcludeNothing:
		return []stretch{all}
	case plan.ExcludeGroup, plan.ExcludeTies:
		gap = stretch{lo: all.clamped(l.peerStart()), hi: all.clamped(l.peerEnd())}
	}
	parts := []stretch{{lo: all.lo, hi: gap.lo, fromStart: all.fromStart}, {lo: gap.hi, hi: all.hi, toEnd: all.toEnd}}
	if f.Exclude == plan.ExcludeTies {
		return slices.Insert(parts, 1, own)
	}
	return parts
}

// bound is the first row of a frame, or the row after its end.
func (l *layout) bound(b plan.Bound, unit plan.FrameUnit, end bool) *cell {
	for _, k := range l.bounds {
		if k.Kind == b.Kind && k.Offset.Equal(b.Offset) && k.unit == unit && k.end == end {
			return k.cell
		}
	}
	edge, level, after := l.start, l.peerStart, int64(0)
	if end {
		edge, level, after = l.end, l.peerEnd, 1
	}
	moved := func(c *cell) *cell {
		return numberCell(func(v *view) pipeline.Value {
			if b.Kind == plan.Preceding {
				return v.minus(v.get(c).v, v.eval(b.Offset, pipeline.True).v)
			}
			return v.plus(v.get(c).v, v.eval(b.Offset, pipeline.True).v)
		})
	}
	var c *cell
	switch {
	case b.Kind == plan.Unbounded:
		c = edge()
	case b.Kind == plan.CurrentRow && unit == plan.FrameRows:
		c = shifted(l.row, after)
	case b.Kind == plan.CurrentRow:
		c = level()
	case unit == plan.FrameRows && b.Kind == plan.Preceding: // which never passes the partition's end
		c = stretch{lo: l.start(), hi: shifted(l.row, 1)}.clamped(shifted(moved(l.row), after))
	case unit == plan.FrameRows:
		c = stretch{lo: l.row, hi: l.end()}.clamped(shifted(moved(l.row), after))
	case unit == plan.FrameGroups:
		c = l.seek(l.group(), moved(l.group()), plan.SortKey{}, end)
	default:
		order, peers := l.node.Order[0], level()
		key, target := l.stored(exprCell(plan.Cast(order.Expr, b.Offset.Type))), l.stored(exprCell(b.Offset))
		found := l.seek(key, target, order, end)
		c = numberCell(func(v *view) pipeline.Value {
			return v.Select(v.And(v.get(key).valid, v.get(target).valid), v.get(found).v, v.get(peers).v)
		})
	}
	l.bounds = append(l.bounds, knownBound{b, unit, end, c})
	return c
}

// seek is the first row of the partition whose key does not come before target, or if past is set, comes after it.
func (l *layout) seek(key, target *cell, order plan.SortKey, past bool) *cell {
	op := map[[2]bool]string{{false, false}: plan.OpLt, {false, true}: plan.OpLe, {true, false}: plan.OpGt, {true, true}: plan.OpGe}[[2]bool{order.Desc, past}]
	return l.search(key, l.start(), l.end(), l.longest(), func(v *view, key datum) pipeline.Value {
		before := v.truth(v.compare(op, key, v.get(target)))
		if order.NullsFirst {
			before = v.Or(before, v.Not(key.valid))
		}
		return before
	})
}
