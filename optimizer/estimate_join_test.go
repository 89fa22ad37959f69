package optimizer

import "testing"

func TestAnUncountedKeyRefersToAUniqueOneOverItsRange(t *testing.T) {
	key := func(rows, lo, hi float64, uncounted bool) spread {
		s := defined(nil, rows, hi-lo)
		s.lo, s.hi, s.ranged, s.uncounted = lo, hi, true, uncounted
		return s
	}
	for name, c := range map[string]struct {
		s, other spread
		want     float64
	}{
		"uncounted":     {key(4000, 0, 4000, true), key(1000, 0, 4000, true), 1000},
		"counted":       {key(4000, 0, 4000, false), key(1000, 0, 4000, true), 4000},
		"another range": {key(4000, 0, 4000, true), key(1000, 0, 2000, true), 4000},
	} {
		if got := c.s.referringTo(c.other); got.domain != c.want || got.distinct != c.want {
			t.Errorf("%s: got %+v, want %v values", name, got, c.want)
		}
	}
}
