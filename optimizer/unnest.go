package optimizer

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// unnest replaces subqueries with joins. It works from the outside in: a subquery's references to the query around it
// are removed first, which leaves its own subqueries depending on it alone.
func unnest(o *optimizer) {
	o.flat = false
	o.rewriteRoots(o.unnest)
	o.flat = true
}

// maxCopied bounds the nodes that unnesting makes. A subquery that is needed twice doubles all those inside it.
const maxCopied = 100_000

// unnest rewrites a node that is not correlated, and keeps its columns.
func (o *optimizer) unnest(node plan.Node) plan.Node {
	if isLateral(node) {
		cols := node.Columns()
		return restrict(o.unnestLateral(node.(*plan.Join)), cols)
	}
	rewriteInputs(node, o.unnest)
	if len(o.subqueriesOf(node)) == 0 {
		return node
	}
	if o.copied > maxCopied {
		o.fail(fault.At(fault.Unsupported, subqueryPlace(node), "the subqueries are too many or too deeply nested to plan; "+
			"rewrite some as joins, or NOT IN as NOT EXISTS"))
	}
	if o.fail(o.ctx.Err()); o.err != nil {
		return node
	}
	cols := node.Columns()
	switch n := node.(type) {
	case *plan.Filter:
		return restrict(o.unnestFilter(n.Input, plan.Conjuncts(n.Cond)), cols)
	case *plan.Join:
		return restrict(o.unnestJoin(n), cols)
	}
	input := node.Inputs()[0]
	outer := &outerQuery{optimizer: o, node: *input}
	for _, e := range node.Exprs() {
		*e = outer.replace(outer.twoValued(*e, false))
	}
	*input = outer.node
	return restrict(node, cols)
}

// subqueryPlace is where one of n's subqueries is written.
func subqueryPlace(n plan.Node) (pos fault.Pos) {
	for _, e := range exprsOf(n) {
		e.Walk(func(e *plan.Expr) bool {
			if e.Kind == plan.ExprSubquery {
				pos = e.Pos
			}
			return true
		})
	}
	return pos
}

func (o *optimizer) unnestFilter(input plan.Node, conds []*plan.Expr) plan.Node {
	// The plain conditions go first: a subquery may need the outer rows stored, and nothing can be pushed past that.
	var plain, rest []*plan.Expr
	for _, c := range conds {
		if !hasSubquery(c) && (len(rest) == 0 || o.canSink(c, input)) {
			plain = append(plain, c)
		} else {
			rest = append(rest, c)
		}
	}
	outer := &outerQuery{optimizer: o, node: filtered(input, plain)}
	for _, c := range rest {
		for _, c := range plan.Conjuncts(outer.twoValued(c, true)) {
			outer.filter(c)
		}
	}
	return outer.node
}

func (o *optimizer) unnestJoin(j *plan.Join) plan.Node {
	conds := plan.Conjuncts(j.Cond)
	if j.Kind == plan.InnerJoin {
		j.Cond = nil
		return o.unnestFilter(j, conds)
	}
	leftCols, rightCols := j.Left.Columns(), j.Right.Columns()
	oneSided := func(e *plan.Expr) bool { return readsOnly(e, leftCols) || readsOnly(e, rightCols) }
	if contains(j.Cond, func(e *plan.Expr) bool { return e.Kind == plan.ExprSubquery && !oneSided(e) }) {
		return o.joinThroughPairs(j)
	}
	left, right := &outerQuery{optimizer: o, node: j.Left}, &outerQuery{optimizer: o, node: j.Right}
	var replace func(e *plan.Expr) *plan.Expr
	replace = func(e *plan.Expr) *plan.Expr {
		if e.Kind != plan.ExprSubquery {
			return withArgs(e, mapped(e.Args, replace)...)
		}
		side := right
		if readsOnly(e, leftCols) {
			side = left
		}
		return side.replace(side.twoValued(e, false))
	}
	j.Cond = replace(j.Cond)
	j.Left, j.Right = left.node, right.node
	return j
}

