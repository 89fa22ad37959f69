package optimizer

import (
	"math"

	"github.com/gqe/gqe/plan"
)

// Costs are for one row, in units of one lookup in a table that fits a cache.
const (
	costStore  = 2.0  // to collect a build row, besides indexing it
	costInsert = 1.5  // times a lookup: to index a row, or to add it to a group
	costColumn = 0.3  // to store one number of a build row
	costFilter = 0.25 // times a lookup: to test a key filter
	costOutput = 0.5
	costPair   = 0.3 // to compare two rows of a join that has no keys
	textWidth  = 2   // a string's width in numbers
)

// lookup is the cost of finding a key among so many. It triples as the table outgrows the caches.
func lookup(rows float64) float64 {
	const cached, uncached = 1e5, 1e8
	if rows <= cached {
		return 1
	}
	return 1 + 2*min(1, math.Log(rows/cached)/math.Log(uncached/cached))
}

func buildCost(rows, width float64) float64 {
	return rows * (costStore + costInsert*lookup(rows) + costColumn*width)
}

// groupingCost is the cost of a's own work, if it gives so many groups. Keys that pack into one integer are by far the cheapest.
func (o *optimizer) groupingCost(a *plan.Aggregate, groups float64) float64 {
	const (
		mostPacked            = 1 << 62
		fewStrings, mostCoded = 256, 32768 // the sizes of the dictionaries that tables keep
		costKey, costText     = 0.5, 3.0
	)
	in := o.estimate(a.Input)
	if o.groupsNothing(a) {
		return in.rows * costOutput
	}
	combined, width := 1.0, 1.0
	for _, k := range a.Keys {
		s := in.spreadOf(k)
		if k.Type.HeldAsBytes() && s.stored > max(fewStrings, min(mostCoded, s.sourceRows/4)) {
			combined, width = math.Inf(1), width+costText
		} else {
			combined, width = combined*s.stored, width+costKey
		}
	}
	if combined < mostPacked {
		width = 1
	}
	return (in.rows*costInsert*lookup(groups) + min(groups, in.rows)*costStore) * width
}

// workOf is the cost of the joins and groupings inside a relation.
func (o *optimizer) workOf(node plan.Node) (work float64) {
	switch n := node.(type) {
	case *plan.Aggregate:
		work = o.estimate(n.Input).rows * costInsert * lookup(o.estimate(n).rows)
	case *plan.Join:
		built := o.estimate(n.Right).rows
		work = buildCost(built, 0) + o.estimate(n.Left).rows*costFilter*lookup(built)
	}
	for _, in := range node.Inputs() {
		work += o.workOf(*in)
	}
	return work
}

// widthOf measures the columns that a relation carries besides its keys.
func (s *search) widthOf(n plan.Node) (width float64) {
	for _, c := range n.Columns() {
		switch {
		case s.classOf(&plan.Expr{Column: c.ID}) >= 0:
		case c.Type.HeldAsBytes():
			width += textWidth
		default:
			width++
		}
	}
	return width
}

// price chooses c's build side, and fills in its cost.
func (s *search) price(c *candidate, l link) {
	c.cost, c.work = s.joinCost(c.left, c.right, l, false)
	if kind, ok := mirrored[l.kind]; ok {
		l.kind = kind
		if cost, work := s.joinCost(c.right, c.left, l, true); cost < c.cost {
			c.cost, c.work, c.flipped = cost, work, true
		}
	}
	c.cost += c.est.rows * costOutput
}

// joinCost is the cost of a join with its inputs, and the part of it that key filters from above could save.
func (s *search) joinCost(probe, build *candidate, l link, flipped bool) (cost float64, work []float64) {
	cost = probe.cost + build.cost + buildCost(build.est.rows, build.width)
	if probe.work != nil || build.work != nil {
		work = make([]float64, len(s.relations))
		copy(work, probe.work)
		for i, w := range build.work {
			work[i] += w
		}
	}
	if len(l.keys) == 0 {
		return cost + s.keylessCost(probe, build, l.rest), work
	}
	passing := 1.0
	keepsUnmatched, _ := keepsUnmatched(l.kind)
	for _, k := range l.keys {
		if flipped {
			k.Left, k.Right = k.Right, k.Left
		}
		if keepsUnmatched || k.NullsEqual || !isColumn(k.Left) {
			continue
		}
		share := keyShare(probe.est.spreadOf(k.Left), build.est.spreadOf(k.Right))
		if share > mostPassing {
			continue
		}
		passing *= share
		for i, w := range probe.work {
			if w > 0 && s.reaches(k.Left, i) {
				cost -= work[i] * (1 - share)
				work[i] *= share
			}
		}
	}
	return cost + probe.est.rows*lookup(build.est.rows)*min(1, costFilter+passing), work
}

// keylessCost is the cost of finding the pairs that meet conds: by trying all, or by searching a sorted build side.
func (s *search) keylessCost(probe, build *candidate, conds []*plan.Expr) float64 {
	cost := probe.est.rows * max(1, build.est.rows) * costPair
	var bounds []plan.JoinBound
	for _, c := range conds {
		if !isInequality(c) {
			continue
		}
		for i, a := range c.Args {
			if x, y := s.read(a), s.read(c.Args[1-i]); x != 0 && y != 0 && x.within(probe.set) && y.within(build.set) {
				bounds = append(bounds, boundOf(c, a))
			}
		}
	}
	if len(bounds) == 0 {
		return cost
	}
	search := (probe.est.rows + build.est.rows) * math.Log2(2+build.est.rows) * costPair
	if band(bounds) < 0 {
		search *= 2
	}
	return min(cost, search)
}

// reaches reports whether a key filter on column would get to a scan inside relation i.
func (s *search) reaches(column *plan.Expr, i int) bool {
	if class := s.classOf(column); class >= 0 {
		column = memberIn(s.classes[class], 1<<i)
	}
	if column == nil || s.owner[column.Column] != 1<<i {
		return false
	}
	reached, known := s.traced[column.Column]
	if !known {
		node := s.relations[i].node
		t := tracer{optimizer: s.optimizer, worth: func(*plan.Scan) bool { return true }}
		reached = has(node.Columns(), column.Column) && len(t.scans(node, column.Column)) > 0
		s.traced[column.Column] = reached
	}
	return reached
}
