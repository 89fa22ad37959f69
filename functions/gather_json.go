package functions

import "github.com/gqe/gqe/plan"

func init() {
	aggregates.declare("json_group_array", "The values as a JSON array.", takes(anyKind).gives(plan.JSON).binds(lastAsJSON)).
		follows(func(r rows) *plan.Expr { return r.enclosed("[", jsonOrNull(r.Args[0]), "]") }).needsList = hasOrder
	aggregates.declare("json_group_object", "The keys, which must not be NULL, and values as a JSON object.",
		takes(anyKind, anyKind).gives(plan.JSON).binds(lastAsJSON)).follows(func(r rows) *plan.Expr {
		key := failing(isNull(r.Args[0]), "a key of json_group_object is NULL; leave out such rows", r.Args[0])
		return r.enclosed("{", applied("concat", applied("to_json", key), plan.StringLit(":"), jsonOrNull(r.Args[1])), "}")
	}).needsList = hasOrder
}

// lastAsJSON also makes text of the first argument, if that is another.
func lastAsJSON(e *plan.Expr) (_ *plan.Expr, err error) {
	last := len(e.Args) - 1
	if e.Args[last], err = bindCall("to_json", e.Args[last:], 0); err == nil && last > 0 {
		e.Args[0], err = BindCast(e.Args[0], varchar, 0)
	}
	return e, err
}

func jsonOrNull(value *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCoalesce, varchar, plan.Cast(value, varchar), plan.StringLit("null"))
}

// enclosed is the pieces of JSON, with commas between them, in brackets.
func (r rows) enclosed(open string, piece *plan.Expr, shut string) *plan.Expr {
	r.Args = []*plan.Expr{piece, plan.StringLit(",")}
	return plan.Cast(applied("||", applied("||", plan.StringLit(open), stringAgg(r)), plan.StringLit(shut)), r.Col.Type)
}
