package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// Relation is a table or a view.
type Relation struct {
	Name       string
	View       bool
	Columns    []plan.Field // those that can be read; a view's are as they were when it was made
	PrimaryKey []string
}

// Schema describes the columns.
func (r Relation) Schema() *arrow.Schema {
	var names []string
	var types []plan.Type
	for _, f := range r.Columns {
		names, types = append(names, f.Name), append(types, f.Type)
	}
	return arrowio.Schema(names, types)
}

// Relations lists the tables and views in order of their names. It reads no rows.
func (e *Engine) Relations(ctx context.Context) (all []Relation, err error) {
	err = e.do(ctx, func(ctx context.Context) error {
		r := resolverOf(ctx)
		for _, name := range slices.Concat(r.TableNames(), r.ViewNames()) {
			if table, ok := r.Table(name); ok {
				readable := slices.DeleteFunc(slices.Clone(table.Fields()), isOpaque)
				all = append(all, Relation{Name: table.Name(), Columns: readable, PrimaryKey: primaryKey(r.Definition(table))})
			} else if view := r.View(name); view != nil {
				all = append(all, Relation{Name: name, View: true, Columns: view.Fields})
			}
		}
		return nil
	})
	slices.SortFunc(all, func(a, b Relation) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b Relation) bool { return a.Name == b.Name }), err
}

func primaryKey(d *sql.Definition) (columns []string) {
	if d == nil {
		return nil
	}
	for _, key := range d.Keys {
		for _, field := range key.Fields {
			if key.Primary {
				columns = append(columns, d.Fields[field].Name)
			}
		}
	}
	return columns
}

func isOpaque(f plan.Field) bool { return f.Type.Kind == plan.Opaque }
