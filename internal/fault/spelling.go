package fault

import (
	"fmt"
	"slices"
	"strings"
)

// DidYouMean ends a message about an unknown name with the nearest known one, the first among equals. It is empty if
// none is near.
func DidYouMean(name string, known []string) string {
	key := strings.ToLower(name)
	best, least := "", min((len(key)+1)/3+1, 4)
	for _, k := range known {
		if d := distance(key, strings.ToLower(k), least); d < least {
			best, least = k, d
		}
	}
	// People leave out a prefix, such as the l_ of l_quantity.
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(strings.ToLower(k), "_"+key) }); best == "" && i >= 0 {
		best = known[i]
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the bytes to add, drop, change or swap with the next to turn a into b, but stops at limit.
func distance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || limit <= 1 {
		return min(len(a)+len(b), limit)
	}
	rest := min(distance(a[1:], b, limit-1), distance(a, b[1:], limit-1), distance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return rest + 1
}
