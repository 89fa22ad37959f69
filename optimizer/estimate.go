package optimizer

import (
	"math"

	"github.com/gqe/gqe/plan"
)

// estimate is a guess at a node's output.
type estimate struct {
	rows float64
	// column describes a column, if the node has it. It asks for statistics only then, as that may load the column.
	column func(plan.ColumnID) (spread, bool)
}

// spread is a guess at a column's values. They are taken to be drawn evenly, and apart from other columns, from a domain.
type spread struct {
	stored    float64 // how many different values the column has where it is defined
	domain    float64 // how many of those the conditions on the column itself allow
	distinct  float64 // how many of those are present
	nulls     float64 // the share of rows that are NULL
	lo, hi    float64 // if ranged, the least and greatest value
	ranged    bool
	uncounted bool // stored is only an upper bound
	total     bool // it is a count or a sum for each of many groups
	sorted    bool // it rises with its source's rows, and so with the other sorted columns
	clustered bool // its domain is one stretch of its range, since another sorted column was narrowed
	// source is the node that defines the column. Its columns together take at most sourceRows different values.
	source     plan.Node
	sourceRows float64
}

const (
	maxRows       = 1e18
	assumedNulls  = 0.05 // of a column that may have some
	assumedRepeat = 10   // rows for each value, if the distinct count is unknown
	assumedCopies = 4    // that a Repeat makes of a row
	assumedRounds = 10   // of a recursion
	// assumedWorking is the rows of one round. It is low so that they are a build side: that is built anew in each round.
	assumedWorking = 20
)

func (e *estimate) count() int64 { return int64(math.Round(max(1, e.rows))) }

func defined(source plan.Node, rows, distinct float64) spread {
	distinct = max(1, min(rows, distinct))
	return spread{stored: distinct, domain: distinct, distinct: distinct, source: source, sourceRows: max(1, rows)}
}

// narrowed is s after a condition on its column that allows a share of the values.
func (s spread) narrowed(share float64) spread {
	s.domain, s.distinct, s.nulls = max(1, s.domain*share), max(1, s.distinct*share), 0
	return s
}

// thinned is s after a share of rows is kept at random: a value is lost only if all its rows are.
func (s spread) thinned(rows, share float64) spread {
	if share < 1 {
		s.distinct = max(1, s.distinct*(1-math.Pow(1-share, max(1, rows/s.distinct))))
	}
	return s
}

// over is an estimate whose columns are cols, each described when it is first asked for.
func over(rows float64, cols []plan.Column, describe func(i int) spread) *estimate {
	var known map[plan.ColumnID]spread
	return &estimate{rows, func(id plan.ColumnID) (spread, bool) {
		s, ok := known[id]
		if i := indexOf(cols, id); !ok && i >= 0 {
			if known == nil {
				known = map[plan.ColumnID]spread{}
			}
			s, ok = describe(i), true
			known[id] = s
		}
		return s, ok
	}}
}

// unknown estimates a node about whose values nothing is known.
func unknown(n plan.Node, rows float64) *estimate {
	return over(rows, n.Columns(), func(int) spread { return defined(n, rows, rows) })
}

// remembered is e, describing each column only once.
func (e *estimate) remembered() *estimate {
	type entry struct {
		id plan.ColumnID
		spread
	}
	var known []entry
	return &estimate{e.rows, func(id plan.ColumnID) (spread, bool) {
		for i := range known {
			if known[i].id == id {
				return known[i].spread, true
			}
		}
		s, ok := e.column(id)
		if ok {
			known = append(known, entry{id, s})
		}
		return s, ok
	}}
}

// sampled is e with a share of its rows, kept at random.
func (e *estimate) sampled(share float64) *estimate {
	if share >= 1 {
		return e
	}
	return &estimate{e.rows * share, func(id plan.ColumnID) (spread, bool) {
		s, ok := e.column(id)
		if !ok {
			return s, false
		}
		return s.thinned(e.rows, share), true
	}}
}

// stretch is after, which has some of e's rows, knowing that they lie in one stretch of the source of a sorted column.
// share is how much of that source the stretch covers.
func (e *estimate) stretch(after *estimate, sorted spread, share float64) *estimate {
	if !sorted.sorted || share >= 1 {
		return after
	}
	return &estimate{after.rows, func(id plan.ColumnID) (spread, bool) {
		s, ok := after.column(id)
		if ok && s.sorted && s.source == sorted.source {
			if before, ok := e.column(id); ok {
				s.domain, s.clustered = min(s.domain, max(1, before.domain*share)), true
				s.distinct = min(s.distinct, s.domain)
			}
		}
		return s, ok
	}}
}

// with is e with one column described anew.
func (e *estimate) with(column plan.ColumnID, s spread) *estimate {
	return &estimate{e.rows, func(id plan.ColumnID) (spread, bool) {
		if id == column {
			return s, true
		}
		return e.column(id)
	}}
}

// beside has the columns of a and b.
func beside(rows float64, a, b *estimate) *estimate {
	return &estimate{min(rows, maxRows), func(id plan.ColumnID) (spread, bool) {
		if s, ok := a.column(id); ok {
			return s, true
		}
		return b.column(id)
	}}
}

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
