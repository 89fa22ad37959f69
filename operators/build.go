package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

const buildReservation = "join build"

// build is a join's build side. Devices index one Int a row: the keys packed if they are small integers, and otherwise
// their hash, in which case the probe compares the keys themselves. Its index and sets are made when first wanted.
type build struct {
	runner  *Runner
	join    *plan.Join
	batch   *memory.Batch  // nil if there are no rows
	key     *memory.Column // nil if there are no rows or no keys
	packing packing        // nil if key is a hash
	index   *pipeline.Index
	sets    map[int]*keySet // by the join key's position, or wholeKey
}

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

// buildOf is j's build side, whose stage has finished.
func (r *Runner) buildOf(j *plan.Join) (*build, error) {
	if b := r.builds[j]; b != nil {
		return b, nil
	}
	batch, err := r.readWhole(buildReservation, j.Right)
	if err != nil {
		return nil, err
	}
	b := &build{runner: r, join: j, batch: batch, sets: map[int]*keySet{}}
	r.builds[j] = b
	if batch == nil || len(j.Keys) == 0 {
		return b, nil
	}
	b.key, err = b.compute(func(f *flow) datum {
		keys := make([]datum, len(j.Keys))
		for i, k := range j.Keys {
			keys[i] = f.value(k.Right, pipeline.True)
		}
		b.packing = f.planPacking(keys, func(i int) bool { return j.Keys[i].NullsEqual && keys[i].valid != pipeline.True })
		return b.combine(f, keys)
	})
	return b, err
}

func (r *Runner) dropBuild(j *plan.Join) {
	b := r.builds[j]
	if b == nil {
		return
	}
	delete(r.builds, j)
	for _, s := range b.sets {
		s.Release()
	}
	b.index.Release()
	b.key.Release()
	b.batch.Release()
}

// compute makes a column with a value for each build row.
func (b *build) compute(lower func(*flow) datum) (c *memory.Column, err error) {
	err = b.runner.over(b.batch, b.join.Right.Columns(), func(f *flow) error {
		batch, err := f.whole(buildReservation, lower(f))
		if err == nil {
			c = batch.Columns[0]
		}
		return err
	})
	return c, err
}

// combine makes one Int of either side's keys. It is NULL for a row that can match nothing.
func (b *build) combine(f *flow, keys []datum) datum {
	if b.packing != nil {
		v, ok := b.packing.pack(f, keys)
		return datum{v: v, valid: ok}
	}
	values, valid := make([]pipeline.Value, len(keys)), pipeline.True
	for i, k := range keys {
		if values[i] = f.Ordinal(k.v); !b.join.Keys[i].NullsEqual {
			valid = f.And(valid, k.valid)
			continue
		}
		// The two sides' fillers may differ, so NULL hashes as zero.
		zero := f.Filler(values[i])
		if f.Class(zero) <= functions.Wide {
			zero = f.Int(0)
		}
		values[i] = f.Select(k.valid, values[i], zero)
	}
	return datum{v: f.Hash(values...), valid: valid}
}

// probeKey is combine of the probe side's keys.
func (b *build) probeKey(f *flow) datum {
	if b.key == nil {
		return datum{v: f.Int(0), valid: pipeline.True}
	}
	keys := make([]datum, len(b.join.Keys))
	for i, k := range b.join.Keys {
		keys[i] = f.value(k.Left, pipeline.True)
	}
	return b.combine(f, keys)
}

// residual is what a pair of rows must still satisfy once the index has brought them together.
func (b *build) residual() []*plan.Expr {
	var conds []*plan.Expr
	if b.packing == nil {
		for _, k := range b.join.Keys {
			op := plan.OpEq
			if k.NullsEqual {
				op = plan.OpSame
			}
			conds = append(conds, plan.Call(op, plan.Of(plan.Bool), k.Left, k.Right))
		}
	}
	return append(conds, plan.Conjuncts(b.join.Cond)...)
}

func (b *build) indexed() (*pipeline.Index, error) {
	if b.index != nil {
		return b.index, nil
	}
	r := b.runner
	x, err := pipeline.PlanIndex(b.key, rowsOf(b.batch))
	if err != nil {
		return nil, err
	}
	if x.Layout == pipeline.Direct || x.Layout == pipeline.Hashed {
		if err := r.env.Device.Index(r.ctx, x, b.key); err != nil {
			return nil, err
		}
	}
	b.index = x
	r.env.Note("%s join: %s index of %d rows", b.join.Kind, x.Layout, x.Rows)
	return x, nil
}

// setOfKey is the set of one join key's values, or with wholeKey of the Int that combines them. There must be rows.
func (b *build) setOfKey(i int) (*keySet, error) {
	if len(b.join.Keys) == 1 && !b.join.Keys[0].NullsEqual {
		i = wholeKey
	}
	if s := b.sets[i]; s != nil {
		return s, nil
	}
	r, values, hashed := b.runner, b.key, b.packing == nil
	if i != wholeKey {
		var err error
		values, err = b.compute(func(f *flow) datum {
			d := f.value(b.join.Keys[i].Right, pipeline.True)
			if hashed = f.Class(d.v) > functions.Int; hashed {
				d.v = f.Hash(d.v)
			}
			return d
		})
		if err != nil {
			return nil, err
		}
		defer values.Release()
	}
	s := &keySet{pipeline.PlanKeySet(values), hashed}
	if err := r.env.Device.KeySet(r.ctx, s.KeySet, values); err != nil {
		return nil, err
	}
	b.sets[i] = s
	form := "Bloom filter"
	if s.Exact {
		form = "bitmap"
	}
	r.env.Note("%s join: %s of %d keys in %s", b.join.Kind, form, values.Len, memory.FormatBytes(s.Words*8))
	return s, nil
}
