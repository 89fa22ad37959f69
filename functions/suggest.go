package functions

import (
	"fmt"
	"slices"
	"strings"
)

// suggest is the end of a message about an unknown name: the nearest of known, if any is near.
func suggest(name string, known []string) string {
	name = strings.ToLower(name)
	best, least := "", min(len(name)/3+2, 4)
	for _, k := range slices.Sorted(slices.Values(known)) {
		if len(name) > len(k)+least {
			continue
		}
		if d := editDistance(name, k); d < least {
			best, least = k, d
		}
	}
	if best == "" {
		return "; docs/functions.md lists those there are"
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
