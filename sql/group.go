package sql

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// grouping collects a block's keys and aggregates. The clauses after GROUP BY are first bound over the input's columns,
// and then lifted: each part that equals a key is replaced with the key's column.
type grouping struct {
	query  *plan.Query
	node   plan.Aggregate
	inputs map[plan.ColumnID]bool
	keys   []groupKey
	// byText finds the keys that hold a subquery or a random value, as no two of those are equal once bound.
	byText map[syntax.Spelling]*plan.Expr
	// sets are the grouping sets, as indexes into keys, if there are several; which numbers a row's set.
	sets  [][]int
	which plan.Column
	// loose is the first input column that lifting left behind, which is an error if the block turns out to group.
	loose *plan.Expr

	keyFinder, aggFinder plan.Finder
	windows              windowing
}

type groupKey struct{ below, above *plan.Expr }

func (b *binder) newGrouping(input plan.Node) *grouping {
	g := &grouping{query: b.out, inputs: map[plan.ColumnID]bool{}}
	for _, c := range input.Columns() {
		g.inputs[c.ID] = true
	}
	return g
}

func (b *binder) groupBy(sel *syntax.Select, s scope) {
	byText := map[syntax.Spelling]*plan.Expr{}
	indexes, terms := make([]int, len(sel.GroupBy)), make([]syntax.Expr, len(sel.GroupBy))
	for n, term := range sel.GroupBy {
		i := position(term, len(s.items), inGroupBy)
		if c, ok := term.(*syntax.Column); ok && len(c.Path) == 1 && s.find(c.Path) == nil {
			i = findAlias(s.items, c.Path[0].Text)
		}
		var key *plan.Expr
		if i >= 0 {
			key, term = b.item(i, s), s.items[i].expr
		} else {
			key = b.expr(term, s)
		}
		s.groups.addKey(key, term.Pos())
		indexes[n], terms[n] = s.groups.indexOf(key), term
	}
	s.groups.useSets(sel.Sets, indexes)
	for n, term := range terms {
		// Lifting leaves a constant alone, but in a set that lacks it even a constant key is NULL.
		key := s.groups.keys[indexes[n]]
		if contains(key.below, plan.ExprSubquery) || isRandom(key.below) || sel.Sets != nil && key.below.Kind == plan.ExprLiteral {
			byText[syntax.Spell(term)] = key.above
		}
	}
	s.groups.byText = byText
}

// keyWrittenAs is the column of the key that has e's text, if that is the way to find it.
func (s scope) keyWrittenAs(e syntax.Expr) *plan.Expr {
	if !s.clause.seesGroups() || len(s.groups.byText) == 0 {
		return nil
	}
	return s.groups.byText[syntax.Spell(e)]
}

// find is what stands for e after grouping, if e is a key.
func (g *grouping) find(e *plan.Expr) *plan.Expr {
	if i := g.indexOf(e); i >= 0 {
		return g.keys[i].above
	}
	return nil
}

// indexOf is e's place among the keys, or -1.
func (g *grouping) indexOf(e *plan.Expr) int {
	return plan.Find(&g.keyFinder, g.keys, groupKey{below: e},
		func(k groupKey) uint64 { return k.below.Digest() }, func(a, b groupKey) bool { return a.below.Equal(b.below) })
}

// addKey groups by e, and gives what stands for it afterwards.
func (g *grouping) addKey(e *plan.Expr, pos fault.Pos) *plan.Expr {
	if above := g.find(e); above != nil {
		return above
	}
	key, name := functions.OrderKey(e), "key"
	if e.Kind == plan.ExprColumn {
		name = e.Name
	}
	col := g.query.NewColumn(name, key.Type)
	g.node.Keys, g.node.KeyCols = append(g.node.Keys, key), append(g.node.KeyCols, col)
	above := plan.Ref(col)
	if key != e {
		above = g.anyValue(e, pos)
	}
	g.keys = append(g.keys, groupKey{e, above})
	return above
}

func (g *grouping) anyValue(e *plan.Expr, pos fault.Pos) *plan.Expr {
	return g.addAggregate(plan.Agg{Func: plan.AggMin, Args: []*plan.Expr{e}, Pos: pos})
}

