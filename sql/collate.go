package sql

import (
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// A collation is no part of a type here, so COLLATE NOCASE counts only directly where values are compared or sorted.

// collating are the operators whose operands may have it.
var collating = []string{"=", "!=", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM", "~~", "!~~"}

// uncollated is e without its COLLATE NOCASE, and whether it had one.
func uncollated(e syntax.Expr) (syntax.Expr, bool) {
	if u, ok := e.(*syntax.Unary); ok && u.Op == syntax.NoCase {
		return u.Arg, true
	}
	return e, false
}

// compared binds operands that are compared with each other: in lower case, if any has COLLATE NOCASE.
func (b *binder) compared(s scope, operands ...syntax.Expr) []*plan.Expr {
	caseless := false
	values := mapped(operands, func(e syntax.Expr) *plan.Expr {
		e, has := uncollated(e)
		caseless = caseless || has
		return b.expr(e, s)
	})
	if !caseless {
		return values
	}
	for i, e := range operands {
		values[i] = withoutCase(values[i], e)
	}
	return values
}

func withoutCase(value *plan.Expr, at syntax.Node) *plan.Expr {
	if !slices.Contains([]plan.Kind{plan.String, plan.Null}, value.Type.Kind) {
		fail(at.Pos(), "COLLATE is for VARCHAR, not %s; add a cast", value.Type)
	}
	return call("lower", at.Pos(), value)
}
