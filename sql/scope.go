package sql

import (
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// clause is a part of a query, as messages name it.
type clause string

const (
	inFrom        clause = "FROM"
	inJoin        clause = "a join condition"
	inWhere       clause = "WHERE"
	inGroupBy     clause = "GROUP BY"
	inAggregate   clause = "another aggregate"
	inHaving      clause = "HAVING"
	inSelect      clause = "SELECT"
	inOrderBy     clause = "ORDER BY"
	inResultOrder clause = "the ORDER BY of a finished result"
)

// seesGroups reports whether the clause comes after grouping, so that it may hold aggregates.
func (c clause) seesGroups() bool { return c == inHaving || c == inSelect || c == inOrderBy }

// block is one level of names: a SELECT, or anything else that has expressions. Subqueries nest blocks.
type block struct {
	namespace
	outer   scope
	items   []item
	groups  *grouping                        // nil unless the block is a SELECT
	chain   []*syntax.Join                   // of a block that stands for the left side of a comma; see chainAfterComma
	waiting []func(left plan.Node) plan.Node // builds each join of chain, from the first
	// unnests repeat the rows that the block gives, and keyUnnests those that it groups.
	unnests, keyUnnests unnesting
	reads               int                   // how often a name has been found here
	byKey               map[string]*namespace // the part of a wide namespace that has each folded name
}

// find is the namespace's, but does not look at every column of a wide block for each of its many names.
func (k *block) find(path []syntax.Name) *column {
	const many = 64
	if k.byKey == nil && k.reads > many && len(k.columns) > many {
		k.byKey = k.divided()
	}
	if part := k.byKey[syntax.Fold(path[len(path)-1].Text)]; part != nil {
		if c := part.find(path); c != nil {
			return c
		}
	}
	return k.namespace.find(path)
}

// scope is a place in a block. The zero scope is outside the statement.
type scope struct {
	*block
	clause  clause
	aliases int // how many of the block's items lend their alias
	ctes    *cte
}

// inner is a scope in a new, empty block inside s.
func (s scope) inner(c clause) scope { return s.over(namespace{}, c) }

// over is a scope in a new block inside s that has these names.
func (s scope) over(names namespace, c clause) scope {
	return scope{block: &block{namespace: names, outer: s}, clause: c, ctes: s.ctes}
}

// in is another clause of the same block.
func (s scope) in(c clause) scope {
	s.clause = c
	return s
}

// watch tells which blocks some part of a query reads.
type watch struct {
	from  scope
	reads []int
}

// watch starts to watch s's block and those around it.
func (s scope) watch() watch {
	w := watch{from: s}
	for ; s.block != nil; s = s.outer {
		w.reads = append(w.reads, s.reads)
	}
	return w
}

// nearestRead is the innermost scope in which a name has been found since the watch began.
func (w watch) nearestRead() (scope, bool) {
	s := w.from
	for _, reads := range w.reads {
		if s.reads != reads {
			return s, true
		}
		s = s.outer
	}
	return w.from, false
}

// name binds a name in the nearest block that has it. It also gives the spelling that the name was defined with.
func (b *binder) name(c *syntax.Column, from scope) (*plan.Expr, string) {
	for s := from; s.block != nil; s = s.outer {
		e, spelt := b.nameIn(c, s)
		if e == nil {
			continue
		}
		s.reads++
		if s.block != from.block && s.clause.seesGroups() {
			e = s.groups.lift(e, c.Pos())
		}
		return e, spelt
	}
	if e := b.otherName(c, from); e != nil {
		return e, c.Path[len(c.Path)-1].Text
	}
	panic(failure{unknownName(c, from)})
}

// nameIn looks in one block: for a column, and then for an alias of the select list.
func (b *binder) nameIn(c *syntax.Column, s scope) (*plan.Expr, string) {
	if col := b.resolved[c]; col != nil {
		return col.read(c.Pos()), col.name
	}
	col, alias := s.find(c.Path), -1
	if len(c.Path) == 1 && (col == nil || s.clause == inHaving) {
		alias = findAlias(s.items[:s.aliases], c.Path[0].Text)
	}
	switch {
	case col != nil && (alias < 0 || col.value != nil && s.groups.find(col.value) != nil):
		// In HAVING, an alias hides a column unless that is grouped.
		if syntax.Fold(c.Path[len(c.Path)-1].Text) == col.otherKey && col.otherKey != "" {
			return col.read(c.Pos()), col.otherKey
		}
		return col.read(c.Pos()), col.name
	case alias >= 0:
		value := b.item(alias, s)
		if isRandom(value) {
			fail(c.Pos(), "the alias %q cannot be read here, as its value is random; compute it in a subquery", c.Path[0].Text)
		}
		return value, c.Path[0].Text
	}
	return nil, ""
}

// findAlias is the last item that has the alias, or -1.
func findAlias(items []item, name string) int {
	key := syntax.Fold(name)
	for i, it := range slices.Backward(items) {
		if it.key == key && key != "" {
			return i
		}
	}
	return -1
}
