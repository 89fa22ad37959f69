package operators

import (
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// bucketsEach is how finely each rank's keys are divided, so that a hot key drags few others along.
const bucketsEach = 8

// meet divides both sides of a join into buckets of keys, and moves each bucket in its own way.
func (r *Runner) meet(n *plan.Join, s *scattered) error {
	x := &r.exchanges[n.Right.(*plan.StageInput).Stage.ID]
	used := r.usedAbove(n)
	used.addNode(n)
	form, ranks := probeRowsOf(n, used.among(n.Left.Columns())), r.peers.count()
	each := max(min(bucketsEach, pipeline.MaxPartitions/ranks), 1)
	h := r.rankHashing(each)
	if len(n.Keys) == 0 {
		h.Partitions = 1
	}
	builds, err := r.route(x.name, x.rows.all(), x.turn, h, r.ByHash(h, x.keys))
	if err != nil {
		return err
	}
	defer builds.release()
	spool, err := r.routedSpool(probeReservation, x.turn, h, r.ByHash(h, form.keys))
	if err != nil {
		return err
	}
	probes, err := spool.fill(func(insert func(*memory.Batch) error) error { return r.produce(n.Left, form.into(insert)) })
	if err != nil {
		return err
	}
	defer probes.release()

	m := meeting{Runner: r, scattered: s, node: n, sides: [2]*split{builds, probes}, keys: [2][]int{x.keys, form.keys}, perRow: x.perRow}
	for i := range builds.parts {
		m.owners = append(m.owners, i/each)
	}
	ways, err := m.chooseWays()
	if err != nil {
		return err
	}
	move := func(side *split, name string, stays, copied way, chosen func(way) bool) (*table.Rows, error) {
		to := make([]*table.Rows, ranks+1) // the last is for every rank
		for i := range to {
			to[i] = r.NoRows()
		}
		defer memory.ReleaseAll(to)
		for i, w := range ways {
			switch {
			case !chosen(w):
			case w == stays:
				to[r.peers.rank].Append(side.parts[i])
			case w == copied:
				to[ranks].Append(side.parts[i])
			default:
				to[m.owners[i]].Append(side.parts[i])
			}
		}
		rows, err := r.trade(name, x.turn, nil, func(t *table.Shuffle) (err error) {
			for step := 1; step < ranks && err == nil; step++ { // each rank starts with another, so that none is swamped
				rank := (r.peers.rank + step) % ranks
				err = r.send(t, to[rank], rank)
			}
			if err != nil {
				return err
			}
			return r.send(t, to[ranks], everyRank)
		})
		if err != nil {
			return nil, err
		}
		return rows.Append(to[r.peers.rank]), nil
	}
	both := func(chosen func(way) bool) (build, probe *table.Rows, err error) {
		if build, err = move(builds, x.name, copyProbe, copyBuild, chosen); err == nil {
			probe, err = move(probes, probeReservation, copyBuild, copyProbe, chosen)
		}
		return build, probe, err
	}
	for _, copied := range []way{copyBuild, copyProbe} {
		if !m.apart(copied) || !slices.Contains(ways, copied) {
			continue
		}
		build, probe, err := both(func(w way) bool { return w == copied })
		if err == nil && copied == copyBuild {
			err = r.joinCopies(n, n, build, probe, form.cols)
		} else if err == nil {
			err = r.joinCopies(n, mirrored(n, form.cols), probe, build, n.Right.Columns())
		}
		if memory.ReleaseAll([]*table.Rows{build, probe}); err != nil {
			return err
		}
	}
	build, probe, err := both(func(w way) bool { return !m.apart(w) })
	if build != nil {
		x.rows = single(x.turn, build)
	}
	r.peers.placed[n.Left] = placedRows{probe, form.cols}
	return err
}

// mirrored is a left or full join that builds on its probe rows, which have these columns.
func mirrored(n *plan.Join, cols []plan.Column) *plan.Join {
	m := &plan.Join{Kind: plan.RightJoin, Left: n.Right, Right: &plan.StageInput{Cols: cols}, Cond: n.Cond}
	if n.Kind == plan.FullJoin {
		m.Kind = plan.FullJoin
	}
	for _, k := range n.Keys {
		m.Keys = append(m.Keys, plan.JoinKey{Left: k.Right, Right: k.Left, NullsEqual: k.NullsEqual})
	}
	return m
}

// joinCopies does the join as, of build rows that every rank has with this rank's probe rows, and adds the result to n's.
func (r *Runner) joinCopies(n, as *plan.Join, rows, probes *table.Rows, cols []plan.Column) error {
	batch, err := rows.Whole(r.ctx, buildReservation)
	if err != nil {
		return err
	}
	b := r.newPart(as, nil)
	if err := b.load(batch); err != nil {
		batch.Release()
		return err
	}
	defer b.release()
	b.shared = true
	return r.runAhead(r.peers.extra, n, func(next sink) error {
		return b.run(func(s sink) error { return r.feedAll(probes, cols, s) }, next)
	})
}