// addAggregate types a call, computes it unless an equal one already is, and refers to its result.
func (g *grouping) addAggregate(a plan.Agg) *plan.Expr {
	name, args, t, err := functions.BindAggregate(a.Func, a.Args, a.Pos)
	check(err)
	a.Func, a.Args, a.Col.Type = name, args, t
	if i := plan.Find(&g.aggFinder, g.node.Aggs, a, plan.Agg.Digest, plan.Agg.Computes); i >= 0 {
		return plan.Ref(g.node.Aggs[i].Col).At(a.Pos)
	}
	a.Col = g.query.NewColumn(name, t)
	g.node.Aggs = append(g.node.Aggs, a)
	return plan.Ref(a.Col).At(a.Pos)
}

// lift rewrites e, which stands at pos, to read keys in place of the input. Subqueries have lifted what they read.
func (g *grouping) lift(e *plan.Expr, pos fault.Pos) *plan.Expr {
	if e.Kind == plan.ExprLiteral {
		return e // some functions need a constant to stay one
	}
	if e.Kind != plan.ExprCast { // that of a USING column has its place in the join
		pos = cmp.Or(e.Pos, pos)
	}
	if above := g.find(e); above != nil {
		return above.At(pos)
	}
	if e.Kind == plan.ExprColumn && g.inputs[e.Column] && g.loose == nil {
		g.loose = e.At(pos)
	}
	args := mapped(e.Args, func(arg *plan.Expr) *plan.Expr { return g.lift(arg, pos) })
	if slices.Equal(args, e.Args) {
		return e
	}
	lifted := *e
	lifted.Args = args
	return &lifted
}

// finish groups input.
func (g *grouping) finish(input plan.Node) plan.Node {
	if g.loose != nil {
		fail(g.loose.Pos, "the column %q must be in GROUP BY or inside an aggregate, such as min(%s)", g.loose.Name, g.loose.Name)
	}
	g.node.Input = input
	switch {
	case g.sets != nil:
		return relational.GroupingSets(g.query, &g.node, g.sets, g.which)
	case len(g.node.Keys) == 0 && len(g.node.Aggs) == 0:
		return oneRow()
	}
	return &g.node
}

// aggregate binds an aggregate call. It belongs to the nearest block whose columns it reads, which need not be the one
// that it is written in: HAVING EXISTS (SELECT ... WHERE x < sum(y)).
func (b *binder) aggregate(call *syntax.Call, s scope) *plan.Expr {
	watch := s.watch()
	var wereTight []*grouping
	for o := s.outer; o.block != nil; o = o.outer {
		if o.groups != nil && o.groups.loose == nil {
			wereTight = append(wereTight, o.groups)
		}
	}
	a := b.aggregateCall(call, s)
	owner := s
	// As in DuckDB, reading columns only through a subquery does not move it.
	readsColumn := func(e *plan.Expr) bool { return e != nil && contains(e, plan.ExprColumn) }
	keys := mapped(a.OrderBy, func(k plan.SortKey) *plan.Expr { return k.Expr })
	if readsColumn(a.Filter) || slices.ContainsFunc(slices.Concat(a.Args, keys), readsColumn) {
		owner, _ = watch.nearestRead()
	}
	if !owner.clause.seesGroups() {
		fail(call.Pos(), "the aggregate %s is not allowed in %s%s", syntax.Format(call), owner.clause, aggregateAdvice[owner.clause])
	}
	if owner.block != s.block {
		// The arguments were read as if after the owner's grouping, but they come before it.
		for _, g := range wereTight {
			g.loose = nil
		}
		owner.ctes = s.ctes
		a = b.aggregateCall(call, owner)
	}
	return owner.groups.addAggregate(a)
}

var aggregateAdvice = map[clause]string{inWhere: "; use HAVING", inAggregate: "; compute it in a subquery"}

func (b *binder) aggregateCall(call *syntax.Call, s scope) plan.Agg {
	return b.combiningCall(call, func(e syntax.Expr) *plan.Expr { return b.expr(e, s.in(inAggregate)) })
}
