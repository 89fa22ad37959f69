package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// expr binds an expression that stands in s.
func (b *binder) expr(e syntax.Expr, s scope) *plan.Expr {
	before := b.size
	defer b.height.Leave(b.enter(e))
	if key := s.keyWrittenAs(e); key != nil && b.lambdas.parameters == nil {
		return key.At(e.Pos())
	}
	bound := b.form(e, s)
	b.expect(bound, 2)
	b.reach(before+b.sizes.Of(bound), e.Pos())
	return bound
}

func (b *binder) exprs(list []syntax.Expr, s scope) []*plan.Expr {
	return mapped(list, func(e syntax.Expr) *plan.Expr { return b.expr(e, s) })
}

// condition binds an expression as a BOOLEAN.
func (b *binder) condition(e syntax.Expr, s scope) *plan.Expr {
	return cast(b.expr(e, s), plan.Of(plan.Bool), e.Pos())
}

// form is expr without its bookkeeping.
func (b *binder) form(e syntax.Expr, s scope) *plan.Expr {
	pos := e.Pos()
	switch e := e.(type) {
	case *syntax.Literal:
		return literal(e).At(pos)
	case *syntax.Parameter:
		return b.parameter(e)
	case *syntax.Column:
		return b.column(e, s)
	case *syntax.Unary:
		if e.Op == syntax.NoCase {
			refuse(pos, "COLLATE is not supported except on a whole operand of a comparison, or a term of a SELECT's ORDER BY; use lower()")
		}
		return call(e.Op, pos, b.expr(e.Arg, s))
	case *syntax.Binary:
		return b.binary(e, s)
	case *syntax.Logic:
		return call(e.Op, pos, b.exprs(e.Terms, s)...)
	case *syntax.IsNull:
		return negatedIf(e.Not, call(plan.OpIsNull, pos, b.expr(e.Arg, s)))
	case *syntax.Between:
		args := b.compared(s, e.Arg, e.Low, e.High)
		return plan.And(call(plan.OpGe, pos, args[0], args[1]), call(plan.OpLe, pos, args[0], args[2])).At(pos)
	case *syntax.In:
		return b.inList(e, s)
	case *syntax.Case:
		return b.caseExpr(e, s)
	case *syntax.Cast:
		if rounded := b.castToUnit(e, s, functions.BindCast); rounded != nil {
			return rounded
		}
		if p, ok := e.Arg.(*syntax.Parameter); ok && b.env.Expect != nil {
			b.env.Expect(p.Index, typeNamed(e.Type))
		}
		return must(functions.BindCast(b.expr(e.Arg, s), typeNamed(e.Type), pos))
	case *syntax.Interval:
		return b.form(e.Call(), s)
	case *syntax.Call:
		return b.function(e, s)
	case *syntax.Subquery:
		defer b.outsideLambdas()()
		return b.subquery(e, s)
	case *syntax.Quantified:
		return b.quantified(e, s)
	case *syntax.Position:
		return b.expr(b.columnAt(e, s), s)
	case *syntax.Star:
		if e.Path != nil {
			refuse(pos, "%s inside an expression is not supported; name the columns", syntax.Format(e))
		}
		fail(pos, "* is allowed only as a whole item of SELECT, and in count(*)")
	}
	if bound := b.nestedForm(e, s); bound != nil {
		return bound
	}
	panic(fmt.Sprintf("sql: nothing binds a %T", e))
}

// call applies an operator or a scalar function.
func call(name string, pos fault.Pos, args ...*plan.Expr) *plan.Expr {
	return must(functions.Bind(name, args, pos))
}

// cast converts e if it is not of type t.
func cast(e *plan.Expr, t plan.Type, pos fault.Pos) *plan.Expr {
	if e.Type == t {
		return e
	}
	return must(functions.BindCast(e, t, pos))
}

func negatedIf(not bool, e *plan.Expr) *plan.Expr {
	if not {
		return call(plan.OpNot, e.Pos, e)
	}
	return e
}

func (b *binder) function(e *syntax.Call, s scope) *plan.Expr {
	if e.Over != nil {
		return b.window(e, s)
	}
	if name := syntax.Fold(e.Name); name == "grouping" || name == "grouping_id" {
		return b.groupingBits(e, s)
	}
	if e.Name == "current_setting" {
		return b.currentSetting(e, s)
	}
	if functions.IsAggregate(e.Name) {
		return b.aggregate(e, s)
	}
	if bound := b.expandingCall(e, s); bound != nil {
		return bound
	}
	if bound := b.nestedCall(e, s); bound != nil {
		checkPlain(e)
		return bound
	}
	args := b.exprs(e.Args, s)
	if name := syntax.Fold(e.Name); len(args) > 0 && (name == "date_part" || name == "datepart") {
		args[0] = b.folded(args[0]) // a constant part decides the result's type
	}
	bound, err := functions.Bind(e.Name, args, e.Pos())
	if err != nil {
		// Some functions need a literal, and DuckDB takes any constant for it: round(x, 1 + 1).
		var again error
		if bound, again = functions.Bind(e.Name, mapped(args, b.folded), e.Pos()); again != nil {
			check(err)
		}
	}
	checkPlain(e)
	return bound
}

