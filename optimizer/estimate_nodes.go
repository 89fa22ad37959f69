package optimizer

import (
	"math"

	"github.com/gqe/gqe/plan"
)

// estimate guesses at n's output, and at that of every node below it. A pass that changes a node must forget its estimate.
func (o *optimizer) estimate(n plan.Node) *estimate {
	e := o.estimates[n]
	if e == nil {
		e = o.estimateAnew(n)
		o.estimates[n] = e
	}
	return e
}

func (o *optimizer) estimateAnew(node plan.Node) *estimate {
	switch n := node.(type) {
	case *plan.Scan:
		return o.estimateScan(n)
	case *plan.Values:
		return unknown(n, float64(len(n.Rows)))
	case *plan.Series:
		rows, r := float64(n.Count), seriesRange(n)
		s := defined(n, rows, rows)
		s.lo, s.hi, s.ranged = r.Lo.Float64(), r.Hi.Float64(), true
		return over(rows, n.Columns(), func(int) spread { return s })
	case *plan.CTERef:
		in := o.estimate(n.CTE.Root)
		return over(in.rows, n.Cols, func(i int) spread { return in.spreadOf(plan.Ref(plan.Column{ID: n.From[i]})) })
	case *plan.Filter:
		return o.estimate(n.Input).where(plan.Conjuncts(n.Cond)...)
	case *plan.Project:
		in := o.estimate(n.Input)
		return over(in.rows, n.Cols, func(i int) spread { return in.spreadOf(n.Values[i]) })
	case *plan.Sort:
		return o.estimate(n.Input)
	case *plan.Limit:
		in := o.estimate(n.Input)
		rows := max(0, in.rows-float64(n.Offset))
		if n.Count >= 0 {
			rows = min(rows, float64(n.Count))
		}
		return in.sampled(ratio(rows, in.rows))
	case *plan.Window:
		return o.estimateWindow(n)
	case *plan.Repeat:
		in, times := o.estimate(n.Input), float64(assumedCopies)
		if isLiteral(n.Times) {
			times = max(0, n.Times.Value.Int.Float64())
		}
		return (&estimate{min(in.rows*times, maxRows), in.column}).with(n.Copy.ID, defined(n, times, times))
	case *plan.Recursive:
		return unknown(n, min(assumedRounds*(o.estimate(n.Seed).rows+o.estimate(n.Step).rows), maxRows))
	case *plan.Working:
		return unknown(n, assumedWorking)
	case *plan.UnionAll:
		return o.estimateUnion(n)
	case *plan.Aggregate:
		return o.estimateAggregate(n)
	}
	return o.estimateJoin(node.(*plan.Join))
}

// ratio is part/whole, kept between 0 and 1.
func ratio(part, whole float64) float64 {
	if part >= whole {
		return 1
	}
	return max(0, part/whole)
}

func (o *optimizer) estimateScan(n *plan.Scan) *estimate {
	rows := float64(n.Table.Rows())
	e := over(rows, n.Cols, func(i int) spread {
		stats, t := o.stats(n, i), n.Cols[i].Type
		ranged := t.HeldAsInteger() && t.Kind != plan.Interval && (stats.Range != t.Range() || t.Kind == plan.Bool)
		distinct := float64(stats.Distinct)
		switch {
		case stats.Unique || distinct == 0 && ranged:
			distinct = rows
		case distinct == 0:
			distinct = max(min(rows, 100), rows/assumedRepeat)
		}
		if ranged {
			distinct = min(distinct, float64(stats.Range.Size()))
		}
		s := defined(n, rows, distinct)
		s.lo, s.hi, s.ranged = number(stats.Range.Lo, t), number(stats.Range.Hi, t), ranged
		s.sorted = stats.Sorted && s.stored > 1
		s.uncounted = ranged && !stats.Unique && stats.Distinct == 0
		if !stats.NoNulls {
			s.nulls = assumedNulls
		}
		return s
	})
	for _, f := range n.KeyFilters {
		s, _ := e.column(f.Column)
		share := o.passing[joinKey{f.Join, f.Key}]
		e = e.sampled(share).with(f.Column, s.narrowed(share))
	}
	return e
}

func (o *optimizer) estimateUnion(n *plan.UnionAll) *estimate {
	arms := mapped(n.Arms, o.estimate)
	cols := mapped(n.Arms, plan.Node.Columns)
	rows := 0.0
	for _, arm := range arms {
		rows = min(rows+arm.rows, maxRows)
	}
	return over(rows, n.Cols, func(i int) spread {
		// Arms often share their values, and often do not: the guess lies between.
		var sum, most, nulls float64
		for a, arm := range arms {
			s, _ := arm.column(cols[a][i].ID)
			sum, most, nulls = sum+s.distinct, max(most, s.distinct), max(nulls, s.nulls)
		}
		s := defined(n, rows, math.Sqrt(sum*most))
		s.nulls = nulls
		return s
	})
}
