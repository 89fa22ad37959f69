package functions

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

// longestString bounds a string's size, so that sums and products of a few sizes stay within 64 bits.
const longestString = 1 << 40

var (
	byteLength = kernel("byte_length", "find.cuh", Int, []Class{Str}, func(c *Call) error {
		for i, s := range c.Args[0].Strs {
			c.Out.Ints[i] = int64(len(s))
		}
		return nil
	}).between(0, longestString)
	startsWith = map2("starts_with", "find.cuh", strings.HasPrefix)
	endsWith   = map2("ends_with", "find.cuh", strings.HasSuffix)

	position = map2("position", "text.cuh", func(s, needle string) int64 {
		at := index(s, needle)
		if at < 0 {
			return 0
		}
		return countChars(s[:at]) + 1
	}).between(0, longestString)
	splitPart = map3("split_part", "text.cuh", nthPart)
)

func sizeOf(s *plan.Expr) *plan.Expr { return byteLength.of(bigint, s) }

func init() {
	pair := takes(plan.String, plan.String)
	text.declare("contains", "Whether the second string occurs in the first.", pair.gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
		return versusZero(plan.OpGe, findEnd.of(bigint, e.Args[0], e.Args[1], num(0)))
	}))
	text.declare("starts_with, prefix, ^@", "Whether the first string starts with the second.", pair.gives(plan.Bool).runs(startsWith))
	text.declare("ends_with, suffix", "Whether the first string ends with the second.", pair.gives(plan.Bool).runs(endsWith))
	text.declare("strpos, instr, position", "Where the second string first occurs in the first, from 1; or 0.",
		pair.gives(plan.Int64).runs(position))
	text.declare("split_part", "A piece between separators, counted from 1, or from -1 at the end; or the empty string.",
		takes(plan.String, plan.String, plan.Int64).gives(plan.String).runs(splitPart))
}

func nthPart(s, separator string, n int64) string {
	switch {
	case n == 0:
		return ""
	case separator == "":
		return substring(s, n, 1)
	case n < 0:
		n += int64(strings.Count(s, separator)) + 2
	}
	for found := true; found && n > 0; n-- {
		var part string
		if part, s, found = strings.Cut(s, separator); n == 1 {
			return part
		}
	}
	return ""
}
