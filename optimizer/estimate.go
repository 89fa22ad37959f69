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
