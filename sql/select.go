package sql

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// item is one column of a select list, after stars are expanded.
type item struct {
	expr       syntax.Expr
	column     *column // set if expr is a star
	alias, key string  // key is the folded alias
}

// outputs are the values that a block computes: its items, and after them any that only ORDER BY needs.
type outputs struct {
	values []*plan.Expr
	names  []string
}

func (o *outputs) add(value *plan.Expr, name string) int {
	o.values, o.names = append(o.values, value), append(o.names, name)
	return len(o.values) - 1
}

// selectBlock binds a SELECT with the ORDER BY that follows it. It leaves sorting to the caller, and with that the
// dropping of the hidden columns at the end.
func (b *binder) selectBlock(sel *syntax.Select, order []syntax.OrderTerm, outer scope) (_ relation, _ []plan.SortKey, hidden int) {
	from := source{node: oneRow()}
	if sel.From != nil {
		from = b.source(sel.From, outer)
	}
	s := outer.over(from.namespace, inSelect)
	s.items = b.expandStars(sel.Items, s)
	s.aliases, s.groups = len(s.items), b.newGrouping(from.node)

	node := from.node
	if sel.Where != nil {
		node = &plan.Filter{Input: node, Cond: b.condition(sel.Where, s.in(inWhere))}
	}
	b.groupBy(sel, s.in(inGroupBy))
	out, spellings := b.selectList(s)
	var having *plan.Expr
	if sel.Having != nil {
		having = s.groups.lift(b.condition(sel.Having, s.in(inHaving)), sel.Having.Pos())
	}
	sortBy := b.orderSelect(order, out, s.in(inOrderBy))
	qualify := b.qualify(sel, having, s)

	// Only now is it known whether the block groups: an aggregate may be anywhere, even in a subquery.
	if sel.Grouped || having != nil || len(s.groups.node.Aggs) > 0 {
		node = s.groups.finish(node)
	}
	if having != nil {
		node = &plan.Filter{Input: node, Cond: having}
	}
	node = b.project(s.groups.windows.finish(node, qualify), out.values, out.names)
	hidden = len(out.values) - len(s.items)
	if sel.Distinct {
		node = b.distinct(node, hidden, sel.Pos())
	}
	columns := refs(node)
	keys := make([]plan.SortKey, len(order))
	for i, term := range order {
		keys[i] = b.sortKey(columns[sortBy[i]], term)
	}
	return relation{node, spellings}, keys, hidden
}

func (b *binder) expandStars(written []syntax.Item, s scope) (items []item) {
	for _, it := range written {
		star, ok := it.Expr.(*syntax.Star)
		if !ok {
			items = append(items, item{expr: it.Expr, alias: it.Alias.Text, key: syntax.Fold(it.Alias.Text)})
			continue
		}
		columns, found := s.under(star.Path)
		switch {
		case !found:
			check(unknownQualifier(star.Path, scope{block: &block{namespace: s.namespace}}))
		case len(s.tables) == 0:
			fail(star.Pos(), "* needs a FROM clause")
		case len(columns) == 0:
			fail(star.Pos(), "* finds no columns")
		}
		b.addColumns(len(columns), star.Pos())
		for _, c := range columns {
			items = append(items, item{expr: star, column: c, alias: it.Alias.Text, key: syntax.Fold(it.Alias.Text)})
		}
	}
	return items
}

func (b *binder) selectList(s scope) (out *outputs, spellings []spelling) {
	out = &outputs{}
	for i, it := range s.items {
		var value *plan.Expr
		var text string
		if c, ok := it.expr.(*syntax.Column); ok {
			value, text = b.name(c, s.before(i))
		} else if value = b.item(i, s); it.column != nil {
			text = it.column.name
		} else {
			text = syntax.Format(it.expr)
		}
		out.add(s.groups.lift(value, it.expr.Pos()), cmp.Or(it.alias, text))
		spellings = append(spellings, spelling{text, i})
	}
	aliases := make([]spelling, len(s.items))
	for i, name := range out.names {
		aliases[i] = spelling{name, i}
	}
	return out, slices.Concat(aliases, spellings)
}

// before is where the select list's item i stands. It sees only earlier aliases, so none can refer to itself.
func (s scope) before(i int) scope {
	if s.aliases = i; s.clause == inHaving {
		s.clause = inSelect
	}
	return s
}

// item binds an item of the select list afresh, for a use of it in s.
func (b *binder) item(i int, s scope) *plan.Expr {
	it := s.items[i]
	if it.column != nil {
		return it.column.read(it.expr.Pos())
	}
	return b.expr(it.expr, s.before(i))
}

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
