package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

var (
	boolType  = plan.Of(plan.Bool)
	countType = plan.Of(plan.Int64)
)

// test applies an operator that gives a BOOLEAN.
func test(op string, args ...*plan.Expr) *plan.Expr { return plan.Call(op, boolType, args...) }

func not(e *plan.Expr) *plan.Expr { return test(plan.OpNot, e) }

func isNull(e *plan.Expr) *plan.Expr { return test(plan.OpIsNull, e) }

// connect joins terms with OpAnd or OpOr, however few they are.
func connect(op string, terms ...*plan.Expr) *plan.Expr {
	switch len(terms) {
	case 0:
		return plan.BoolLit(op == plan.OpAnd)
	case 1:
		return terms[0]
	}
	return test(op, terms...)
}

func ifElse(cond, then, otherwise *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCase, then.Type, cond, then, otherwise)
}

// onlyIf is e where cond is true or nil, and NULL elsewhere.
func onlyIf(cond, e *plan.Expr) *plan.Expr {
	if cond == nil {
		return e
	}
	return ifElse(cond, e, plan.NullOf(e.Type))
}

func orZero(e *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCoalesce, e.Type, e, plan.Lit(e.Type, plan.Value{}))
}

// pairwise compares each of a with its partner in b.
func pairwise(op string, a, b []*plan.Expr) []*plan.Expr {
	out := make([]*plan.Expr, len(a))
	for i := range a {
		out[i] = test(op, a[i], b[i])
	}
	return out
}

func allSame(a, b []plan.Column) []*plan.Expr { return pairwise(plan.OpSame, refs(a), refs(b)) }

func withArgs(e *plan.Expr, args ...*plan.Expr) *plan.Expr {
	if slices.Equal(e.Args, args) {
		return e
	}
	c := *e
	c.Args = args
	return &c
}

func isLiteral(e *plan.Expr) bool { return e.Kind == plan.ExprLiteral }

func isColumn(e *plan.Expr) bool { return e.Kind == plan.ExprColumn }

func isNullLiteral(e *plan.Expr) bool { return isLiteral(e) && e.Value.Null }

// isBool reports whether e is the literal v.
func isBool(e *plan.Expr, v bool) bool {
	return isLiteral(e) && e.Type == boolType && !e.Value.Null && (e.Value.Int.Lo != 0) == v
}

// contains reports whether is holds for any part of e.
func contains(e *plan.Expr, is func(*plan.Expr) bool) bool {
	return is(e) || slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return contains(a, is) })
}

func hasSubquery(e *plan.Expr) bool {
	return contains(e, func(e *plan.Expr) bool { return e.Kind == plan.ExprSubquery })
}

// volatile reports whether e gives another value each time. It must be computed once, for the rows that it was written for.
func volatile(e *plan.Expr) bool {
	return contains(e, func(e *plan.Expr) bool { return e.Is(plan.OpRandom) })
}

func nodeIsVolatile(n plan.Node) bool { return slices.ContainsFunc(exprsOf(n), volatile) }

// swapped gives the comparison that means the same with its arguments exchanged.
var swapped = map[string]string{
	plan.OpEq: plan.OpEq, plan.OpNe: plan.OpNe, plan.OpLt: plan.OpGt, plan.OpLe: plan.OpGe, plan.OpGt: plan.OpLt, plan.OpGe: plan.OpLe,
}

func isComparison(e *plan.Expr) bool { return e.Kind == plan.ExprCall && swapped[e.Name] != "" }

func isEquality(e *plan.Expr) bool { return e.Is(plan.OpEq) || e.Is(plan.OpSame) }

// asKey reads e as an equality between an expression over left and one over right.
func asKey(e *plan.Expr, left, right []plan.Column) (plan.JoinKey, bool) {
	if !isEquality(e) {
		return plan.JoinKey{}, false
	}
	return asSides(e, left, right)
}

// asSides sorts the two arguments of e into one over left and one over right.
func asSides(e *plan.Expr, left, right []plan.Column) (plan.JoinKey, bool) {
	if e.Args[0].Type == e.Args[1].Type && !volatile(e) {
		for i, a := range e.Args {
			b := e.Args[1-i]
			if readsOnly(a, left) && readsOnly(b, right) && contains(a, isColumn) && contains(b, isColumn) {
				return plan.JoinKey{Left: a, Right: b, NullsEqual: e.Is(plan.OpSame)}, true
			}
		}
	}
	return plan.JoinKey{}, false
}

// splitKeys sorts j's conditions into keys and the rest, whether or not the keys have been extracted.
func splitKeys(j *plan.Join) (keys []plan.JoinKey, rest []*plan.Expr) {
	if len(j.Keys) > 0 || j.Cond == nil {
		return j.Keys, plan.Conjuncts(j.Cond)
	}
	return splitConditions(plan.Conjuncts(j.Cond), j.Left.Columns(), j.Right.Columns())
}

func splitConditions(conds []*plan.Expr, left, right []plan.Column) (keys []plan.JoinKey, rest []*plan.Expr) {
	for _, c := range conds {
		if k, ok := asKey(c, left, right); ok {
			keys = append(keys, k)
		} else {
			rest = append(rest, c)
		}
	}
	return keys, rest
}

// partition splits items, keeping their order.
func partition[T any](items []T, is func(T) bool) (yes, no []T) {
	for _, item := range items {
		if is(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

// appendNew appends those of more that are not there already.
func appendNew(exprs []*plan.Expr, more ...*plan.Expr) []*plan.Expr {
	for _, e := range more {
		if !slices.ContainsFunc(exprs, e.Equal) {
			exprs = append(exprs, e)
		}
	}
	return exprs
}
