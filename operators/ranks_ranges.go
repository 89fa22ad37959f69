package operators

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// A table that is stored in the order of a key is already divided by it, since each rank has one stretch of its rows. This file
// spares the exchanges that would only divide it again.

// manyGroups is the estimate from which a grouping is worth a meeting of the ranks to see whether it can stay where it is.
const manyGroups = 1 << 14

// distributeGroups sends partial groups to the ranks that their keys hash to. But if no rank has more than one batch, and no two
// share a value of the first key, those are the whole groups already.
func (r *Runner) distributeGroups(s *plan.Stage, x *exchange, output func(insert func(*memory.Batch) error) error) (rows *table.Rows, whole bool, err error) {
	_, groups := x.reader.(*plan.Aggregate)
	asks := groups && (s.Rows >= manyGroups || r.env.Squeeze)
	rows, err = r.trade(x.name, x.turn, r.ByHash(r.rankHashing(1), x.keys), func(t *table.Shuffle) (err error) {
		var held *memory.Batch
		defer func() { held.Release() }()
		flush := func() error {
			if b := held; b != nil {
				held = nil
				return t.Insert(r.ctx, b)
			}
			return nil
		}
		batches := 0
		err = output(func(b *memory.Batch) error {
			if batches++; batches == 1 && asks {
				held = b
				return nil
			}
			if err := flush(); err != nil {
				b.Release()
				return err
			}
			return t.Insert(r.ctx, b)
		})
		if err == nil && asks {
			whole, err = r.apart(held, x.keys[0], batches <= 1)
		}
		switch {
		case err != nil:
			return err
		case whole && held != nil:
			return t.InsertInto(r.ctx, r.peers.rank, held.Slice(0, held.Rows))
		}
		return flush()
	})
	return rows, whole, err
}

// apart reports whether every rank's batch, which may be nil, is its only one, and has a range of a column's values to itself.
func (r *Runner) apart(batch *memory.Batch, column int, only bool) (bool, error) {
	own := []int64{0, 1, 0} // whether it is no use asking, the least value and the greatest
	if batch != nil {
		c := batch.Columns[column]
		if only = only && c.Storage.IsInteger() && c.Dict == nil && c.Valid == nil && c.Range.Within(wide.Range64); only {
			var err error
			if own[1], own[2], err = r.ends(c); err != nil {
				return false, err
			}
		}
	}
	if !only {
		own[0] = 1
	}
	all, err := r.tell(own...)
	if err != nil || all.sum(0) > 0 {
		return false, err
	}
	all = slices.DeleteFunc(all, func(f []int64) bool { return f[1] > f[2] })
	slices.SortFunc(all, func(a, b []int64) int { return cmp.Compare(a[1], b[1]) })
	for i := 1; i < len(all); i++ {
		if all[i][1] <= all[i-1][2] {
			return false, nil
		}
	}
	r.env.Note("group by: each rank has its own keys")
	return true, nil
}

// ends is the least and greatest of a column of Ints.
func (r *Runner) ends(c *memory.Column) (least, greatest int64, err error) {
	err = r.with(c.Len, func(f *flow) error {
		var both []pipeline.Accumulator
		for _, how := range []pipeline.Reduce{pipeline.Min, pipeline.Max} {
			both = append(both, f.Accumulate(how, f.Read(c, f.Row()), pipeline.True, c.Range, nil))
		}
		return r.run(f.Group(groupReservation, nil, both), func(b *memory.Batch) (err error) {
			defer b.Release()
			if least, err = r.integer(b.Columns[0], 0); err == nil {
				greatest, err = r.integer(b.Columns[1], 0)
			}
			return err
		})
	})
	return least, greatest, err
}

// probedRange is a join key's position and the range of it that this rank's probe rows have. The position is -1 unless those
// rows come straight from a scan, and no other scan filters by the build side's keys.
func (r *Runner) probedRange(n *plan.Join) (key int, within wide.Range, err error) {
	scan := filteredScan(n.Left)
	if scan == nil {
		return -1, within, nil
	}
	others := len(r.filtered[n])
	for _, kf := range scan.KeyFilters {
		if kf.Join == n.ID {
			others--
		}
	}
	key = slices.IndexFunc(n.Keys, func(k plan.JoinKey) bool {
		t := k.Left.Type
		return position(scan.Cols, k.Left.Column) >= 0 && !k.NullsEqual && isWord(t)
	})
	if key < 0 || others > 0 {
		return -1, within, nil
	}
	stats, err := scan.Table.Stats(r.ctx, scan.Fields[position(scan.Cols, n.Keys[key].Left.Column)])
	return key, stats.Range, err
}

// filteredScan is the Scan under any filters and projections, or nil.
func filteredScan(n plan.Node) *plan.Scan {
	switch n := n.(type) {
	case *plan.Scan:
		return n
	case *plan.Filter, *plan.Project:
		return filteredScan(*n.Inputs()[0])
	}
	return nil
}

// tiled widens ranges that ascend and do not overlap, so that every Int is in exactly one. It is nil for any others.
func tiled(ranges []wide.Range) []wide.Range {
	out := slices.Clone(ranges)
	for i := 1; i < len(out); i++ {
		if !ranges[i-1].Hi.Less(ranges[i].Lo) {
			return nil
		}
		out[i-1].Hi = ranges[i].Lo.Sub(wide.From(1))
	}
	out[0].Lo, out[len(out)-1].Hi = wide.Range64.Lo, wide.Range64.Hi
	return out
}

// littleOverlap reports whether sending rows to each of these ranges that holds their key copies few of them.
func littleOverlap(ranges []wide.Range) bool {
	all, sum := ranges[0], 0.0
	for _, one := range ranges {
		all, sum = all.Union(one), sum+one.Hi.Sub(one.Lo).Float64()
	}
	return sum < 1.25*all.Hi.Sub(all.Lo).Float64()
}

// sendByRange drains build rows to each rank whose range has their key. Those whose key is NULL go to the first.
func (r *Runner) sendByRange(x *exchange, rows *table.Rows, column int, ranges []wide.Range) (*table.Rows, error) {
	return r.trade(x.name, x.turn, nil, func(t *table.Shuffle) error {
		return r.lend(rows, func(b *memory.Batch) error {
			for rank, within := range ranges {
				if c := b.Columns[column]; c.Valid == nil && (c.Range.Hi.Less(within.Lo) || within.Hi.Less(c.Range.Lo)) {
					continue
				}
				err := r.with(b.Rows, func(f *flow) error {
					row := f.readAll(b, f.Row())
					key := row[column]
					f.Keep(f.Select(key.valid, f.InRange(f.Ordinal(key.v), within), f.Compare(pipeline.Eq, f.Int(int64(rank)), f.Int(0))))
					return f.collect(row, collection{name: x.name}, func(b *memory.Batch) error { return t.InsertInto(r.ctx, rank, b) })
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}
