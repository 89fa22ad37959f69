package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// This file has the groupings that read their input twice, which costs less than what a Window would do with it.

// canReadTwice reports whether a's input may become a CTE.
func (o *optimizer) canReadTwice(a *plan.Aggregate) bool {
	shareable := len(outerColumns(a)) == 0
	o.walkDeep(a, func(n plan.Node) { shareable = shareable && !is[*plan.Working](n) })
	return shareable
}

// shareInput makes a's input a CTE. Each call of read gives a reader, and a function that puts a's expressions in its terms.
// The reader has only the columns that this function has met.
func (o *optimizer) shareInput(a *plan.Aggregate) (read func() (*plan.CTERef, func(*plan.Expr) *plan.Expr)) {
	shared := &plan.CTE{Name: "values", Root: extend(o.computeOnce(a.Input, a.Exprs()))}
	return func() (*plan.CTERef, func(*plan.Expr) *plan.Expr) {
		ref, met := &plan.CTERef{CTE: shared}, map[plan.ColumnID]plan.Column{}
		return ref, func(e *plan.Expr) *plan.Expr {
			return e.Rewrite(func(e *plan.Expr) *plan.Expr {
				if !isColumn(e) {
					return e
				}
				if _, ok := met[e.Column]; !ok {
					met[e.Column] = o.columnFor(e)
					ref.From, ref.Cols = append(ref.From, e.Column), append(ref.Cols, met[e.Column])
				}
				return plan.Ref(met[e.Column]).At(e.Pos)
			})
		}
	}
}

// needsOrder reports whether nothing but a Window computes g.
func needsOrder(g plan.Agg) bool { return functions.NeedsWindow(g) && !isSpread(g) }

// canSetApart reports whether a has calls that would only burden the Window that its others need. Nothing that they read may
// fail, since a condition on the keys might not reach their grouping.
func (o *optimizer) canSetApart(a *plan.Aggregate) bool {
	ordered, others := partition(a.Aggs, needsOrder)
	isCount := func(g plan.Agg) bool { return g.Func == plan.AggCount && !g.Distinct && g.Filter == nil }
	return len(ordered) > 0 && !all(others, isCount) && o.canReadTwice(a) &&
		!o.planCanFail(&plan.Aggregate{Input: a.Input, KeyCols: a.KeyCols, Keys: a.Keys, Aggs: others})
}

// byNeedOfOrder is the two kinds of a's calls. Apart, the Window carries fewer columns, and gives one row for each group.
func byNeedOfOrder(a *plan.Aggregate) [][]plan.Agg {
	ordered, others := partition(a.Aggs, needsOrder)
	return [][]plan.Agg{ordered, others}
}

// setApart computes each set of a's calls in a grouping of its own, and joins those.
func (o *optimizer) setApart(a *plan.Aggregate, setsOf func(*plan.Aggregate) [][]plan.Agg) plan.Node {
	read := o.shareInput(a)
	sets := setsOf(a) // only now, since that may have changed the calls
	many := len(sets) > mostArrangements
	var joined func(keyCols []plan.Column, sets [][]plan.Agg) plan.Node
	joined = func(keyCols []plan.Column, sets [][]plan.Agg) plan.Node {
		if len(sets) == 1 {
			input, renamed := read()
			input.CTE.ByColumns = many
			part := &plan.Aggregate{Input: input, KeyCols: keyCols, Keys: slices.Clone(a.Keys), Aggs: sets[0]}
			for _, e := range part.Exprs() {
				*e = renamed(*e)
			}
			return o.decomposeAll(part)
		}
		otherKeys, sameKeys := o.fresh(keyCols), make([]*plan.Expr, len(keyCols))
		for i, key := range keyCols {
			sameKeys[i] = test(plan.OpSame, plan.Ref(key), plan.Ref(otherKeys[i]))
		}
		half := len(sets) / 2
		return &plan.Join{Left: joined(keyCols, sets[:half]), Right: joined(otherKeys, sets[half:]), Cond: plan.And(sameKeys...)}
	}
	return restrict(joined(a.KeyCols, sets), a.Columns())
}

// canCentre reports whether measures of spread are all that would take a Window, and centre can spare it.
func (o *optimizer) canCentre(a *plan.Aggregate) bool {
	return slices.ContainsFunc(a.Aggs, isSpread) && !slices.ContainsFunc(a.Aggs, needsOrder) && o.canReadTwice(a)
}

func isSpread(g plan.Agg) bool {
	return functions.MeasuresSpread(g.Func) && !g.Distinct && functions.NeedsWindow(g)
}

// centre takes each group's mean from the arguments of a's measures of spread. From sums of squares, they would lose their
// digits when the values lie close together, far from zero.
func (o *optimizer) centre(a *plan.Aggregate) {
	read := o.shareInput(a)
	once, inOnce := read()
	again, inAgain := read()
	means := &plan.Aggregate{Input: once}
	sameKeys := mapped(a.Keys, func(key *plan.Expr) *plan.Expr {
		return test(plan.OpSame, inAgain(key), plan.Ref(o.groupBy(means, inOnce(key))))
	})
	centres := make([][]*plan.Expr, len(a.Aggs))
	for i, g := range a.Aggs {
		if isSpread(g) {
			centres[i] = mapped(g.Args, func(x *plan.Expr) *plan.Expr { return o.meanIn(means, g, x, inOnce) })
		}
	}
	for _, e := range a.Exprs() {
		*e = inAgain(*e)
	}
	for i, g := range a.Aggs {
		if centres[i] != nil {
			a.Aggs[i].Args = nil
		}
		for j, mean := range centres[i] {
			a.Aggs[i].Args = append(a.Aggs[i].Args, plan.Call(plan.OpSub, mean.Type, g.Args[j], mean))
		}
	}
	a.Input = &plan.Join{Left: again, Right: means, Cond: plan.And(sameKeys...)}
}

// meanIn is the mean of x, an argument of g, over the rows that g takes. If all its values are equal it is exactly that
// value, so that their spread is exactly zero.
func (o *optimizer) meanIn(a *plan.Aggregate, g plan.Agg, x *plan.Expr, renamed func(*plan.Expr) *plan.Expr) *plan.Expr {
	conds := plan.Conjuncts(g.Filter)
	for _, other := range g.Args {
		if other != x {
			conds = append(conds, not(isNull(other)))
		}
	}
	of := func(fn string) *plan.Expr {
		return o.computeIn(a, plan.Agg{Col: g.Col, Func: fn, Args: []*plan.Expr{renamed(x)}, Filter: renamed(plan.And(conds...)), Pos: g.Pos})
	}
	least := of(plan.AggMin)
	return ifElse(test(plan.OpEq, least, of(plan.AggMax)), least, of("avg"))
}
