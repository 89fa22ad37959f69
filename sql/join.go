package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/relational"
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
	beside := outer.over(left.namespace, inFrom)
	beside.chain = chainAfterComma(j)
	right := b.source(j.Right, beside)
	cond, names := b.joinCondition(j, left.namespace, right.namespace, outer)
	if j.AsOf {
		node := joinNode(j, left.node, right.node, cond)
		nearest := b.asOf(node, j.Pos())
		return source{nearest, names.moved(node.Columns(), nearest.Columns())}
	}
	if j.Kind == syntax.PositionalJoin {
		node := joinNode(j, left.node, right.node, nil)
		return source{relational.SideBySide(b.out, node.Left, node.Right), names}
	}
	build := func(node plan.Node) plan.Node {
		if beside.reads == 0 {
			return joinNode(j, node, beside.joinChain(right.node), cond)
		}
		// Something in the chain read the left side, which must therefore join first.
		return beside.joinChain(joinNode(j, node, right.node, cond))
	}
	if outer.block != nil && slices.Contains(outer.chain, j) {
		outer.waiting = append(outer.waiting, build)
		return source{left.node, names}
	}
	return source{build(left.node), names}
}

// joinChain builds the joins that wait in k, on top of their first operand.
func (k *block) joinChain(node plan.Node) plan.Node {
	for _, build := range k.waiting {
		node = build(node)
	}
	return node
}

// joinCondition also gives the names that the join has.
func (b *binder) joinCondition(j *syntax.Join, left, right namespace, outer scope) (cond *plan.Expr, names namespace) {
	names = left.plus(right)
	switch {
	case j.On != nil:
		cond = b.condition(j.On, outer.over(names, inJoin))
	case j.Natural:
		cond, names.columns = using(j, commonNames(j, left, right), left, right)
	case j.Using != nil:
		cond, names.columns = using(j, j.Using, left, right)
	}
	if j.Kind == syntax.SemiJoin || j.Kind == syntax.AntiJoin {
		return cond, left
	}
	return cond, names
}

func joinNode(j *syntax.Join, left, right plan.Node, cond *plan.Expr) *plan.Join {
	node := &plan.Join{Kind: joinKinds[j.Kind], Left: left, Right: right, Cond: cond, Lateral: relational.Reads(right, left)}
	if node.Lateral && (!isPlain(j) || node.Kind != plan.InnerJoin && node.Kind != plan.LeftJoin) {
		fail(j.Pos(), "the right side of this join reads the left, which only a comma or a plain INNER, CROSS or LEFT JOIN allows")
	}
	return node
}

func isPlain(j *syntax.Join) bool { return !j.AsOf && j.Kind != syntax.PositionalJoin }

// chainAfterComma lists the joins after a comma that may read what is before it, from the last to the first.
// They are those for which "a, b JOIN c" has the same rows as "a CROSS JOIN b JOIN c".
func chainAfterComma(j *syntax.Join) (chain []*syntax.Join) {
	next, ok := j.Right.(*syntax.Join)
	for j.Kind == syntax.CommaJoin && ok && next.Kind != syntax.RightJoin && next.Kind != syntax.FullJoin && isPlain(next) {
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
	for i, name := range names {
		l, r := usingColumn(name, left, "left"), usingColumn(name, right, "right")
		at := slices.Index(columns, r)
		if at < len(left.columns) {
			continue // it is named twice
		}
		columns = slices.Delete(columns, at, at+1)
		pos, op := name.Pos(), plan.OpEq
		if j.AsOf && i == len(names)-1 {
			op = plan.OpGe
		}
		terms = append(terms, call(op, pos, l.read(pos), r.read(pos)))
		merged := *l
		switch j.Kind {
		case syntax.RightJoin:
			merged = *r
		case syntax.FullJoin:
			merged.value = call(plan.OpCoalesce, pos, l.value, r.value)
		}
		merged.merged = true
		columns[slices.Index(left.columns, l)] = &merged
	}
	return plan.And(terms...), columns
}

func usingColumn(name syntax.Name, side namespace, which string) *column {
	if len(withKey(side.columns, syntax.Fold(name.Text))) > 1 {
		fail(name.Pos(), "the %s side of the join has several columns called %q; use ON", which, name.Text)
	}
	c := side.find([]syntax.Name{name})
	if c == nil {
		known := mapped(side.columns, func(c *column) string { return c.name })
		fail(name.Pos(), "no column %q on the %s side of the join%s", name.Text, which, suggest(name.Text, known, "columns"))
	}
	return c
}
