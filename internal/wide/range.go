package wide

import "math"

// Range is the integers from Lo to Hi, both included. It is never empty: the zero Range holds 0.
type Range struct{ Lo, Hi Int }

// The ranges of the machine's integers.
var (
	Range32  = Between(math.MinInt32, math.MaxInt32)
	Range64  = Between(math.MinInt64, math.MaxInt64)
	Range128 = Range{Min, Max}
)

// Between is the range lo..hi.
func Between(lo, hi int64) Range { return Range{From(lo), From(hi)} }

// Point holds v alone.
func Point(v Int) Range { return Range{v, v} }

// Has reports whether v lies in r.
func (r Range) Has(v Int) bool { return !v.Less(r.Lo) && !r.Hi.Less(v) }

// Within reports whether all of r lies in outer.
func (r Range) Within(outer Range) bool { return outer.Has(r.Lo) && outer.Has(r.Hi) }

// Clamp is the member of r nearest to v.
func (r Range) Clamp(v Int) Int {
	switch {
	case v.Less(r.Lo):
		return r.Lo
	case r.Hi.Less(v):
		return r.Hi
	}
	return v
}

// Union is the smallest range that holds both.
func (r Range) Union(s Range) Range {
	if s.Lo.Less(r.Lo) {
		r.Lo = s.Lo
	}
	if r.Hi.Less(s.Hi) {
		r.Hi = s.Hi
	}
	return r
}

// Size counts r's members, saturating at the largest int64.
func (r Range) Size() int64 {
	d, ok := r.Hi.SubChecked(r.Lo)
	if !ok || !d.Less(From(math.MaxInt64)) {
		return math.MaxInt64
	}
	return d.Int64() + 1
}

// Add bounds a+b. It gives Range128 and false if the sum may overflow.
func (r Range) Add(s Range) (Range, bool) { return r.corners(s, Int.AddChecked) }

// Sub bounds a-b. It gives Range128 and false if the difference may overflow.
func (r Range) Sub(s Range) (Range, bool) { return r.corners(s, Int.SubChecked) }

// Mul bounds a*b. It gives Range128 and false if the product may overflow.
func (r Range) Mul(s Range) (Range, bool) { return r.corners(s, Int.MulChecked) }

func (r Range) corners(s Range, op func(a, b Int) (Int, bool)) (Range, bool) {
	out := Range{Max, Min}
	for _, a := range [2]Int{r.Lo, r.Hi} {
		for _, b := range [2]Int{s.Lo, s.Hi} {
			v, ok := op(a, b)
			if !ok {
				return Range128, false
			}
			out = out.Union(Point(v))
		}
	}
	return out, true
}
