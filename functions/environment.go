package functions

import "github.com/gqe/gqe/plan"

const environment topic = "Checks and names"

// raise fails the rows for which its second argument is true.
var raise = try2("raise", "special.cuh", "the query called error()", func(_ *Call, _ string, fails bool) (bool, error) {
	return check(false, !fails)
})

func init() {
	environment.declare("error", "Fails the query with a message, if a row reaches it. On the GPU only a constant message is shown.",
		takes(plan.String).gives(plan.Null).expands(func(e *plan.Expr) *plan.Expr {
			if isLiteral(e.Args[0]) && e.Args[0].Value.Str != "" {
				return plan.Call(plan.OpFail, e.Type, e.Args[0])
			}
			// No row reaches this failure, but it needs the kernel's result, which keeps the kernel from being dropped.
			failure := plan.Call(plan.OpFail, e.Type, plan.StringLit(raise.Fault))
			return when(raise.of(boolean, e.Args[0], plan.BoolLit(true)), failure, plan.NullOf(e.Type))
		}))
	two := takes(anyKind, anyKind)
	environment.declare("cast_to_type", "The first argument, cast to the type of the second.", two.binds(func(e *plan.Expr) (*plan.Expr, error) {
		return BindCast(e.Args[0], e.Args[1].Type, 0)
	}))
	environment.declare("can_cast_implicitly", "Whether the first argument's type takes the second's without a cast.",
		two.becomes(func(e *plan.Expr) *plan.Expr {
			from, to := e.Args[0].Type, e.Args[1].Type
			common, ok := CommonType(from, to)
			return plan.BoolLit(ok && common == to && from.Kind != plan.Bool || from == to || !to.IsNested() && widens(from, to.Kind))
		}))
	for names, value := range map[string]string{
		"current_database, current_catalog": "memory", "current_schema": "main", "current_user, current_role, session_user, user": "gqe",
	} {
		environment.declare(names, "Always `'"+value+"'`.", takes().gives(plan.String).becomes(func(*plan.Expr) *plan.Expr {
			return plan.StringLit(value)
		}))
	}
}
