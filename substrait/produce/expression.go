package produce

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// value is an expression as written, with the type that Substrait's rules give it.
type value struct {
	rex      *pb.Expression
	typ      plan.Type
	nullable bool
}

func rexes(values []value) []*pb.Expression {
	return message.Map(values, func(v value) *pb.Expression { return v.rex })
}

func anyNullable(values []value) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v.nullable })
}

func isLiteral(e *plan.Expr) bool { return e.Kind == plan.ExprLiteral }

func (w *writer) expr(e *plan.Expr) value {
	if w.evaluate != nil {
		e = e.Rewrite(w.fold)
	}
	return w.term(e)
}

// fold leaves alone a constant that fails, since no row may reach it.
func (w *writer) fold(e *plan.Expr) *plan.Expr {
	if e.Kind != plan.ExprCall && e.Kind != plan.ExprCast || slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return !isLiteral(a) }) {
		return e
	}
	if e.Is(plan.OpRandom) || functions.InLambda(e) {
		return e
	}
	if v, err := w.evaluate(e); err == nil {
		return plan.Lit(e.Type, v)
	}
	return e
}

func (w *writer) term(e *plan.Expr) value {
	switch {
	case e.Kind == plan.ExprColumn:
		return w.column(e)
	case isLiteral(e):
		w.noteConstant(e.Type, e.Value)
		return value{w.Literal(e.Type, e.Value), w.Written(e.Type), e.Value.Null}
	case e.Kind == plan.ExprCast:
		// Floats round otherwise to an integer than to a decimal, and text is read otherwise.
		w.NeedsHuge = w.NeedsHuge || e.Type.Kind == plan.Int128 && !e.Args[0].Type.IsExact()
		return w.cast(w.term(e.Args[0]), e.Type)
	case e.Kind == plan.ExprSubquery:
		return w.subquery(e)
	case e.Is(plan.OpTry) && isPlainCast(e.Args[0]):
		w.NeedsHuge = w.NeedsHuge || e.Type.Kind == plan.Int128
		cast := message.Cast(w.term(e.Args[0].Args[0]).rex, w.Type(e.Type))
		cast.GetCast().FailureBehavior = pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL
		return value{cast, e.Type, true}
	case e.Is(plan.OpCase):
		return w.choice(e)
	case e.Is(plan.OpIn):
		args := message.Map(e.Args, w.term)
		for _, a := range args { // the options must have the value's very type
			if literal := a.rex.GetLiteral(); literal != nil && literal.GetNull() == nil {
				literal.Nullable = anyNullable(args)
			}
		}
		list := &pb.Expression_SingularOrList{Value: args[0].rex, Options: rexes(args[1:])}
		return value{&pb.Expression{RexType: &pb.Expression_SingularOrList_{SingularOrList: list}}, e.Type, anyNullable(args)}
	}
	return w.call(e)
}

// isPlainCast reports whether e is a cast that fails as a whole, of something that cannot fail.
func isPlainCast(e *plan.Expr) bool {
	return e.Kind == plan.ExprCast && !e.Type.IsNested() && len(e.Args[0].Args) == 0 && e.Args[0].Subquery == nil
}

func (w *writer) sorts(keys []plan.SortKey) []*pb.SortField {
	return message.Map(keys, func(k plan.SortKey) *pb.SortField { return message.SortField(k, w.expr(k.Expr).rex) })
}

func (w *writer) noteConstant(t plan.Type, v plan.Value) {
	w.NeedsHuge = w.NeedsHuge || t.Kind == plan.Int128 && !plan.DecimalOf(plan.MaxPrecision, 0).Range().Has(v.Int)
}

func (w *writer) column(e *plan.Expr) value {
	for depth, scope := range slices.Backward(w.scopes) {
		if i := indexOf(scope, e.Column); i >= 0 {
			return value{message.Field(i, w.stepsOut(depth)), w.Written(e.Type), !w.required[e.Column]}
		}
	}
	w.Fail(fault.At(fault.Unsupported, e.Pos, "Substrait has no way to refer to the column %q from here", e.Name))
	return value{typ: e.Type}
}

// stepsOut counts the subqueries between the innermost scope and another. Inputs are written before their reader's
// scope opens, so each scope but the last belongs to a relation whose subquery is being written.
func (w *writer) stepsOut(depth int) int { return len(w.scopes) - 1 - depth }

func (w *writer) cast(v value, to plan.Type) value {
	if to = w.Written(to); v.typ == to {
		return v
	}
	return value{message.Cast(v.rex, w.TypeOf(to, v.nullable)), to, v.nullable}
}

func (w *writer) choice(e *plan.Expr) value {
	args := message.Map(e.Args, w.term)
	last := args[len(args)-1]
	choice, nullable := &pb.Expression_IfThen{Else: last.rex}, last.nullable
	for i := 0; i+1 < len(args); i += 2 {
		choice.Ifs = append(choice.Ifs, &pb.Expression_IfThen_IfClause{If: args[i].rex, Then: args[i+1].rex})
		nullable = nullable || args[i+1].nullable
	}
	return value{&pb.Expression{RexType: &pb.Expression_IfThen_{IfThen: choice}}, last.typ, nullable}
}

func (w *writer) subquery(e *plan.Expr) value {
	sub, root := &pb.Expression_Subquery{}, e.Subquery.Root
	needles, outside := rexes(message.Map(e.Args, w.term)), w.correlated
	w.correlated = append(w.outerTables(root), outside...)
	defer func() { w.correlated = outside }()
	switch e.Subquery.Kind {
	case plan.SubqueryScalar:
		sub.SubqueryType = &pb.Expression_Subquery_Scalar_{Scalar: &pb.Expression_Subquery_Scalar{Input: w.node(root)}}
	case plan.SubqueryIn:
		sub.SubqueryType = &pb.Expression_Subquery_InPredicate_{InPredicate: &pb.Expression_Subquery_InPredicate{Needles: needles, Haystack: w.node(root)}}
	case plan.SubqueryExists:
		// Its columns are never computed, and the NULL that stands for * is of no standard type.
		if p, ok := root.(*plan.Project); ok {
			root = p.Input
		}
		sub.SubqueryType = &pb.Expression_Subquery_SetPredicate_{SetPredicate: &pb.Expression_Subquery_SetPredicate{
			PredicateOp: pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS, Tuples: w.node(root),
		}}
	}
	return value{&pb.Expression{RexType: &pb.Expression_Subquery_{Subquery: sub}}, w.Written(e.Type), e.Subquery.Kind != plan.SubqueryExists}
}

// outerTables lists the origins of the columns that a subquery reads from the query just outside it.
func (w *writer) outerTables(subquery plan.Node) (tables []plan.Table) {
	scope := w.scopes[len(w.scopes)-1]
	visit(subquery, func(n plan.Node) {
		for _, e := range n.Exprs() {
			(*e).Walk(func(e *plan.Expr) bool {
				if table := w.origins[e.Column]; table != nil && indexOf(scope, e.Column) >= 0 {
					tables = append(tables, table)
				}
				return true
			})
		}
	})
	return tables
}
