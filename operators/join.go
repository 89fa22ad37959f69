package operators

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

func (r *Runner) join(n *plan.Join, next sink) error {
	b, err := r.buildOf(n)
	if err != nil {
		return err
	}
	b.stats = &JoinStats{Stage: r.stage.ID, Kind: n.Kind, Need: b.need, Allowance: b.granted}
	defer func() {
		r.dropBuild(n)
		if !r.Repeating() {
			r.Joins = append(r.Joins, *b.stats)
			r.env.Note("%s", b.stats)
		}
	}()
	if b.parts != nil {
		return r.splitJoin(b, next)
	}
	return b.run(func(s sink) error { return r.produce(n.Left, s) }, next)
}

// run streams the left side past the build side, then gives the build rows that the join's kind wants.
func (b *build) run(left producer, next sink) error {
	n := b.join
	switch n.Kind {
	case plan.InnerJoin, plan.SemiJoin:
		if b.batch == nil {
			return nil
		}
	case plan.RightJoin, plan.RightSemiJoin, plan.RightAntiJoin:
		if b.batch == nil {
			return nil
		}
		return b.marking(left, next)
	case plan.FullJoin:
		return b.marking(left, next)
	}
	return left(next.after(b.probeLeft))
}

// probeLeft adds the steps of a join that needs no record of which build rows matched.
func (b *build) probeLeft(f *flow) error {
	switch b.join.Kind {
	case plan.InnerJoin:
		_, err := b.probe(f, pipeline.EachMatch)
		b.noteMatch(f)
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
		b.noteMatch(f)
	case plan.AntiJoin:
		f.Keep(f.Not(found))
	default:
		f.columns[b.join.Mark.ID] = func() datum { return datum{v: found, valid: pipeline.True} }
	}
	return nil
}

func (b *build) noteMatch(f *flow) {
	if b.matched != nil {
		b.matched(f)
	}
}

// exists tells whether a probe row has a match.
func (b *build) exists(f *flow) (pipeline.Value, error) {
	if b.batch == nil {
		return pipeline.False, nil
	}
	if b.bySet() {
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
	if b.reach != nil {
		key = b.span(f, key)
	}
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
func (b *build) marking(left producer, next sink) error {
	r, n := b.runner, b.join
	matched, err := memory.Filled(r.Device, buildReservation, rowsOf(b.batch), 0)
	if err != nil {
		return err
	}
	defer matched.Release()

	mode, probed := pipeline.EachMatch, next
	switch n.Kind {
	case plan.FullJoin:
		mode = pipeline.EachMatchOrNone
	case plan.RightSemiJoin, plan.RightAntiJoin:
		probed = discard
	}
	err = left(probed.after(func(f *flow) error {
		row, err := b.probe(f, mode)
		if err == nil {
			f.Mark(matched, row)
			b.noteMatch(f)
		}
		return err
	}))
	if err != nil || b.batch == nil {
		return err
	}

	give := func(f *flow, row, found pipeline.Value) error {
		if n.Kind != plan.RightSemiJoin {
			found = f.Not(found)
		}
		f.Keep(found)
		if f.bind(n.Right.Columns(), b.batch, row); n.Kind == plan.RightJoin || n.Kind == plan.FullJoin {
			f.bind(n.Left.Columns(), nil, row)
		}
		return next.take(f)
	}
	if b.shared {
		return b.poolMarks(matched, give)
	}
	return r.with(b.batch.Rows, func(f *flow) error { return give(f, f.Row(), f.ReadFlag(matched, f.Row())) })
}

// flagColumn borrows a buffer of bytes that are 0 or 1.
func flagColumn(flags *memory.Buffer) *memory.Column {
	return &memory.Column{Storage: memory.U8, Len: flags.Size(), Data: flags, Range: wide.Between(0, 1)}
}
