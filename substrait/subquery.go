package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

func (r *reader) subquery(s *pb.Expression_Subquery, fields []plan.Column) *plan.Expr {
	within := func(field string, rel *pb.Rel, width int) relation {
		r.outer = append(r.outer, fields)
		in := r.relation(field, rel)
		r.outer = r.outer[:len(r.outer)-1]
		if width >= 0 && len(in.fields) != width {
			r.fail("the subquery gives %d fields where %d are needed", len(in.fields), width)
		}
		return in
	}
	name, inner := variant(s)
	if inner == nil {
		r.fail("the subquery is missing")
	}
	defer r.pop(r.push(name))
	switch s := inner.(type) {
	case *pb.Expression_Subquery_Scalar:
		return scalarOf(r.exactly(within("input", s.Input, 1)))
	case *pb.Expression_Subquery_InPredicate:
		if len(s.Needles) == 0 {
			r.fail("the predicate has no needles")
		}
		return r.among(r.exprs("needles", s.Needles, fields), within("haystack", s.Haystack, len(s.Needles)))
	case *pb.Expression_Subquery_SetPredicate:
		if s.PredicateOp != pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS {
			r.refuse("%s is not supported", s.PredicateOp)
		}
		rows := &plan.Subquery{Kind: plan.SubqueryExists, Root: within("tuples", s.Tuples, -1).node}
		return &plan.Expr{Kind: plan.ExprSubquery, Type: boolean, Subquery: rows}
	case *pb.Expression_Subquery_SetComparison:
		return r.quantified(s, r.expr("left", s.Left, fields), within("right", s.Right, 1))
	}
	r.refuse("the subquery %s is not supported", name)
	return nil
}

func scalarOf(root plan.Node) *plan.Expr {
	return &plan.Expr{Kind: plan.ExprSubquery, Type: root.Columns()[0].Type, Subquery: &plan.Subquery{Kind: plan.SubqueryScalar, Root: root}}
}

func (r *reader) among(needles []*plan.Expr, haystack relation) *plan.Expr {
	rows := &plan.Project{Input: haystack.node}
	for i, field := range haystack.fields {
		pair := r.bind(plan.OpLt, needles[i], r.use(field)).Args // in the type that they are compared in
		needles[i] = pair[0]
		relational.Add(r.out, rows, field.Name, pair[1])
	}
	return &plan.Expr{Kind: plan.ExprSubquery, Type: boolean, Args: needles, Subquery: &plan.Subquery{Kind: plan.SubqueryIn, Root: rows}}
}

// comparisons has each operator and its opposite.
var comparisons = map[pb.Expression_Subquery_SetComparison_ComparisonOp][2]string{
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_EQ: {plan.OpEq, plan.OpNe},
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_NE: {plan.OpNe, plan.OpEq},
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_LT: {plan.OpLt, plan.OpGe},
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_GT: {plan.OpGt, plan.OpLe},
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_LE: {plan.OpLe, plan.OpGt},
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_GE: {plan.OpGe, plan.OpLt},
}

func (r *reader) quantified(s *pb.Expression_Subquery_SetComparison, left *plan.Expr, rows relation) *plan.Expr {
	ops, ok := comparisons[s.ComparisonOp]
	if !ok || s.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_UNSPECIFIED {
		r.fail("a set comparison needs a comparison and a reduction")
	}
	if s.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ALL {
		return r.bind(plan.OpNot, r.anyRow(rows.node, r.bind(ops[1], left, r.use(rows.fields[0]))))
	}
	return r.anyRow(rows.node, r.bind(ops[0], left, r.use(rows.fields[0])))
}

// anyRow is the OR of a condition over all rows: NULL if it is true for none and NULL for some.
func (r *reader) anyRow(rows plan.Node, condition *plan.Expr) *plan.Expr {
	if condition.Is(plan.OpEq) {
		for i, side := range condition.Args {
			if other := condition.Args[1-i]; readsOnly(side, rows, true) && readsOnly(other, rows, false) {
				values := &plan.Project{Input: rows}
				relational.Add(r.out, values, "value", side)
				return r.among([]*plan.Expr{other}, whole(values))
			}
		}
	}
	// False, NULL and true rank as 0, 1 and 2.
	rank := r.bind(plan.OpCoalesce, r.bind(plan.OpMul, r.convert(condition, bigint), plan.IntLit(2)), plan.IntLit(1))
	highest := plan.Agg{Col: r.out.NewColumn("rank", bigint), Func: plan.AggMax, Args: []*plan.Expr{rank}}
	verdict := &plan.Project{Input: &plan.Aggregate{Input: rows, Aggs: []plan.Agg{highest}}}
	known := r.bind("nullif", r.bind(plan.OpCoalesce, plan.Ref(highest.Col), plan.IntLit(0)), plan.IntLit(1))
	relational.Add(r.out, verdict, "any", r.bind(plan.OpEq, known, plan.IntLit(2)))
	return scalarOf(verdict)
}

// readsOnly reports whether e has no subquery, and its columns are all among those of rows, or all not.
func readsOnly(e *plan.Expr, rows plan.Node, among bool) bool {
	if e.Kind == plan.ExprColumn {
		return among == slices.ContainsFunc(rows.Columns(), func(c plan.Column) bool { return c.ID == e.Column })
	}
	return e.Kind != plan.ExprSubquery && !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return !readsOnly(arg, rows, among) })
}
