package operators

import (
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// If a table is stored in the order of a grouping's first key, the batches of partial groups hardly overlap in it. A group whose key
// no other batch can have is whole already, so only those at the ends are merged.

// leastStretchRows is the mean size of batch below which a program for each costs more than merging them all.
const leastStretchRows = 1 << 12

// keyStretch is one batch of partial groups: how many, and a range of their first key.
type keyStretch struct {
	rows int64
	keys wide.Range
}

// unshared narrows each stretch to the keys above all those that start lower and below all the rest, which may cross its ends. It is
// nil unless that leaves most of them.
func unshared(all []keyStretch) []keyStretch {
	own, one := slices.Clone(all), wide.From(1)
	ascending := make([]*wide.Range, len(own))
	for i := range own {
		ascending[i] = &own[i].keys
	}
	slices.SortFunc(ascending, func(a, b *wide.Range) int { return a.Lo.Cmp(b.Lo) })
	reach := ascending[0].Hi // the greatest key of those so far
	for i, keys := range ascending[1:] {
		if before := ascending[i]; !before.Hi.Less(keys.Lo) {
			before.Hi = keys.Lo.Sub(one)
		}
		if !reach.Less(keys.Lo) {
			keys.Lo = reach.Add(one)
		}
		if reach.Less(keys.Hi) {
			reach = keys.Hi
		}
	}
	var lead float64 // of the rows that are likely to stay, over the others
	for i, s := range own {
		if lead -= float64(s.rows); !s.keys.Hi.Less(s.keys.Lo) {
			lead += 2 * float64(s.rows) * float64(s.keys.Size()) / float64(all[i].keys.Size())
		}
	}
	if lead <= 0 {
		return nil
	}
	return own
}

// owns is true of the rows whose key, which is that column, is in the stretch's range.
func (s keyStretch) owns(f *flow, column plan.ColumnID) pipeline.Value {
	if s.keys.Hi.Less(s.keys.Lo) {
		return pipeline.False
	}
	key := f.column(column)
	return f.And(key.valid, f.InRange(f.Ordinal(key.v), s.keys))
}

// passWhole sends on those of an exchange's groups that need no merging, if they are most, and leaves it the rest.
func (m merger) passWhole(x *exchange) error {
	if len(x.stretches) < 2 || len(x.rows.parts) > 1 {
		return nil
	}
	if x.rows.parts[0].Count() < leastStretchRows*int64(len(x.stretches)) && !m.env.Squeeze {
		return nil
	}
	own := unshared(x.stretches)
	if own == nil {
		return nil
	}
	m.env.Note("group by: merged only the ends of %d batches", len(own))
	cols, key, given := m.node.Input.Columns(), m.node.Keys[0].Column, x.rows
	defer given.release()
	rest := exchange{demand: x.demand, turn: x.turn.Then(1)}
	err := m.keep(&rest, 0, func(insert func(*memory.Batch) error) error {
		others := into(cols, collection{name: x.name}, insert).after(func(f *flow) error { f.Keep(f.Not(own[0].owns(f, key))); return nil })
		whole := m.unmerged().after(func(f *flow) error { f.Keep(own[0].owns(f, key)); return nil })
		return given.all().Drain(m.ctx, func(b *memory.Batch) (err error) {
			defer b.Release()
			for at := int64(0); at < b.Rows && err == nil; { // pieces keep the batches' order, but not their bounds
				for own[0].rows == 0 {
					own = own[1:]
				}
				part := b.Slice(at, min(own[0].rows, b.Rows-at))
				if err = m.feed(part, cols, others); err == nil {
					err = m.feed(part, cols, whole)
				}
				at, own[0].rows = at+part.Rows, own[0].rows-part.Rows
				part.Release()
			}
			return err
		})
	})
	x.rows = rest.rows
	return err
}
