package optimizer

import (
	"math"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// maxCorrelatedLimit bounds the series that a correlated LIMIT repeats equal rows with.
const maxCorrelatedLimit = 10_000

// ranking is the input of a correlated LIMIT, which must be applied to each value of the domain apart. Its columns are
// named by position, as the rows are read many times.
type ranking struct {
	*optimizer
	rows    *plan.CTERef // the limit's columns, then the carriers, then the sort keys that are neither
	width   int          // how many are the limit's
	carried int          // how many are carriers
	order   []rankKey    // ties are broken by all the limit's columns, so that only equal rows are level
}

type rankKey struct {
	column           int
	desc, nullsFirst bool
}

func (d *domain) pushLimit(l *plan.Limit) (plan.Node, []plan.Column) {
	switch {
	case l.Count == 0:
		return d.push(&plan.Filter{Input: l.Input, Cond: plan.BoolLit(false)}, false)
	case keepsFirstRow(l) && (l.Count < 0 || d.unique(l.Input, nil)):
		return d.push(l.Input, false)
	case l.Count < 0 || l.Count > maxCorrelatedLimit || l.Offset > math.MaxInt64-l.Count:
		d.fail(fault.New(fault.Unsupported, "a subquery that reads the outer query's columns needs a LIMIT of at most %d "+
			"if it has a LIMIT or OFFSET; lower it, or rewrite the subquery as a join", maxCorrelatedLimit))
		return d.push(l.Input, false)
	}
	cols := slices.Clone(l.Columns())
	input, keys := d.unsort(l.Input)
	input, carriers := d.push(input, false)
	table := slices.Concat(cols, carriers)
	r := ranking{optimizer: d.optimizer, width: len(cols), carried: len(carriers)}
	for _, k := range keys {
		table = union(table, columnsRead(k.Expr)...)
		r.orderBy(rankKey{indexOf(table, k.Expr.Column), k.Desc, k.NullsFirst})
	}
	sorted := len(r.order)
	for i := range cols {
		r.orderBy(rankKey{column: i})
	}
	r.rows = d.reread(d.share("ranked", d.unnest(restrict(input, table))))

	var out plan.Node
	if l.Offset == 0 && l.Count == 1 {
		// The last tie need not be broken by a join: the least value of one column is some row's.
		r.order = r.order[:max(sorted, len(r.order)-1)]
		out = r.first()
	} else {
		out = r.window(l.Offset, l.Count)
	}
	carriers = d.fresh(carriers)
	return &plan.Project{Input: out, Cols: slices.Concat(cols, carriers), Values: refs(out.Columns())}, carriers
}

// unsort removes the Sort that orders node, and gives its keys as columns of the new plan.
func (o *optimizer) unsort(node plan.Node) (plan.Node, []plan.SortKey) {
	var keys []plan.SortKey
	switch n := node.(type) {
	case *plan.Sort:
		out := extend(n.Input)
		for _, k := range n.Keys {
			if !isColumn(k.Expr) || !has(out.Cols, k.Expr.Column) {
				k.Expr = plan.Ref(o.compute(out, k.Expr))
			}
			keys = append(keys, k)
		}
		return out, keys
	case *plan.Filter:
		n.Input, keys = o.unsort(n.Input)
	case *plan.Limit:
		// The inner limit needs its order too.
		if n.Input, keys = o.unsort(n.Input); len(keys) > 0 {
			n.Input = &plan.Sort{Input: n.Input, Keys: slices.Clone(keys)}
		}
	case *plan.Project:
		n.Input, keys = o.unsort(n.Input)
		for _, k := range keys {
			passOn(n, columnsRead(k.Expr)...)
		}
	}
	return node, keys
}

func (r *ranking) orderBy(k rankKey) {
	if !slices.ContainsFunc(r.order, func(old rankKey) bool { return old.column == k.column }) {
		r.order = append(r.order, k)
	}
}

func (r *ranking) carriers(cols []plan.Column) []plan.Column {
	return cols[r.width : r.width+r.carried]
}

// perValue groups a reading of the rows by the carriers.
func (r *ranking) perValue(rows plan.Node) *plan.Aggregate {
	carriers := r.carriers(rows.Columns())
	return &plan.Aggregate{Input: rows, KeyCols: r.fresh(carriers), Keys: refs(carriers)}
}

// first gives the limit's columns and the carriers of each value's first row, in linear time: for each key in turn it
// keeps the rows that have the best value.
func (r *ranking) first() plan.Node {
	var rows plan.Node = r.rows
	for _, k := range r.order {
		left := r.share("ranked", rows)
		again := r.reread(left)
		group, key, fn := r.perValue(again), plan.Ref(again.Cols[k.column]), plan.AggMin
		if k.desc {
			fn = plan.AggMax
		}
		best := r.aggregate(group, fn, key.Type, key)
		if k.nullsFirst {
			noNulls := test(plan.OpEq, r.aggregate(group, plan.AggCount, countType), r.aggregate(group, plan.AggCount, countType, key))
			best = onlyIf(noNulls, best)
		}
		conds := append(allSame(r.carriers(left.Cols), group.KeyCols), test(plan.OpSame, plan.Ref(left.Cols[k.column]), best))
		rows = &plan.Join{Kind: plan.SemiJoin, Left: left, Right: group, Cond: plan.And(conds...)}
	}
	one := r.perValue(rows)
	for _, c := range rows.Columns()[:r.width] {
		r.aggregate(one, plan.AggMin, c.Type, plan.Ref(c))
	}
	return restrict(one, slices.Concat(one.Columns()[r.carried:], one.KeyCols))
}

// window gives the same of count rows after offset. It finds each different row's place by counting those before it, which
// takes time quadratic in the rows of one value, and repeats it as often as it falls in the window.
func (r *ranking) window(offset, count int64) plan.Node {
	tally := &plan.Aggregate{Input: r.rows, KeyCols: r.fresh(r.rows.Cols), Keys: refs(r.rows.Cols)}
	r.aggregate(tally, plan.AggCount, countType)
	this := r.share("tally", tally)
	other := r.reread(this)
	last := len(this.Cols) - 1
	conds := append(allSame(r.carriers(this.Cols), r.carriers(other.Cols)), r.precedes(other.Cols, this.Cols))
	placed := &plan.Aggregate{
		Input:   &plan.Join{Kind: plan.LeftJoin, Left: this, Right: other, Cond: plan.And(conds...)},
		KeyCols: r.fresh(this.Cols), Keys: refs(this.Cols),
	}
	begin := orZero(r.aggregate(placed, plan.AggSum, countType, plan.Ref(other.Cols[last])))
	end := plan.Call(plan.OpAdd, countType, begin, plan.Ref(placed.KeyCols[last]))
	places := &plan.Series{Col: r.query.NewColumn("place", countType), Start: offset, Step: 1, Count: count}
	place := plan.Ref(places.Col)
	return restrict(&plan.Join{
		Left:  &plan.Filter{Input: placed, Cond: test(plan.OpLt, begin, plan.IntLit(offset+count))},
		Right: places, Cond: plan.And(test(plan.OpLe, begin, place), test(plan.OpLt, place, end)),
	}, placed.KeyCols[:r.width+r.carried])
}

// precedes is true if row a comes before row b, and otherwise false or NULL.
func (r *ranking) precedes(a, b []plan.Column) *plan.Expr {
	out := plan.BoolLit(false)
	for _, k := range slices.Backward(r.order) {
		x, y, op := plan.Ref(a[k.column]), plan.Ref(b[k.column]), plan.OpLt
		if k.desc {
			op = plan.OpGt
		}
		byNull := isNull(y)
		if k.nullsFirst {
			byNull = isNull(x)
		}
		out = ifElse(test(plan.OpSame, x, y), out, test(plan.OpOr, byNull, test(op, x, y)))
	}
	return out
}
