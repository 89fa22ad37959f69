package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// windowStack gathers calls into Windows, one on top of another. Each costs a sort, so a call joins one if it can.
type windowStack struct {
	*optimizer
	input  plan.Node
	layers []*layer // from the bottom up
}

type layer struct {
	*plan.Window
	ordered bool          // a call depends on its order, so that must stay as it is
	above   *plan.Project // what is computed straight after it
}

// takesAnyOrder reports whether c gives the same however its partition is ordered.
func takesAnyOrder(c plan.WindowCall) bool {
	return c.Frame == plan.Frame{} && !slices.Contains([]string{plan.AggNth, plan.AggJoined, plan.AggDenseRank}, c.Func)
}

// place implements functions.Placer.
func (s *windowStack) place(over *plan.Window, c plan.WindowCall) *plan.Expr {
	want := &layer{Window: &plan.Window{Partition: appendNew(nil, over.Partition...)}, ordered: !takesAnyOrder(c)}
	if want.ordered {
		want.Order, want.Ties = slices.Clone(over.Order), slices.Clone(over.Ties)
	}
	lowest := max(s.levelOf(exprsOf(want.Window)...)+1, s.levelOf(exprsOf(&plan.Window{Calls: []plan.WindowCall{c}})...))
	return s.addCall(s.layerFor(want, lowest), c)
}

// layerFor finds or makes a layer like want, at the given level or above.
func (s *windowStack) layerFor(want *layer, lowest int) *layer {
	asItComes := func(l *layer) bool { return len(l.Order)+len(l.Ties) == 0 }
	if lowest == 0 && want.ordered && asItComes(want) {
		// It takes rows in their input order, so it goes below the layers that may change that within its partitions.
		at := 0
		for ; at < len(s.layers) && asItComes(s.layers[at]); at++ {
			l := s.layers[at]
			if sameKeys(l.Partition, want.Partition) {
				l.ordered = true
				return l
			}
			if !l.ordered || !includes(want.Partition, l.Partition) {
				break
			}
		}
		s.layers = slices.Insert(s.layers, at, want)
		return want
	}
	for _, l := range s.layers[lowest:] {
		if !sameKeys(l.Partition, want.Partition) {
			continue
		}
		if want.ordered && !l.ordered {
			l.Order, l.Ties, l.ordered = want.Order, want.Ties, true
		}
		if !want.ordered || plan.SameOrder(l.Order, want.Order) && plan.SameOrder(l.Ties, want.Ties) {
			return l
		}
	}
	s.layers = append(s.layers, want)
	return want
}

func includes(keys, some []*plan.Expr) bool {
	return all(some, func(e *plan.Expr) bool { return slices.ContainsFunc(keys, e.Equal) })
}

func sameKeys(a, b []*plan.Expr) bool { return includes(a, b) && includes(b, a) }

func (s *windowStack) addCall(l *layer, c plan.WindowCall) *plan.Expr {
	for _, other := range l.Calls {
		if other.Computes(c) {
			return plan.Ref(other.Col)
		}
	}
	c.Col, c.Args = s.query.NewColumn(c.Func, c.Col.Type), slices.Clone(c.Args)
	l.Calls = append(l.Calls, c)
	return plan.Ref(c.Col)
}

// levelOf is the highest layer whose calls are read by exprs, or -1.
func (s *windowStack) levelOf(exprs ...*plan.Expr) int {
	for i, l := range slices.Backward(s.layers) {
		if readsCalls(exprs, l.Window) {
			return i
		}
	}
	return -1
}

// build gives the input's columns, and then all that has been computed.
func (s *windowStack) build() plan.Node {
	n := s.input
	for _, l := range s.layers {
		l.Input, n = n, l.Window
		if l.above != nil {
			passOn(l.above, n.Columns()...)
			l.above.Input, n = n, l.above
		}
	}
	return n
}
