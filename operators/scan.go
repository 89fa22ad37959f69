package operators

import (
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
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
	request := catalog.ScanRequest{Fields: n.Fields, Space: r.Device, Few: next.wants > 0}
	bound := func(id plan.ColumnID, within wide.Range) {
		request.Bounds = append(request.Bounds, catalog.Bound{Field: n.Fields[position(n.Cols, id)], Range: within})
	}
	for _, e := range conds {
		if id, within := boundOf(e); id != 0 {
			bound(id, within)
		}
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
			bound(kf.Column, keys.Keys)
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

// boundOf is the column, or 0, that e confines to a range by comparing it with constants.
func boundOf(e *plan.Expr) (plan.ColumnID, wide.Range) {
	if e.Kind != plan.ExprCall || len(e.Args) < 2 {
		return 0, wide.Range{}
	}
	op, column, constants := e.Name, e.Args[0], e.Args[1:]
	if mirrored, ok := mirror[op]; ok && column.Kind == plan.ExprLiteral {
		op, column, constants = mirrored, e.Args[1], e.Args[:1]
	}
	if column.Kind != plan.ExprColumn || !column.Type.HeldAsInteger() {
		return 0, wide.Range{}
	}
	within := wide.Point(constants[0].Value.Int)
	for _, c := range constants {
		if c.Kind != plan.ExprLiteral || c.Value.Null {
			return 0, wide.Range{}
		}
		within = within.Union(wide.Point(c.Value.Int))
	}
	one := wide.From(1)
	switch {
	case op == plan.OpEq || op == plan.OpIn:
	case op == plan.OpLe:
		within.Lo = wide.Min
	case op == plan.OpGe:
		within.Hi = wide.Max
	case op == plan.OpLt && within.Hi != wide.Min:
		within = wide.Range{Lo: wide.Min, Hi: within.Hi.Sub(one)}
	case op == plan.OpGt && within.Lo != wide.Max:
		within = wide.Range{Lo: within.Lo.Add(one), Hi: wide.Max}
	default:
		return 0, wide.Range{}
	}
	return column.Column, within
}

// mirror gives the comparison that holds with the arguments swapped.
var mirror = map[string]string{
	plan.OpEq: plan.OpEq, plan.OpLt: plan.OpGt, plan.OpLe: plan.OpGe, plan.OpGt: plan.OpLt, plan.OpGe: plan.OpLe,
}
