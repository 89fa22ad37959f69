package optimizer

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gqe/gqe/plan"
)

// relationSet has a bit for each relation of a joinGraph.
type relationSet uint64

func (s relationSet) within(t relationSet) bool { return s&^t == 0 }
func (s relationSet) size() int                 { return bits.OnesCount64(uint64(s)) }
func (s relationSet) first() int                { return bits.TrailingZeros64(uint64(s)) }

// joinGraph is a tree of joins taken apart, so that it can be put together in any order.
type joinGraph struct {
	*optimizer
	relations  []relation
	attached   relationSet  // the relations whose kind is not inner
	predicates []predicate  // lower ones first, so that each follows its guards
	classes    [][]member   // columns that are all equal, those of larger tables first
	computed   substitution // the columns of the Projects between the joins
	owner      map[plan.ColumnID]relationSet

	joinsLeft, projectsLeft int
}

// relation is an input of the joins. The right side of a left, semi, anti or mark join is attached: it is joined alone, by
// its own conditions, to any plan that has the relations that it needs.
type relation struct {
	node  plan.Node
	kind  plan.JoinKind
	conds []*plan.Expr
	mark  plan.Column
	needs relationSet
}

type predicate struct {
	cond  *plan.Expr
	needs relationSet
	sides [2]relationSet // what the arguments of an equality read
}

type member struct {
	column   *plan.Expr
	relation relationSet
}

// graphOf takes apart the joins at the top of n. It passes each of their inputs through prepare.
func (o *optimizer) graphOf(n plan.Node, prepare func(plan.Node) plan.Node) *joinGraph {
	// Each Project that computes may double the expressions above it, so only a few are taken apart.
	g := &joinGraph{optimizer: o, computed: substitution{}, owner: map[plan.ColumnID]relationSet{}, joinsLeft: 63, projectsLeft: 3}
	g.collect(n, prepare)
	for i, class := range g.classes {
		slices.SortStableFunc(class, func(a, b member) int { return cmp.Compare(g.sourceRows(b), g.sourceRows(a)) })
		// A join compares one column of each side, so those of one relation are compared beforehand.
		g.classes[i] = nil
		for _, m := range class {
			if same := memberIn(g.classes[i], m.relation); same != nil {
				g.filterRelation(m.relation, test(plan.OpEq, same, m.column))
			} else {
				g.classes[i] = append(g.classes[i], m)
			}
		}
	}
	return g
}

func (g *joinGraph) sourceRows(m member) float64 {
	return g.estimate(g.relations[m.relation.first()].node).spreadOf(m.column).sourceRows
}

// memberIn is the column that stands for a class in a plan of some relations, or nil.
func memberIn(class []member, s relationSet) *plan.Expr {
	for _, m := range class {
		if m.relation&s != 0 {
			return m.column
		}
	}
	return nil
}

func (g *joinGraph) everything() relationSet { return 1<<len(g.relations) - 1 }

// overJoin reports whether node is a join that can be reordered, perhaps under filters and projections.
func overJoin(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Filter, *plan.Project:
		return overJoin(*n.Inputs()[0]) && !nodeIsVolatile(n)
	case *plan.Join:
		return n.Kind != plan.FullJoin
	}
	return false
}

func (g *joinGraph) collect(node plan.Node, prepare func(plan.Node) plan.Node) relationSet {
	if g.joinsLeft == 0 || !overJoin(node) {
		return g.add(relation{node: prepare(node)})
	}
	switch n := node.(type) {
	case *plan.Filter:
		below := g.collect(n.Input, prepare)
		g.require(n.Cond, below)
		return below
	case *plan.Project:
		if !all(n.Values, isColumn) {
			if g.projectsLeft == 0 || g.anyCanFail(n.Values) || slices.ContainsFunc(n.Values, tooLarge) {
				return g.add(relation{node: prepare(node)})
			}
			g.projectsLeft--
		}
		below := g.collect(n.Input, prepare)
		for i, c := range n.Cols {
			if n.Values[i].Column != c.ID {
				g.computed[c.ID] = g.restated(n.Values[i])
			}
		}
		return below
	}
	j := node.(*plan.Join)
	g.joinsLeft--
	if followsRight(j.Kind) {
		flip(j)
	}
	left := g.collect(j.Left, prepare)
	if j.Kind == plan.InnerJoin {
		both := left | g.collect(j.Right, prepare)
		g.require(j.Cond, both)
		return both
	}
	r := relation{node: prepare(j.Right), kind: j.Kind, conds: plan.Conjuncts(g.restated(j.Cond)), mark: j.Mark}
	for _, c := range r.conds {
		if r.needs |= g.read(c); g.canFail(c) && !isEquality(c) {
			r.needs |= left
		}
	}
	return left | g.add(r)
}

func (g *joinGraph) add(r relation) relationSet {
	self := relationSet(1) << len(g.relations)
	g.relations = append(g.relations, r)
	for _, c := range r.node.Columns() {
		g.owner[c.ID] = self
	}
	if r.kind != plan.InnerJoin {
		g.attached |= self
	}
	if r.kind == plan.MarkJoin {
		g.owner[r.mark.ID] = self
	}
	return self
}

// restated is e in terms of the relations' columns.
func (g *joinGraph) restated(e *plan.Expr) *plan.Expr { return g.substitute(e, g.computed) }

// read is the relations whose columns exprs read.
func (g *joinGraph) read(exprs ...*plan.Expr) (s relationSet) {
	for _, c := range columnsRead(exprs...) {
		s |= g.owner[c.ID]
	}
	return s
}

// require records a condition that was applied to the join of the relations below.
func (g *joinGraph) require(cond *plan.Expr, below relationSet) {
	for _, c := range plan.Conjuncts(g.restated(cond)) {
		p := predicate{cond: c, needs: g.read(c)}
		joins := false
		if isEquality(c) && c.Args[0].Type == c.Args[1].Type {
			if a, b := g.read(c.Args[0]), g.read(c.Args[1]); a != 0 && b != 0 && a&b == 0 {
				p.sides, joins = [2]relationSet{a, b}, true
			}
		}
		if p.needs == 0 || !joins && g.canFail(c) {
			p.needs = below
		}
		switch inner := p.needs&g.attached == 0; {
		case inner && p.needs.size() == 1:
			g.filterRelation(p.needs, c)
		case inner && equatesColumns(c):
			g.equate(c.Args[0], c.Args[1])
		default:
			g.predicates = append(g.predicates, p)
		}
	}
}

func (g *joinGraph) filterRelation(s relationSet, cond *plan.Expr) {
	r := &g.relations[s.first()]
	r.node = &plan.Filter{Input: r.node, Cond: cond}
}

// classOf is the position of a column's class, or -1.
func (g *joinGraph) classOf(column *plan.Expr) int {
	return slices.IndexFunc(g.classes, func(class []member) bool {
		return slices.ContainsFunc(class, func(m member) bool { return m.column.Column == column.Column })
	})
}

// equate merges the classes of two columns.
func (g *joinGraph) equate(a, b *plan.Expr) {
	for _, column := range []*plan.Expr{a, b} {
		if g.classOf(column) < 0 {
			g.classes = append(g.classes, []member{{column, g.owner[column.Column]}})
		}
	}
	if i, j := g.classOf(a), g.classOf(b); i != j {
		g.classes[i] = append(g.classes[i], g.classes[j]...)
		g.classes = slices.Delete(g.classes, j, j+1)
	}
}
