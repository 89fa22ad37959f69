package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// maxExhaustive is the most relations for which every order is tried.
const maxExhaustive = 10

// orderJoins chooses the order of joins, and each one's build side, by cost.
func orderJoins(o *optimizer) { o.rewriteRoots(o.ordered) }

func (o *optimizer) ordered(node plan.Node) plan.Node {
	if _, projects := node.(*plan.Project); projects || !overJoin(node) || o.ctx.Err() != nil {
		rewriteInputs(node, o.ordered)
		if j, ok := node.(*plan.Join); ok && j.Kind == plan.FullJoin && o.estimate(j.Left).rows < o.estimate(j.Right).rows {
			flip(j)
		}
		return node
	}
	cols := node.Columns()
	g := o.graphOf(node, o.ordered)
	s := newSearch(g)
	out := &plan.Project{Input: s.assemble(s.cheapest()), Cols: cols, Values: mapped(refs(cols), g.restated)}
	if passesOn(out) {
		return out.Input
	}
	return out
}

// candidate is one way to join a set of relations.
type candidate struct {
	set         relationSet
	est         *estimate
	cost, width float64
	// work is, for each relation, the part of cost that a key filter could still save. It is nil if there is none.
	work        []float64
	left, right *candidate // nil for one relation; an attached one is on the right
	flipped     bool       // left is the build side
	loops       bool       // the join has no keys
}

type search struct {
	*joinGraph
	best     map[relationSet]*candidate
	traced   map[plan.ColumnID]bool // whether a key filter on a column would reach a scan
	attaches []link                 // for each attached relation
}

func newSearch(g *joinGraph) *search {
	s := &search{joinGraph: g, best: map[relationSet]*candidate{}, traced: map[plan.ColumnID]bool{}, attaches: make([]link, len(g.relations))}
	for i, r := range g.relations {
		c := &candidate{set: 1 << i, est: g.estimate(r.node).remembered(), cost: g.workOf(r.node), width: s.widthOf(r.node)}
		if c.cost > 0 {
			c.work = make([]float64, len(g.relations))
			c.work[i] = c.cost
		}
		s.best[c.set] = c
		if r.kind != plan.InnerJoin {
			own := r.node.Columns()
			others := slices.DeleteFunc(columnsRead(r.conds...), func(c plan.Column) bool { return has(own, c.ID) })
			s.attaches[i] = link{kind: r.kind, mark: r.mark}
			s.attaches[i].keys, s.attaches[i].rest = splitConditions(r.conds, others, own)
		}
	}
	return s
}

// cheapest plans all the relations. What the exhaustive search leaves apart is joined greedily.
func (s *search) cheapest() *candidate {
	if len(s.relations) <= maxExhaustive {
		s.tryAll(s.everything())
	}
	var parts []*candidate
	for rest := s.everything(); rest != 0; rest &^= parts[len(parts)-1].set {
		largest := s.best[1<<rest.first()]
		for set, c := range s.best {
			if set.within(rest) && (set.size() > largest.set.size() || set.size() == largest.set.size() && set < largest.set) {
				largest = c
			}
		}
		parts = append(parts, largest)
	}
	for len(parts) > 1 {
		next := s.smallestJoin(parts, false)
		if next == nil {
			next = s.smallestJoin(parts, true)
		}
		parts = append(slices.DeleteFunc(parts, func(c *candidate) bool { return c.set.within(next.set) }), next)
	}
	return parts[0]
}

// tryAll finds the best plan without cross products for each subset of among, smaller ones first.
func (s *search) tryAll(among relationSet) {
	plans := make([]*candidate, among+1)
	for set := among & -among; set != 0; set = (set - among) & among {
		plans[set] = s.best[set]
		rest := set & (set - 1)
		for b := rest & -rest; b != 0; b = (b - rest) & rest {
			if plans[b] == nil || plans[set&^b] == nil {
				continue
			}
			if c := s.join(plans[set&^b], plans[b], plans[set], false); c != nil {
				plans[set], s.best[set] = c, c
			}
		}
	}
}

