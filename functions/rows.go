package functions

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// A Placer has a call of one of the window operator's own functions computed, over the partition and order of a window,
// and refers to its result. The call, whose Col has only a type, and the window's keys may read earlier results.
type Placer func(window *plan.Window, c plan.WindowCall) *plan.Expr

// rows is one call over a window. Its methods give other values over the same rows, or narrow or reorder the rows.
type rows struct {
	plan.WindowCall
	partition   []*plan.Expr
	order, ties []plan.SortKey
	placer      Placer
}

// DecomposeWindow computes c, a call over w, from the window operator's own functions. It must not be one for which
// NeedsList holds.
func DecomposeWindow(w *plan.Window, c plan.WindowCall, placer Placer) *plan.Expr {
	inputs := slices.Clone(w.Partition)
	for _, e := range slices.Concat(c.Exprs(), (&plan.Window{Order: w.Order, Ties: w.Ties}).Exprs()) {
		inputs = append(inputs, *e)
	}
	r := rows{WindowCall: c, partition: w.Partition, order: w.Order, ties: w.Ties}
	r.placer = func(w *plan.Window, part plan.WindowCall) *plan.Expr {
		for _, e := range part.Exprs() {
			place(*e, inputs, c.Pos)
		}
		return placer(w, part).At(c.Pos)
	}
	f := declared[c.Func]
	if f == nil || !f.combines() {
		return r.add(c.Func, c.Col.Type, c.Args...)
	}
	if r.Agg = Simplest(c.Agg); r.Distinct {
		r = r.distinct()
	}
	switch f = declared[r.Func]; {
	case f.servesGrowing(r.Agg, r.Frame):
		return place(f.overGrowing(r), inputs, c.Pos)
	case f.overRows != nil:
		return place(f.overRows(r), inputs, c.Pos)
	}
	return place(f.decompose(r.Agg, r.add), inputs, c.Pos)
}

// NeedsList reports whether c can be computed only by listing each row's frame.
func NeedsList(c plan.WindowCall) bool {
	f := declared[c.Func]
	if f == nil || c.Frame == (plan.Frame{}) {
		return false
	}
	a := Simplest(c.Agg)
	if f.needsList != nil && f.needsList(a) && !f.servesGrowing(a, c.Frame) {
		return true
	}
	if !a.Distinct || grows(c.Frame) {
		return false
	}
	return c.Frame.Exclude != plan.ExcludeNothing || !madeOf(a, func(fn string, t plan.Type) bool {
		return fn == plan.AggCount || fn == plan.AggSum && t.IsExact()
	})
}

func (f *function) servesGrowing(a plan.Agg, frame plan.Frame) bool {
	return f.overGrowing != nil && a.OrderBy == nil && grows(frame) && frame != plan.Frame{}
}

// grows reports whether a frame that has a row has all before it.
func grows(f plan.Frame) bool {
	return f.Start.Kind == plan.Unbounded && f.Exclude == plan.ExcludeNothing
}

// add computes one of the window operator's own functions.
func (r rows) add(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
	c := plan.WindowCall{Frame: r.Frame, Earlier: r.Earlier}
	c.Agg = plan.Agg{Col: plan.Column{Type: t}, Func: fn, Args: args, Filter: r.Filter, Pos: r.Pos}
	return r.placer(&plan.Window{Partition: r.partition, Order: r.order, Ties: r.ties}, c)
}

func (r rows) count() *plan.Expr { return r.add(plan.AggCount, bigint) }

// nth is value in the frame's row number n: from 0 at its start, or from -1 at its end.
func (r rows) nth(value, n *plan.Expr) *plan.Expr { return r.add(plan.AggNth, value.Type, value, n) }

// where keeps the rows for which cond holds.
func (r rows) where(cond *plan.Expr) rows {
	r.Filter = plan.And(append(plan.Conjuncts(r.Filter), cond)...)
	return r
}

// having keeps the rows in which value is not NULL.
func (r rows) having(value *plan.Expr) rows { return r.where(not(isNull(value))) }

func (r rows) within(f plan.Frame) rows {
	r.Frame, r.Earlier = f, nil
	return r
}

// place numbers all the rows of the partition from 0.
func (r rows) place() *plan.Expr {
	r.Filter = nil
	return minus(r.within(upToRow).count(), num(1))
}

// pinned has the same order wherever it is computed, even after the rows have been sorted in another way.
func (r rows) pinned() rows {
	r.ties = ascending(r.place())
	return r
}

// sorted is the whole partition in the order of keys, and then in the window's.
func (r rows) sorted(keys []plan.SortKey) rows {
	if len(keys) > 0 {
		r.order, r.ties = slices.Clone(keys), slices.Concat(r.order, r.ties)
		for i, key := range keys {
			r.order[i].Expr = r.guarded(key.Expr)
		}
	}
	return r.within(plan.Frame{})
}

// alike is the rows of the partition that agree with the current one in values.
func (r rows) alike(values ...*plan.Expr) rows {
	r.partition = slices.Clip(r.partition)
	for _, v := range values {
		if v.Kind != plan.ExprLiteral {
			r.partition = append(r.partition, OrderKey(r.guarded(v)))
		}
	}
	return r.within(plan.Frame{})
}

// guarded is value, computed only for the rows that count.
func (r rows) guarded(value *plan.Expr) *plan.Expr {
	fails := false
	value.Walk(func(e *plan.Expr) bool { fails = fails || CanFail(e); return !fails })
	if r.Filter == nil || !fails {
		return value
	}
	return provided(r.Filter, value)
}

// pick is nth with the frame's rows in the order of keys. There, n can be negative only as a literal.
func (r rows) pick(value, n *plan.Expr, keys []plan.SortKey) *plan.Expr {
	_, pick := r.picker(keys)
	return pick(value, n)
}

// picker is pick for any value and n. It also gives the same frames, in the window that it uses.
func (r rows) picker(keys []plan.SortKey) (rows, func(value, n *plan.Expr) *plan.Expr) {
	switch {
	case len(keys) == 0:
		return r, r.nth
	case r.Frame == plan.Frame{}:
		r = r.sorted(keys)
		return r, r.nth
	case r.Frame.Unit == plan.FrameRows:
		r = r.pinned()
	}
	rank := r.sorted(keys).place()
	return r, func(value, n *plan.Expr) *plan.Expr {
		if i, constant := intLiteral(n); constant && i < 0 {
			n = plus(r.count(), n)
		}
		return r.add(plan.AggKth, value.Type, value, provided(versusZero(plan.OpGe, n), n), rank)
	}
}

// distinct keeps one of the rows in each frame that agree in the call's arguments.
func (r rows) distinct() rows {
	r.Distinct = false
	if r.Frame == (plan.Frame{}) {
		if declared[r.Func].ordered {
			r = r.pinned()
		}
		return r.firsts(r.Args...)
	}
	place := r.place()
	if r = r.pinned(); grows(r.Frame) {
		return r.firsts(r.Args...)
	}
	r.Earlier = r.alike(r.Args...).within(beforeRow).nth(place, num(-1))
	return r
}

// firsts keeps the partition's first row of those that agree in values.
func (r rows) firsts(values ...*plan.Expr) rows {
	return r.where(test(plan.OpEq, r.alike(values...).within(upToRow).count(), num(1)))
}

func ascending(value *plan.Expr) []plan.SortKey { return []plan.SortKey{{Expr: OrderKey(value)}} }

func descending(value *plan.Expr) []plan.SortKey {
	return []plan.SortKey{{Expr: OrderKey(value), Desc: true}}
}
