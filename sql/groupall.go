package sql

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/sql/syntax"
)

// withAllKeys spells out GROUP BY ALL: the keys are the items that read a column and have no aggregate or window function.
func (b *binder) withAllKeys(sel *syntax.Select, s scope) *syntax.Select {
	if !sel.GroupAll {
		return sel
	}
	spelt := *sel
	combines, reads := make([]bool, len(s.items)), make([]bool, len(s.items))
	for i, it := range s.items {
		syntax.Walk(it.expr, func(part syntax.Expr) bool {
			switch e := part.(type) {
			case *syntax.Call:
				combines[i] = combines[i] || combinesRows(e)
				reads[i] = reads[i] || isUnnest(e)
			case *syntax.Column:
				if alias := findAlias(s.items[:i], e.Path[0].Text); alias >= 0 && b.columnsRead(e, s) == nil {
					combines[i], reads[i] = combines[i] || combines[alias], reads[i] || reads[alias]
				} else {
					reads[i] = true
				}
			case *syntax.Subquery, *syntax.Quantified, *syntax.ArrayOf, *syntax.Position:
				reads[i] = true
			}
			return true
		})
		if reads[i] && !combines[i] {
			spelt.GroupBy = append(spelt.GroupBy, positionOf(i))
		}
	}
	spelt.Grouped = spelt.GroupBy != nil
	return &spelt
}

// combinesRows reports whether c is an aggregate or a window function.
func combinesRows(c *syntax.Call) bool {
	return c.Over != nil || functions.IsAggregate(c.Name) || slices.Contains([]string{"grouping", "grouping_id"}, c.Name)
}
