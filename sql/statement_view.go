package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Definitions is what a Resolver may also know: the things that statements have made.
type Definitions interface {
	// View finds a view by its name, without regard to case, or gives nil.
	View(name string) *View
	ViewNames() []string
	// Definition is nil unless statements can change the table.
	Definition(plan.Table) *Definition
}

type nothingDefined struct{}

func (nothingDefined) View(string) *View                 { return nil }
func (nothingDefined) ViewNames() []string               { return nil }
func (nothingDefined) Definition(plan.Table) *Definition { return nil }

func (b *binder) defined() Definitions {
	if d, ok := b.env.Tables.(Definitions); ok {
		return d
	}
	return nothingDefined{}
}

// View is a query that is bound again at each use. It is read-only.
type View struct {
	Name string
	// Fields is the columns that it had when it was made.
	Fields []plan.Field

	tree   *syntax.CreateView
	length int // of its text
}

func (b *binder) createView(c *syntax.CreateView, text string) *Create {
	out := creation(c.Creation)
	out.View = &View{Name: out.Name, tree: c, length: len(text)}
	if old := b.defined().View(out.Name); old != nil && c.Replace {
		b.views = map[*View]bool{old: true}
	}
	for _, col := range b.queryNamed(c.Query, out.Name, c.Names).Columns() {
		out.View.Fields = append(out.View.Fields, plan.Field{Name: col.Name, Type: col.Type})
	}
	return out
}

// readView is one use of v, which sees none of the names around it.
func (b *binder) readView(v *View, name string, pos fault.Pos) source {
	open, seen := b.views[v]
	if open {
		fail(pos, "the view %q would read itself; give the new one another name", v.Name)
	} else if !seen {
		b.allow(v.length)
	}
	if b.views == nil {
		b.views = map[*View]bool{}
	}
	b.views[v] = true
	node := elsewhere(b, pos, "the view "+v.Name, func() plan.Node { return b.queryNamed(v.tree.Query, v.Name, v.tree.Names) })
	b.views[v] = false
	return source{node, named(name, columnsOf(node))}
}

// relationNames lists the tables and views in order.
func (b *binder) relationNames() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.env.Tables.TableNames(), b.defined().ViewNames()))))
}
