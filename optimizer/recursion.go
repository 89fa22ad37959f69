package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// The binder puts no Working in a CTE, but unnesting may. Such a CTE belongs to its recursion, and is computed in each round.

// recursionsRead lists the recursions outside n whose rounds it reads, through CTEs too.
func (o *optimizer) recursionsRead(n plan.Node) []int {
	var read, inside []int
	seen := map[*plan.CTE]bool{}
	var visit func(plan.Node)
	visit = func(node plan.Node) {
		switch n := node.(type) {
		case *plan.Working:
			read = append(read, n.ID)
		case *plan.Recursive:
			inside = append(inside, n.ID)
		case *plan.CTERef:
			if !seen[n.CTE] {
				seen[n.CTE] = true
				o.walkDeep(n.CTE.Root, visit)
			}
		}
	}
	o.walkDeep(n, visit)
	return slices.DeleteFunc(read, func(id int) bool { return slices.Contains(inside, id) })
}

// renameRounds makes the copy of a recursion's Step read another ID, through its own copies of the recursion's CTEs.
func (o *optimizer) renameRounds(step plan.Node, id, renamed int, copies map[*plan.CTE]*plan.CTE) {
	o.walkDeep(step, func(n plan.Node) {
		if w, ok := n.(*plan.Working); ok && w.ID == id {
			w.ID = renamed
		}
		ref, ok := n.(*plan.CTERef)
		if !ok || !slices.Contains(o.recursionsRead(ref), id) {
			return
		}
		old := ref.CTE
		if copies[old] == nil {
			copies[old] = &plan.CTE{Name: old.Name, Root: o.clone(old.Root, nil)}
			o.renameRounds(copies[old].Root, id, renamed, copies)
		}
		ref.CTE = copies[old]
		from, to := old.Root.Columns(), ref.CTE.Root.Columns()
		ref.From = mapped(ref.From, func(id plan.ColumnID) plan.ColumnID { return to[indexOf(from, id)].ID })
		o.define(ref)
	})
}

// hoistFromRecursions makes CTEs of the costly parts of a Step that are the same in every round.
func hoistFromRecursions(o *optimizer) {
	var hoist func(plan.Node) plan.Node
	hoist = func(n plan.Node) plan.Node {
		costly, varies := false, len(o.recursionsRead(n)) > 0
		plan.Walk(n, func(n plan.Node) {
			costly = costly || len(n.Inputs()) > 0 && !is[*plan.Filter](n) && !is[*plan.Project](n) && !is[*plan.UnionAll](n)
			varies = varies || nodeIsVolatile(n)
		})
		switch {
		case varies:
			return rewriteInputs(n, hoist)
		case costly:
			return o.share("invariant", restrict(n, union(nil, n.Columns()...)))
		}
		return n
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if r, ok := n.(*plan.Recursive); ok {
			keepingColumns(&r.Step, hoist)
		}
		return n
	})
}

// rounds is the stages that hold a recursion's rows.
type rounds struct{ all, latest *plan.Stage }

func (r rounds) read(w *plan.Working) plan.Node {
	s := r.latest
	if w.All {
		s = r.all
	}
	cols := s.Root.Columns()
	return &plan.StageInput{Stage: s, From: mapped(w.From, func(i int) plan.ColumnID { return cols[i].ID }), Cols: w.Cols}
}

func (c cutter) cutRecursion(r *plan.Recursive) plan.Node {
	c.cutAhead(r.Step, map[*plan.CTE]bool{})
	seed := r.Seed
	if cols := seed.Columns(); len(union(nil, cols...)) < len(cols) {
		// Columns that are one in the seed differ in later rounds.
		seed = &plan.Project{Input: seed, Cols: c.fresh(cols), Values: refs(cols)}
	}
	all := c.stage(seed, plan.GatherExchange, nil, true)
	latest := &plan.Stage{ID: all.ID + 1, Root: read(all), Ordered: all.Ordered, Rows: all.Rows}
	c.staged.Stages = append(c.staged.Stages, latest)
	c.open[r.ID] = rounds{all, latest}
	step := c.stage(r.Step, plan.GatherExchange, nil, true)
	delete(c.open, r.ID)
	step.Loop = &plan.Loop{All: all.ID, Latest: latest.ID, Enough: r.Top}
	return &plan.StageInput{Stage: all, From: idsOf(all.Root.Columns()), Cols: r.Cols}
}

// cutAhead cuts the CTEs that a Step reads, unless they belong to a recursion that has not begun.
func (c cutter) cutAhead(step plan.Node, seen map[*plan.CTE]bool) {
	plan.Walk(step, func(n plan.Node) {
		ref, ok := n.(*plan.CTERef)
		if !ok || seen[ref.CTE] || c.shared[ref.CTE] != nil {
			return
		}
		seen[ref.CTE] = true
		if all(c.recursionsRead(ref), func(id int) bool { return c.open[id].all != nil }) {
			c.stageOf(ref.CTE)
		} else {
			c.cutAhead(ref.CTE.Root, seen)
		}
	})
}
