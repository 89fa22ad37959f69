package substrait

import (
	"unicode/utf8"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

func (r *reader) expr(field string, e *pb.Expression, fields []plan.Column) *plan.Expr {
	return r.exprAt(field, single, e, fields)
}

func (r *reader) exprs(field string, list []*pb.Expression, fields []plan.Column) []*plan.Expr {
	out := make([]*plan.Expr, len(list))
	for i, e := range list {
		out[i] = r.exprAt(field, i, e, fields)
	}
	return out
}

func (r *reader) exprAt(field string, index int, e *pb.Expression, fields []plan.Column) (out *plan.Expr) {
	defer r.ascend(r.descend(field, index))
	name, inner := variant(e)
	if name == "" {
		r.fail("the expression is missing")
	}
	r.push(name)
	room := r.room
	switch e := inner.(type) {
	case *pb.Expression_Literal:
		return r.literal(e)
	case *pb.Expression_FieldReference:
		return r.field(e, fields)
	case *pb.DynamicParameter:
		return r.parameter(e)
	case *pb.Expression_ScalarFunction:
		out = r.call(e, fields, perRow).result()
	case *pb.Expression_Cast:
		out = r.cast(e, fields)
	case *pb.Expression_IfThen:
		out = r.ifThen(e, fields)
	case *pb.Expression_SwitchExpression:
		out = r.switchOn(e, fields)
	case *pb.Expression_SingularOrList:
		out = r.in(r.expr("value", e.Value, fields), r.exprs("options", e.Options, fields))
	case *pb.Expression_MultiOrList:
		out = r.rowIn(e, fields)
	case *pb.Expression_Subquery:
		out = r.subquery(e, fields)
		if len(r.lambdas) > 0 && (functions.InLambda(out) || e.GetSetComparison() != nil) {
			r.refuse("a subquery that compares with a lambda's parameter is not supported")
		}
		r.sizes[out] = max(1, room-r.room)
	case *pb.Expression_WindowFunction:
		out = r.windowExpression(e, fields)
	case *pb.Expression_Nested:
		out = r.nested(e, fields)
	case *pb.Expression_Lambda:
		r.fail("a lambda can be only an argument of a function that takes one")
	default:
		r.refuse("the expression %s is not supported", name)
	}
	r.spend(max(0, r.sizes.Of(out)-(room-r.room)))
	return out
}

func (r *reader) condition(field string, e *pb.Expression, fields []plan.Column) *plan.Expr {
	out := r.expr(field, e, fields)
	defer r.pop(r.push(field))
	return r.asCondition(out)
}

func (r *reader) asCondition(e *plan.Expr) *plan.Expr {
	if !converts(e.Type, boolean) {
		r.fail("a condition must be a boolean, not %s", e.Type)
	}
	return r.convert(e, boolean)
}

func (r *reader) field(ref *pb.Expression_FieldReference, fields []plan.Column) *plan.Expr {
	segment := ref.GetDirectReference().GetStructField()
	switch lambda := ref.GetLambdaParameterReference(); {
	case ref.GetExpression() != nil && ref.GetDirectReference() != nil:
		return r.part(r.expr("expression", ref.GetExpression(), fields), ref.GetDirectReference())
	case segment == nil:
		r.refuse("only a direct reference that starts at a field is supported")
	case lambda != nil:
		return r.part(r.lambdaParameter(lambda.StepsOut, segment.Field), segment.Child)
	}
	if outer := ref.GetOuterReference(); outer != nil {
		if outer.StepsOut < 1 || int(outer.StepsOut) > len(r.outer) {
			r.fail("the reference goes %d steps out, from within %d subqueries", outer.StepsOut, len(r.outer))
		}
		fields = r.outer[len(r.outer)-int(outer.StepsOut)]
	}
	return r.part(r.fieldAt(fields, segment.Field), segment.Child)
}

func (r *reader) parameter(p *pb.DynamicParameter) *plan.Expr {
	for _, binding := range r.plan.ParameterBindings {
		if binding.ParameterAnchor == p.ParameterReference {
			value, t := r.literal(binding.Value), r.typeOf("type", p.Type)
			if !converts(value.Type, t) {
				r.fail("the parameter %d is %s, but is bound to a %s", p.ParameterReference, t, value.Type)
			}
			return r.convert(value, t)
		}
	}
	r.fail("the parameter %d has no value; add one to parameterBindings", p.ParameterReference)
	return nil
}

// bind applies one of gqe's own operators or functions.
func (r *reader) bind(name string, args ...*plan.Expr) *plan.Expr {
	e, err := functions.Bind(name, args, 0)
	r.check(err)
	return e
}

// convert casts e. An integer constant that fits stays a constant, as some functions need.
func (r *reader) convert(e *plan.Expr, t plan.Type) *plan.Expr {
	if e.Type == t {
		return e
	}
	if e.Kind == plan.ExprLiteral && e.Type.IsExact() && t.IsExact() && e.Type.Scale == t.Scale && t.Range().Has(e.Value.Int) {
		return plan.Lit(t, e.Value)
	}
	out, err := functions.BindCast(e, t, 0)
	r.check(err)
	return out
}

// unify casts values to one type. Unlike in SQL, a literal's own type counts.
func (r *reader) unify(values []*plan.Expr) []*plan.Expr {
	t := plan.Of(plan.Null)
	for _, v := range values {
		common, ok := functions.CommonType(t, v.Type)
		if !ok {
			r.fail("cannot mix values of types %s and %s", t, v.Type)
		}
		t = common
	}
	return r.convertAll(values, t)
}

func (r *reader) convertAll(values []*plan.Expr, t plan.Type) []*plan.Expr {
	out := make([]*plan.Expr, len(values))
	for i, v := range values {
		out[i] = r.convert(v, t)
	}
	return out
}

func (r *reader) cast(c *pb.Expression_Cast, fields []plan.Column) *plan.Expr {
	in, t := r.expr("input", c.Input, fields), r.typeOf("type", c.Type)
	out := r.convert(in, t)
	if c.FailureBehavior == pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL && out != in && out.Kind != plan.ExprLiteral {
		var err error
		out, err = functions.BindTryCast(in, t, 0)
		r.check(err)
	}
	target := r.unaliased(c.Type)
	if length := int64(target.GetVarchar().GetLength()) + int64(target.GetFixedChar().GetLength()); length > 0 {
		if out.Kind != plan.ExprLiteral || int64(utf8.RuneCountInString(out.Value.Str)) > length {
			out = r.bind("left", out, plan.IntLit(length))
		}
	}
	if target.GetFixedBinary() != nil {
		r.refuse("a cast to fixedBinary is not supported; cast to binary")
	}
	_, inner := variant(target)
	if p, ok := inner.(interface{ GetPrecision() int32 }); ok && isClock(t) && p.GetPrecision() < microDigits && in.Type != date {
		unit, ok := map[int32]string{0: "second", 3: "millisecond"}[p.GetPrecision()]
		if !ok || t.Kind == plan.Time {
			r.refuse("a cast to %s of precision %d is not supported", t, p.GetPrecision())
		}
		out = r.bind("date_trunc", plan.StringLit(unit), out)
	}
	return out
}

func isClock(t plan.Type) bool { return t.Kind >= plan.Timestamp && t.Kind <= plan.Time }

func when(condition, then, otherwise *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCase, then.Type, condition, then, otherwise)
}

func failing(t plan.Type, message string) *plan.Expr {
	return plan.Call(plan.OpFail, t, plan.StringLit(message))
}

func (r *reader) between(x, low, high *plan.Expr) *plan.Expr {
	return plan.And(r.bind(plan.OpGe, x, low), r.bind(plan.OpLe, x, high))
}
