package functions

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

const conditionals topic = "Conditionals"

func init() {
	three, list := takes(anyKind, anyKind, anyKind), takes(anyKind).orMore()
	conditionals.declare(plan.OpCase, "The result after the first condition that holds, or else the last argument.",
		three.orMore().binds(bindCase))
	conditionals.declare("if", "The second argument if the first holds, or else the third.", three.binds(bindCase))
	conditionals.declare(plan.OpCoalesce+", ifnull", "The first argument that is not NULL.", list.binds(unified))
	conditionals.declare("nullif", "NULL if the arguments are equal, or else the first.", takes(anyKind, anyKind).binds(bindNullIf))
	conditionals.declare("greatest", "The largest argument that is not NULL.", list.binds(unified).expands(extreme(plan.OpGe)))
	conditionals.declare("least", "The smallest argument that is not NULL.", list.binds(unified).expands(extreme(plan.OpLe)))
}

func bindCase(e *plan.Expr) (*plan.Expr, error) {
	args, last := e.Args, len(e.Args)-1
	if last%2 != 0 {
		return nil, fault.New(fault.Query, "case takes pairs of a condition and a result, and then one more result")
	}
	results := []*plan.Expr{args[last]} // DuckDB starts from the ELSE
	for i := 1; i < last; i += 2 {
		results = append(results, args[i])
	}
	t, err := meet(results, CommonType, "mix")
	if err != nil {
		return nil, err
	}
	for i, a := range args {
		if i%2 == 1 || i == last {
			args[i] = coerce(a, t)
		} else if args[i], err = condition(a); err != nil {
			return nil, err
		}
	}
	return plan.Call(plan.OpCase, t, args...), nil
}

// unified casts a call's arguments to their common type, which is also its result's.
func unified(e *plan.Expr) (*plan.Expr, error) {
	t, err := meet(e.Args, CommonType, "mix")
	if err != nil {
		return nil, err
	}
	if len(e.Args) == 1 {
		return e.Args[0], nil
	}
	return plan.Call(e.Name, t, coerceAll(e.Args, t)...), nil
}

func bindNullIf(e *plan.Expr) (*plan.Expr, error) {
	value := e.Args[0]
	equal, err := comparison(equatable)(test(plan.OpEq, e.Args...))
	return when(equal, plan.NullOf(value.Type), value), err
}

func extreme(beats string) expansion {
	return func(e *plan.Expr) *plan.Expr {
		if e.Type.Kind == plan.Null {
			return e.Args[0]
		}
		return pairwise(e.Args, func(a, b *plan.Expr) *plan.Expr {
			return when(test(plan.OpOr, isNull(b), test(beats, OrderKey(a), OrderKey(b))), a, b)
		})
	}
}
