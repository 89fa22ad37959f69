package functions

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file is the vocabulary that expansions are written in.

var (
	boolean   = plan.Of(plan.Bool)
	integer   = plan.Of(plan.Int32)
	bigint    = plan.Of(plan.Int64)
	hugeint   = plan.Of(plan.Int128)
	double    = plan.Of(plan.Float64)
	varchar   = plan.Of(plan.String)
	date      = plan.Of(plan.Date)
	timestamp = plan.Of(plan.Timestamp)
	interval  = plan.Of(plan.Interval)
)

// of applies k, whose result is known to lie in t.
func (k *Kernel) of(t plan.Type, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.ExprKernel, Type: t, Name: k.Name, Args: args}
}

// narrowest picks between a kernel's forms for 64 and for 128 bits.
func narrowest(t plan.Type, for64, for128 *Kernel) *Kernel {
	if t.Range().Within(wide.Range64) {
		return for64
	}
	return for128
}

// held is the constant of type t that the integer v holds.
func held(t plan.Type, v wide.Int) *plan.Expr { return plan.Lit(t, plan.Value{Int: v}) }

// num is a BIGINT constant.
func num(v int64) *plan.Expr { return plan.IntLit(v) }

// float is a DOUBLE constant.
func float(v float64) *plan.Expr { return plan.Lit(double, plan.Value{Float: v}) }

// zero is 0 of any number type.
func zero(t plan.Type) *plan.Expr { return plan.Lit(t, plan.Value{}) }

// intLiteral is the value of a constant that fits an int64.
func intLiteral(e *plan.Expr) (int64, bool) {
	return e.Value.Int.Int64(), isLiteral(e) && e.Type.HeldAsInteger() && e.Value.Int.IsInt64()
}

func retype(e *plan.Expr, t plan.Type) *plan.Expr {
	if e.Type == t {
		return e
	}
	return plan.Call(Retype, t, e)
}

// arithmetic has the type DOUBLE on doubles. On anything held as an integer it has the type BIGINT, unless an argument
// may need more.
func arithmetic(op string, a, b *plan.Expr) *plan.Expr {
	switch {
	case a.Type.IsFloat():
		return plan.Call(op, a.Type, a, b)
	case a.Type.Range().Union(b.Type.Range()).Within(wide.Range64):
		return plan.Call(op, bigint, a, b)
	}
	return plan.Call(op, hugeint, a, b)
}

func plus(a, b *plan.Expr) *plan.Expr  { return arithmetic(plan.OpAdd, a, b) }
func minus(a, b *plan.Expr) *plan.Expr { return arithmetic(plan.OpSub, a, b) }
func times(a, b *plan.Expr) *plan.Expr { return arithmetic(plan.OpMul, a, b) }
func quo(a, b *plan.Expr) *plan.Expr   { return arithmetic(plan.OpQuo, a, b) }
func rem(a, b *plan.Expr) *plan.Expr   { return arithmetic(plan.OpRem, a, b) }
func ratio(a, b *plan.Expr) *plan.Expr { return arithmetic(plan.OpDiv, a, b) }

func test(op string, args ...*plan.Expr) *plan.Expr { return plan.Call(op, boolean, args...) }
func not(e *plan.Expr) *plan.Expr                   { return test(plan.OpNot, e) }
func isNull(e *plan.Expr) *plan.Expr                { return test(plan.OpIsNull, e) }

// versusZero compares a number with 0.
func versusZero(op string, e *plan.Expr) *plan.Expr { return test(op, e, zero(e.Type)) }

// oneIf is 1 where the condition holds, and 0 where it does not.
func oneIf(condition *plan.Expr) *plan.Expr { return plan.Cast(condition, bigint) }

func when(condition, then, otherwise *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpCase, then.Type, condition, then, otherwise)
}

// pairwise combines exprs in order, as a balanced tree, so that a long list does not make a deep expression.
func pairwise(exprs []*plan.Expr, combine func(a, b *plan.Expr) *plan.Expr) *plan.Expr {
	if len(exprs) == 1 {
		return exprs[0]
	}
	half := len(exprs) / 2
	return combine(pairwise(exprs[:half], combine), pairwise(exprs[half:], combine))
}

// firstArgument is the expansion of a call that changes nothing.
func firstArgument(e *plan.Expr) *plan.Expr { return e.Args[0] }
