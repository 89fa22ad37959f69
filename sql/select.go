package sql

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// item is one column of a select list, after stars are expanded.
type item struct {
	expr       syntax.Expr
	alias, key string // key is the folded alias
}

// outputs are the values that a block computes: those that it shows, and after them any that it only sorts or picks rows by.
type outputs struct {
	values []*plan.Expr
	names  []string
	shown  int
	ofItem []int // each item's first value; UNNEST of a struct has several
}

func (o *outputs) add(value *plan.Expr, name string) int {
	o.values, o.names = append(o.values, value), append(o.names, name)
	return len(o.values) - 1
}

// selectBlock binds a SELECT with the ORDER BY that follows it. It leaves sorting to the caller, and with that the
// dropping of the hidden columns at the end.
func (b *binder) selectBlock(sel *syntax.Select, order []syntax.OrderTerm, outer scope) (_ relation, _ []plan.SortKey, hidden int) {
	if sel.From == nil {
		return b.selectFrom(source{node: oneRow()}, sel, order, outer)
	}
	return b.selectFrom(b.source(sel.From, outer), sel, order, outer)
}

func (b *binder) selectFrom(from source, sel *syntax.Select, order []syntax.OrderTerm, outer scope) (_ relation, _ []plan.SortKey, hidden int) {
	s := outer.over(from.namespace, inSelect)
	s.items = b.expandStars(sel.Items, s)
	s.aliases, s.groups = len(s.items), b.newGrouping(from.node)
	sel = b.withAllKeys(sel, s)

	node := from.node
	if sel.Where != nil {
		terms := mapped(b.expanded(s, sel.Where), func(e syntax.Expr) *plan.Expr { return b.condition(e, s.in(inWhere)) })
		node = &plan.Filter{Input: node, Cond: plan.And(terms...)}
	}
	b.groupBy(sel, s.in(inGroupBy))
	out, spellings := b.selectList(s)
	output := func(e syntax.Expr) int { return b.output(e, out, s.in(inOrderBy)) }
	order = b.expandOrder(order, out.shown, s)
	sortBy := mapped(order, func(term syntax.OrderTerm) int { return output(term.Expr) })
	distinctOn := mapped(b.expanded(s, sel.DistinctOn...), output)
	node = b.project(s.unnests.over(b.out, b.combined(s.keyUnnests.over(b.out, node), sel, s)), out.values, out.names)

	if hidden = len(out.values) - out.shown; sel.Distinct {
		node = b.distinct(node, hidden, sel.Pos())
	}
	columns := refs(node)
	keys := make([]plan.SortKey, len(order))
	for i, term := range order {
		keys[i] = b.sortKey(columns[sortBy[i]], term)
	}
	if sel.DistinctOn != nil {
		node = relational.FirstOfEach(b.out, node, mapped(distinctOn, func(i int) *plan.Expr { return columns[i] }), keys)
	}
	return relation{node, spellings}, keys, hidden
}

// combined applies a block's grouping, HAVING, windows and QUALIFY to node. All its other clauses must have been bound.
func (b *binder) combined(node plan.Node, sel *syntax.Select, s scope) plan.Node {
	var having *plan.Expr
	if s.unnests.bar(inHaving); sel.Having != nil {
		having = s.groups.lift(b.condition(sel.Having, s.in(inHaving)), sel.Having.Pos())
	}
	s.unnests.bar("QUALIFY")
	qualify := b.qualify(sel, having, s)

	// Only now is it known whether the block groups: an aggregate may be anywhere, even in a subquery.
	if sel.Grouped || having != nil || len(s.groups.node.Aggs) > 0 {
		node = s.groups.finish(node)
	}
	if having != nil {
		node = &plan.Filter{Input: node, Cond: having}
	}
	return s.groups.windows.finish(node, qualify)
}

func (b *binder) selectList(s scope) (out *outputs, spellings []spelling) {
	out = &outputs{}
	for i, it := range s.items {
		out.ofItem = append(out.ofItem, len(out.values))
		for _, c := range b.itemColumns(i, s) {
			at := out.add(s.groups.lift(c.value, it.expr.Pos()), c.name)
			spellings = append(spellings, spelling{c.text, at})
		}
	}
	out.shown = len(out.values)
	aliases := make([]spelling, out.shown)
	for i, name := range out.names {
		aliases[i] = spelling{name, i}
	}
	return out, slices.Concat(aliases, spellings)
}

// shown is a column of a result. text is what it would be called without an alias.
type shown struct {
	value      *plan.Expr
	name, text string
}

func (b *binder) itemColumns(i int, s scope) []shown {
	it := s.items[i]
	var only shown
	switch c, isName := it.expr.(*syntax.Column); {
	case isName:
		only.value, only.text = b.name(c, s.before(i))
	case isUnnest(it.expr):
		columns := b.unnest(it.expr.(*syntax.Call), s.before(i))
		if columns[0].name != "" {
			return mapped(columns, func(c *column) shown { return shown{c.value, c.name, c.name} })
		}
		only.value, only.text = columns[0].value, syntax.Format(it.expr)
	default:
		only.value, only.text = b.item(i, s), syntax.Format(it.expr)
	}
	only.name = cmp.Or(it.alias, only.text)
	return []shown{only}
}

// before is where the select list's item i stands. It sees only earlier aliases, so none can refer to itself.
func (s scope) before(i int) scope {
	if s.aliases = i; s.clause == inHaving {
		s.clause = inSelect
	}
	return s
}

// item binds an item of the select list afresh, for a use of it in s.
func (b *binder) item(i int, s scope) *plan.Expr { return b.expr(s.items[i].expr, s.before(i)) }

// distinct keeps one of each set of equal rows. The last hidden columns take no part, and get one of their values.
func (b *binder) distinct(input plan.Node, hidden int, pos fault.Pos) plan.Node {
	g := b.newGrouping(input)
	values := refs(input)
	for i, v := range values {
		if i < len(values)-hidden {
			values[i] = g.addKey(v, pos)
		} else {
			values[i] = g.anyValue(v, pos)
		}
	}
	return b.project(g.finish(input), values, relation{node: input}.names())
}
