package sql

import (
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

var joinKinds = map[syntax.JoinKind]plan.JoinKind{
	syntax.InnerJoin: plan.InnerJoin, syntax.CrossJoin: plan.InnerJoin, syntax.CommaJoin: plan.InnerJoin,
	syntax.LeftJoin: plan.LeftJoin, syntax.RightJoin: plan.RightJoin, syntax.FullJoin: plan.FullJoin,
	syntax.SemiJoin: plan.SemiJoin, syntax.AntiJoin: plan.AntiJoin,
}

func (b *binder) join(j *syntax.Join, outer scope) source {
	left := b.source(j.Left, outer)
	// DuckDB lets the right side read the left. With the left in scope that is refused, not mistaken for an outer column.
	beside := outer.over(left.namespace, inFrom)
	beside.chain = chainAfterComma(j)
	right := b.source(j.Right, beside)
	if beside.reads > 0 {
		// A condition in the chain read the left side, which must therefore join first.
		first := &right.node
		for range beside.chain {
			first = &(*first).(*plan.Join).Left
		}
		*first = &plan.Join{Left: left.node, Right: *first}
		return source{right.node, left.plus(right.namespace)}
	}
	if outer.block != nil && slices.Contains(outer.chain, j) {
		outer = outer.in(inJoin)
	}
	node := &plan.Join{Kind: joinKinds[j.Kind], Left: left.node, Right: right.node}
	names := left.plus(right.namespace)
	switch {
	case j.On != nil:
		node.Cond = b.condition(j.On, outer.over(names, inJoin))
	case j.Natural:
		node.Cond, names.columns = using(j, commonNames(j, left.namespace, right.namespace), left.namespace, right.namespace)
	case j.Using != nil:
		node.Cond, names.columns = using(j, j.Using, left.namespace, right.namespace)
	}
	if node.Kind == plan.SemiJoin || node.Kind == plan.AntiJoin {
		names = left.namespace
	}
	return source{node, names}
}

// chainAfterComma lists the joins after a comma whose conditions may read what is before it, from the last to the first.
// They are those for which "a, b JOIN c" has the same rows as "a CROSS JOIN b JOIN c".
func chainAfterComma(j *syntax.Join) (chain []*syntax.Join) {
	next, ok := j.Right.(*syntax.Join)
	for j.Kind == syntax.CommaJoin && ok && next.Kind != syntax.RightJoin && next.Kind != syntax.FullJoin {
		chain = append(chain, next)
		next, ok = next.Left.(*syntax.Join)
	}
	return chain
}

func commonNames(j *syntax.Join, left, right namespace) (names []syntax.Name) {
	for _, l := range left.columns {
		if slices.ContainsFunc(right.columns, func(r *column) bool { return r.key == l.key }) {
			names = append(names, syntax.NameAt(l.name, j.Pos()))
		}
	}
	if names == nil {
		fail(j.Pos(), "the sides of this NATURAL JOIN have no column name in common; use ON or CROSS JOIN")
	}
	return names
}

// using equates the columns that have these names. Each pair becomes one column, in the place of the left one.
func using(j *syntax.Join, names []syntax.Name, left, right namespace) (*plan.Expr, []*column) {
	columns := slices.Concat(left.columns, right.columns)
	var terms []*plan.Expr
	for _, name := range names {
		l, r := usingColumn(name, left, "left"), usingColumn(name, right, "right")
		at := slices.Index(columns, r)
		if at < len(left.columns) {
			continue // it is named twice
		}
		columns = slices.Delete(columns, at, at+1)
		pos := name.Pos()
		terms = append(terms, call(plan.OpEq, pos, l.read(pos), r.read(pos)))
		merged := *l
		switch j.Kind {
		case syntax.RightJoin:
			merged = *r
		case syntax.FullJoin:
			merged.value = call(plan.OpCoalesce, pos, l.value, r.value)
		}
		columns[slices.Index(left.columns, l)] = &merged
	}
	return plan.And(terms...), columns
}

func usingColumn(name syntax.Name, side namespace, which string) *column {
	matches := 0
	for _, c := range side.columns {
		if c.key == syntax.Fold(name.Text) {
			matches++
		}
	}
	if matches > 1 {
		fail(name.Pos(), "the %s side of the join has several columns called %q; use ON", which, name.Text)
	}
	c := side.find([]syntax.Name{name})
	if c == nil {
		known := mapped(side.columns, func(c *column) string { return c.name })
		fail(name.Pos(), "no column %q on the %s side of the join%s", name.Text, which, suggest(name.Text, known, "columns"))
	}
	return c
}
