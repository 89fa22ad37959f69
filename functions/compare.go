package functions

import (
	"github.com/gqe/gqe/plan"
)

func init() {
	binary := takes(anyKind, anyKind).gives(plan.Bool)
	operators.declare("=, ==", "Equal. NaN equals itself, and a month equals 30 days.", binary.binds(comparison(equatable)))
	operators.declare("<>, !=", "Not equal.", binary.binds(comparison(equatable)))
	operators.declare("<", "Less. NaN is above every other number, and strings compare by their bytes.",
		binary.binds(comparison(orderable)))
	operators.declare("<=", "Less or equal.", binary.binds(comparison(orderable)))
	operators.declare(">", "Greater.", binary.binds(comparison(orderable)))
	operators.declare(">=", "Greater or equal.", binary.binds(comparison(orderable)))
	operators.declare(plan.OpSame, "Equal, where NULL equals NULL.", binary.binds(comparison(equatable)))
	operators.declare("is distinct from", "Not equal, where NULL equals NULL.", binary.binds(func(e *plan.Expr) (*plan.Expr, error) {
		same, err := comparison(equatable)(test(plan.OpSame, e.Args...))
		return not(same), err
	}))
	operators.declare(plan.OpIn, "Whether the first argument equals any other.", binary.orMore().binds(comparison(equatable)))
	operators.declare(plan.OpIsNull, "Whether the argument is NULL.", takes(anyKind).gives(plan.Bool))
	operators.declare(plan.OpAnd, "False if any argument is, else NULL if any is.", binary.orMore().binds(onConditions))
	operators.declare(plan.OpOr, "True if any argument is, else NULL if any is.", binary.orMore().binds(onConditions))
	operators.declare(plan.OpNot, "The opposite.", takes(anyKind).gives(plan.Bool).binds(onConditions))
}

func onConditions(e *plan.Expr) (_ *plan.Expr, err error) {
	for i, a := range e.Args {
		if e.Args[i], err = condition(a); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func condition(e *plan.Expr) (*plan.Expr, error) {
	if err := checkCast(e.Type, boolean); err != nil {
		return nil, err
	}
	return coerce(e, boolean), nil
}

// orderable is the type in which two types are compared. Unlike CommonType, it never gives up a decimal's scale.
func orderable(a, b plan.Type) (plan.Type, bool) {
	if a.Kind == plan.Decimal && b.Kind == plan.Decimal {
		whole, scale := coveringDigits(a, b)
		return cappedDecimal(whole+scale, scale), true
	}
	return CommonType(a, b)
}

// equatable is orderable, but also casts a string to anything and a boolean to any number.
func equatable(a, b plan.Type) (plan.Type, bool) {
	if t, ok := orderable(a, b); ok {
		return t, true
	}
	if a.IsNested() && b.IsNested() {
		return commonNested(a, b, equatable)
	}
	gives := func(from, to plan.Type) bool {
		return (from.Kind == plan.String || from.Kind == plan.JSON) && to.Kind != plan.Opaque || from.Kind == plan.Bool && to.IsNumber()
	}
	if gives(a, b) {
		return b, true
	}
	return a, gives(b, a)
}

func comparison(common func(a, b plan.Type) (plan.Type, bool)) func(*plan.Expr) (*plan.Expr, error) {
	return func(e *plan.Expr) (*plan.Expr, error) {
		t, err := meet(e.Args, common, "compare")
		if err != nil {
			return nil, err
		}
		if own, ok := typeBesideLiterals(e.Args); ok {
			t = own
		}
		if t.Kind == plan.Null {
			t = integer
		}
		for i, a := range e.Args {
			e.Args[i] = OrderKey(coerce(a, t))
		}
		return e, nil
	}
}

// typeBesideLiterals is the type of the one argument that is no literal, if it holds all the others exactly. Comparing
// in that type leaves a column bare, where statistics can be applied to it.
func typeBesideLiterals(args []*plan.Expr) (plan.Type, bool) {
	subject := args[0]
	if isLiteral(subject) {
		subject = args[1]
	}
	for _, a := range args {
		if _, ok := exactlyAs(a, subject.Type); !ok && a != subject {
			return plan.Type{}, false
		}
	}
	return subject.Type, true
}

// OrderKey is what to sort, group or join by in place of e. It is e itself for every type but INTERVAL, where
// different values may be equal and the integers that hold them are in no useful order.
func OrderKey(e *plan.Expr) *plan.Expr {
	if e.Type.Kind != plan.Interval {
		return e
	}
	return plan.Call(intervalLength, hugeint, e)
}
