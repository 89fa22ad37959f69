package cluster

import (
	"context"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// mostStats bounds the columns whose statistics a coordinator remembers.
const mostStats = 1 << 16

type columnKey struct {
	Table string // its identity
	Field int
}

type queryKey struct{}

// Planning marks ctx as that of a query which is being optimized, so that the first need of a column's statistics fetches
// those of all its columns in one round.
func Planning(ctx context.Context, q *plan.Query) context.Context {
	return context.WithValue(ctx, queryKey{}, q)
}

// Stats describes a column of a table that the node Divides: each rank loads and describes its own share. The whole is true of
// the table's rows however they are divided, so it is remembered for as long as the table keeps its identity.
func (n *Node) Stats(ctx context.Context, t *catalog.Table, field int) (_ plan.Stats, retries int, _ error) {
	if stats, ok := n.remembered(columnKey{t.Identity(), field}); ok {
		return stats, 0, nil
	}
	j := &job{tables: map[string]*catalog.Table{}}
	want := func(t *catalog.Table, fields []int) {
		for _, field := range fields {
			key := columnKey{t.Identity(), field}
			_, known := n.remembered(key)
			readable := t.Keeps() && t.Rows() > 0 && t.Fields()[field].Type.Kind != plan.Opaque
			if !known && readable && n.Divides(t) && !slices.Contains(j.Columns, key) {
				j.Columns = append(j.Columns, key)
				n.include(j, t)
			}
		}
	}
	j.Columns = []columnKey{{t.Identity(), field}}
	n.include(j, t)
	if q, ok := ctx.Value(queryKey{}).(*plan.Query); ok {
		scans(q.Root, map[plan.Node]bool{}, want)
	}
	replies, retries, err := n.persist(ctx, j)
	if err != nil {
		return plan.Stats{}, retries, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.stats) > mostStats {
		clear(n.stats)
	}
	for i, key := range j.Columns {
		var shares []catalog.Survey
		for _, r := range replies {
			shares = append(shares, r.Surveys[i])
		}
		n.stats[key] = catalog.MergeSurveys(j.tables[key.Table].Fields()[key.Field].Type, shares)
	}
	return n.stats[j.Columns[0]], retries, nil
}

func (n *Node) remembered(key columnKey) (plan.Stats, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	stats, ok := n.stats[key]
	return stats, ok
}

func survey(ctx context.Context, columns []columnKey, shares map[string]*catalog.Table) ([]catalog.Survey, error) {
	surveys := make([]catalog.Survey, len(columns))
	for i, key := range columns {
		t := shares[key.Table]
		if t == nil || key.Field < 0 || key.Field >= len(t.Fields()) {
			return nil, fault.New(fault.Corrupt, "a request names a column that its tables lack")
		}
		var err error
		if surveys[i], err = t.Survey(ctx, key.Field); err != nil {
			return nil, err
		}
	}
	return surveys, nil
}
