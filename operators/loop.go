package operators

import (
	"math/bits"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// loop is a recursion under way.
type loop struct {
	rounds int64
	rows   int64 // that this rank has in all
	// settled is how many of those it had at the last multiple of 8 rounds, of 64 and so on.
	settled [22]int64
}

// markLooped notes the stages that a recursion reads again in each round.
func markLooped(stages []*plan.Stage, all []exchange) {
	for _, step := range stages {
		if step.Loop == nil {
			continue
		}
		all[step.Loop.All].looped = true
		for _, s := range stages[step.Loop.Latest+1 : step.ID+1] {
			plan.Walk(s.Root, func(n plan.Node) {
				if in, ok := n.(*plan.StageInput); ok && in.Stage.ID < step.Loop.Latest {
					all[in.Stage.ID].looped = true
				}
			})
		}
	}
}

// Repeating reports whether the running stage is in a recursion's second round or later. It accepts nil.
func (r *Runner) Repeating() bool { return r != nil && len(r.loops) > 0 }

// Next is the ID of the stage to run after s, which has just run.
func (r *Runner) Next(s *plan.Stage) (int, error) {
	if s.Loop == nil {
		return s.ID + 1, nil
	}
	all, latest := &r.exchanges[s.Loop.All], &r.exchanges[s.Loop.Latest]
	fresh, l := r.exchanges[s.ID].rows.all(), r.loops[s.Loop]
	if l == nil {
		l = &loop{rows: all.rows.all().Count()}
	}
	l.rounds, l.rows = l.rounds+1, l.rows+fresh.Count()
	counts := figures{{fresh.Count(), l.rows}}
	if r.peers.others > 0 {
		var err error
		if counts, err = r.tell(counts[0]...); err != nil {
			return 0, err
		}
	}
	all.rows.all().Append(fresh.Share(0))
	all.onFirst = all.onFirst && r.exchanges[s.ID].onFirst
	if latest.rows.release(); counts.sum(0) == 0 || s.Loop.Enough > 0 && counts.sum(1) >= s.Loop.Enough {
		delete(r.loops, s.Loop)
		fresh.Release()
		r.env.Note("recursion: %d rounds", l.rounds)
		return s.ID + 1, nil
	}
	r.loops[s.Loop] = l
	latest.rows, latest.onFirst = single(latest.turn, r.NoRows().Append(fresh)), r.exchanges[s.ID].onFirst
	latest.readers = r.planned[s.Loop.Latest].readers
	for _, body := range r.stages[s.Loop.Latest+1 : s.ID+1] {
		r.forget(body)
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Loop.Latest + 1, r.settle(l, all)
}

// forget makes a stage ready to run again.
func (r *Runner) forget(s *plan.Stage) {
	r.exchanges[s.ID].rows.release()
	r.exchanges[s.ID] = r.planned[s.ID]
	plan.Walk(s.Root, func(n plan.Node) {
		r.peers.forget(n)
		if j, ok := n.(*plan.Join); ok && r.builds[j] != nil {
			r.dropBuild(j)
		}
	})
}

// settle joins the pieces of every 8 rounds, those of every 64 again, and so on. Each piece costs memory that no budget counts,
// and time in every round that reads all the rows.
func (r *Runner) settle(l *loop, all *exchange) error {
	levels := bits.TrailingZeros64(uint64(l.rounds)) / 3
	if levels == 0 {
		return nil
	}
	recent := all.rows.all()
	earlier := recent.Cut(func(rows, _ int64) bool { return rows <= l.settled[levels-1] })
	all.rows = single(all.turn, earlier)
	for level := range levels {
		l.settled[level] = l.rows
	}
	return r.joinPieces(recent, earlier, all.turn)
}

// joinPieces drains rows onto the end of others.
func (r *Runner) joinPieces(rows, others *table.Rows, turn memory.Turn) error {
	defer rows.Release()
	joined, err := r.respool("recursion", turn, func(insert func(*memory.Batch) error) error {
		return r.lend(rows, func(b *memory.Batch) error { return insert(b.Slice(0, b.Rows)) })
	})
	if err == nil {
		others.Append(joined.all())
	}
	return err
}
