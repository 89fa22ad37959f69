package devicetest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/wide"
)

// value is of any class. The fields for the others are zero, and a Bool is the integer 0 or 1.
type value struct {
	i wide.Int
	f float64
	s string
}

func intValue(v int64) value { return value{i: wide.From(v)} }

func boolValue(b bool) value {
	if b {
		return intValue(1)
	}
	return value{}
}

func (v value) isTrue() bool { return v.i.Lo != 0 }

func (v value) String() string {
	switch {
	case v.s != "":
		return fmt.Sprintf("%q", v.s)
	case v.f != 0:
		return fmt.Sprint(v.f)
	}
	return v.i.String()
}

// compare orders as the step Lt does.
func compare(a, b value) int {
	// Negating puts NaN, which Go has below all else, above.
	return cmp.Or(a.i.Cmp(b.i), cmp.Compare(-b.f, -a.f), strings.Compare(a.s, b.s))
}

func compareRows(a, b []value) int { return slices.CompareFunc(a, b, compare) }

// sameRows fails the test unless got and want have the same rows, in any order. It sorts them.
func (w *world) sameRows(got, want [][]value) {
	w.t.Helper()
	slices.SortFunc(got, compareRows)
	slices.SortFunc(want, compareRows)
	for i := range min(len(got), len(want)) {
		if compareRows(got[i], want[i]) != 0 {
			w.t.Fatalf("sorted row %d of %d is\n%v, want, of %d,\n%v", i, len(got), got[i], len(want), want[i])
		}
	}
	if len(got) != len(want) {
		w.t.Fatalf("%d rows, want %d", len(got), len(want))
	}
}

var ranges = []wide.Range{
	wide.Between(0, 1), wide.Between(5, 5), wide.Between(0, 9), wide.Between(0, 255), wide.Between(-128, 127),
	wide.Between(-3, 40), wide.Between(1000, 1400), wide.Between(0, 65535), wide.Between(-32768, 900),
	wide.Between(0, 1<<20), wide.Between(1<<32-50, 1<<32-1), wide.Between(0, 1<<32-1), wide.Range32,
	wide.Between(-70000, 9000), wide.Between(-1<<40, 1<<40), wide.Between(math.MaxInt64-20, math.MaxInt64), wide.Between(math.MinInt64, math.MinInt64+300),
	wide.Range64,
}

var wideRanges = []wide.Range{
	{Lo: wide.Pow10(20).Neg(), Hi: wide.Pow10(20)}, {Lo: wide.Pow10(30), Hi: wide.Pow10(30).Add(wide.From(99))},
	{Hi: wide.FromUint(math.MaxUint64)}, wide.Range128,
}

// integerIn favours the ends of the range.
func (w *world) integerIn(r wide.Range) wide.Int {
	switch size := r.Size(); {
	case w.oneIn(20):
		return anyOf(w, r.Lo, r.Hi, r.Clamp(wide.Int{}))
	case size < math.MaxInt64:
		return r.Lo.Add(wide.From(w.Int64N(size)))
	case w.oneIn(2) || r.Within(wide.Range64):
		return r.Clamp(wide.From(int64(w.Uint64()) >> anyOf(w, 0, 0, 30, 58)))
	}
	return r.Clamp(wide.Int{Lo: w.Uint64(), Hi: int64(w.Uint64()) >> anyOf(w, 0, 20, 61, 63)})
}

// float has few bits, so that sums are exact in any order.
func (w *world) float(special bool) float64 {
	if special && w.oneIn(10) {
		return anyOf(w, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0)
	}
	return float64(w.IntN(801)-400) / 4
}

func (w *world) text() string {
	s := anyOf(w, "", "", "a", "sevenby", "eight by", "a long prefix that many strings share, ")
	for range w.IntN(4) {
		s += anyOf(w, "a", "b", "\x00", "é", "\U0010ffff", "tail end")
	}
	return s
}
