package functions

import (
	"math/bits"
	"slices"

	"github.com/gqe/gqe/plan"
)

// This file has the measures of how alike two strings are. As in DuckDB, they count bytes rather than characters.

var (
	levenshteinOf = map2("levenshtein", "similarity.cuh", levenshtein).between(0, longestString).withScratch()
	damerauOf     = map2("damerau_levenshtein", "", damerau).between(0, longestString).calls("")
	jaroOf        = map2("jaro", "similarity.cuh", jaro).withScratch()

	hammingOf = try2("hamming", "similarity.cuh", "hamming needs strings of one length that are not empty", func(_ *Call, a, b string) (n int64, _ error) {
		for i := range min(len(a), len(b)) {
			if a[i] != b[i] {
				n++
			}
		}
		return check(n, len(a) == len(b) && a != "")
	}).between(0, longestString)

	jaccardOf = try2("jaccard", "similarity.cuh", "jaccard needs strings that are not empty", func(_ *Call, a, b string) (float64, error) {
		var sets [2][4]uint64
		for i, s := range [...]string{a, b} {
			for _, c := range []byte(s) {
				sets[i][c/64] |= 1 << (c % 64)
			}
		}
		both, either := 0, 0
		for i, inA := range sets[0] {
			both, either = both+bits.OnesCount64(inA&sets[1][i]), either+bits.OnesCount64(inA|sets[1][i])
		}
		return check(float64(both)/float64(either), a != "" && b != "")
	})

	// sharedPrefix counts up to the 4 bytes that Winkler rewards.
	sharedPrefix = map2("shared_prefix", "similarity.cuh", func(a, b string) (n int64) {
		for n < int64(min(4, len(a), len(b))) && a[n] == b[n] {
			n++
		}
		return n
	}).between(0, 4)
)

func init() {
	pair := takes(plan.String, plan.String)
	text.declare("levenshtein, editdist3", "How many bytes must be added, removed or changed to make one string the other.",
		pair.gives(plan.Int64).runs(levenshteinOf))
	text.declare("damerau_levenshtein", "As `levenshtein`, where swapping two neighbours is one edit.", pair.gives(plan.Int64).runs(damerauOf))
	text.declare("hamming, mismatches", "At how many bytes two strings of one length differ.", pair.gives(plan.Int64).runs(hammingOf))
	text.declare("jaccard", "The share of the bytes in either string that are in both.", pair.gives(plan.Float64).runs(jaccardOf))

	withCutoff := func(score func(a, b *plan.Expr) *plan.Expr) []overload {
		expand := func(e *plan.Expr) *plan.Expr {
			s := score(e.Args[0], e.Args[1])
			if len(e.Args) == 2 {
				return s
			}
			return times(s, plan.Cast(test(plan.OpGe, s, e.Args[2]), double))
		}
		return []overload{pair.gives(plan.Float64).expands(expand), takes(plan.String, plan.String, plan.Float64).gives(plan.Float64).expands(expand)}
	}
	text.declare("jaro_similarity", "Jaro's measure, from 0 to 1; or 0 if that is below a cutoff.",
		withCutoff(func(a, b *plan.Expr) *plan.Expr { return jaroOf.of(double, a, b) })...)
	text.declare("jaro_winkler_similarity", "As `jaro_similarity`, with a reward for starting alike.", withCutoff(func(a, b *plan.Expr) *plan.Expr {
		score, weight := jaroOf.of(double, a, b), times(plan.Cast(sharedPrefix.of(bigint, a, b), double), float(0.1))
		return when(test(plan.OpGt, score, float(0.7)), plus(score, times(weight, minus(float(1), score))), score)
	})...)
}

func levenshtein(down, across string) int64 {
	if len(down) < len(across) {
		down, across = across, down
	}
	row := make([]int32, 0, 128)
	for j := range len(across) + 1 {
		row = append(row, int32(j))
	}
	for _, c := range []byte(down) {
		diagonal := row[0]
		row[0]++
		for j := range len(across) {
			if c != across[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+1, row[j]+1)
		}
	}
	return int64(row[len(across)])
}

// damerau keeps only three rows, by Zhao and Sahni's finding that a swap pays only if its ends are neighbours in one of
// the strings. Column j is at j+1, after one that is never best.
func damerau(a, b string) int64 {
	never := len(a) + len(b) + 1
	row := slices.Repeat([]int{never}, len(b)+2)
	above, beforeMatch := slices.Clone(row), slices.Clone(row)
	for j := range len(b) + 1 {
		row[j+1] = j
	}
	var lastRow [256]int
	for i := 1; i <= len(a); i++ {
		row, above = above, row
		lastColumn, twoAbove, atMatch := 0, row[1], never
		row[1] = i
		for j := 1; j <= len(b); j++ {
			best := min(above[j], row[j], above[j+1]) + 1
			switch k := lastRow[b[j-1]]; {
			case a[i-1] == b[j-1]:
				best, lastColumn, beforeMatch[j+1], atMatch = above[j], j, above[j-1], twoAbove
			case k > 0 && lastColumn > 0 && j-lastColumn == 1:
				best = min(best, beforeMatch[j+1]+i-k)
			case k > 0 && lastColumn > 0 && i-k == 1:
				best = min(best, atMatch+j-lastColumn)
			}
			twoAbove, row[j+1] = row[j+1], best
		}
		lastRow[a[i-1]] = i
	}
	return int64(row[len(b)+1])
}

func jaro(a, b string) float64 {
	paired, inOrder := append(make([]bool, 0, 128), make([]bool, len(a))...), make([]byte, 0, 128)
	reach := max(max(len(a), len(b))/2-1, 0)
	for j := range len(b) {
		for i := max(j-reach, 0); i < len(a) && i <= j+reach; i++ {
			if a[i] == b[j] && !paired[i] {
				paired[i], inOrder = true, append(inOrder, b[j])
				break
			}
		}
	}
	pairs, swapped := 0, 0
	for i := range paired {
		if paired[i] {
			if a[i] != inOrder[pairs] {
				swapped++
			}
			pairs++
		}
	}
	if pairs == 0 {
		return 0
	}
	n := float64(pairs)
	return (n/float64(len(a)) + n/float64(len(b)) + float64(pairs-swapped/2)/n) / 3
}
