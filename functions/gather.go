package functions

import (
	"slices"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the aggregates that pick or gather values, in an order or by how often they come.

func init() {
	one := takes(anyKind)
	aggregates.declare("first, arbitrary", "The value in the first row, even if NULL.", one).follows(atEnd(0))
	aggregates.declare("last", "The value in the last row, even if NULL.", one).follows(atEnd(-1))
	aggregates.declare("any_value", "The first value that is not NULL.", one).
		follows(func(r rows) *plan.Expr { return atEnd(0)(r.having(r.Args[0])) })
	declareExtremes(plan.AggMin, "smallest")
	declareExtremes(plan.AggMax, "largest")

	aggregates.declare("list, array_agg", "The values, NULLs too, as a list. NULL if there are no rows.", one.gives(plan.List).becomes(givesList)).
		follows(func(r rows) *plan.Expr { return r.inOwnOrder().list(r.Args[0]) }).needsList = hasOrder
	aggregates.declare("string_agg, group_concat, listagg", "The values as text, with a constant or else a comma between them.",
		one.gives(plan.String).binds(bindSeparator), takes(anyKind, plan.String).gives(plan.String).binds(bindSeparator)).
		follows(stringAgg).needsList = hasOrder

	f := statistics.declare("mode", "The commonest value: of several, the one that comes first.", one).
		follows(func(r rows) *plan.Expr { return r.byFrequency().nth(r.Args[0], num(0)) })
	f.needsList, f.overGrowing = always, runningMode
	statistics.declare("approx_top_k", "So many of the commonest values, commonest first. It is not approximate.",
		takes(anyKind, plan.Int64).gives(plan.List).binds(bindTop)).
		follows(func(r rows) *plan.Expr { return r.byFrequency().top(r.Args[0], r.Args[1]) }).needsList = always
	f = statistics.declare("histogram", "A map from each value to how often it comes.", one.gives(plan.Map).becomes(func(e *plan.Expr) *plan.Expr {
		return plan.Call(e.Name, plan.MapOf(e.Args[0].Type, plan.Of(plan.Uint64)), e.Args...)
	}), takes(anyKind, plan.List).gives(plan.Map).binds(func(*plan.Expr) (*plan.Expr, error) {
		return nil, fault.New(fault.Unsupported, "histogram with bins is not supported; give it a CASE that names each value's bin")
	}))
	f.overRows, f.needsList = histogram, always
	f = statistics.declare("entropy", "The Shannon entropy of the values, in bits.", one.gives(plan.Float64))
	f.overRows, f.needsList, f.overGrowing, f.counts = entropy, always, runningEntropy, true
}

func hasOrder(a plan.Agg) bool { return a.OrderBy != nil }

func always(plan.Agg) bool { return true }

// declareExtremes adds arg_min and its kin, if name is min.
func declareExtremes(name, extreme string) {
	declare := func(names, doc string, skipped []int, overloads ...overload) {
		aggregates.declare(names, doc, overloads...).follows(func(r rows) *plan.Expr {
			for _, i := range skipped {
				r = r.having(r.Args[i])
			}
			keys := slices.Concat([]plan.SortKey{{Expr: OrderKey(r.Args[1]), Desc: name == plan.AggMax}}, r.OrderBy)
			if len(r.Args) > 2 {
				return r.sorted(keys).top(r.Args[0], r.Args[2])
			}
			return r.pick(r.Args[0], num(0), keys)
		}).needsList = func(a plan.Agg) bool { return len(a.Args) > 2 }
	}
	arg, pair, top := "arg_"+name, takes(anyKind, anyKind), takes(anyKind, anyKind, plan.Int64).gives(plan.List).binds(bindTop)
	declare(arg+", arg"+name+", "+name+"_by", "The first argument where the second is "+extreme+
		", over the rows that have both. With a constant n, a list from the n such rows.", []int{0, 1}, pair, top)
	declare(arg+"_null", "As `"+arg+"`, but the first argument may be NULL.", []int{1}, pair)
	declare(arg+"_nulls_last", "As `"+arg+"`, but both may be NULL.", nil, pair, top)
	extend(name, takes(anyKind, plan.Int64).gives(plan.List).binds(func(e *plan.Expr) (*plan.Expr, error) {
		return bindTop(plan.Call(arg, e.Type, e.Args[0], e.Args[0], e.Args[1]))
	}))
}

func givesList(e *plan.Expr) *plan.Expr {
	return plan.Call(e.Name, plan.ListOf(e.Args[0].Type), e.Args...)
}

func bindTop(e *plan.Expr) (*plan.Expr, error) {
	if n, constant := intLiteral(e.Args[len(e.Args)-1]); !constant || n <= 0 {
		return nil, fault.New(fault.Query, "the number of values to list must be a constant above zero")
	}
	return givesList(e), nil
}

// inOwnOrder is the rows as the call's ORDER BY has them. If it has one, the frame must be the whole partition.
func (r rows) inOwnOrder() rows {
	if r.OrderBy == nil {
		return r
	}
	return r.sorted(r.OrderBy)
}

func (r rows) list(value *plan.Expr) *plan.Expr {
	t := plan.ListOf(value.Type)
	return r.add(plan.AggJoined, t, plan.Call("list_value", t, value))
}

// top lists value in the partition's first n rows.
func (r rows) top(value, n *plan.Expr) *plan.Expr {
	return r.where(test(plan.OpLe, r.within(upToRow).count(), n)).list(value)
}

func bindSeparator(e *plan.Expr) (*plan.Expr, error) {
	if len(e.Args) == 1 {
		e.Args = append(e.Args, plan.StringLit(","))
	}
	if e.Args[1].Kind != plan.ExprLiteral {
		return nil, fault.New(fault.Query, "the separator of %s must be a constant", e.Name)
	}
	return onText(e)
}

// stringAgg puts the separator before every value, and then drops the first.
func stringAgg(r rows) *plan.Expr {
	value, separator := r.Args[0], r.Args[1]
	joined := r.inOwnOrder().add(plan.AggJoined, varchar, plan.Call("||", varchar, separator, value))
	return applied("substring", joined, num(int64(1+utf8.RuneCountInString(separator.Value.Str))))
}

// byFrequency has a row for each value of the first argument, the commonest first.
func (r rows) byFrequency() rows {
	value := r.Args[0]
	r = r.having(value).inOwnOrder().pinned()
	frequency := r.alike(value).count()
	return r.firsts(value).sorted(descending(frequency))
}

func histogram(r rows) *plan.Expr {
	value := r.Args[0]
	r = r.having(value).sorted(ascending(value))
	peers := r.within(plan.Frame{Unit: plan.FrameRange, Start: here, End: here}).count()
	isFirst := test(plan.OpEq, r.within(DefaultFrame).count(), plus(minus(r.within(upToRow).count(), num(1)), peers))
	entry := newStruct([]string{"key", "value"}, []*plan.Expr{value, plan.Cast(peers, plan.Of(plan.Uint64))})
	return r.where(isFirst).add(plan.AggJoined, r.Col.Type, plan.Call("list_value", plan.ListOf(entry.Type), entry))
}

// entropy is the mean, over the rows, of the surprise at each one's value.
func entropy(r rows) *plan.Expr {
	r = r.having(r.Args[0])
	frequency := r.alike(r.Args[0]).count()
	bits := r.add(plan.AggSum, double, applied("log2", fractionOf(r.count(), frequency)))
	return plan.Call(plan.OpCoalesce, double, ratio(bits, plan.Cast(r.count(), double)), float(0))
}

// runningMode finds the row at which a value came for the most times so far.
func runningMode(r rows) *plan.Expr {
	value, place := r.Args[0], r.place()
	r = r.having(value).pinned()
	same := r.alike(value).within(upToRow)
	return r.pick(value, num(0), slices.Concat(descending(same.count()), ascending(same.nth(place, num(0)))))
}

// runningEntropy is log n less the mean of log c, where a value comes c times. Each row adds its step to the sum of c log c.
func runningEntropy(r rows) *plan.Expr {
	r = r.having(r.Args[0]).pinned()
	seen, n := r.alike(r.Args[0]).within(upToRow).count(), r.count()
	weight := func(c *plan.Expr) *plan.Expr {
		c = plan.Cast(applied("greatest", c, num(1)), double)
		return times(c, applied("log2", c))
	}
	sum := r.add(plan.AggSum, double, minus(weight(seen), weight(minus(seen, num(1)))))
	mixed := test(plan.OpLt, r.add(plan.AggMax, bigint, seen), n)
	return when(mixed, ratio(minus(weight(n), sum), plan.Cast(n, double)), float(0))
}
