package operators

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// merger runs a Final Aggregate, a part of its keys at a time if need be.
type merger struct {
	*Runner
	node *plan.Aggregate
	next sink
}

func (r *Runner) merge(n *plan.Aggregate, next sink) error {
	x, err := r.receive(n.Input)
	if err != nil {
		return err
	}
	defer func() { x.rows.release() }()
	m := merger{r, n, next}
	if x.batches == 1 { // one batch of partial groups is the whole answer
		return r.feedAll(x.rows.all(), n.Input.Columns(), m.unmerged())
	}
	if err := m.passWhole(&x); err != nil {
		return err
	}
	rows, bytes := x.rows.size()
	if rows == 0 && (len(n.Keys) > 0 || r.peers.rank > 0) {
		return nil
	}
	return m.partitions(r.grant(x.demand, rows, bytes), x.rows)
}

// unmerged is the sink for partial groups that are whole.
func (m merger) unmerged() sink {
	values := slices.Clone(m.node.Keys)
	for _, a := range m.node.Aggs {
		values = append(values, a.Args[0])
	}
	return m.next.after(func(f *flow) error { f.project(m.node.Columns(), values); return nil })
}

// partitions merges s, and releases it.
func (m merger) partitions(a allowance, s *split) error {
	defer s.release()
	runs := s.runs(a)
	if len(runs) > 1 {
		m.env.Note("group by: merged in %d partitions", len(runs))
	}
	for _, g := range runs {
		if err := m.rows(a, s.take(g), s.turnOf(g), g.hot || a.keys == nil); err != nil {
			return err
		}
	}
	return nil
}

// rows merges a run. If it is hot, its rows probably have few keys.
func (m merger) rows(a allowance, rows *table.Rows, turn memory.Turn, hot bool) error {
	if a.holds(rows) {
		if err := m.atOnce(&a, rows, turn); !errors.Is(err, errTooLarge) {
			return err
		}
	}
	if before := rows.Count(); hot {
		fewer, err := m.reduce(a, rows, turn, func(bunch *memory.Batch, insert func(*memory.Batch) error) error {
			return m.group(bunch, into(m.node.Columns(), collection{name: a.name}, insert))
		})
		if err != nil {
			return err
		}
		defer fewer.release()
		return m.rows(a, fewer.all(), turn, a.keys == nil || fewer.all().Count() <= before/2)
	}
	s, err := m.rehash(a, rows, turn)
	if err != nil {
		return err
	}
	return m.partitions(a, s)
}

func (m merger) group(batch *memory.Batch, next sink) error {
	return m.over(batch, m.node.Input.Columns(), func(f *flow) error { return f.group(m.node, next) })
}

// atOnce merges rows that should fit, as hold does.
func (m merger) atOnce(a *allowance, rows *table.Rows, turn memory.Turn) error {
	var downstream error
	batch, err := m.hold(a, rows, turn, func(batch *memory.Batch) error {
		if batch == nil && a.keys != nil {
			return nil
		}
		return m.group(batch, sink{wants: m.next.wants, take: func(f *flow) error {
			// The rows are let go of before their groups move on, but the groups still use their dictionaries.
			for i := 0; batch != nil && i < len(batch.Columns); i++ {
				if c := batch.Columns[i]; c.Dict == nil {
					c.Release()
					batch.Columns[i] = nil
				}
			}
			downstream = m.next.take(f)
			return nil
		}})
	})
	batch.Release()
	return cmp.Or(downstream, err)
}
