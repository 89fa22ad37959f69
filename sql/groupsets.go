package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// useSets takes the grouping sets as they were written, where term i is the key indexes[i].
func (g *grouping) useSets(written [][]int, indexes []int) {
	if written == nil {
		return
	}
	g.which = g.query.NewColumn("set", plan.Of(plan.Int64))
	g.sets = mapped(written, func(set []int) []int { return mapped(set, func(term int) int { return indexes[term] }) })
	for i, key := range g.keys {
		if key.above.Column != g.node.KeyCols[i].ID { // it is an aggregate, which a set without the key also has
			g.keys[i].above = relational.OnlyInSets(plan.Ref(g.which), g.sets, i, key.above)
		}
	}
}

// groupingBits binds GROUPING(a, b, ...), which has a bit for each key, set if the row's grouping set lacks it.
func (b *binder) groupingBits(e *syntax.Call, s scope) *plan.Expr {
	checkPlain(e)
	switch {
	case !s.clause.seesGroups():
		fail(e.Pos(), "GROUPING is not allowed in %s", s.clause)
	case len(e.Args) == 0 || len(e.Args) > relational.MaxMaskedKeys:
		fail(e.Pos(), "GROUPING takes from 1 to %d keys", relational.MaxMaskedKeys)
	}
	g := s.groups
	keys := mapped(e.Args, func(arg syntax.Expr) int {
		value := b.expr(arg, s)
		key := slices.IndexFunc(g.keys, func(k groupKey) bool { return k.below.Equal(value) || k.above.Equal(value) })
		if key < 0 {
			fail(arg.Pos(), "the argument %s of GROUPING must be in GROUP BY", syntax.Format(arg))
		}
		return key
	})
	if g.sets == nil {
		return cast(plan.IntLit(0), plan.Of(plan.Int64), e.Pos())
	}
	return relational.AbsentKeys(plan.Ref(g.which), g.sets, keys)
}
