package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

const wholeKey = -1

// keySet is the build side's values of one join key, or their hashes.
type keySet struct {
	*pipeline.KeySet
	hashed bool
}

// mayHold is false for a value that no build row has.
func (s *keySet) mayHold(f *flow, d datum) pipeline.Value {
	if d = f.decode(d); s.hashed {
		d.v = f.Hash(d.v)
	}
	return f.And(d.valid, f.Contains(s.KeySet, d.v))
}

// setOfKey is the set of one join key's values, or with wholeKey of the Int that combines them. There must be rows.
// It is nil if the build side is in partitions and the set would take too much of their room.
func (b *build) setOfKey(i int) (s *keySet, err error) {
	if len(b.join.Keys) == 1 && !b.join.Keys[0].NullsEqual && b.parts == nil {
		i = wholeKey
	}
	if s, known := b.sets[i]; known {
		return s, nil
	}
	s, err = b.makeSet(i)
	if b.sets[i] = s; s == nil || err != nil {
		return nil, err
	}
	form := "Bloom filter"
	if s.Exact {
		form = "bitmap"
	}
	b.runner.env.Note("%s join: %s of the keys in %s", b.join.Kind, form, memory.FormatBytes(s.Words*8))
	return s, nil
}

// prepareFilters makes the sets that scans may yet ask for, before the keys are let go of.
func (b *build) prepareFilters() error {
	for _, key := range b.runner.filtered[b.join] {
		if _, err := b.setOfKey(key); err != nil {
			return err
		}
	}
	return nil
}

// planSet plans the set of the whole key. A bitmap costs nothing if the index has one, and may take an index's room if it
// stands in for one.
func (b *build) planSet() *pipeline.KeySet {
	x, err := b.planIndex()
	if err == nil && x.Layout == pipeline.Ranked {
		return x.KeySet()
	}
	s, bytes := pipeline.PlanKeySet(b.key), b.leeway
	switch b.join.Kind {
	case plan.SemiJoin, plan.AntiJoin, plan.MarkJoin:
		if b.packing != nil && b.join.Cond == nil && s.Keys.Size()/8 <= 12*b.key.Len {
			bytes = max(bytes, 12*b.key.Len+8)
		}
	}
	s.Loosen(bytes)
	return s
}

// makeSet gives the caller any set that it has begun, even with an error.
func (b *build) makeSet(i int) (*keySet, error) {
	r := b.runner
	if i == wholeKey {
		if b.index != nil && b.index.Layout == pipeline.Ranked {
			return &keySet{b.index.KeySet(), b.packing == nil}, nil
		}
		s := &keySet{b.planSet(), b.packing == nil}
		return s, r.Device.KeySet(r.ctx, s.KeySet, b.key)
	}
	key, cols := b.join.Keys[i].Right, b.join.Right.Columns()
	if b.parts == nil {
		s := &keySet{}
		return s, r.addKeys(s, key, cols, b.batch)
	}
	rows := r.NoRows()
	for _, p := range b.parts.parts {
		rows.Append(p.Share(0))
	}
	s, err := r.setOfRows(key, cols, rows, b.allowance.bytes/4)
	if s != nil {
		b.allowance.bytes -= min(8*s.Words, b.allowance.bytes/4)
	}
	return s, err
}

// setOfRows drains rows, of which there are some, into the set of a column's values. It is nil if that would take more than so
// many bytes, and otherwise the caller's, even with an error.
func (r *Runner) setOfRows(key *plan.Expr, cols []plan.Column, rows *table.Rows, most int64) (*keySet, error) {
	defer rows.Release()
	all, s := rows.Describe(position(cols, key.Column)), &keySet{}
	if s.hashed = key.Type.Kind >= plan.Float32 || !all.Range.Within(wide.Range64); s.hashed {
		all.Range = wide.Range64
	}
	s.KeySet = pipeline.PlanKeySet(all)
	if s.Loosen(r.leeway()); 8*s.Words > most && !r.env.Squeeze {
		return nil, nil
	}
	return s, rows.Drain(r.ctx, func(batch *memory.Batch) error {
		defer batch.Release()
		return r.addKeys(s, key, cols, batch)
	})
}

// addKeys adds a batch's keys to s, and plans it for them if it has no plan.
func (r *Runner) addKeys(s *keySet, key *plan.Expr, cols []plan.Column, batch *memory.Batch) error {
	return r.over(batch, cols, func(f *flow) error {
		d := f.value(key, pipeline.True)
		if s.hashed = s.hashed || f.Class(d.v) > functions.Int; s.hashed {
			d.v = f.Hash(d.v)
		}
		values, err := f.whole(buildReservation, d)
		if err != nil {
			return err
		}
		defer values.Release()
		if s.KeySet == nil {
			s.KeySet = pipeline.PlanKeySet(values.Columns[0])
			s.Loosen(r.leeway())
		}
		return r.Device.KeySet(r.ctx, s.KeySet, values.Columns[0])
	})
}

// filterOf is the set that a scan's key filter tests, or nil if there is none. empty says that the build side has no rows.
func (r *Runner) filterOf(kf plan.KeyFilter) (keys *keySet, empty bool, err error) {
	j := r.joins[kf.Join]
	if s := r.peers.scattered[j]; s != nil {
		return s.sets[kf.Key], s.rows == 0, nil
	}
	b, err := r.buildOf(j)
	if err != nil || b.empty() {
		return nil, true, err
	}
	keys, err = b.setOfKey(kf.Key)
	return keys, false, err
}
