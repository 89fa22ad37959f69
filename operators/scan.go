package operators

import (
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// scanFilter is a KeyFilter with its join's keys in hand.
type scanFilter struct {
	column plan.ColumnID
	keys   *keySet
}

// scan reads a table and keeps the rows that pass conds and its key filters.
func (r *Runner) scan(n *plan.Scan, conds []*plan.Expr, next sink) error {
	table, ok := n.Table.(*catalog.Table)
	if !ok {
		return fault.New(fault.Internal, "internal error: cannot scan a %T", n.Table)
	}
	request := catalog.ScanRequest{Fields: n.Fields, Space: r.Device, Few: next.wants > 0, Memo: &r.memo}
	for id, values := range wanted.By(conds...) {
		request.Bounds = append(request.Bounds, catalog.Bound{Field: n.Fields[position(n.Cols, id)], Values: &values})
	}
	if bound, ok := r.bounds[n]; ok {
		request.Bounds = append(request.Bounds, bound)
	}
	var filters []scanFilter
	for _, kf := range n.KeyFilters {
		keys, empty, err := r.filterOf(kf)
		if err != nil || empty { // no row can match an empty build side
			return err
		}
		if keys == nil {
			continue
		}
		if filters = append(filters, scanFilter{kf.Column, keys}); !keys.hashed {
			request.Bounds = append(request.Bounds, catalog.Bound{Field: n.Fields[position(n.Cols, kf.Column)], Range: keys.Keys})
		}
	}

	filtered := next.after(func(f *flow) error {
		// A key filter costs more than comparing numbers, and less than reading strings.
		cheap := slices.IndexFunc(conds, func(e *plan.Expr) bool { return readsText(e, n, f.source) })
		if cheap < 0 {
			cheap = len(conds)
		}
		f.keep(conds[:cheap]...)
		for _, filter := range filters {
			f.Keep(filter.keys.mayHold(f, f.column(filter.column)))
		}
		f.keep(conds[cheap:]...)
		return nil
	})
	var downstream error
	err := table.Scan(r.ctx, request, func(batch *memory.Batch) error {
		defer batch.Release()
		downstream = r.feed(batch, n.Cols, filtered)
		return downstream
	})
	if downstream != nil {
		return downstream
	}
	return err
}

// readsText reports whether e reads a string column of the scan's batch that has no dictionary.
func readsText(e *plan.Expr, n *plan.Scan, batch *memory.Batch) (reads bool) {
	e.Walk(func(e *plan.Expr) bool {
		if e.Kind == plan.ExprColumn && e.Type.HeldAsBytes() {
			reads = reads || batch.Columns[position(n.Cols, e.Column)].Dict == nil
		}
		return !reads
	})
	return reads
}
