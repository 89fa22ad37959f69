package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// pushFilters moves each condition as near to the scans as it can go.
func pushFilters(o *optimizer) {
	wanted := demands{}
	pushInto := func(root *plan.Node, conds []*plan.Expr) {
		keepingColumns(root, func(n plan.Node) plan.Node { return o.push(n, conds) })
		o.collectDemands(*root, nil, wanted)
	}
	ctes := o.ctes()
	pushInto(&o.query.Root, nil)
	for _, c := range slices.Backward(ctes) {
		pushInto(&c.Root, o.commonDemands(wanted[c], c.Root.Columns()))
	}
}

// demands is the condition, over a CTE's own columns, under which each reader takes a row.
type demands map[*plan.CTE][]*plan.Expr

// collectDemands adds the readers under node, which is filtered by cond unless that is nil.
func (o *optimizer) collectDemands(node plan.Node, cond *plan.Expr, d demands) {
	switch n := node.(type) {
	case *plan.Filter:
		o.collectDemands(n.Input, n.Cond, d)
	case *plan.CTERef:
		stored := substitution{}
		for i, c := range n.Cols {
			stored[c.ID] = plan.Ref(plan.Column{ID: n.From[i], Name: c.Name, Type: c.Type})
		}
		d[n.CTE] = append(d[n.CTE], o.substitute(cond, stored))
	default:
		for _, in := range n.Inputs() {
			o.collectDemands(*in, nil, d)
		}
	}
}

// commonDemands lists, for each of a CTE's columns, what a row must meet for any reader to take it.
func (o *optimizer) commonDemands(readers []*plan.Expr, cols []plan.Column) (conds []*plan.Expr) {
	if len(readers) == 0 || slices.Contains(readers, nil) {
		return nil
	}
	for _, c := range readFrom(cols, readers[0]) {
		conds = append(conds, plan.Conjuncts(o.impliedOn(connect(plan.OpOr, readers...), []plan.Column{c}))...)
	}
	return conds
}

// push is node filtered by conds, in their order.
func (o *optimizer) push(node plan.Node, conds []*plan.Expr) plan.Node {
	conds = withoutRepeats(slices.DeleteFunc(slices.Clone(conds), func(c *plan.Expr) bool { return isBool(c, true) }))
	if slices.ContainsFunc(conds, isLiteral) {
		return &plan.Values{Cols: union(nil, node.Columns()...)}
	}
	if i := slices.IndexFunc(conds, volatile); i >= 0 {
		stay, move := partition(conds[i:], o.canFail)
		return filtered(o.push(node, slices.Concat(conds[:i], move)), stay)
	}
	switch n := node.(type) {
	case *plan.Filter:
		return o.push(n.Input, slices.Concat(plan.Conjuncts(n.Cond), conds))
	case *plan.Join:
		return o.pushIntoJoin(n, conds)
	case *plan.Sort:
		n.Input, conds = o.push(n.Input, conds), nil
	case *plan.Project:
		conds = o.pushThrough(&n.Input, conds, n.Cols, n.Values)
	case *plan.Aggregate:
		// One group holds both zeros of a float, which a condition may tell apart.
		if len(n.Keys) == 0 || slices.ContainsFunc(n.Keys, func(k *plan.Expr) bool { return k.Type.IsFloat() }) {
			n.Input = o.push(n.Input, nil)
		} else {
			conds = o.pushThrough(&n.Input, conds, n.KeyCols, n.Keys)
		}
	case *plan.UnionAll:
		for i := range n.Arms {
			keepingColumns(&n.Arms[i], func(arm plan.Node) plan.Node {
				meaning := replacing(n.Cols, refs(arm.Columns()))
				return o.push(arm, mapped(conds, func(c *plan.Expr) *plan.Expr { return o.substitute(c, meaning) }))
			})
		}
		conds = nil
	case *plan.Window:
		keys := partitionColumns(n)
		conds = o.pushThrough(&n.Input, conds, keys, refs(keys))
	case *plan.Repeat:
		// A row that gets no copies must not fail.
		cols := n.Input.Columns()
		below, above := partition(conds, func(c *plan.Expr) bool { return readsOnly(c, cols) && !o.canFail(c) })
		n.Input, conds = o.push(n.Input, below), above
	case *plan.Limit, *plan.Recursive:
		rewriteInputs(n, func(in plan.Node) plan.Node { return o.push(in, nil) })
	case *plan.Scan:
		cheap, dear := partition(conds, func(c *plan.Expr) bool { return !contains(c, searchesText) && !o.canFail(c) })
		conds = append(cheap, dear...)
	}
	return filtered(node, conds)
}

// partitionColumns lists the columns that have one value in each of w's partitions. A float may have both zeros.
func partitionColumns(w *plan.Window) []plan.Column {
	keys, _ := partition(w.Partition, func(k *plan.Expr) bool { return isColumn(k) && !k.Type.IsFloat() })
	return columnsRead(keys...)
}

// searchesText reports whether e is a function of a string, which costs far more than a comparison.
func searchesText(e *plan.Expr) bool {
	return len(e.Args) > 0 && e.Args[0].Type.HeldAsBytes() && !isComparison(e) && !e.Is(plan.OpIn) && !e.Is(plan.OpIsNull)
}

// pushThrough pushes conds into the input of a node that gives values as cols. It returns those that must stay above.
func (o *optimizer) pushThrough(input *plan.Node, conds []*plan.Expr, cols []plan.Column, values []*plan.Expr) (stay []*plan.Expr) {
	var below []*plan.Expr
	var meaning substitution
	if len(conds) > 0 {
		meaning = replacing(cols, values)
	}
	for _, c := range conds {
		restated := o.substitute(c, meaning)
		grew := tooLarge(restated) && !all(columnsRead(c), func(c plan.Column) bool { return meaning[c.ID] == nil || isColumn(meaning[c.ID]) })
		// TRY must not swallow the failure of a value that it only reads.
		hides := contains(c, func(e *plan.Expr) bool {
			return e.Is(plan.OpTry) && o.anyCanFail(mapped(refs(columnsRead(e)), func(r *plan.Expr) *plan.Expr { return o.substitute(r, meaning) }))
		})
		if !readsOnly(c, cols) || grew || hides || volatile(restated) || len(stay) > 0 && o.canFail(restated) {
			stay = append(stay, c)
		} else {
			below = append(below, plan.Conjuncts(o.simplified(restated))...)
		}
	}
	*input = o.push(*input, below)
	return stay
}
