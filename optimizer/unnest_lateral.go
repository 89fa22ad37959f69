package optimizer

import "github.com/gqe/gqe/plan"

func isLateral(n plan.Node) bool {
	j, ok := n.(*plan.Join)
	return ok && j.Lateral
}

// unnestLateral gives a plan with j's columns, and perhaps more, that has no lateral join.
func (o *optimizer) unnestLateral(j *plan.Join) plan.Node {
	if j.Lateral = false; !correlated(j.Right) {
		return o.unnest(j)
	}
	if steps, ok := rowSteps(j.Right); ok && j.Kind == plan.InnerJoin {
		return o.unnest(filtered(applySteps(j.Left, steps), plan.Conjuncts(j.Cond)))
	} else if ok && j.Kind == plan.LeftJoin && padsAlone(steps, j.Cond) {
		return o.unnest(o.applyPadded(j))
	}
	q := &outerQuery{optimizer: o, node: o.unnest(j.Left)}
	flat := q.join(j.Kind, j.Right, plan.Conjuncts(j.Cond), false)
	if flat.Mark = j.Mark; len(o.subqueriesOf(flat)) > 0 {
		return o.unnestJoin(flat)
	}
	return flat
}

// rowSteps lists, lowest first, the nodes of a plan that only projects, filters and repeats one row.
func rowSteps(node plan.Node) ([]plan.Node, bool) {
	switch n := node.(type) {
	case *plan.Values:
		if len(n.Rows) != 1 {
			return nil, false
		}
		row := &plan.Project{Cols: n.Cols}
		for i, c := range n.Cols {
			row.Values = append(row.Values, plan.Lit(c.Type, n.Rows[0][i]))
		}
		return []plan.Node{row}, true
	case *plan.Project, *plan.Filter, *plan.Repeat:
		steps, ok := rowSteps(*n.Inputs()[0])
		return append(steps, n), ok
	}
	return nil, false
}

// applySteps does to each row of left what steps did to their one row.
func applySteps(left plan.Node, steps []plan.Node) plan.Node {
	cols := left.Columns()
	for _, step := range steps {
		step = shallowCopy(step)
		if p, ok := step.(*plan.Project); ok {
			passOn(p, cols...)
		}
		*step.Inputs()[0], left = left, step
	}
	return left
}

// padsAlone reports whether a row can tell by itself that its left row has no match: none is dropped after a Repeat.
func padsAlone(steps []plan.Node, cond *plan.Expr) bool {
	repeated := false
	for _, step := range steps {
		if repeated && !is[*plan.Project](step) {
			return false
		}
		repeated = repeated || is[*plan.Repeat](step)
	}
	return !repeated || cond == nil || isBool(cond, true)
}

// applyPadded is applySteps for a left join. A row that would be dropped goes on, marked as not alive.
func (o *optimizer) applyPadded(j *plan.Join) plan.Node {
	left, cols := j.Left.Columns(), j.Right.Columns()
	right := o.clone(filtered(j.Right, plan.Conjuncts(j.Cond)), nil)
	steps, _ := rowSteps(right)
	node := j.Left
	var alive *plan.Expr
	add := func(e *plan.Expr) *plan.Expr {
		p := extend(node)
		node = p
		return plan.Ref(o.compute(p, onlyIf(alive, e)))
	}
	for _, step := range steps {
		switch s := step.(type) {
		case *plan.Filter:
			if !isBool(s.Cond, true) {
				alive = add(s.Cond)
			}
		case *plan.Repeat:
			times := add(s.Times)
			alive = add(test(plan.OpGt, times, plan.IntLit(0)))
			node = &plan.Repeat{Input: node, Times: ifElse(alive, times, plan.IntLit(1)), Copy: s.Copy}
		case *plan.Project:
			p := &plan.Project{Input: node, Cols: s.Cols, Values: mapped(s.Values, func(e *plan.Expr) *plan.Expr { return onlyIf(alive, e) })}
			passOn(p, union(columnsRead(alive), left...)...)
			node = p
		}
	}
	out := &plan.Project{Input: node}
	passOn(out, left...)
	for i, c := range right.Columns() {
		if !has(out.Cols, cols[i].ID) {
			out.Cols, out.Values = append(out.Cols, cols[i]), append(out.Values, onlyIf(alive, plan.Ref(c)))
		}
	}
	return out
}
