package substrait

import (
	"fmt"

	"github.com/gqe/gqe/plan"
)

// requirement is a plan's word that a stored field, which node gives as a column, has no NULLs.
type requirement struct {
	table  plan.Table
	field  int
	node   *plan.Project
	column int
}

// enforceRequired makes a NULL in such a field an error: its producer may have simplified the plan on that word. This
// comes last since statistics may be asked only of the columns that are used.
func (r *reader) enforceRequired() {
	for _, q := range r.required {
		col := q.node.Cols[q.column]
		if !r.used[col.ID] {
			continue
		}
		stats, err := q.table.Stats(r.ctx, q.field)
		r.check(err)
		if !stats.NoNulls {
			message := fmt.Sprintf("the column %q of %s has a NULL, but the plan says that it has none; make its type nullable", col.Name, q.table.Name())
			q.node.Values[q.column] = plan.Call(plan.OpCoalesce, col.Type, q.node.Values[q.column], failing(col.Type, message))
		}
	}
}

// simplifyScans lets each column that a read passes on unchanged keep one ID, which spares the optimizer much work.
func (r *reader) simplifyScans() {
	for _, node := range r.scans {
		scan := node.Input.(*plan.Scan)
		if len(scan.Cols) != len(node.Cols) { // the schema has a column twice
			continue
		}
		for i, value := range node.Values {
			if value.Kind == plan.ExprColumn {
				scan.Cols[i], node.Values[i] = node.Cols[i], plan.Ref(node.Cols[i])
			}
		}
	}
}
