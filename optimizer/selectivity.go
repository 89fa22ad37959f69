package optimizer

import (
	"math"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// The shares of rows that are taken to pass a condition about which the statistics say nothing.
const (
	passesAnything = 0.5
	passesBound    = 0.25
	passesPattern  = 0.05
	passesOutlier  = 0.05 // a lower bound on a group's total is mostly there to find the few large ones
)

// number is the value that v holds, as spreads measure it.
func number(v wide.Int, t plan.Type) float64 { return v.Float64() / math.Pow10(int(t.Scale)) }

// soleColumn is the one column that e reads, or zero.
func soleColumn(e *plan.Expr) plan.ColumnID {
	if cols := columnsRead(e); len(cols) == 1 {
		return cols[0].ID
	}
	return 0
}

// spreadOf describes the values of an expression over e's columns.
func (e *estimate) spreadOf(x *plan.Expr) spread {
	if isColumn(x) {
		if s, ok := e.column(x.Column); ok {
			return s
		}
		return defined(nil, e.rows, e.rows)
	}
	var args []spread
	for _, c := range columnsRead(x) {
		args = append(args, e.spreadOf(plan.Ref(c)))
	}
	if len(args) != 1 {
		s := defined(nil, max(e.rows, 1), combinations(args))
		return s.atMost(mostValues(x, s))
	}
	s := args[0]
	keepsValue := x.Kind == plan.ExprCast && isColumn(x.Args[0]) && x.Type.IsNumber() && x.Args[0].Type.IsNumber()
	s = s.atMost(mostValues(x, s))
	s.ranged, s.sorted = s.ranged && keepsValue, s.sorted && keepsValue
	return s
}

func (s spread) atMost(values float64) spread {
	values = max(1, values)
	s.stored, s.domain, s.distinct = min(s.stored, values), min(s.domain, values), min(s.distinct, values)
	return s
}

var calendarValues = map[string]float64{"quarter": 4, "month": 12, "day": 31, "dayofweek": 7, "week": 53, "hour": 24, "minute": 60}

// mostValues bounds how many different values x takes, if it reads a column described by s.
func mostValues(x *plan.Expr, s spread) float64 {
	switch {
	case x.Type == boolType:
		return 2
	case isLiteral(x):
		return 1
	case x.Kind == plan.ExprCast:
		return mostValues(x.Args[0], s)
	case x.Kind != plan.ExprCall:
	case x.Is(plan.OpCase):
		values := 0.0
		for _, result := range results(x) {
			values += mostValues(result, s)
		}
		return min(values, maxRows)
	case x.Is(plan.OpRem) && isLiteral(x.Args[1]):
		return math.Abs(x.Args[1].Value.Int.Float64())
	case x.Is(plan.OpQuo) && isLiteral(x.Args[1]) && s.ranged:
		return 1 + (s.hi-s.lo)/max(1, math.Abs(x.Args[1].Value.Int.Float64()))
	case x.Is("year") && s.ranged && isColumn(x.Args[0]) && x.Args[0].Type.Kind == plan.Date:
		return math.Ceil((s.hi - s.lo + 1) / 365.25)
	case x.Is("year"):
		return 50
	case calendarValues[x.Name] > 0:
		return calendarValues[x.Name]
	case x.Is("substring") && len(x.Args) == 3 && isLiteral(x.Args[2]):
		return math.Pow(10, x.Args[2].Value.Int.Float64())
	}
	return maxRows
}

// where is e after a filter.
func (e *estimate) where(conds ...*plan.Expr) *estimate {
	for _, c := range conds {
		share := e.selectivity(c)
		next := e.sampled(share)
		if id := soleColumn(c); id != 0 {
			if s, ok := e.column(id); ok {
				if lo, hi, ok := s.within(c); ok {
					s.lo, s.hi = lo, max(lo, hi)
				}
				next = e.stretch(next, s, share).with(id, s.narrowed(share))
			}
		} else if c.Is(plan.OpOr) {
			for _, col := range columnsRead(c.Args[0]) {
				if s, ok := e.column(col.ID); ok && s.sorted && narrows(c, col.ID) {
					next = e.stretch(next, s, share)
					break
				}
			}
		}
		e = next
	}
	return e
}

// narrows reports whether cond holds only for some values of a column, whatever the others are.
func narrows(cond *plan.Expr, id plan.ColumnID) bool {
	term := func(e *plan.Expr) bool { return narrows(e, id) }
	switch {
	case cond.Is(plan.OpOr):
		return all(cond.Args, term)
	case cond.Is(plan.OpAnd):
		return slices.ContainsFunc(cond.Args, term)
	}
	return soleColumn(cond) == id
}

// step is the least difference between values of type t, or zero.
func step(t plan.Type) float64 {
	if t.IsFloat() {
		return 0
	}
	return 1 / math.Pow10(int(t.Scale))
}

// within narrows s's range by a condition that bounds its column by a constant.
func (s spread) within(cond *plan.Expr) (lo, hi float64, ok bool) {
	if !s.ranged || !isComparison(cond) || !isColumn(cond.Args[0]) || !isLiteral(cond.Args[1]) {
		return 0, 0, false
	}
	return s.bounded(cond.Name, cond.Args[1])
}

func (s spread) bounded(op string, bound *plan.Expr) (lo, hi float64, ok bool) {
	v := bound.Value.Float
	if !bound.Type.IsFloat() {
		v = number(bound.Value.Int, bound.Type)
	}
	switch lo, hi = s.lo, s.hi; op {
	case plan.OpLt:
		hi = min(hi, v-step(bound.Type))
	case plan.OpLe:
		hi = min(hi, v)
	case plan.OpGt:
		lo = max(lo, v+step(bound.Type))
	case plan.OpGe:
		lo = max(lo, v)
	default:
		return 0, 0, false
	}
	return lo, hi, !math.IsNaN(v)
}

// selectivity guesses the share of e's rows for which cond is true.
func (e *estimate) selectivity(cond *plan.Expr) float64 {
	switch {
	case isBool(cond, true):
		return 1
	case isLiteral(cond):
		return 0
	case cond.Is(plan.OpAnd):
		return (&estimate{max(e.rows, 1), e.column}).where(cond.Args...).rows / max(e.rows, 1)
	case cond.Is(plan.OpOr):
		failing := 1.0
		for _, a := range cond.Args {
			failing *= 1 - e.selectivity(a)
		}
		return 1 - failing
	case cond.Is(plan.OpNot):
		return max(1-e.selectivity(cond.Args[0]), 0.01)
	case cond.Is(plan.OpIsNull):
		// An outer join may have added NULLs that the spread does not know of.
		return max(e.spreadOf(cond.Args[0]).nulls, 0.01)
	case cond.Is(plan.OpIn):
		return ratio(float64(len(cond.Args)-1), e.spreadOf(cond.Args[0]).domain)
	case isEquality(cond), cond.Is(plan.OpNe):
		equal := 1 / max(e.spreadOf(cond.Args[0]).domain, e.spreadOf(cond.Args[1]).domain)
		if cond.Is(plan.OpNe) {
			return max(1-equal, 0.01)
		}
		return equal
	case isComparison(cond) && isLiteral(cond.Args[1]):
		s := e.spreadOf(cond.Args[0])
		lo, hi, ok := s.bounded(cond.Name, cond.Args[1])
		if s.total && (cond.Is(plan.OpGt) || cond.Is(plan.OpGe)) {
			return passesOutlier
		}
		if !s.ranged || !ok {
			return passesBound
		}
		// Each of the domain's values stands for an equal part of the range.
		width := (s.hi - s.lo) / max(1, s.domain-1)
		return max(ratio(hi-lo+width, s.hi-s.lo+width), 0.5/s.domain) * (1 - s.nulls)
	case cond.Kind == plan.ExprCall && len(cond.Args) >= 2 && cond.Args[0].Type.Kind == plan.String && isLiteral(cond.Args[1]):
		// Some match against a pattern, which passes at least one value.
		if strings.Trim(cond.Args[1].Value.Str, "%") == "" {
			return passesAnything
		}
		return max(passesPattern, 1/e.spreadOf(cond.Args[0]).domain)
	}
	return passesAnything
}
