package optimizer

import (
	"math"
	"slices"

	"github.com/gqe/gqe/plan"
)

func (o *optimizer) estimateAggregate(n *plan.Aggregate) *estimate {
	in := o.estimate(n.Input)
	keys := mapped(n.Keys, in.spreadOf)
	rows := 1.0
	if len(keys) > 0 {
		rows = min(in.rows, combinations(keys), o.fewestRowsWith(n.Input, columnsRead(n.Keys...)))
	}
	return over(rows, n.Columns(), func(i int) spread {
		if i < len(keys) {
			return keys[i]
		}
		if g := n.Aggs[i-len(keys)]; g.Func == plan.AggMin || g.Func == plan.AggMax {
			s := in.spreadOf(g.Args[0])
			s.distinct, s.ranged = max(1, min(s.distinct, rows)), false
			return s
		}
		s := defined(n, rows, rows/assumedRepeat)
		if s.total = true; n.Aggs[i-len(keys)].Func == plan.AggCount {
			// So many different counts would add up to all the rows.
			return s.atMost(math.Sqrt(2 * in.rows))
		}
		return s
	})
}

func (o *optimizer) estimateWindow(n *plan.Window) *estimate {
	in := o.estimate(n.Input)
	cols := n.Columns()
	return beside(in.rows, in, over(in.rows, cols[len(cols)-len(n.Calls):], func(i int) spread {
		if f := n.Calls[i].Func; f == plan.AggCount || f == plan.AggDenseRank {
			s := defined(n, in.rows, in.rows/combinations(mapped(n.Partition, in.spreadOf)))
			s.lo, s.hi, s.ranged = 1, s.distinct, true
			return s
		}
		return defined(n, in.rows, in.rows/assumedRepeat)
	}))
}

// fewestRowsWith is the size of the smallest input of node's joins that holds all of cols, or columns equal to them.
func (o *optimizer) fewestRowsWith(node plan.Node, cols []plan.Column) float64 {
	fewest := o.estimate(node).rows
	switch n := node.(type) {
	case *plan.Filter, *plan.Project:
		input := *n.Inputs()[0]
		if len(readFrom(input.Columns(), refs(cols)...)) == len(cols) {
			fewest = min(fewest, o.fewestRowsWith(input, cols))
		}
	case *plan.Join:
		keys, _ := splitKeys(n)
		for _, side := range []plan.Node{n.Right, n.Left} {
			if held := equalsIn(side.Columns(), cols, keys); held != nil {
				return min(fewest, o.fewestRowsWith(side, held))
			}
		}
	}
	return fewest
}

// equalsIn finds each of cols among side, as it is or across one of a join's keys. It is nil if any is missing.
func equalsIn(side, cols []plan.Column, keys []plan.JoinKey) (held []plan.Column) {
	for _, c := range cols {
		i := indexOf(side, c.ID)
		for _, k := range keys {
			if k.Left.Column == c.ID {
				i = max(i, indexOf(side, k.Right.Column))
			} else if k.Right.Column == c.ID {
				i = max(i, indexOf(side, k.Left.Column))
			}
		}
		if i < 0 {
			return nil
		}
		held = union(held, side[i])
	}
	return held
}

// combinations guesses how many different values some columns take together.
func combinations(cols []spread) float64 {
	total := 1.0
	for i, first := range cols {
		if slices.ContainsFunc(cols[:i], func(s spread) bool { return s.source == first.source }) {
			continue
		}
		product, limit := 1.0, first.sourceRows
		for _, s := range cols[i:] {
			if s.source == first.source {
				product = min(product*s.distinct, maxRows)
				// If few of one column's values are left, so are few of the source's rows.
				limit = min(limit, s.sourceRows*s.distinct/s.stored)
			}
		}
		if first.source != nil {
			product = min(product, max(limit, first.distinct))
		}
		total = min(total*product, maxRows)
	}
	return total
}
