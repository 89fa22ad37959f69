package optimizer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gqe/gqe/plan"
)

// substitution gives the expressions that stand in for some columns.
type substitution map[plan.ColumnID]*plan.Expr

func replacing(cols []plan.Column, with []*plan.Expr) substitution {
	s := make(substitution, len(cols))
	for i, c := range cols {
		s[c.ID] = with[i]
	}
	return s
}

// substitute applies s to e. Subqueries are copied, so that s reaches inside them.
func (o *optimizer) substitute(e *plan.Expr, s substitution) *plan.Expr {
	return e.Rewrite(func(e *plan.Expr) *plan.Expr {
		if e.Kind == plan.ExprSubquery {
			c := *e
			c.Subquery = &plan.Subquery{Kind: e.Subquery.Kind, Root: o.clone(e.Subquery.Root, s)}
			return &c
		}
		if with := s[e.Column]; with != nil && isColumn(e) {
			return with
		}
		return e
	})
}

func (o *optimizer) substituteIn(n plan.Node, s substitution) {
	for _, e := range n.Exprs() {
		*e = o.substitute(*e, s)
	}
}

// clone copies n with new columns in the same positions, applying outer to the columns of enclosing queries.
func (o *optimizer) clone(n plan.Node, outer substitution) plan.Node {
	o.copied++
	c := shallowCopy(n)
	scope := substitution{}
	maps.Copy(scope, outer)
	for _, in := range c.Inputs() {
		old := (*in).Columns()
		if isLateral(n) {
			*in = o.clone(*in, scope)
		} else {
			*in = o.clone(*in, outer)
		}
		for i, col := range (*in).Columns() {
			scope[old[i].ID] = plan.Ref(col)
		}
	}
	if w, ok := c.(*plan.Window); ok {
		for i, call := range w.Calls {
			w.Calls[i].Col = o.query.NewColumn(call.Col.Name, call.Col.Type)
			scope[call.Col.ID] = plan.Ref(w.Calls[i].Col)
		}
	}
	o.substituteIn(c, scope)
	switch c := c.(type) {
	case *plan.Scan:
		c.Cols = o.fresh(c.Cols)
	case *plan.Values:
		c.Cols = o.fresh(c.Cols)
	case *plan.CTERef:
		c.Cols = o.fresh(c.Cols)
	case *plan.UnionAll:
		c.Cols = o.fresh(c.Cols)
	case *plan.Project:
		c.Cols = o.fresh(c.Cols)
	case *plan.Working:
		c.Cols = o.fresh(c.Cols)
	case *plan.Recursive:
		// One copy may come to read another, so each needs an ID of its own. Those of front ends are not negative.
		o.copied++
		old := c.ID
		c.ID, c.Cols = -o.copied, o.fresh(c.Cols)
		o.renameRounds(c.Step, old, c.ID, map[*plan.CTE]*plan.CTE{})
	case *plan.Repeat:
		c.Copy = o.query.NewColumn(c.Copy.Name, c.Copy.Type)
	case *plan.Series:
		c.Col = o.query.NewColumn(c.Col.Name, c.Col.Type)
	case *plan.Join:
		if c.Kind == plan.MarkJoin {
			c.Mark = o.query.NewColumn(c.Mark.Name, boolType)
		}
	case *plan.Aggregate:
		c.KeyCols = o.fresh(c.KeyCols)
		for i, a := range c.Aggs {
			c.Aggs[i].Col = o.query.NewColumn(a.Col.Name, a.Col.Type)
		}
	}
	o.define(c)
	return c
}

// shallowCopy is a node with n's inputs and columns that can be changed without changing n.
func shallowCopy(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		return new(*n)
	case *plan.Values:
		return new(*n)
	case *plan.Series:
		return new(*n)
	case *plan.CTERef:
		return new(*n)
	case *plan.Filter:
		return new(*n)
	case *plan.Limit:
		return new(*n)
	case *plan.Repeat:
		return new(*n)
	case *plan.Recursive:
		return new(*n)
	case *plan.Working:
		return new(*n)
	case *plan.Window:
		c := &plan.Window{
			Input: n.Input, Partition: slices.Clone(n.Partition), Order: slices.Clone(n.Order), Ties: slices.Clone(n.Ties),
			Calls: slices.Clone(n.Calls),
		}
		for i := range c.Calls {
			c.Calls[i].Agg = copyOfAgg(c.Calls[i].Agg)
		}
		return c
	case *plan.Project:
		return &plan.Project{Input: n.Input, Cols: slices.Clone(n.Cols), Values: slices.Clone(n.Values)}
	case *plan.UnionAll:
		return &plan.UnionAll{Arms: slices.Clone(n.Arms), Cols: slices.Clone(n.Cols)}
	case *plan.Sort:
		return &plan.Sort{Input: n.Input, Keys: slices.Clone(n.Keys), Top: n.Top}
	case *plan.Join:
		c := *n
		c.Keys, c.Bounds = slices.Clone(n.Keys), slices.Clone(n.Bounds)
		return &c
	case *plan.Aggregate:
		c := *n
		c.KeyCols, c.Keys, c.Aggs = slices.Clone(n.KeyCols), slices.Clone(n.Keys), mapped(n.Aggs, copyOfAgg)
		return &c
	}
	panic(fmt.Sprintf("cannot copy a %T", n))
}

func copyOfAgg(g plan.Agg) plan.Agg {
	g.Args, g.OrderBy = slices.Clone(g.Args), slices.Clone(g.OrderBy)
	return g
}

// share turns n into a CTE, and gives a reader of it that has n's columns.
func (o *optimizer) share(name string, n plan.Node) *plan.CTERef {
	if ref, ok := n.(*plan.CTERef); ok {
		return ref
	}
	root := o.clone(n, nil)
	return &plan.CTERef{CTE: &plan.CTE{Name: name, Root: root}, From: idsOf(root.Columns()), Cols: slices.Clone(n.Columns())}
}

// reread is another reader of the same columns of a CTE.
func (o *optimizer) reread(ref *plan.CTERef) *plan.CTERef {
	again := &plan.CTERef{CTE: ref.CTE, From: ref.From, Cols: o.fresh(ref.Cols)}
	o.define(again)
	return again
}

// distinct lists the different values that cols take in a CTE.
func (o *optimizer) distinct(ref *plan.CTERef, cols []plan.Column) *plan.Aggregate {
	input := o.reread(ref)
	a := &plan.Aggregate{Input: input}
	for _, c := range cols {
		o.groupBy(a, plan.Ref(input.Cols[indexOf(ref.Cols, c.ID)]))
	}
	return a
}