// folded is e as a literal, if it is a constant that has a value.
func (b *binder) folded(e *plan.Expr) *plan.Expr {
	if e.Kind != plan.ExprLiteral && !varies(e) && !functions.InLambda(e) {
		if v, err := b.env.Evaluate(e); err == nil && !v.Null {
			return plan.Lit(e.Type, v).At(e.Pos)
		}
	}
	return e
}

// checkPlain rejects what only an aggregate's call may have.
func checkPlain(e *syntax.Call) {
	if e.Distinct || e.Filter != nil || e.OrderBy != nil {
		fail(e.Pos(), "%s is not an aggregate, so it takes no DISTINCT, ORDER BY or FILTER", e.Name)
	}
}

func (b *binder) binary(e *syntax.Binary, s scope) *plan.Expr {
	if row, ok := e.Left.(*syntax.Row); ok && (e.Op == "=" || e.Op == "!=") && areRows(e.Right) {
		return negatedIf(e.Op == "!=", b.sameRow(b.exprs(row.Items, s), e.Right, s))
	}
	var args []*plan.Expr
	if slices.Contains(collating, e.Op) {
		args = b.compared(s, e.Left, e.Right)
	} else {
		args = b.exprs([]syntax.Expr{e.Left, e.Right}, s)
	}
	if strings.HasPrefix(e.Op, "!~~") {
		return negatedIf(true, call(e.Op[1:], e.Pos(), args...))
	}
	return call(cmp.Or(jsonOperators[e.Op], b.env.Settings.operator(e.Op)), e.Pos(), args...)
}

var jsonOperators = map[string]string{"->": "json_extract", "->>": "json_extract_string"}

// areRows reports whether each expression is one or more values in brackets.
func areRows(list ...syntax.Expr) bool {
	return !slices.ContainsFunc(list, func(e syntax.Expr) bool {
		row, ok := e.(*syntax.Row)
		return !ok || len(row.Items) == 0
	})
}

// sameRow compares two rows of values. As in DuckDB, a NULL in one equals a NULL in the other.
func (b *binder) sameRow(left []*plan.Expr, other syntax.Expr, s scope) *plan.Expr {
	right := other.(*syntax.Row)
	if len(right.Items) != len(left) {
		fail(right.Pos(), "this row has %s, but is compared with one of %d", counted(len(right.Items), "value"), len(left))
	}
	terms := make([]*plan.Expr, len(left))
	for i, item := range right.Items {
		terms[i] = call(plan.OpSame, item.Pos(), left[i], b.expr(item, s))
	}
	return plan.And(terms...)
}

func (b *binder) inList(e *syntax.In, s scope) *plan.Expr {
	if len(e.List) == 0 {
		b.expr(e.Arg, s)
		return plan.BoolLit(false)
	}
	if !areRows(e.Arg) || !areRows(e.List...) {
		return call(plan.OpIn, e.Pos(), b.compared(s, slices.Concat([]syntax.Expr{e.Arg}, e.List)...)...)
	}
	args := b.operands(e.Arg, s)
	terms := mapped(e.List, func(row syntax.Expr) *plan.Expr { return b.sameRow(args, row, s) })
	if len(terms) == 1 {
		return terms[0]
	} else if packed := packedRows(terms, e.Pos()); packed != nil {
		return packed
	}
	return call(plan.OpOr, e.Pos(), terms...)
}

// packedRows makes one IN over structs of many comparisons of a row with constants, so that it can be looked up and need not be
// tried with each. It is nil unless all convert the row alike, to types whose equal values are packed alike.
func packedRows(comparisons []*plan.Expr, pos fault.Pos) *plan.Expr {
	const few = 32
	if len(comparisons) <= few {
		return nil
	}
	var row []*plan.Expr
	args := []*plan.Expr{nil}
	for _, comparison := range comparisons {
		var left, right []*plan.Expr
		for _, same := range plan.Conjuncts(comparison) {
			if !same.Is(plan.OpSame) || varies(same.Args[1]) || same.Args[0].Type.Kind == plan.Interval {
				return nil
			}
			left, right = append(left, same.Args[0]), append(right, same.Args[1])
		}
		if row == nil {
			row = left
		} else if !slices.EqualFunc(row, left, (*plan.Expr).Equal) {
			return nil
		}
		args = append(args, call("row", pos, right...))
	}
	args[0] = call("row", pos, row...)
	return call(plan.OpIn, pos, args...)
}

// operands binds one value, or each of a row.
func (b *binder) operands(e syntax.Expr, s scope) []*plan.Expr {
	if row, ok := e.(*syntax.Row); ok {
		return b.exprs(row.Items, s)
	}
	return []*plan.Expr{b.expr(e, s)}
}

func (b *binder) caseExpr(e *syntax.Case, s scope) *plan.Expr {
	var operand *plan.Expr
	if e.Operand != nil {
		operand = b.expr(e.Operand, s)
	}
	var args []*plan.Expr
	for i, when := range e.When {
		cond := b.expr(when, s)
		if operand != nil {
			cond = call(plan.OpEq, when.Pos(), operand, cond)
		}
		args = append(args, cond, b.expr(e.Then[i], s))
	}
	return call(plan.OpCase, e.Pos(), append(args, b.expr(e.Else, s))...)
}
