package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// join streams the left side past the build side, then gives the build rows that its kind wants.
func (r *Runner) join(n *plan.Join, next sink) error {
	defer r.dropBuild(n)
	b, err := r.buildOf(n)
	if err != nil {
		return err
	}
	switch n.Kind {
	case plan.InnerJoin, plan.SemiJoin:
		if b.batch == nil {
			return nil
		}
	case plan.RightJoin, plan.RightSemiJoin, plan.RightAntiJoin:
		if b.batch == nil {
			return nil
		}
		return b.marking(next)
	case plan.FullJoin:
		return b.marking(next)
	}
	return r.produce(n.Left, next.after(func(f *flow) error { return b.probeLeft(f) }))
}

// probeLeft adds the steps of a join that needs no record of which build rows matched.
func (b *build) probeLeft(f *flow) error {
	switch b.join.Kind {
	case plan.InnerJoin:
		_, err := b.probe(f, pipeline.EachMatch)
		return err
	case plan.LeftJoin:
		_, err := b.probe(f, pipeline.EachMatchOrNone)
		return err
	}
	found, err := b.exists(f)
	if err != nil {
		return err
	}
	switch b.join.Kind {
	case plan.SemiJoin:
		f.Keep(found)
	case plan.AntiJoin:
		f.Keep(f.Not(found))
	default:
		f.columns[b.join.Mark.ID] = func() datum { return datum{v: found, valid: pipeline.True} }
	}
	return nil
}

// exists tells whether a probe row has a match.
func (b *build) exists(f *flow) (pipeline.Value, error) {
	if b.batch == nil {
		return pipeline.False, nil
	}
	if b.packing != nil && b.join.Cond == nil && pipeline.PlanKeySet(b.key).Exact {
		set, err := b.setOfKey(wholeKey)
		if err != nil {
			return 0, err
		}
		return set.mayHold(f, b.probeKey(f)), nil
	}
	row, err := b.probe(f, pipeline.AnyMatch)
	if err != nil {
		return 0, err
	}
	return f.Compare(pipeline.Le, f.Int(0), row), nil
}

// probe adds the lookup, binds the build side's columns and gives the build row.
func (b *build) probe(f *flow, mode pipeline.JoinMode) (pipeline.Value, error) {
	index, err := b.indexed()
	if err != nil {
		return 0, err
	}
	key, conds, cols := b.probeKey(f), b.residual(), b.join.Right.Columns()
	var matches func(pipeline.Value) pipeline.Value
	if mode != pipeline.EachMatch && len(conds) > 0 {
		cond := plan.And(conds...)
		conds = nil
		matches = func(candidate pipeline.Value) (match pipeline.Value) {
			f.forgetting(func() {
				f.bind(cols, b.batch, candidate)
				match = f.truth(f.eval(cond, pipeline.True))
			})
			return match
		}
	}
	row := f.Probe(index, key.v, key.valid, mode, matches)
	f.bind(cols, b.batch, row)
	f.keep(conds...)
	return row, nil
}

// marking runs a join that gives build rows according to whether any probe row matched them.
func (b *build) marking(next sink) error {
	r, n := b.runner, b.join
	matched, err := memory.Filled(r.env.Device, buildReservation, rowsOf(b.batch), 0)
	if err != nil {
		return err
	}
	defer matched.Release()

	mode, probed := pipeline.EachMatch, next
	switch n.Kind {
	case plan.FullJoin:
		mode = pipeline.EachMatchOrNone
	case plan.RightSemiJoin, plan.RightAntiJoin:
		probed = sink{take: func(f *flow) error {
			f.Keep(pipeline.False)
			return f.collect(nil, collection{name: buildReservation}, func(none *memory.Batch) error { none.Release(); return nil })
		}}
	}
	err = r.produce(n.Left, probed.after(func(f *flow) error {
		row, err := b.probe(f, mode)
		if err == nil {
			f.Mark(matched, row)
		}
		return err
	}))
	if err != nil || b.batch == nil {
		return err
	}

	return r.over(b.batch, n.Right.Columns(), func(f *flow) error {
		wanted := f.ReadFlag(matched, f.Row())
		if n.Kind != plan.RightSemiJoin {
			wanted = f.Not(wanted)
		}
		f.Keep(wanted)
		if n.Kind == plan.RightJoin || n.Kind == plan.FullJoin {
			f.bind(n.Left.Columns(), nil, f.Row())
		}
		return next.take(f)
	})
}
