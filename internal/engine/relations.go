package engine

import (
	"context"
	"slices"

	"github.com/gqe/gqe/plan"
)

// Relation is a table or a view.
type Relation struct {
	Name    string
	View    bool
	Columns []plan.Field // those that can be read
}

// Relations lists the tables and views in order of their names. It reads no rows.
func (e *Engine) Relations(ctx context.Context) (all []Relation, err error) {
	err = e.do(ctx, func(ctx context.Context) error {
		tables := resolverOf(ctx)
		for _, name := range tables.TableNames() {
			if table, ok := tables.Table(name); ok {
				all = append(all, Relation{Name: name, Columns: slices.DeleteFunc(slices.Clone(table.Fields()), isOpaque)})
			}
		}
		return nil
	})
	return all, err
}

func isOpaque(f plan.Field) bool { return f.Type.Kind == plan.Opaque }