// smallestJoin joins the two parts that give the fewest rows, preferring those that have a key.
func (s *search) smallestJoin(parts []*candidate, cross bool) (best *candidate) {
	for i, a := range parts {
		for _, b := range parts[:i] {
			c := s.best[a.set|b.set]
			if c == nil || cross {
				c = s.join(b, a, nil, cross)
			}
			if c == nil {
				continue
			}
			if !cross {
				s.best[c.set] = c
			}
			if best == nil || c.effort() < best.effort() {
				best = c
			}
		}
	}
	return best
}

// effort ranks the greedy search's choices: by the rows that come out, unless comparing every pair is worse.
func (c *candidate) effort() float64 {
	if c.loops {
		return c.left.est.rows * c.right.est.rows
	}
	return c.est.rows
}

// link is how two plans are joined.
type link struct {
	kind  plan.JoinKind
	mark  plan.Column
	keys  []plan.JoinKey
	rest  []*plan.Expr
	after []*plan.Expr // filters on the result of a join that is not inner
}

func (s *search) isAttached(set relationSet) bool { return set.size() == 1 && set&s.attached != 0 }

// applies reports whether p is first possible in the join of a and b.
func (s *search) applies(p predicate, a, b relationSet) bool {
	return p.needs.within(a|b) && !p.needs.within(a) && (!p.needs.within(b) || s.isAttached(b))
}

func (s *search) linkOf(a, b relationSet) (l link) {
	attached := s.isAttached(b)
	if attached {
		l = s.attaches[b.first()]
	}
	for _, class := range s.classes {
		if x, y := memberIn(class, a), memberIn(class, b); x != nil && y != nil {
			l.keys = append(l.keys, plan.JoinKey{Left: x, Right: y})
		}
	}
	for _, p := range s.predicates {
		switch c := p.cond; {
		case !s.applies(p, a, b):
		case attached:
			l.after = append(l.after, c)
		case p.sides[0] != 0 && p.sides[0].within(a) && p.sides[1].within(b):
			l.keys = append(l.keys, plan.JoinKey{Left: c.Args[0], Right: c.Args[1], NullsEqual: c.Is(plan.OpSame)})
		case p.sides[0] != 0 && p.sides[0].within(b) && p.sides[1].within(a):
			l.keys = append(l.keys, plan.JoinKey{Left: c.Args[1], Right: c.Args[0], NullsEqual: c.Is(plan.OpSame)})
		default:
			l.rest = append(l.rest, c)
		}
	}
	return l
}

// join is the cheaper way round to join a and b. It is nil if they cannot be joined, or if that is no better than rival.
func (s *search) join(a, b, rival *candidate, cross bool) *candidate {
	if s.isAttached(a.set) {
		a, b = b, a
	}
	if s.isAttached(a.set) || s.isAttached(b.set) && !s.relations[b.set.first()].needs.within(a.set) {
		return nil
	}
	l := s.linkOf(a.set, b.set)
	if !cross && l.kind == plan.InnerJoin && len(l.keys)+len(l.rest) == 0 {
		return nil
	}
	c := candidate{set: a.set | b.set, left: a, right: b, width: a.width, loops: len(l.keys) == 0}
	if l.kind == plan.InnerJoin || l.kind == plan.LeftJoin {
		c.width += b.width
	}
	if rival != nil {
		// Plans of one set must be compared on one estimate.
		c.est = rival.est
	} else {
		c.est = l.estimate(a.est, b.est, nil).where(l.after...).remembered()
	}
	if s.price(&c, l); rival != nil && rival.cost <= c.cost {
		return nil
	}
	return new(c)
}

// assemble makes the nodes of a plan.
func (s *search) assemble(c *candidate) plan.Node {
	if c.left == nil {
		return s.relations[c.set.first()].node
	}
	a, b := c.left.set, c.right.set
	var conds, after []*plan.Expr
	for _, class := range s.classes {
		if x, y := memberIn(class, a), memberIn(class, b); x != nil && y != nil {
			conds = append(conds, test(plan.OpEq, x, y))
		}
	}
	for _, p := range s.predicates {
		if s.applies(p, a, b) {
			conds = append(conds, p.cond)
		}
	}
	j := &plan.Join{Left: s.assemble(c.left), Right: s.assemble(c.right)}
	if s.isAttached(b) {
		r := s.relations[b.first()]
		j.Kind, j.Mark, conds, after = r.kind, r.mark, r.conds, conds
	}
	if j.Cond = plan.And(conds...); c.flipped {
		flip(j)
	}
	return filtered(j, after)
}
