package functions

import (
	"math/rand/v2"
	"strconv"

	"github.com/gqe/gqe/functions/regex"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for the kernels of functions that DuckDB lacks.

func init() {
	type args = []plan.Value
	number := plan.IntValue
	draws[smallQuotient] = func(r *rand.Rand, a args) {
		a[0].Int, a[1] = exactInDoubles.Clamp(a[0].Int), number(pick(r, 2, -2, 10, 100, someInt(r)|1))
	}
	draws[nearestRatio] = func(r *rand.Rand, a args) { a[1].Int, a[2] = wide.Pow10(r.IntN(39)), number(32<<r.IntN(2)) }
	draws[parseRadix] = func(r *rand.Rand, a args) {
		radix := pick(r, 2, 10, 10, 16, 36)
		a[0].Str = pick(r, someNumeral(r), strconv.FormatInt(someInt(r), radix), someWide(r).Big().Text(radix)+joined(r, 1, "0", "Z"))
		a[1] = number(pick(r, int64(radix), int64(radix), someInt(r)))
	}
	draws[isBare] = func(r *rand.Rand, a args) { a[0].Str = someNumeral(r) }
	draws[isHalfWay] = func(r *rand.Rand, a args) {
		a[0].Str, a[1] = pick(r, someNumeral(r), joined(r, 5, "0", "5", "5", ".", "1", "e-1")), number(r.Int64N(3))
	}
	draws[briefFloat] = func(r *rand.Rand, a args) {
		a[0].Float = pick(r, a[0].Float, a[0].Float, pick(r, 1e-5, 1e-6, 1e-7, 1e13, 1e16, 0x1p-12))
		if a[1] = number(64); r.IntN(2) == 0 {
			a[0].Float, a[1] = float64(float32(a[0].Float)), number(32)
		}
	}
	for _, k := range []*Kernel{leadingZeros, trailingZeros} {
		draws[k] = func(r *rand.Rand, a args) { a[1] = number(8 << r.IntN(5)) }
	}
	draws[recased] = func(r *rand.Rand, a args) {
		a[0].Str = pick(r, a[0].Str, joined(r, 8, "Σ", "Σ", "a", "'", " ", "ʰ", "ŉ", "ﬃ", "ǆ", "\u0345", "\uA7CB"))
		a[1], a[2] = number(r.Int64N(3)), number(r.Int64N(3))
	}
	patterns := []string{``, `a*`, `(a|ab)(b*)`, `(a)|(é)`, `\b.(?P<word_characters>[a-zé]){0}`, `a.{24}(b)`}
	for _, k := range []*Kernel{regexOffset, regexCount, regexPieces, regexSubstitute} {
		draws[k] = func(r *rand.Rand, a args) {
			a[0].Str = joined(r, 20, "a", "b", " ", "é", "語")
			a[1].Str = string(must(regex.Compile(regex.Spec{Pattern: pick(r, patterns...), Brief: r.IntN(2) == 0})))
			if k == regexSubstitute {
				a[2].Str, a[3] = joined(r, 5, "$", "$", "1", "0", "{", "}", "${2}", "x", "-"), number(r.Int64N(4)-1)
			} else if len(a) == 3 {
				a[2] = number(r.Int64N(4))
			}
		}
	}
}
