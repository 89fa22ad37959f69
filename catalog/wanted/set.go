package wanted

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Set is some values of one type, in the order of SQL's comparisons. The zero value is empty.
type Set struct {
	Null  bool
	spans []span // in order, with values between each and the next
}

type span struct{ from, to cut }

// cut is a place between values, which spares open and closed ends their separate cases.
type cut struct {
	value plan.Value // with nothing set but what holds its type
	side  int8       // -1 is just below the value, and 1 just above
	end   int8       // -1 is below all values, and 1 above
}

var bottom, top = cut{end: -1}, cut{end: 1}

func below(v plan.Value) cut { return cut{value: v, side: -1} }

func above(v plan.Value) cut { return cut{value: v, side: 1} }

func (a cut) compare(b cut) int {
	// Negated, because Compare puts NaN first and SQL puts it last.
	return cmp.Or(cmp.Compare(a.end, b.end), a.value.Int.Cmp(b.value.Int), cmp.Compare(-b.value.Float, -a.value.Float),
		strings.Compare(a.value.Str, b.value.Str), cmp.Compare(a.side, b.side))
}

func of(from, to cut) Set {
	if from.compare(to) >= 0 {
		return Set{}
	}
	return Set{spans: []span{{from, to}}}
}

// NotNull is every value but NULL.
var NotNull = of(bottom, top)

// Integers is the members of r.
func Integers(r wide.Range) Set {
	return of(below(plan.Value{Int: r.Lo}), above(plan.Value{Int: r.Hi}))
}

// Floats is those from lo to hi, and perhaps NaN.
func Floats(lo, hi float64, nan bool) Set {
	s := of(below(plan.Value{Float: lo}), above(plan.Value{Float: hi}))
	if v := (plan.Value{Float: math.NaN()}); nan {
		return Union(s, of(below(v), above(v)))
	}
	return s
}

// String is that one string.
func String(s string) Set { return of(below(plan.Value{Str: s}), above(plan.Value{Str: s})) }

// Strings is those from lo up to the last that starts with prefix.
func Strings(lo, prefix string) Set {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < 0xff {
			return of(below(plan.Value{Str: lo}), below(plan.Value{Str: prefix[:i] + string([]byte{prefix[i] + 1})}))
		}
	}
	return of(below(plan.Value{Str: lo}), top)
}

// Union is the values that are in any of the sets.
func Union(sets ...Set) (u Set) {
	var all []span
	for _, s := range sets {
		u.Null, all = u.Null || s.Null, append(all, s.spans...)
	}
	slices.SortFunc(all, func(a, b span) int { return a.from.compare(b.from) })
	for _, s := range all {
		if last := len(u.spans) - 1; last < 0 || u.spans[last].to.compare(s.from) < 0 {
			u.spans = append(u.spans, s)
		} else if u.spans[last].to.compare(s.to) < 0 {
			u.spans[last].to = s.to
		}
	}
	return u
}

// Others is the values that are not in s.
func (s Set) Others() Set {
	others, from := Set{Null: !s.Null}, bottom
	for _, next := range s.spans {
		others.spans, from = append(others.spans, of(from, next.from).spans...), next.to
	}
	others.spans = append(others.spans, of(from, top).spans...)
	return others
}

func intersection(sets ...Set) Set {
	others := make([]Set, len(sets))
	for i, s := range sets {
		others[i] = s.Others()
	}
	return Union(others...).Others()
}

// Meets reports whether the sets may share a value. It is quick if few is small, however large s is.
func (s Set) Meets(few Set) bool {
	return s.Null && few.Null || slices.ContainsFunc(few.spans, func(f span) bool {
		i := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].to.compare(f.from) > 0 })
		return i < len(s.spans) && s.spans[i].from.compare(f.to) < 0
	})
}

// Points lists the values other than NULL, if s names each by itself.
func (s Set) Points() (points []plan.Value, ok bool) {
	for _, p := range s.spans {
		if p.from.end != 0 || p.to.compare(above(p.from.value)) != 0 {
			return nil, false
		}
		points = append(points, p.from.value)
	}
	return points, true
}
