package optimizer

import (
	"math"
	"slices"

	"github.com/gqe/gqe/plan"
)

// joinKey names one key of one join.
type joinKey struct{ join, key int }

// keyPair describes the two sides of an equality.
type keyPair struct{ left, right spread }

// referringTo is s as a key that is joined to other. If nobody has counted its values, and other has fewer over much the
// same range, it is taken to refer to those, as a foreign key does.
func (s spread) referringTo(other spread) spread {
	covered := min(s.hi, other.hi) - max(s.lo, other.lo)
	if !s.uncounted || !other.ranged || other.stored >= s.stored || other.stored < other.sourceRows || covered < 0.9*(s.hi-s.lo) {
		return s
	}
	s.stored, s.domain = other.stored, max(1, s.domain*other.stored/s.stored)
	s.distinct = min(s.distinct, s.domain)
	return s
}

// facing is s as a key that is joined to other. If its values are one stretch of a wider range than other's, they are taken
// to lie within other's: people ask for the days on which something happened.
func (s spread) facing(other spread) spread {
	if s.clustered && !other.clustered {
		s.domain = max(s.domain, s.stored*other.cover(s))
	}
	return s
}

// cover is the share of other's range that is as wide as s's.
func (s spread) cover(other spread) float64 {
	if !s.ranged || !other.ranged {
		return 1
	}
	return ratio(s.hi-s.lo+1, other.hi-other.lo+1)
}

// stretchOf is the share of other's domain that s leaves, if both are taken to be one stretch.
func (s spread) stretchOf(other spread) float64 {
	return s.cover(other) * s.domain / s.stored * other.stored / other.domain
}

// leastUnmatched is the share of rows that are taken to have no match even if the statistics say that all have: nobody
// asks for an anti join that is known to be empty.
const leastUnmatched = 0.1

// keyDomain is how many different values the keys are drawn from together, so that one pair of rows in so many matches.
// Several keys between the same two sources are taken to refer to the rows of the smaller, as a composite foreign key does,
// unless the smaller lacks many of the larger's values: then it is the one that refers.
func keyDomain(keys []keyPair) float64 {
	total := 1.0
	for i, first := range keys {
		together := func(k keyPair) bool {
			return k.left.source == first.left.source && k.right.source == first.right.source
		}
		if slices.ContainsFunc(keys[:i], together) {
			continue
		}
		product, largest, narrowing, rows := 1.0, 1.0, 1.0, min(first.left.sourceRows, first.right.sourceRows)
		for _, k := range keys[i:] {
			if together(k) {
				stored := max(k.left.stored, k.right.stored)
				product, largest = min(product*stored, maxRows), max(largest, stored)
				if k.left.exceeds(k.right) || k.right.exceeds(k.left) {
					rows = max(k.left.sourceRows, k.right.sourceRows)
				}
				narrowing *= max(k.left.domain, k.right.domain) / stored
			}
		}
		total = min(total*max(1, narrowing*max(largest, min(product, rows))), maxRows)
	}
	return total
}

// exceeds reports whether s is of a larger source than other, and is known to have clearly more values.
func (s spread) exceeds(other spread) bool {
	return !s.uncounted && s.sourceRows > other.sourceRows && 0.9*s.stored > other.stored
}

// matching describes how the rows of a join's sides pair up.
type matching struct {
	pairs       float64
	left, right float64 // the share of each side's rows that have a match
	spreads     []keyPair
	alone       keyPair // the first key, before its sides were fitted to each other
}

func (l link) matching(left, right *estimate, passed func(key int) float64) (m matching) {
	leftKeys, rightKeys, leftKnown, rightKnown := 1.0, 1.0, 1.0, 1.0
	for i, k := range l.keys {
		pair := keyPair{left.spreadOf(k.Left), right.spreadOf(k.Right)}
		if i == 0 {
			m.alone = pair
		}
		pair.left, pair.right = pair.left.referringTo(pair.right).facing(pair.right), pair.right.referringTo(pair.left).facing(pair.left)
		if passed != nil {
			// Left has already lost the values that Right lacks.
			pair.right.domain = max(1, pair.right.domain*passed(i))
		}
		m.spreads = append(m.spreads, pair)
		leftKeys, rightKeys = min(leftKeys*pair.left.distinct, left.rows), min(rightKeys*pair.right.distinct, right.rows)
		if !k.NullsEqual {
			leftKnown, rightKnown = leftKnown*(1-pair.left.nulls), rightKnown*(1-pair.right.nulls)
		}
	}
	domain, both := keyDomain(m.spreads), beside(1, left, right)
	passing := both.where(l.rest...).rows
	m.pairs = min(left.rows*leftKnown*right.rows*rightKnown/domain*passing, maxRows)
	// A row has a match if its key is present on the other side, and one of the rows there passes the other conditions.
	matched := func(otherKeys, otherRows float64) float64 {
		return ratio(otherKeys, domain) * (1 - math.Pow(1-passing, otherRows/max(otherKeys, 1e-9)))
	}
	m.left, m.right = leftKnown*matched(min(rightKeys, right.rows), right.rows), rightKnown*matched(min(leftKeys, left.rows), left.rows)
	return m
}

func (o *optimizer) estimateJoin(j *plan.Join) *estimate {
	l := link{kind: j.Kind, mark: j.Mark}
	l.keys, l.rest = splitKeys(j)
	return l.estimate(o.estimate(j.Left), o.estimate(j.Right), func(key int) float64 {
		if share, sent := o.passing[joinKey{j.ID, key}]; sent {
			return share
		}
		return 1
	}).remembered()
}

// estimate guesses at a join's output. passed, if not nil, gives the share of left's rows that each key's filter kept.
func (l link) estimate(left, right *estimate, passed func(key int) float64) *estimate {
	m := l.matching(left, right, passed)
	var out *estimate
	switch l.kind {
	case plan.InnerJoin:
		a, b := m.alone.left, m.alone.right
		out = beside(m.pairs, left.stretch(left.sampled(m.left), a, b.stretchOf(a)), right.stretch(right.sampled(m.right), b, a.stretchOf(b)))
	case plan.SemiJoin:
		out = left.sampled(m.left)
	case plan.RightSemiJoin:
		out = right.sampled(m.right)
	case plan.AntiJoin:
		return left.sampled(max(leastUnmatched, 1-m.left))
	case plan.RightAntiJoin:
		return right.sampled(max(leastUnmatched, 1-m.right))
	case plan.MarkJoin:
		return left.with(l.mark.ID, defined(nil, left.rows, 2))
	default:
		rows := m.pairs
		keepsLeft, keepsRight := keepsUnmatched(l.kind)
		if keepsLeft {
			rows = max(left.rows, rows+left.rows*(1-m.left))
		}
		if keepsRight {
			rows = max(right.rows, rows+right.rows*(1-m.right))
		}
		return beside(rows, left, right)
	}
	// Only the values that both sides have are left in the keys.
	for i, k := range l.keys {
		a, b := m.spreads[i].left, m.spreads[i].right
		domain := min(a.domain, b.domain)
		distinct := max(1, min(a.distinct*b.distinct/max(a.domain, b.domain), out.rows))
		for _, side := range []*plan.Expr{k.Left, k.Right} {
			if s, ok := out.column(side.Column); ok {
				s.domain, s.distinct, s.nulls = domain, min(distinct, domain), 0
				out = out.with(side.Column, s)
			}
		}
	}
	return out
}
