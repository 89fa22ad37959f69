package plan

import "slices"

// Window outputs each row of Input and then each call's column. The rows of a partition come out together and in order,
// and the partitions in any order.
type Window struct {
	Input Node
	// Partition is equal, NULLs too, in the rows of one partition. In a stage, each is a column of Input.
	Partition []*Expr
	// Order is equal in rows that are peers. Ties orders peers further, and beyond that they keep their input order.
	Order, Ties []SortKey
	// Calls may read the columns of earlier calls.
	Calls []WindowCall
}

// WindowCall is a function or aggregate over each row's frame. Rows that its Filter drops count as not in any frame.
type WindowCall struct {
	Agg
	Frame       Frame
	IgnoreNulls bool
	// Earlier makes a count or an exact sum take each value once. It is the place in the partition, from 0, of the nearest
	// earlier row that counts and has the same value, or else NULL. The Frame then excludes nothing.
	Earlier *Expr
}

// What the window operator computes besides AggCount, AggSum, AggMin and AggMax. The optimizer rewrites all other calls,
// and Distinct, OrderBy and IgnoreNulls, in terms of these. Those that combine values skip NULLs, and are NULL over none.
const (
	AggBitAnd = "bit_and"
	AggBitOr  = "bit_or"
	AggBitXor = "bit_xor"
	// AggProduct multiplies DOUBLEs, or BIGINTs modulo 2^64.
	AggProduct = "direct_product"
	// AggDecayedSum is Args[0] plus Args[1], which is not negative, times the result of the row before. Both are DOUBLEs.
	// Its frame ends at the current row, and it is 0 over no values.
	AggDecayedSum = "decayed_sum"
	// AggComoment is the sum of (x - mean x)(y - mean y), over the rows in which neither of two DOUBLEs is NULL.
	AggComoment = "comoment"
	// AggJoined is the bytes of the values, one after another. It copies nothing unless the frame excludes rows.
	AggJoined = "joined"
	// AggNth is Args[0], even if NULL, in the frame's row number Args[1]: from 0 at its start, or from -1 at its end.
	// Args[1] is computed for the current row. The result is NULL if there is no such row.
	AggNth = "nth"
	// AggKth is AggNth, from 0 only, among the frame's rows in the order of Args[2], which numbers the partition's rows from 0.
	AggKth = "kth"
	// AggDenseRank numbers a partition's sets of peers from 1. It has no arguments and ignores the frame.
	AggDenseRank = "dense_rank"
)

// Frame is the rows of a partition, around the current one, that a call sees. The zero value is all of them.
type Frame struct {
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// FrameUnit is what a frame's bounds count.
type FrameUnit uint8

// The units. In all but FrameRows, the current row stands for all its peers.
const (
	FrameRows FrameUnit = iota
	FrameGroups
	FrameRange
)

// Bound is one end of a frame.
type Bound struct {
	Kind BoundKind
	// Offset, of Preceding and Following, is computed for the current row. It is a BIGINT that is neither NULL nor negative.
	// In FrameRange it is instead the value at which the frame ends, such as key - 3, and the one Order key is cast to its
	// type; NULL stands for the current row.
	Offset *Expr
}

// BoundKind is where a bound lies.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	Preceding
	CurrentRow
	Following
)

// Exclusion is the rows that a frame leaves out.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNothing Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup // the current row and its peers
	ExcludeTies  // only its peers
)

// Columns implements Node.
func (n *Window) Columns() []Column {
	out := slices.Clip(n.Input.Columns())
	for _, c := range n.Calls {
		out = append(out, c.Col)
	}
	return out
}

// Inputs implements Node.
func (n *Window) Inputs() []*Node { return []*Node{&n.Input} }

// Exprs implements Node.
func (n *Window) Exprs() []**Expr {
	out := slices.Concat(pointers(n.Partition), sortExprs(n.Order), sortExprs(n.Ties))
	for i := range n.Calls {
		out = append(out, n.Calls[i].Exprs()...)
	}
	return out
}

// Exprs points at the call's expressions.
func (c *WindowCall) Exprs() []**Expr {
	return append(c.exprs(), present(&c.Frame.Start.Offset, &c.Frame.End.Offset, &c.Earlier)...)
}
