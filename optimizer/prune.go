package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// prune drops the columns that nothing reads. An ID names one column in the whole query, so one set of the IDs that are
// read, filled from the root down, serves every node.
func prune(o *optimizer) {
	p := pruner{map[plan.ColumnID]bool{}, map[*plan.Subquery]bool{}}
	ctes := o.ctes()
	p.need(o.query.Root.Columns())
	o.query.Root = p.narrow(o.query.Root)
	for _, c := range slices.Backward(ctes) {
		c.Root = p.narrow(c.Root)
	}
}

type pruner struct {
	needed map[plan.ColumnID]bool
	seen   map[*plan.Subquery]bool
}

func (p pruner) need(cols []plan.Column) {
	for _, c := range cols {
		p.needed[c.ID] = true
	}
}

// kept lists those of items whose partner in cols is needed.
func kept[T any](p pruner, items []T, cols []plan.Column) []T {
	out := make([]T, 0, len(items))
	for i, c := range cols {
		if p.needed[c.ID] {
			out = append(out, items[i])
		}
	}
	return out
}

// narrow prunes a node whose rows will be stored, and cuts off the columns that only it reads.
func (p pruner) narrow(n plan.Node) plan.Node {
	cols := n.Columns()
	cols = kept(p, cols, cols)
	return restrict(p.prune(n), cols)
}

func (p pruner) prune(node plan.Node) plan.Node {
	node = p.dropColumns(node)
	for _, e := range node.Exprs() {
		(*e).Walk(p.read)
	}
	switch n := node.(type) {
	case *plan.Join:
		n.Right, n.Left = p.narrow(n.Right), p.prune(n.Left)
	case *plan.Sort, *plan.Window:
		*n.Inputs()[0] = p.narrow(*n.Inputs()[0])
	case *plan.Project:
		n.Input = p.prune(n.Input)
		absorbInput(n)
		if passesOn(n) {
			return restrict(n.Input, n.Cols)
		}
	default:
		rewriteInputs(n, p.prune)
	}
	return node
}

// absorbInput makes one projection of two, if either only picks and renames columns.
func absorbInput(n *plan.Project) {
	below, ok := n.Input.(*plan.Project)
	if !ok || !all(n.Values, isColumn) && !all(below.Values, isColumn) || slices.ContainsFunc(n.Values, hasSubquery) ||
		nodeIsVolatile(below) {
		return
	}
	own, place := placesOf(n.Cols), placesOf(below.Cols)
	for i, c := range n.Cols {
		if own(c.ID) != i {
			return // a column that is passed on twice would be defined twice
		}
	}
	n.Input, n.Values = below.Input, mapped(n.Values, func(value *plan.Expr) *plan.Expr {
		return value.Rewrite(func(e *plan.Expr) *plan.Expr {
			if i := place(e.Column); i >= 0 {
				return below.Values[i]
			}
			return e
		})
	})
}

// passesOn reports whether n only picks among its input's columns.
func passesOn(n *plan.Project) bool {
	return slices.EqualFunc(n.Cols, n.Values, func(c plan.Column, e *plan.Expr) bool { return c.ID == e.Column })
}

func (p pruner) read(e *plan.Expr) bool {
	if isColumn(e) {
		p.needed[e.Column] = true
	} else if s := e.Subquery; s != nil && !p.seen[s] {
		p.seen[s] = true
		if s.Kind != plan.SubqueryExists {
			p.need(s.Root.Columns())
		}
		s.Root = p.narrow(s.Root)
	}
	return true
}

// dropColumns removes what node defines and nothing reads.
func (p pruner) dropColumns(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.Scan:
		n.Fields, n.Cols = kept(p, n.Fields, n.Cols), kept(p, n.Cols, n.Cols)
	case *plan.Values:
		if cols := kept(p, n.Cols, n.Cols); len(cols) < len(n.Cols) {
			n.Rows, n.Cols = mapped(n.Rows, func(row []plan.Value) []plan.Value { return kept(p, row, n.Cols) }), cols
		}
	case *plan.CTERef:
		n.From, n.Cols = kept(p, n.From, n.Cols), kept(p, n.Cols, n.Cols)
		for _, id := range n.From {
			p.needed[id] = true
		}
	case *plan.Project:
		n.Values, n.Cols = kept(p, n.Values, n.Cols), kept(p, n.Cols, n.Cols)
	case *plan.UnionAll:
		for i, arm := range n.Arms {
			cols := kept(p, arm.Columns(), n.Cols)
			p.need(cols)
			n.Arms[i] = restrict(arm, cols)
		}
		n.Cols = kept(p, n.Cols, n.Cols)
	case *plan.Working:
		n.From, n.Cols = kept(p, n.From, n.Cols), kept(p, n.Cols, n.Cols)
	case *plan.Recursive:
		p.need(n.Seed.Columns())
		p.need(n.Step.Columns())
	case *plan.Window:
		for i, c := range slices.Backward(n.Calls) {
			if !p.needed[c.Col.ID] {
				n.Calls = slices.Delete(n.Calls, i, i+1)
				continue
			}
			for _, e := range c.Exprs() {
				(*e).Walk(p.read)
			}
		}
		if len(n.Calls) == 0 {
			return p.dropColumns(n.Input)
		}
	case *plan.Aggregate:
		n.Aggs = kept(p, n.Aggs, n.Columns()[len(n.Keys):])
		if len(n.Keys)+len(n.Aggs) == 0 {
			return &plan.Values{Rows: [][]plan.Value{{}}}
		}
	}
	return node
}
