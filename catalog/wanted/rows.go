package wanted

import (
	"math"
	"sort"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Has reports whether a value is in s.
func (s Set) Has(v plan.Value) bool {
	if v.Null {
		return s.Null
	}
	at := cut{value: v}
	i := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].to.compare(at) > 0 })
	return i < len(s.spans) && s.spans[i].from.compare(at) < 0
}

// Int64s is the members of a set of integers that fit 64 bits, as the first and last of each run, in order.
func (s Set) Int64s() (runs [][2]int64) {
	all := wide.Between(math.MinInt64, math.MaxInt64)
	for _, p := range intersection(s, Integers(all)).spans {
		first, last := p.from.value.Int, p.to.value.Int
		if p.from.side > 0 {
			first = first.Add(wide.From(1))
		}
		if p.to.side < 0 {
			last = last.Add(wide.From(-1))
		}
		if !last.Less(first) {
			runs = append(runs, [2]int64{first.Int64(), last.Int64()})
		}
	}
	return runs
}
