package syntax

// Expr is a scalar expression.
type Expr interface {
	Node
	// format writes the expression as DuckDB does.
	format(w *writer)
}

// LiteralKind says how to read a Literal's text.
type LiteralKind uint8

// The kinds of literal.
const (
	Null   LiteralKind = iota
	Bool               // "true" or "false"
	Number             // as written, with its sign if it is negative
	String             // the value, without quotes or escapes
	Hex                // what is inside X'...'
)

// Literal is a constant.
type Literal struct {
	at
	Kind LiteralKind
	Text string
}

// Column names a column, after any qualifiers.
type Column struct {
	at
	Path []Name
}

// Unary is NOT, or a prefix operator such as -.
type Unary struct {
	at
	Op  string
	Arg Expr
}

// Binary is an infix operator, "IS DISTINCT FROM" or "IS NOT DISTINCT FROM". Inequality is always "!=", equality "=",
// and the forms of LIKE are "~~", "!~~", "~~*" and "!~~*".
type Binary struct {
	at
	Op          string
	Left, Right Expr
}

// Logic is a chain of two or more terms joined by Op, which is "AND" or "OR".
type Logic struct {
	at
	Op    string
	Terms []Expr
}

// IsNull is IS [NOT] NULL.
type IsNull struct {
	at
	Arg Expr
	Not bool
}

// Between is Arg BETWEEN Low AND High.
type Between struct {
	at
	Arg, Low, High Expr
}

// In is Arg IN (List).
type In struct {
	at
	Arg  Expr
	List []Expr
}

// Row is a list of values in brackets.
type Row struct {
	at
	Items []Expr
}

// Case is CASE. If there is an Operand, each When is a value to compare it with.
type Case struct {
	at
	Operand    Expr
	When, Then []Expr
	Else       Expr // a NULL if none was written
}

// Cast is CAST, ::, or a typed literal.
type Cast struct {
	at
	Arg  Expr
	Type Type
}

// Type is the name of a type, with its parameters. The standard's names are in their canonical form, such as INTEGER.
type Type struct {
	at
	Name   string
	Params []int
	// Members are the parts of a STRUCT, TUPLE or MAP. A list has no Name, one member, and its size in Params if given.
	Members []Member
}

// Member is a part of a nested type. Only those of a STRUCT have names.
type Member struct {
	Name Name
	Type Type
}

// Interval is INTERVAL Count unit.
type Interval struct {
	at
	Count Expr
	Unit  string // plural and in lower case, such as "days"
}

// Call calls a scalar, aggregate or table function. Forms with keywords, such as EXTRACT, become ordinary calls.
type Call struct {
	at
	Name        string // in lower case; count(*) is "count_star"
	Args        []Expr
	Distinct    bool
	Filter      Expr // nil if absent, as Over is
	OrderBy     []OrderTerm
	Over        *Window
	IgnoreNulls bool
}

// CallAt is a plain call that stands where a node does.
func CallAt(n Node, name string, args ...Expr) *Call {
	return &Call{at: at(n.Pos()), Name: name, Args: args}
}

// List is a list of values in square brackets.
type List struct {
	at
	Items []Expr
	Array bool // it was written after ARRAY
}
