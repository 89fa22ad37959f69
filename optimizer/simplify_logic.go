package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// opposite gives the operator that NOT turns each into. Floats are in a total order, so it holds for them too.
var opposite = map[string]string{
	plan.OpEq: plan.OpNe, plan.OpNe: plan.OpEq, plan.OpLt: plan.OpGe, plan.OpGe: plan.OpLt, plan.OpGt: plan.OpLe, plan.OpLe: plan.OpGt,
	plan.OpAnd: plan.OpOr, plan.OpOr: plan.OpAnd,
}

// maxCompared bounds the terms that are compared with each other, which takes quadratic time.
const maxCompared = 200

// negated is NOT e, with the NOT as far in as it goes.
func (o *optimizer) negated(e *plan.Expr) *plan.Expr {
	switch {
	case isBool(e, true), isBool(e, false):
		return plan.BoolLit(isBool(e, false))
	case e.Is(plan.OpNot):
		return e.Args[0]
	case isComparison(e):
		return test(opposite[e.Name], e.Args...)
	case e.Is(plan.OpAnd), e.Is(plan.OpOr):
		return o.connected(opposite[e.Name], mapped(e.Args, o.negated))
	}
	return not(e)
}

// connected is the AND or the OR of simple terms.
func (o *optimizer) connected(op string, args []*plan.Expr) *plan.Expr {
	var terms []*plan.Expr
	for _, a := range args {
		switch {
		case isBool(a, op == plan.OpOr):
			return a
		case isBool(a, op == plan.OpAnd):
		case a.Is(op):
			terms = append(terms, a.Args...)
		default:
			terms = append(terms, a)
		}
	}
	if op == plan.OpOr {
		terms = gatherLists(terms)
	}
	terms = withoutRepeats(terms)
	if op == plan.OpOr && len(terms) > 1 {
		return o.factored(terms)
	}
	return connect(op, terms...)
}

func withoutRepeats(terms []*plan.Expr) []*plan.Expr {
	if len(terms) > maxCompared {
		return terms
	}
	return appendNew(nil, terms...)
}

// isList reports whether e asks if its first argument is one of some constants.
func isList(e *plan.Expr) bool {
	return (e.Is(plan.OpEq) || e.Is(plan.OpIn)) && !isLiteral(e.Args[0]) && all(e.Args[1:], isLiteral)
}

// gatherLists turns neighbouring terms of an OR that compare one expression with constants into an IN.
func gatherLists(terms []*plan.Expr) []*plan.Expr {
	var out []*plan.Expr
	for len(terms) > 0 {
		first, n := terms[0], 1
		for n < len(terms) && isList(terms[n]) && (n > 1 || isList(first)) && terms[n].Args[0].Equal(first.Args[0]) {
			n++
		}
		if n > 1 {
			first = test(plan.OpIn, first.Args[0])
			for _, t := range terms[:n] {
				first.Args = append(first.Args, t.Args[1:]...)
			}
			first.Args = withoutRepeats(first.Args)
		}
		out, terms = append(out, first), terms[n:]
	}
	return out
}

// factored is the OR of terms, with the conditions that all of them have taken out in front.
func (o *optimizer) factored(terms []*plan.Expr) *plan.Expr {
	branches := mapped(terms, plan.Conjuncts)
	common, _ := partition(branches[0], func(c *plan.Expr) bool {
		return all(branches[1:], func(b []*plan.Expr) bool { return slices.ContainsFunc(b, c.Equal) }) && !o.canFail(c)
	})
	if len(common) == 0 {
		return connect(plan.OpOr, terms...)
	}
	rest := mapped(branches, func(b []*plan.Expr) *plan.Expr {
		_, own := partition(b, func(c *plan.Expr) bool { return slices.ContainsFunc(common, c.Equal) })
		return connect(plan.OpAnd, own...)
	})
	return o.connected(plan.OpAnd, append(common, o.connected(plan.OpOr, rest)))
}
