package plan

import "slices"

// JoinKind says which rows a join outputs. A cross join is an InnerJoin with no condition.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin     JoinKind = iota
	LeftJoin               // also the Left rows with no match
	RightJoin              // also the Right rows with no match
	FullJoin               // also both
	SemiJoin               // the Left rows with a match
	AntiJoin               // the Left rows with none
	MarkJoin               // every Left row and Mark, which says whether it has a match and is never NULL
	RightSemiJoin          // the Right rows with a match
	RightAntiJoin          // the Right rows with none
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "mark", "right semi", "right anti"}[k]
}

// Join matches the pairs of rows whose Keys are all equal and for which Cond is true.
// Right is the build side, which is held in memory; Left streams past it.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Keys        []JoinKey // front ends leave this empty; the optimizer fills it from Cond
	Cond        *Expr     // nil for true
	Mark        Column    // of a MarkJoin
	// LeftRows is the optimizer's estimate of Left's rows, or 0.
	LeftRows int64
	ID       int // above zero and unique in the query if a KeyFilter names this join
	// Lateral says that Right may read Left's columns, and gives its rows anew for each Left row. It is gone after unnesting.
	Lateral bool
	// Bounds are inequalities that Cond implies. They only spare the join from trying every pair with equal Keys.
	Bounds []JoinBound
}

// JoinBound is Left <= Right, or Left >= Right if Above: expressions of one type that cannot fail, each over one side.
type JoinBound struct {
	Left, Right *Expr
	Above       bool
}

// JoinKey is an equality between expressions of one type, each over one side.
type JoinKey struct {
	Left, Right *Expr
	NullsEqual  bool
}

// Columns implements Node.
func (n *Join) Columns() []Column { return slices.Clip(appendColumns(nil, n)) }

// appendColumns passes one slice down a tree of joins, where a copy at each level would take quadratic time.
func appendColumns(cols []Column, node Node) []Column {
	n, ok := node.(*Join)
	if !ok {
		return append(cols, node.Columns()...)
	}
	switch n.Kind {
	case SemiJoin, AntiJoin:
		return appendColumns(cols, n.Left)
	case RightSemiJoin, RightAntiJoin:
		return appendColumns(cols, n.Right)
	case MarkJoin:
		return append(appendColumns(cols, n.Left), n.Mark)
	default:
		return appendColumns(appendColumns(cols, n.Left), n.Right)
	}
}

// Inputs implements Node.
func (n *Join) Inputs() []*Node { return []*Node{&n.Left, &n.Right} }

// Exprs implements Node.
func (n *Join) Exprs() []**Expr {
	var out []**Expr
	for i := range n.Keys {
		out = append(out, &n.Keys[i].Left, &n.Keys[i].Right)
	}
	for i := range n.Bounds {
		out = append(out, &n.Bounds[i].Left, &n.Bounds[i].Right)
	}
	if n.Cond != nil {
		out = append(out, &n.Cond)
	}
	return out
}
