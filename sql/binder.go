package sql

import (
	"context"
	"fmt"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// binder binds one statement.
type binder struct {
	ctx context.Context
	env Env
	out *plan.Query
	growth
	lambdas   lambdas
	filenames *filenames
	away      bool // it is binding another text; see elsewhere

	parameters map[fault.Pos]int          // each use so far, if env.Expect is set
	views      map[*View]bool             // those read so far; true while one is being bound
	resolved   map[*syntax.Column]*column // the references that the binder wrote itself; see refer
}

// failure carries the first error up to Bind as a panic, as the parser's does.
type failure struct{ err error }

func fail(pos fault.Pos, format string, args ...any) {
	panic(failure{fault.At(fault.Query, pos, format, args...)})
}

// refuse reports valid SQL that gqe does not run.
func refuse(pos fault.Pos, format string, args ...any) {
	panic(failure{fault.At(fault.Unsupported, pos, format, args...)})
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// growth bounds a plan. The parser bounds the tree, but each use of an alias or a CTE stands for all of its definition,
// and forms such as BETWEEN read an operand twice: a short text can mean a very deep plan, or one of exponential size.
type growth struct {
	height syntax.Height
	text   int // the bytes that it is made from
	size   int // in nodes, counting a shared one at each use
	stored int // the columns of the tables that it reads, which no text need have named
	sizes  plan.Sizes
}

func newGrowth(text string) growth {
	return growth{text: len(text), sizes: plan.Sizes{}}
}

// allow makes room for what a text of this length can fairly mean.
func (g *growth) allow(length int) { g.text += length }

// enter starts on a node. Every cycle in the binder passes through `defer b.height.Leave(b.enter(n))`.
func (b *binder) enter(n syntax.Node) int {
	outer := b.height.Enter()
	check(b.height.Grow(0, n.Pos()))
	check(b.ctx.Err())
	b.reach(b.size+1, n.Pos())
	return outer
}

// reach notes that the plan has at least so many nodes.
func (g *growth) reach(size int, pos fault.Pos) {
	if g.size = max(g.size, size); g.size+g.stored > limit.Nodes {
		fail(pos, "the query is too large: it has more than %d expressions and columns; split it, or read its values from a file", limit.Nodes)
	} else if g.size > limit.NodesFor(g.text) {
		fail(pos, "the query is too large once each repeated part is written out; compute such parts in a subquery")
	}
}

// addColumns counts columns that are only passed on. They are cheap, and a short query may have a wide table's many times.
func (g *growth) addColumns(n int, pos fault.Pos) { g.reach(g.size+n/4, pos) }

// limitColumns bounds the columns of a select list or of VALUES.
func limitColumns(columns int, pos fault.Pos) {
	if columns > limit.Columns {
		fail(pos, "the query is too large: it selects more than %d columns; name fewer, or put some in a list", limit.Columns)
	}
}

// relation is a bound query. The names of its node's columns are the result's, and may repeat.
type relation struct {
	node plan.Node
	// spellings finds a column by its alias or its text in any arm of a union, for the ORDER BY after it.
	spellings []spelling
}

type spelling struct {
	text   string
	column int
}

func (r relation) names() []string {
	return mapped(r.node.Columns(), func(c plan.Column) string { return c.Name })
}

// oneRow is what a SELECT without FROM reads.
func oneRow() plan.Node { return &plan.Values{Rows: [][]plan.Value{{}}} }

// project computes values as new columns.
func (b *binder) project(input plan.Node, values []*plan.Expr, names []string) *plan.Project {
	p := &plan.Project{Input: input, Values: values, Cols: make([]plan.Column, len(values))}
	for i, v := range values {
		p.Cols[i] = b.out.NewColumn(names[i], v.Type)
	}
	return p
}

// converted gives r's columns other values, and keeps their names.
func (b *binder) converted(r relation, values []*plan.Expr) plan.Node {
	for i, c := range r.node.Columns() {
		if values[i].Column != c.ID {
			return b.project(r.node, values, r.names())
		}
	}
	return r.node
}

func refs(n plan.Node) []*plan.Expr { return mapped(n.Columns(), plan.Ref) }

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// counted is "1 column" or "2 columns".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