// joinThroughPairs handles a subquery that reads both sides of a join that is not inner. It finds the pairs of values that
// meet the condition, gives each Right row the Left values that it pairs with, and joins on those.
func (o *optimizer) joinThroughPairs(j *plan.Join) plan.Node {
	if followsRight(j.Kind) {
		flip(j)
	}
	left, right := o.share("left", j.Left), o.share("right", j.Right)
	leftRead, rightRead := readFrom(left.Cols, j.Cond), readFrom(right.Cols, j.Cond)
	leftValues, rightValues := o.distinct(left, leftRead), o.distinct(right, rightRead)
	values := &plan.Join{Left: leftValues, Right: rightValues}
	cond := o.substitute(j.Cond, replacing(slices.Concat(leftRead, rightRead), refs(values.Columns())))
	pairs := extend(o.unnestFilter(values, plan.Conjuncts(cond)))
	paired := o.compute(pairs, plan.BoolLit(true))
	j.Left = left
	j.Right = &plan.Join{Kind: plan.LeftJoin, Left: right, Right: pairs, Cond: plan.And(allSame(rightRead, rightValues.KeyCols)...)}
	j.Cond = plan.And(append(allSame(leftRead, leftValues.KeyCols), plan.Ref(paired))...)
	return j
}

// outerQuery is the rows for which subqueries are computed. Each subquery adds a join to node.
type outerQuery struct {
	*optimizer
	node           plan.Node
	done, computed []*plan.Expr // subqueries, and what stands for them
}

// filter keeps the rows for which cond is true.
func (q *outerQuery) filter(cond *plan.Expr) {
	kind, e := plan.SemiJoin, cond
	if cond.Is(plan.OpNot) {
		kind, e = plan.AntiJoin, cond.Args[0]
	}
	if e.Kind == plan.ExprSubquery && e.Subquery.Kind != plan.SubqueryScalar {
		q.match(kind, withArgs(e, mapped(e.Args, q.replace)...))
		return
	}
	cond = q.replace(cond)
	q.node = &plan.Filter{Input: q.node, Cond: cond}
}

// replace puts columns of node in place of e's subqueries. It takes an IN to be false, not NULL, when nothing matches.
func (q *outerQuery) replace(e *plan.Expr) *plan.Expr {
	return e.Rewrite(func(e *plan.Expr) *plan.Expr {
		if e.Kind != plan.ExprSubquery {
			return e
		}
		if i := slices.IndexFunc(q.done, e.Equal); i >= 0 {
			return q.computed[i]
		}
		var value *plan.Expr
		if e.Subquery.Kind == plan.SubqueryScalar {
			value = q.scalar(e)
		} else {
			j := q.match(plan.MarkJoin, e)
			j.Mark = q.query.NewColumn("found", boolType)
			value = plan.Ref(j.Mark)
		}
		q.done, q.computed = append(q.done, e), append(q.computed, value)
		return value
	})
}

// match joins with the rows of an EXISTS, or with those of an IN that equal its arguments.
func (q *outerQuery) match(kind plan.JoinKind, e *plan.Expr) *plan.Join {
	sub := q.clone(e.Subquery.Root, nil)
	if e.Subquery.Kind == plan.SubqueryExists {
		if sub = existence(sub); !correlated(sub) {
			sub = &plan.Limit{Input: sub, Count: 1}
		}
		return q.join(kind, sub, nil, false)
	}
	return q.join(kind, sub, pairwise(plan.OpEq, e.Args, refs(sub.Columns())), false)
}

// existence strips the nodes that cannot change whether there are any rows.
func existence(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.Project, *plan.Sort, *plan.Window:
		return existence(*n.Inputs()[0])
	case *plan.Limit:
		if keepsFirstRow(n) {
			return existence(n.Input)
		}
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			return existence(n.Input)
		}
	}
	return node
}

func keepsFirstRow(l *plan.Limit) bool { return l.Offset == 0 && l.Count != 0 }

// join matches each outer row with the rows that sub gives for it and that meet conds.
// If sparse, sub is an Aggregate with no keys, and need not give its row where its input is empty.
func (q *outerQuery) join(kind plan.JoinKind, sub plan.Node, conds []*plan.Expr, sparse bool) *plan.Join {
	if lifted, more, ok := q.lift(sub, sparse); ok {
		sub, conds = lifted, append(more, conds...)
	} else {
		outer, read := q.share("outer", q.node), outerColumns(sub)
		d := &domain{q.optimizer, read, q.share("domain", q.distinct(outer, read))}
		var carriers []plan.Column
		sub, carriers = d.push(sub, sparse)
		q.node, conds = outer, append(allSame(read, carriers), conds...)
	}
	j := &plan.Join{Kind: kind, Left: q.node, Right: q.unnest(sub), Cond: plan.And(conds...)}
	q.node = j
	return j
}
