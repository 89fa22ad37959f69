package syntax

import "github.com/gqe/gqe/internal/fault"

// Node is any part of a tree.
type Node interface {
	// Pos is where an error about the node points: the operator of an operation, and the start of anything else.
	Pos() fault.Pos
}

// at is embedded by every node.
type at fault.Pos

// Pos implements Node.
func (a at) Pos() fault.Pos { return fault.Pos(a) }

// Name is an identifier as it was spelt, without its quotes. An absent name has empty Text.
type Name struct {
	at
	Text string
}

// NameAt is a name that the text at pos implies.
func NameAt(text string, pos fault.Pos) Name { return Name{at(pos), text} }

// Query is a body with the clauses that apply to all of it.
type Query struct {
	at
	With          []*CTE
	Body          Body
	OrderBy       []OrderTerm // ALL is one term, a plain *
	Limit, Offset Expr        // nil if absent
	Percent       bool        // Limit is a percentage
}

// CTE is one entry of WITH.
type CTE struct {
	Alias     Alias
	Query     *Query
	Recursive bool // it may read itself
}

// OrderTerm is one entry of ORDER BY.
type OrderTerm struct {
	Expr      Expr
	Direction string // "ASC", "DESC" or empty
	Nulls     string // "FIRST", "LAST" or empty
}

// Body is a *Select, *Union, *Values, or a *Query in brackets.
type Body interface {
	Node
	body()
}

// Select is one SELECT block.
type Select struct {
	at
	Distinct      bool
	DistinctOn    []Expr // in place of Distinct
	Items         []Item
	From          Source // nil if absent, as Where and Having are
	Where, Having Expr
	GroupBy       []Expr
	Sets          [][]int // the grouping sets, as indexes into GroupBy; nil if there is just the one
	Grouped       bool    // there is a GROUP BY, though it may be the empty ()
	GroupAll      bool    // it is GROUP BY ALL
	Qualify       Expr    // nil if absent
	windows       namedWindows
}

// Item is one entry of a select list.
type Item struct {
	Expr  Expr
	Alias Name
}

// Union is a chain of two or more arms, all joined by the same set operation.
type Union struct {
	at
	Op     string // UNION, INTERSECT or EXCEPT
	All    bool
	ByName bool
	Arms   []Body
}

// Values is a VALUES list.
type Values struct {
	at
	Rows []*Row
}

func (*Query) body()  {}
func (*Select) body() {}
func (*Union) body()  {}
func (*Values) body() {}

// Source is what FROM reads: a *Table, *TableCall, *Derived, *Join, *Aliased, *Sampled, *Pivot or *Unpivot.
type Source interface {
	Node
	source()
}

// Table names a table, a CTE or a file.
type Table struct {
	at
	Path   []Name // the name, after any catalog and schema
	Quoted bool   // it was written as a string
}

// TableCall calls a table function.
type TableCall struct {
	*Call
	Ordinality bool
}

// Derived is a query in FROM.
type Derived struct {
	at
	Query *Query
}

// JoinKind is how a join was written.
type JoinKind string

// The kinds of join.
const (
	InnerJoin JoinKind = "INNER"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
	SemiJoin  JoinKind = "SEMI"
	AntiJoin  JoinKind = "ANTI"
	CrossJoin JoinKind = "CROSS"
	CommaJoin JoinKind = ","
	// PositionalJoin pairs rows by their place.
	PositionalJoin JoinKind = "POSITIONAL"
)

// Join has one of On, Using and Natural, unless it is a CrossJoin, CommaJoin or PositionalJoin.
type Join struct {
	at
	Kind        JoinKind
	Left, Right Source
	On          Expr
	Using       []Name
	Natural     bool
	AsOf        bool
}

// Aliased renames a source.
type Aliased struct {
	Source
	Alias Alias
}

// Alias is a new name for a relation and for its leading columns.
type Alias struct {
	Name    Name
	Columns []Name
}

func (*Table) source()     {}
func (*TableCall) source() {}
func (*Derived) source()   {}
func (*Join) source()      {}
