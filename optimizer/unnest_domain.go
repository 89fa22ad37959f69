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
		for i, arm := range n.Arms {
			cols := slices.Clone(arm.Columns())
			arm, carriers = d.push(arm, false)
			n.Arms[i] = restrict(arm, append(cols, carriers...))
		}
		carriers = d.fresh(carriers)
		n.Cols = slices.Concat(n.Cols, carriers)
		return n, carriers
	}
	input := node.Inputs()[0]
	*input, carriers = d.push(*input, false)
	d.bind(node, carriers)
	switch n := node.(type) {
	case *plan.Project:
		passOn(n, carriers...)
	case *plan.Aggregate:
		scalar := len(n.Keys) == 0
		carriers = mapped(carriers, func(c plan.Column) plan.Column { return d.groupBy(n, plan.Ref(c)) })
		if scalar && !sparse {
			return d.addEmptyGroups(n, carriers)
		}
	}
	return node, carriers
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
