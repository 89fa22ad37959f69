package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
)

// A lambda is computed a list at a time: each node of its body becomes a kernel that maps the lists of its arguments'
// values to the list of its own. So it is an ordinary expression to the back ends, and CASE and TRY guard it.

// anyList is the type of those lists.
var anyList = typeFor(plan.List)

// lifted is a node's values: a list with one for each element, or else one value for them all.
type lifted struct {
	*plan.Expr
	each bool
}

// elements is the values as a list. One that all share is there once, which chooseElements allows.
func (v lifted) elements() *plan.Expr {
	if v.each {
		return v.Expr
	}
	return pack(v.Expr)
}

// A lifter lifts the parts of a lambda's body that some of the elements reach.
type lifter struct {
	*lambdaFacts
	reached *plan.Expr // a list with true for those elements
	trying  bool       // an element that fails is marked, and is no error
	outer   *lifter    // its elements include these, so its values serve here
	done    map[*plan.Expr]lifted
}

type lambdaFacts struct {
	Lambda
	count  *plan.Expr
	varies map[*plan.Expr]bool
}

func expandLambda(e *plan.Expr) *plan.Expr {
	list, body := e.Args[0], e.Args[1]
	facts := &lambdaFacts{Lambda{list, e.Args[2].Value.Int.Int64()}, countElements.of(bigint, list), map[*plan.Expr]bool{}}
	if body.Type.Kind == plan.Interval {
		body = intervalParts(body) // between kernels an interval is a plain integer
	}
	l := &lifter{lambdaFacts: facts, reached: facts.repeated(plan.BoolLit(true)), done: map[*plan.Expr]lifted{}}
	v := l.lift(body)
	if !v.each {
		v.Expr = l.repeated(v.Expr)
	}
	return reread(v.Expr, e.Type)
}

func (f *lambdaFacts) repeated(value *plan.Expr) *plan.Expr {
	return repeatString.of(anyList, pack(value), f.count)
}

// differs reports whether e may differ from one element to the next.
func (f *lambdaFacts) differs(e *plan.Expr) bool {
	answer, known := f.varies[e]
	switch {
	case known:
		return answer
	case e.Is(LambdaParameter):
		answer = e.Args[0].Value.Int.Int64() == f.Number
	case e.Is(MapElements) && e.Args[2].Value.Int.Int64() == f.Number:
		answer = f.differs(e.Args[0])
	default:
		answer = e.Is(plan.OpFail) || slices.ContainsFunc(e.Args, f.differs)
	}
	f.varies[e] = answer
	return answer
}

// within is the lifter for some of l's elements.
func (l *lifter) within(reached *plan.Expr) *lifter {
	return &lifter{l.lambdaFacts, reached, l.trying, l, map[*plan.Expr]lifted{}}
}

func (l *lifter) lift(e *plan.Expr) lifted {
	for from := l; from != nil; from = from.outer {
		if v, ok := from.done[e]; ok {
			return v
		}
	}
	var v lifted
	if l.differs(e) {
		v = l.liftNode(e)
	} else {
		v = l.once(e)
	}
	l.done[e] = v
	return v
}

// once computes a value that all elements share, in the rows where any reaches it.
func (l *lifter) once(e *plan.Expr) lifted {
	fails := false
	visitAbove(e, nil, func(n *plan.Expr) { fails = fails || n.Is(MapElements) || !n.Is(LambdaParameter) && CanFail(n) })
	switch {
	case !fails:
		return lifted{Expr: e}
	case l.trying:
		// A failure must not pass for a NULL, which COALESCE and its kin would replace.
		failed := isNull(plan.Call(plan.OpTry, boolean, isNull(e)))
		return lifted{when(failed, l.failures(), l.repeated(plan.Call(plan.OpTry, e.Type, e))), true}
	}
	return lifted{Expr: when(l.anyReached(), e, plan.NullOf(e.Type))}
}

// failures is a list in which each element that is reached is marked as having failed.
func (l *lifter) failures() *plan.Expr {
	return chooseElements.of(anyList, l.reached, bytesLit(anyList, packed.Failed), bytesLit(anyList, packed.Null))
}

func (l *lifter) anyReached() *plan.Expr {
	return versusZero(plan.OpGe, findEnd.of(bigint, l.reached, bytesLit(rawBytes, packed.True), num(0)))
}

func (l *lifter) liftNode(e *plan.Expr) lifted {
	switch {
	case e.Kind == plan.ExprKernel:
		return l.apply(e)
	case e.Is(LambdaParameter) && isNonzeroLiteral(e.Args[1]):
		return lifted{countTo(l.count), true}
	case e.Is(LambdaParameter):
		return lifted{l.List, true}
	case e.Is(plan.OpCase):
		return l.choose(e.Args)
	case e.Is(plan.OpIsNull):
		v := l.lift(e.Args[0])
		if v.each {
			return lifted{markNulls.of(anyList, v.Expr), true}
		}
		return lifted{Expr: isNull(v.Expr)}
	case e.Is(plan.OpTry):
		trying := l.within(l.reached)
		trying.trying = true
		v := trying.lift(e.Args[0])
		if v.each {
			v.Expr = forgetFailures.of(anyList, v.Expr)
		}
		return v
	case e.Is(plan.OpFail) && l.trying:
		return lifted{l.failures(), true}
	case e.Is(plan.OpFail):
		fail := plan.Call(plan.OpFail, anyList, e.Args...).At(e.Pos)
		return lifted{when(l.anyReached(), fail, l.repeated(plan.NullOf(bigint))), true}
	}
	if simpler := inKernels(e); simpler != nil {
		return l.lift(place(simpler, e.Args, e.Pos))
	}
	return l.lift(Expand(e))
}

// choose lifts a CASE, whose arguments these are.
func (l *lifter) choose(args []*plan.Expr) lifted {
	if len(args) == 1 {
		return l.lift(args[0])
	}
	no := pack(plan.BoolLit(false))
	taken := chooseElements.of(anyList, l.reached, l.lift(args[0]).elements(), no)
	left := chooseElements.of(anyList, taken, no, l.reached)
	then, otherwise := l.within(taken).lift(args[1]), l.within(left).choose(args[2:])
	return lifted{chooseElements.of(anyList, taken, then.elements(), otherwise.elements()), true}
}

// apply lifts a kernel.
func (l *lifter) apply(e *plan.Expr) lifted {
	k := LookupKernel(e.Name)
	form := eachForm{kernel: k.Name, trying: l.trying && k.Fault != "", nested: e.Type.IsNested(), single: e.Type.Kind == plan.Float32}
	args, mayBeNull := []*plan.Expr{l.reached}, false
	for i, a := range e.Args {
		v := l.lift(a)
		switch {
		case v.each:
			form.lists |= 1 << i
		case v.Kind == plan.ExprLiteral && v.Value.Null:
			return lifted{Expr: plan.NullOf(e.Type)}
		case v.Kind != plan.ExprLiteral:
			mayBeNull = true
		}
		args = append(args, v.Expr)
	}
	values := forEach(form).of(anyList, args...).At(e.Pos)
	if mayBeNull {
		values = plan.Call(plan.OpCoalesce, anyList, values, l.repeated(plan.NullOf(bigint)))
	}
	return lifted{values, true}
}
