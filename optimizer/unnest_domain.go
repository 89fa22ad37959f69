package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// domain is the different values of the outer columns that a subquery reads. Joining with it, as low in the subquery as
// possible, computes the subquery for all of them at once (Neumann and Kemper, "Unnesting Arbitrary Queries").
type domain struct {
	*optimizer
	outer  []plan.Column
	values *plan.CTERef
}

// push rewrites node in place to give its rows for every value of the domain. The new plan has node's columns and more,
// among them carriers, which say for each of the outer columns which value a row belongs to.
func (d *domain) push(node plan.Node, sparse bool) (_ plan.Node, carriers []plan.Column) {
	if !correlated(node) {
		values := d.reread(d.values)
		return &plan.Join{Left: node, Right: values}, values.Cols
	}
	switch n := node.(type) {
	case *plan.Sort:
		return d.push(n.Input, false)
	case *plan.Limit:
		return d.pushLimit(n)
	case *plan.Join:
		return d.pushJoin(n)
	case *plan.UnionAll:
		return n, d.pushArms(n, &n.Cols)
	case *plan.Recursive:
		d.correlateRounds(n)
		return n, d.pushArms(n, &n.Cols)
	case *plan.Window:
		var keys []plan.SortKey
		n.Input, keys = d.unsort(n.Input)
		n.Ties = slices.Concat(n.Ties, keys)
	}
	input := node.Inputs()[0]
	*input, carriers = d.push(*input, false)
	d.bind(node, carriers)
	switch n := node.(type) {
	case *plan.Project:
		passOn(n, carriers...)
	case *plan.Window:
		n.Partition = appendNew(refs(carriers), n.Partition...)
	case *plan.Aggregate:
		scalar := len(n.Keys) == 0
		carriers = mapped(carriers, func(c plan.Column) plan.Column { return d.groupBy(n, plan.Ref(c)) })
		if scalar && !sparse {
			return d.addEmptyGroups(n, carriers)
		}
	}
	return node, carriers
}

// pushArms pushes into each input of a node that takes their columns by position, and adds the carriers to its own.
func (d *domain) pushArms(n plan.Node, own *[]plan.Column) (carriers []plan.Column) {
	for _, arm := range n.Inputs() {
		cols := slices.Clone((*arm).Columns())
		*arm, carriers = d.push(*arm, false)
		*arm = restrict(*arm, append(cols, carriers...))
	}
	carriers = d.fresh(carriers)
	*own = slices.Concat(*own, carriers)
	return carriers
}

// correlateRounds makes r's Step read only the rows that belong to the outer value, by the carriers that r is about to get.
func (d *domain) correlateRounds(r *plan.Recursive) {
	r.Step = d.rewriter(func(n plan.Node) plan.Node {
		w, ok := n.(*plan.Working)
		if !ok || w.ID != r.ID {
			return n
		}
		cols, carriers := w.Cols, d.fresh(d.outer)
		w.Cols = slices.Concat(cols, carriers)
		for i := range carriers {
			w.From = append(slices.Clip(w.From), len(r.Cols)+i)
		}
		return restrict(filtered(w, allSame(d.outer, carriers)), cols)
	})(r.Step)
}

// bind makes n's expressions read carriers in place of the outer columns.
func (d *domain) bind(n plan.Node, carriers []plan.Column) {
	d.substituteIn(n, replacing(d.outer, refs(carriers)))
}

// addEmptyGroups gives a a row for each value that has no input, as an aggregate with no keys must.
func (d *domain) addEmptyGroups(a *plan.Aggregate, carriers []plan.Column) (plan.Node, []plan.Column) {
	values := d.reread(d.values)
	out := &plan.Project{Input: &plan.Join{Kind: plan.LeftJoin, Left: values, Right: a, Cond: plan.And(allSame(values.Cols, carriers)...)}}
	for i, g := range a.Aggs {
		if g.Func == plan.AggCount {
			a.Aggs[i].Col = d.query.NewColumn(g.Col.Name, g.Col.Type)
			out.Cols, out.Values = append(out.Cols, g.Col), append(out.Values, orZero(plan.Ref(a.Aggs[i].Col)))
		} else {
			passOn(out, g.Col)
		}
	}
	passOn(out, values.Cols...)
	return out, values.Cols
}

func (d *domain) pushJoin(j *plan.Join) (_ plan.Node, carriers []plan.Column) {
	if j.Lateral {
		j.Left, carriers = d.push(j.Left, false)
		d.bind(j, carriers)
		plan.Walk(j.Right, func(n plan.Node) { d.bind(n, carriers) })
		return j, carriers
	}
	if followsRight(j.Kind) || j.Kind == plan.InnerJoin && !correlated(j.Left) {
		flip(j)
	}
	j.Left, carriers = d.push(j.Left, false)
	d.bind(j, carriers)
	if j.Kind != plan.FullJoin && !correlated(j.Right) {
		return j, carriers
	}
	var right []plan.Column
	j.Right, right = d.push(j.Right, false)
	j.Cond = plan.And(append(allSame(carriers, right), plan.Conjuncts(j.Cond)...)...)
	if j.Kind != plan.FullJoin {
		return j, carriers
	}
	out := extend(j)
	either := make([]plan.Column, len(carriers))
	for i, c := range carriers {
		either[i] = d.compute(out, plan.Call(plan.OpCoalesce, c.Type, plan.Ref(c), plan.Ref(right[i])))
	}
	return out, either
}
