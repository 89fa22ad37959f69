package sql

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Action is a bound statement that returns no rows: a *Configure, *Create, *CreateIndex, *Drop, *Change or *Copy.
type Action interface{ action() }

func (*Configure) action()   {}
func (*Create) action()      {}
func (*CreateIndex) action() {}
func (*Drop) action()        {}
func (*Change) action()      {}

// Object is the name of a table, a view or an index, where it was written.
type Object struct {
	Name string
	Pos  fault.Pos
}

// Configure puts other settings in force.
type Configure struct{ Settings Settings }

// Create makes a table, or else a view.
type Create struct {
	Object
	Replace, IfAbsent, Temporary bool
	Table                        *Definition
	Rows                         *plan.Query // the table's; nil if it starts empty
	View                         *View
}

// CreateIndex records an index. Only a unique one has any effect.
type CreateIndex struct {
	Object
	IfAbsent bool
	Table    Object
	Unique   []int // its fields, or nil
}

// Drop removes a table, a view or an index.
type Drop struct {
	Object
	What      string // "table", "view" or "index"
	IfPresent bool
}

// Change is an INSERT, whose Rows are added, or an UPDATE or DELETE, whose Rows are all that the table then has.
type Change struct {
	Object
	Kind ChangeKind
	// Rows has the table's columns, and then one for each of its Checks, which must not be false. An UPDATE's last
	// column says whether it set the row.
	Rows *plan.Query
}

// ChangeKind is a way to change a table's rows.
type ChangeKind uint8

// The kinds of change.
const (
	Insert ChangeKind = iota
	Update
	Delete
)

// ReturnsRows reports whether a resolved statement is a query or an EXPLAIN. The others are for Decide.
func (s Statement) ReturnsRows() bool {
	_, explains := s.tree.Command.(*syntax.Explain)
	return s.tree.Query != nil || explains
}

// Drops reports whether a resolved statement's Action is a *Drop.
func (s Statement) Drops() bool {
	_, ok := s.tree.Command.(*syntax.Drop)
	return ok
}

// Target is the folded name of the table or view that a resolved statement changes, or empty for the settings. Two statements of
// one target must not overlap, from Decide until their Action is done.
func (s Statement) Target() string {
	var t *syntax.Table
	switch c := s.tree.Command.(type) {
	case *syntax.CreateTable:
		t = c.Name
	case *syntax.CreateView:
		t = c.Name
	case *syntax.CreateIndex:
		t = c.Table
	case *syntax.Insert:
		t = c.Table
	case *syntax.Update:
		t = c.Table
	case *syntax.Drop:
		if c.What == "INDEX" {
			return "\x00index" // its table is not yet known
		}
		t = c.Name
	default:
		return ""
	}
	return syntax.Fold(t.Path[len(t.Path)-1].Text)
}

// Decide binds a resolved statement that returns no rows. It changes nothing.
func Decide(ctx context.Context, statement Statement, env Env) (Action, error) {
	return bind(ctx, statement, env, func(b *binder) Action {
		switch c := statement.tree.Command.(type) {
		case *syntax.Set:
			return b.set(c)
		case *syntax.Prepare:
			return b.prepare(c)
		case *syntax.CreateTable:
			return b.createTable(c)
		case *syntax.CreateView:
			return b.createView(c, statement.Text())
		case *syntax.CreateIndex:
			return b.createIndex(c)
		case *syntax.Drop:
			return &Drop{objectNamed(c.Name), syntax.Fold(c.What), c.IfPresent}
		case *syntax.Insert:
			return b.insert(c)
		case *syntax.Update:
			return b.update(c)
		case *syntax.Copy:
			return b.copyTo(c)
		}
		panic("sql: the statement is no action")
	})
}

func objectNamed(t *syntax.Table) Object {
	last := len(t.Path) - 1
	if !isOwnSchema(t.Path[:last]) {
		fail(t.Pos(), "no schema %q; the only one is main", dotted(t.Path[:last]))
	}
	if t.Path[last].Text == "" {
		fail(t.Pos(), "a name cannot be empty")
	}
	return Object{t.Path[last].Text, t.Pos()}
}

// Explanation is what an EXPLAIN asks for.
type Explanation struct {
	Statement Statement
	Format    string
	Analyze   bool
}

// Explanation is nil unless the statement is an EXPLAIN.
func (s Statement) Explanation() *Explanation {
	c, ok := s.tree.Command.(*syntax.Explain)
	if !ok {
		return nil
	}
	x := &Explanation{Statement{tree: c.Statement}, syntax.Fold(c.Format.Text), c.Analyze}
	switch x.Format {
	case "graphviz":
		x.Format = "dot"
	case "substrait": // whose binary form is no text
		x.Format = "substrait-json"
	}
	return x
}

// Result is a query whose one row holds the text of a plan, as DuckDB gives it.
func (x *Explanation) Result(text string) *plan.Query {
	key := "physical_plan"
	if x.Analyze {
		key = "analyzed_plan"
	}
	b := &binder{out: &plan.Query{}}
	return b.result(b.texts("explain_key explain_value", []string{key, text}))
}
