package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
)

func (r *reader) ifThen(e *pb.Expression_IfThen, fields []plan.Column) *plan.Expr {
	var subject *plan.Expr
	var conditions, results []*plan.Expr
	for i, clause := range e.Ifs {
		mark := r.pushAt("ifs", i)
		switch {
		case i == 0 && clause.Then == nil && r.producer.dataFusion: // its way to write CASE x WHEN ...
			subject = r.expr("if", clause.If, fields)
			r.pop(mark)
			continue
		case subject != nil:
			conditions = append(conditions, r.bind(plan.OpEq, subject, r.expr("if", clause.If, fields)))
		default:
			conditions = append(conditions, r.condition("if", clause.If, fields))
		}
		results = append(results, r.expr("then", clause.Then, fields))
		r.pop(mark)
	}
	return r.choose(conditions, results, e.Else, fields)
}

func (r *reader) switchOn(e *pb.Expression_SwitchExpression, fields []plan.Column) *plan.Expr {
	subject := r.expr("match", e.Match, fields)
	var conditions, results []*plan.Expr
	for i, clause := range e.Ifs {
		mark := r.pushAt("ifs", i)
		conditions = append(conditions, r.bind(plan.OpEq, subject, r.literal(clause.If)))
		results = append(results, r.expr("then", clause.Then, fields))
		r.pop(mark)
	}
	return r.choose(conditions, results, e.Else, fields)
}

func (r *reader) choose(conditions, results []*plan.Expr, otherwise *pb.Expression, fields []plan.Column) *plan.Expr {
	if len(conditions) == 0 {
		r.fail("the expression has no if clause")
	}
	last := plan.NullOf(plan.Of(plan.Null))
	if otherwise != nil {
		last = r.expr("else", otherwise, fields)
	}
	results = r.unify(append(results, last))
	var args []*plan.Expr
	for i, condition := range conditions {
		args = append(args, condition, results[i])
	}
	return plan.Call(plan.OpCase, results[0].Type, append(args, results[len(conditions)])...)
}

func (r *reader) in(value *plan.Expr, options []*plan.Expr) *plan.Expr {
	if len(options) == 0 {
		return plan.BoolLit(false)
	}
	return r.bind(plan.OpIn, append([]*plan.Expr{value}, options...)...)
}

func (r *reader) rowIn(e *pb.Expression_MultiOrList, fields []plan.Column) *plan.Expr {
	values := r.exprs("value", e.Value, fields)
	var matches []*plan.Expr
	for i, option := range e.Options {
		mark := r.pushAt("options", i)
		if len(option.Fields) != len(values) {
			r.fail("the option has %d fields for %d values", len(option.Fields), len(values))
		}
		terms := r.exprs("fields", option.Fields, fields)
		for j, term := range terms {
			terms[j] = r.bind(plan.OpEq, values[j], term)
		}
		matches = append(matches, r.connect(plan.OpAnd, terms))
		r.pop(mark)
	}
	return r.connect(plan.OpOr, matches)
}

// connect is AND or OR of any number of terms.
func (r *reader) connect(op string, terms []*plan.Expr) *plan.Expr {
	switch len(terms) {
	case 0:
		return plan.BoolLit(op == plan.OpAnd)
	case 1:
		return r.convert(terms[0], boolean)
	}
	return r.bind(op, terms...)
}
