package sql

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Parameters names the statement's parameters: "1", "2" and so on, or else names in lower case, in the order of first use.
func (s Statement) Parameters() []string { return s.tree.Parameters }

// Pos is where the statement starts in its script.
func (s Statement) Pos() fault.Pos { return s.tree.Pos() }

// parameter binds a parameter as the literal that it stands for. Kernels take constants as arguments, so planning again for
// each value compiles nothing new.
func (b *binder) parameter(e *syntax.Parameter) *plan.Expr {
	if e.Index >= len(b.env.Arguments) {
		fail(e.Pos(), "the parameter $%s has no value; give one with the query", e.Name)
	}
	if b.env.Expect != nil {
		if b.parameters == nil {
			b.parameters = map[fault.Pos]int{}
		}
		b.parameters[e.Pos()] = e.Index
	}
	argument := b.env.Arguments[e.Index]
	return plan.Lit(argument.Type, argument.Value).At(e.Pos())
}

// expect reports the types that e has given to the parameters among its operands. Forms such as BETWEEN put them a level down.
func (b *binder) expect(e *plan.Expr, depth int) {
	if len(b.parameters) == 0 {
		return
	}
	operand := e
	if e.Kind == plan.ExprCast {
		operand = e.Args[0]
	}
	if i, ok := b.parameters[operand.Pos]; ok && operand.Kind == plan.ExprLiteral && e.Type.Kind != plan.Null {
		b.env.Expect(i, e.Type)
		return
	}
	if depth > 0 {
		for _, arg := range e.Args {
			b.expect(arg, depth-1)
		}
	}
}
