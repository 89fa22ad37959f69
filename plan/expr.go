package plan

import (
	"math"
	"slices"

	"github.com/gqe/gqe/internal/fault"
)

// ExprKind says which fields of an Expr matter.
type ExprKind uint8

// The kinds of expression.
const (
	ExprColumn   ExprKind = iota // Column; Name is for display. In a subquery it may be a column of any enclosing query
	ExprLiteral                  // Value
	ExprCall                     // Name(Args): one of the operators below, or a function that package functions declares
	ExprCast                     // Args[0] as Type
	ExprSubquery                 // Subquery; gone after unnesting
	ExprKernel                   // Name(Args), a functions.Kernel; made only while lowering, never part of a plan
)

// The operators that the engine itself knows. Unless noted, the arguments have one type and a NULL argument gives NULL.
const (
	// OpAdd, OpSub and OpMul work on numbers, and fail if an exact result is outside the call's Type. Exact arguments
	// may differ in type: they are combined as the integers that hold them, so the scales must already agree with Type's.
	OpAdd = "+"
	OpSub = "-"
	OpMul = "*"
	// OpDiv divides floats by the rules of IEEE 754.
	OpDiv = "/"
	// OpQuo and OpRem divide the integers that hold exact numbers, toward zero. A zero divisor gives NULL.
	OpQuo = "//"
	OpRem = "%"

	// In comparisons NaN equals itself and is above every other float, and strings compare by their bytes.
	OpEq = "="
	OpNe = "<>"
	OpLt = "<"
	OpLe = "<="
	OpGt = ">"
	OpGe = ">="
	// OpSame is IS NOT DISTINCT FROM.
	OpSame = "is not distinct from"

	// OpAnd and OpOr take two or more arguments, with three-valued logic.
	OpAnd    = "and"
	OpOr     = "or"
	OpNot    = "not"
	OpIsNull = "is null"
	// OpIn is Args[0] IN (Args[1:]).
	OpIn = "in"
	// OpCase has pairs of condition and result, then the ELSE result. A row fails only in the parts that it reaches.
	OpCase = "case"
	// OpCoalesce is its first argument that is not NULL; a row never fails in a later one.
	OpCoalesce = "coalesce"
	// OpFail has any Type, and fails every row that reaches it with the string literal Args[0].
	OpFail = "fail"
	// OpTry is its argument, or NULL in the rows for which that would fail. Reading a column is no part of it.
	OpTry = "try"
	// OpRandom is 64 random bits as a BIGINT, fresh for each row. Its argument is a literal that tells it from the query's
	// other calls. It must be computed once for a row, however often its result is read.
	OpRandom = "random_bits"
)

// Expr is a typed scalar expression. It is immutable once built.
type Expr struct {
	Kind     ExprKind
	Type     Type
	Name     string
	Args     []*Expr
	Column   ColumnID
	Value    Value
	Subquery *Subquery
	Pos      fault.Pos // where a failure of this expression is reported
}

// SubqueryKind says how a subquery's rows become a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	SubqueryScalar SubqueryKind = iota // its one column; NULL for no rows and an error for several
	SubqueryExists
	SubqueryIn // the expression's Args IN its rows; its columns have the types of the Args
)

// Subquery is a query inside an expression.
type Subquery struct {
	Kind SubqueryKind
	Root Node
}

// Evaluator computes an expression that has no columns or subqueries.
type Evaluator func(*Expr) (Value, error)

// Ref refers to c.
func Ref(c Column) *Expr { return &Expr{Kind: ExprColumn, Type: c.Type, Column: c.ID, Name: c.Name} }

// Lit is the constant v.
func Lit(t Type, v Value) *Expr { return &Expr{Kind: ExprLiteral, Type: t, Value: v} }

// NullOf is a NULL of type t.
func NullOf(t Type) *Expr { return Lit(t, Value{Null: true}) }

// BoolLit is TRUE or FALSE.
func BoolLit(v bool) *Expr {
	if v {
		return Lit(Of(Bool), IntValue(1))
	}
	return Lit(Of(Bool), IntValue(0))
}

// IntLit is a BIGINT constant.
func IntLit(v int64) *Expr { return Lit(Of(Int64), IntValue(v)) }

// StringLit is a VARCHAR constant.
func StringLit(s string) *Expr { return Lit(Of(String), Value{Str: s}) }

// Call applies an operator or function to arguments that already have the types that it needs.
func Call(name string, t Type, args ...*Expr) *Expr {
	return &Expr{Kind: ExprCall, Type: t, Name: name, Args: args}
}

// Cast converts e to t, if it is of another type.
func Cast(e *Expr, t Type) *Expr {
	if e.Type == t {
		return e
	}
	return &Expr{Kind: ExprCast, Type: t, Args: []*Expr{e}, Pos: e.Pos}
}

// And joins conditions. It is nil, which nodes read as true, when there are none.
func And(terms ...*Expr) *Expr {
	switch len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	}
	return Call(OpAnd, Of(Bool), slices.Clone(terms)...)
}

// Conjuncts undoes And, through any nesting.
func Conjuncts(e *Expr) []*Expr {
	if e == nil {
		return nil
	}
	if !e.Is(OpAnd) {
		return []*Expr{e}
	}
	var terms []*Expr
	for _, a := range e.Args {
		terms = append(terms, Conjuncts(a)...)
	}
	return terms
}

// Is reports whether e is a call of name.
func (e *Expr) Is(name string) bool { return e.Kind == ExprCall && e.Name == name }

// IsNotNull reports whether e is x IS NOT NULL, whose x is then e.Args[0].Args[0].
func (e *Expr) IsNotNull() bool { return e.Is(OpNot) && e.Args[0].Is(OpIsNull) }

// At is e with a position.
func (e *Expr) At(pos fault.Pos) *Expr {
	c := *e
	c.Pos = pos
	return &c
}

// Walk visits e and then, while visit returns true, its arguments. It does not enter a subquery's plan.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e != nil && visit(e) {
		for _, a := range e.Args {
			a.Walk(visit)
		}
	}
}

// Rewrite maps e from the leaves up, copying only what changes. It does not enter a subquery's plan.
func (e *Expr) Rewrite(f func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	out := e
	for i, a := range e.Args {
		if r := a.Rewrite(f); r != a {
			if out == e {
				c := *e
				c.Args = slices.Clone(e.Args)
				out = &c
			}
			out.Args[i] = r
		}
	}
	return f(out)
}

// Equal reports whether two expressions are the same but for positions and the display names of columns.
func (e *Expr) Equal(o *Expr) bool {
	if e == o || e == nil || o == nil {
		return e == o
	}
	a, b := e.Value, o.Value
	return e.Kind == o.Kind && e.Type == o.Type && e.Column == o.Column && e.Subquery == o.Subquery &&
		(e.Kind == ExprColumn || e.Name == o.Name) &&
		a.Null == b.Null && a.Int == b.Int && a.Str == b.Str && math.Float64bits(a.Float) == math.Float64bits(b.Float) &&
		slices.EqualFunc(e.Args, o.Args, (*Expr).Equal)
}
