package plan

import "slices"

// Walk visits n and then its descendants. It enters no subquery, CTE or other stage.
func Walk(n Node, visit func(Node)) {
	visit(n)
	for _, in := range n.Inputs() {
		Walk(*in, visit)
	}
}

// leaf is embedded by the nodes that have no inputs or expressions.
type leaf struct{}

func (leaf) Inputs() []*Node { return nil }
func (leaf) Exprs() []**Expr { return nil }

func pointers[T any](items []T) []*T {
	out := make([]*T, len(items))
	for i := range items {
		out[i] = &items[i]
	}
	return out
}

// Columns implements Node.
func (n *Scan) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *Values) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *CTERef) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *StageInput) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *Project) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *UnionAll) Columns() []Column { return n.Cols }

// Columns implements Node.
func (n *Series) Columns() []Column { return []Column{n.Col} }

// Columns implements Node.
func (n *Filter) Columns() []Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Sort) Columns() []Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Limit) Columns() []Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Aggregate) Columns() []Column {
	out := append(make([]Column, 0, len(n.KeyCols)+len(n.Aggs)), n.KeyCols...)
	for _, a := range n.Aggs {
		out = append(out, a.Col)
	}
	return out
}

// Inputs implements Node.
func (n *Filter) Inputs() []*Node { return []*Node{&n.Input} }

// Inputs implements Node.
func (n *Project) Inputs() []*Node { return []*Node{&n.Input} }

// Inputs implements Node.
func (n *Aggregate) Inputs() []*Node { return []*Node{&n.Input} }

// Inputs implements Node.
func (n *Sort) Inputs() []*Node { return []*Node{&n.Input} }

// Inputs implements Node.
func (n *Limit) Inputs() []*Node { return []*Node{&n.Input} }

// Inputs implements Node.
func (n *UnionAll) Inputs() []*Node { return pointers(n.Arms) }

// Exprs implements Node.
func (n *Filter) Exprs() []**Expr { return []**Expr{&n.Cond} }

// Exprs implements Node.
func (n *Project) Exprs() []**Expr { return pointers(n.Values) }

// Exprs implements Node.
func (n *Limit) Exprs() []**Expr { return nil }

// Exprs implements Node.
func (n *UnionAll) Exprs() []**Expr { return nil }

// Exprs implements Node.
func (n *Aggregate) Exprs() []**Expr {
	out := pointers(n.Keys)
	for i := range n.Aggs {
		out = append(out, n.Aggs[i].exprs()...)
	}
	return out
}

func (a *Agg) exprs() []**Expr {
	return slices.Concat(pointers(a.Args), present(&a.Filter), sortExprs(a.OrderBy))
}

// present leaves out the expressions that are nil.
func present(exprs ...**Expr) []**Expr {
	return slices.DeleteFunc(exprs, func(e **Expr) bool { return *e == nil })
}

// Exprs implements Node.
func (n *Sort) Exprs() []**Expr { return sortExprs(n.Keys) }

func sortExprs(keys []SortKey) []**Expr {
	out := make([]**Expr, len(keys))
	for i := range keys {
		out[i] = &keys[i].Expr
	}
	return out
}

// Sizes remembers how many nodes expressions have once every part that they share is written out.
type Sizes map[*Expr]int

// Of counts e's nodes, in time that grows only with those that it has not seen.
func (s Sizes) Of(e *Expr) int {
	size, known := s[e]
	if known {
		return size
	}
	for _, arg := range e.Args {
		size += s.Of(arg)
	}
	if size++; size > 1 {
		s[e] = size
	}
	return size
}
