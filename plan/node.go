package plan

import "github.com/gqe/gqe/internal/fault"

// ColumnID names a column throughout a query. Zero is no column.
type ColumnID int32

// Column is a column that a node defines or passes on.
type Column struct {
	ID   ColumnID
	Name string
	Type Type
}

// Query is a plan before it is cut into stages. Its result is Root's columns in order, under Names.
type Query struct {
	Root   Node
	Names  []string
	lastID ColumnID
}

// NewColumn makes a column with a fresh ID.
func (q *Query) NewColumn(name string, t Type) Column {
	q.lastID++
	return Column{q.lastID, name, t}
}

// Node is a relational operator.
type Node interface {
	// Columns lists the output. The caller must not change the slice.
	Columns() []Column
	// Inputs points at the children, so that a pass can replace them.
	Inputs() []*Node
	// Exprs points at the node's own expressions, none of them nil, so that a pass can replace them.
	Exprs() []**Expr
}

// Scan reads a table in its stored order.
type Scan struct {
	leaf
	Table  Table
	Fields []int // for each of Cols, its index in the table
	Cols   []Column
	// KeyFilters may drop rows early. Ignoring one never changes the result.
	KeyFilters []KeyFilter
	Pos        fault.Pos
}

// KeyFilter says that a scanned row is of no use unless Column equals the build side of Keys[Key], of the join with that
// ID, for some build row. Column has the key's type.
type KeyFilter struct {
	Join, Key int
	Column    ColumnID
	// Passing is the optimizer's estimate of the share of rows that it keeps, or 0.
	Passing float64
}

// Values is constant rows. With one row and no columns it is the source of a SELECT that has no FROM.
type Values struct {
	leaf
	Cols []Column
	Rows [][]Value
}

// Series is Count BIGINT values: Start, Start+Step and so on.
type Series struct {
	leaf
	Col                Column
	Start, Step, Count int64
}

// CTE is a query that is computed once however many CTERefs read it. It is never correlated.
type CTE struct {
	Name string
	Root Node
	// ByColumns says that it has many readers, each of which takes a few columns of all its rows.
	ByColumns bool
}

// CTERef reads a CTE: Cols[i] is the column From[i] of its root.
type CTERef struct {
	leaf
	CTE  *CTE
	From []ColumnID
	Cols []Column
}

// Filter keeps the rows for which Cond is true. Its conjuncts run in order, each on the rows that passed those before.
type Filter struct {
	Input Node
	Cond  *Expr
}

// Project outputs Values[i] as Cols[i]. A column that is passed on unchanged may keep its ID.
type Project struct {
	Input  Node
	Cols   []Column
	Values []*Expr
}

// Aggregate groups by Keys, where NULL equals NULL, and outputs KeyCols and then each Agg's column.
// With no keys it outputs exactly one row.
type Aggregate struct {
	Input   Node
	KeyCols []Column
	Keys    []*Expr
	Aggs    []Agg
	Phase   Phase
	// Groups is the optimizer's estimate of the output rows, or 0.
	Groups int64
	// InputRows is its estimate of a Partial's input, or 0.
	InputRows int64
}

// Phase is an Aggregate's part in a grouping that spans an exchange.
type Phase uint8

// The phases.
const (
	Whole   Phase = iota // not yet cut into stages
	Partial              // groups each batch alone, so a key may come out many times, or never if there are no batches
	// Final reads a StageInput of Partial's rows and merges them. Its keys and arguments are plain references to
	// Partial's columns, and each Agg keeps Partial's Func: a Final AggCount adds up counts.
	Final
)

// The aggregates that devices compute; the optimizer rewrites the others, and DISTINCT, in terms of these.
// All skip NULLs, and all but AggCount are NULL over no values.
const (
	AggCount = "count" // of rows if it has no argument
	AggSum   = "sum"   // of exact numbers, at their scale and failing outside Col.Type; or of DOUBLEs
	AggMin   = "min"
	AggMax   = "max"
)

// Agg is one aggregate call.
type Agg struct {
	Col      Column
	Func     string
	Args     []*Expr
	Distinct bool
	Filter   *Expr     // nil for all rows
	OrderBy  []SortKey // the order in which it takes its rows, if that was given
	Pos      fault.Pos
}

// Sort orders rows; ties keep their input order.
type Sort struct {
	Input Node
	Keys  []SortKey
	// Top, if above zero, says that only so many leading rows are needed.
	Top int64
}

// SortKey is one ORDER BY term.
type SortKey struct {
	Expr             *Expr
	Desc, NullsFirst bool
}

// Limit skips Offset rows and keeps the next Count, or all of them if Count is negative.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// UnionAll outputs each arm in turn. Column i of every arm has the type of Cols[i].
type UnionAll struct {
	Arms []Node
	Cols []Column
}
