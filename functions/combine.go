package functions

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// addAggregate makes one of the aggregates that the engine itself knows, and gives a reference to its result.
type addAggregate = func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr

// combining is how an aggregate or a window function is computed. It has either decompose or overRows.
type combining struct {
	// decompose computes the function from parts that take their rows in any order.
	decompose func(a plan.Agg, add addAggregate) *plan.Expr
	// overRows computes it over a window. In a grouping, that has a partition for each group.
	overRows func(r rows) *plan.Expr
	// ordered says that the order of the rows matters, and once that it does not matter how often a value comes.
	ordered, once bool
	// spread is what MeasuresSpread reports, and counts what ZeroIfEmpty does.
	spread, counts bool
	// simplest, if set, gives another call that means the same.
	simplest func(a plan.Agg) plan.Agg
	// needsList, if set, says which calls overRows can compute only over a whole partition.
	needsList func(a plan.Agg) bool
	// overGrowing, if set, computes even those, without an ORDER BY of their own, over frames that start with the partition.
	overGrowing func(r rows) *plan.Expr
	// checkWindow, if set, rejects the windows that the function cannot have.
	checkWindow func(c plan.WindowCall, order []plan.SortKey) error
}

func (c *combining) combines() bool { return c.decompose != nil || c.overRows != nil }

// follows makes f a function of rows in order.
func (f *function) follows(compute func(rows) *plan.Expr) *function {
	f.overRows, f.ordered = compute, true
	return f
}

// IsAggregate reports whether name, in either case, is an aggregate function.
func IsAggregate(name string) bool {
	f := declared[strings.ToLower(name)]
	return f != nil && f.combines() && !IsWindow(name)
}

// checkScalar rejects a call, outside a grouping or a window, of a function that needs one.
func checkScalar(name string, pos fault.Pos) error {
	switch {
	case IsAggregate(name):
		return fault.At(fault.Query, pos, "the aggregate function %s is not allowed here", name)
	case IsWindow(name):
		return fault.At(fault.Query, pos, "the window function %s needs an OVER, such as OVER (ORDER BY ...)", name)
	}
	return nil
}

// BindAggregate is Bind for an aggregate: it gives the name that plans use, the cast arguments and the result's type.
// count(*) is count with no arguments.
func BindAggregate(name string, args []*plan.Expr, pos fault.Pos) (string, []*plan.Expr, plan.Type, error) {
	if declared[strings.ToLower(name)] != nil && !IsAggregate(name) {
		return "", nil, plan.Type{}, fault.At(fault.Query, pos, "%s is not an aggregate function", name)
	}
	return bindCombining(name, args, pos)
}

func bindCombining(name string, args []*plan.Expr, pos fault.Pos) (string, []*plan.Expr, plan.Type, error) {
	if slices.ContainsFunc(args, func(e *plan.Expr) bool { return e.Type.Kind == plan.Opaque }) {
		return "", nil, plan.Type{}, fault.At(fault.Unsupported, pos, "%s cannot take a column of a type that gqe does not read", name)
	}
	call, err := bindCall(name, args, pos)
	if err != nil {
		return "", nil, plan.Type{}, err
	}
	return call.Name, call.Args, call.Type, nil
}

// Simplest is a without a DISTINCT or ORDER BY that changes nothing, and as a plainer function if there is one.
func Simplest(a plan.Agg) plan.Agg {
	if f := declared[a.Func]; f.simplest != nil {
		a = f.simplest(a)
	}
	f := declared[a.Func]
	if !f.ordered {
		a.OrderBy = nil
	}
	a.Distinct = a.Distinct && !f.once
	return a
}

// madeOf reports whether a is computed from parts that take their rows in any order, all of which are allowed.
func madeOf(a plan.Agg, allowed func(fn string, t plan.Type) bool) bool {
	decompose := declared[a.Func].decompose
	all := decompose != nil
	if all {
		decompose(a, func(fn string, t plan.Type, _ ...*plan.Expr) *plan.Expr {
			all = all && allowed(fn, t)
			return plan.Ref(plan.Column{Type: t})
		})
	}
	return all
}

// ZeroIfEmpty reports whether an aggregate, by the name that plans use, is 0 over no rows. All others are NULL.
func ZeroIfEmpty(name string) bool { return declared[name].counts }

// FollowsInput reports whether the order of a's input may show in its result.
func FollowsInput(a plan.Agg) bool { return declared[a.Func].ordered }

// NeedsWindow reports whether a takes more than counts, sums and extremes.
func NeedsWindow(a plan.Agg) bool {
	if IsVariance(a) && a.Args[0].Type.IsExact() {
		return false
	}
	return !madeOf(a, func(fn string, _ plan.Type) bool {
		return fn == plan.AggCount || fn == plan.AggSum || fn == plan.AggMin || fn == plan.AggMax
	})
}

// applied calls a scalar function that is known to take such arguments.
func applied(name string, args ...*plan.Expr) *plan.Expr {
	e, err := bindCall(name, args, 0)
	if err != nil {
		panic(err)
	}
	return e
}

// provided is value where the condition holds, and otherwise NULL.
func provided(condition, value *plan.Expr) *plan.Expr {
	return when(condition, value, plan.NullOf(value.Type))
}

// DecomposeAggregate computes a from count, sum, min and max. If NeedsWindow holds for a, so must MeasuresSpread.
// It makes each of those by calling add, which applies a's Distinct and Filter and gives a reference to the result.
// A sum's argument is exact or a DOUBLE, and that of min or max is never an INTERVAL.
func DecomposeAggregate(a plan.Agg, add func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr) *plan.Expr {
	var results []*plan.Expr
	part := func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
		for _, arg := range args {
			place(arg, a.Args, a.Pos)
		}
		results = append(results, add(fn, t, args...))
		return results[len(results)-1]
	}
	e := declared[a.Func].decompose(a, func(fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
		if fn == plan.AggComoment {
			return comomentFromSums(args[0], args[1], part)
		}
		return part(fn, t, args...)
	})
	return place(e, results, a.Pos)
}
