package syntax

import "slices"

// maxSets bounds the grouping sets of one GROUP BY.
const maxSets = 4096

// groupBy reads the terms of a GROUP BY. Each is a list of sets, and the clause has every way to take one from each.
func (p *parser) groupBy(s *Select) {
	start, sets := p.tok, [][]int{nil}
	for _, term := range list(p, func() [][]int { return p.groupTerm(s) }) {
		sets = crossed(start, sets, term)
	}
	if s.Grouped = true; len(sets) > 1 {
		s.Sets = sets
	}
}

func crossed(at token, left, right [][]int) (sets [][]int) {
	checkSets(at, len(left)*len(right))
	for _, a := range left {
		if len(right) == 1 {
			sets = append(sets, append(a, right[0]...)) //nolint:gocritic // a is not used again
			continue
		}
		for _, b := range right {
			sets = append(sets, slices.Concat(a, b))
		}
	}
	return sets
}

func checkSets(at token, count int) {
	if count > maxSets {
		refuse(at, "a GROUP BY with more than 4096 grouping sets")
	}
}

func (p *parser) groupTerm(s *Select) (sets [][]int) {
	start, keys := p.tok, func() []int { return p.groupKeys(s) }
	switch {
	case p.accept("grouping", "sets"):
		defer p.height.Leave(p.enter())
		sets = slices.Concat(bracketed(p, func() [][]int { return p.groupTerm(s) })...)
	case p.is("rollup", "(") && p.accept("rollup"):
		sets = [][]int{nil}
		for i, more := range bracketed(p, keys) {
			checkSets(start, i)
			sets = append(sets, slices.Concat(sets[i], more))
		}
	case p.is("cube", "(") && p.accept("cube"):
		sets = [][]int{nil}
		for _, more := range bracketed(p, keys) {
			sets = crossed(start, sets, [][]int{nil, more})
		}
	default:
		return [][]int{keys()}
	}
	checkSets(start, len(sets))
	return sets
}

// groupKeys reads a key, or any number of keys in brackets, adds them to s and gives their indexes.
func (p *parser) groupKeys(s *Select) (indexes []int) {
	if p.accept("(", ")") {
		return nil
	}
	keys := []Expr{p.expr()}
	if row, ok := keys[0].(*Row); ok {
		keys = row.Items
	}
	for _, key := range keys {
		indexes, s.GroupBy = append(indexes, len(s.GroupBy)), append(s.GroupBy, key)
	}
	return indexes
}
