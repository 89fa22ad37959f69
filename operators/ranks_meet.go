package operators

import (
	"math"
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// way is how the rows of one bucket of keys meet.
type way uint8

const (
	atOwner   way = iota // both sides go to the bucket's rank
	copyBuild            // the probe rows stay, and every rank gets the build rows
	copyProbe            // the build rows stay, and the probe rows visit every rank
)

// bucket is the bytes of some keys' rows: in all, and away from the rank that owns them.
type bucket struct{ build, probe, away float64 }

// chooseWay is the way that moves the fewest bytes. A hot key's many rows thus stay where they are, spread as their table is.
func (s *scattered) chooseWay(n *plan.Join, x demand, b bucket, ranks, allProbes float64) way {
	best, least := atOwner, b.away
	consider := func(w way, bytes float64) {
		if bytes*(ranks-1) < least {
			best, least = w, bytes*(ranks-1)
		}
	}
	// If no rank could hold the build side, each keeps its own partition, with a copy only of what the hot keys need.
	hot := b.probe*4*ranks > allProbes && b.build*(1+float64(x.perRow)) < float64(s.room)/(4*ranks)
	if s.fits || hot || len(n.Keys) == 0 && !marksBuild(n.Kind) {
		consider(copyBuild, b.build)
	}
	if n.Kind == plan.InnerJoin || marksBuild(n.Kind) && n.Kind != plan.FullJoin {
		consider(copyProbe, b.probe)
	}
	return best
}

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

	ways, err := r.chooseWays(n, s, x.demand, builds, probes, each)
	if err != nil {
		return err
	}
	// The copies of a join that marks its build rows are joined apart, since the ranks must then pool their marks.
	apart := func(w way) bool { return w == copyBuild && marksBuild(n.Kind) }
	move := func(side *split, name string, stays, copied way, part bool) (*table.Rows, error) {
		to := make([]*table.Rows, ranks+1) // the last is for every rank
		for i := range to {
			to[i] = r.NoRows()
		}
		defer memory.ReleaseAll(to)
		for i, w := range ways {
			switch {
			case apart(w) != part:
			case w == stays:
				to[r.peers.rank].Append(side.parts[i])
			case w == copied:
				to[ranks].Append(side.parts[i])
			default:
				to[i/each].Append(side.parts[i])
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
	both := func(part bool) (build, probe *table.Rows, err error) {
		if build, err = move(builds, x.name, copyProbe, copyBuild, part); err == nil {
			probe, err = move(probes, probeReservation, copyBuild, copyProbe, part)
		}
		return build, probe, err
	}
	if slices.ContainsFunc(ways, apart) {
		build, probe, err := both(true)
		if err == nil {
			err = r.joinCopies(n, build, probe, form.cols)
		}
		if memory.ReleaseAll([]*table.Rows{build, probe}); err != nil {
			return err
		}
	}
	build, probe, err := both(false)
	if build != nil {
		x.rows = single(x.turn, build)
	}
	r.peers.placed[n.Left] = placedRows{probe, form.cols}
	return err
}

func (r *Runner) chooseWays(n *plan.Join, s *scattered, x demand, builds, probes *split, each int) ([]way, error) {
	var own []int64
	for i := range builds.parts {
		// A row counts for something even if it has no columns.
		own = append(own, builds.parts[i].Bytes()+builds.parts[i].Count(), probes.parts[i].Bytes()+probes.parts[i].Count())
	}
	sizes, err := r.tell(own...)
	if err != nil {
		return nil, err
	}
	var allProbes float64
	buckets := make([]bucket, len(builds.parts))
	for i := range buckets {
		build, probe, owner := sizes.sum(2*i), sizes.sum(2*i+1), sizes[i/each]
		buckets[i] = bucket{float64(build), float64(probe), float64(build + probe - owner[2*i] - owner[2*i+1])}
		allProbes += float64(probe)
	}
	ways := make([]way, len(buckets))
	var counts [copyProbe + 1]int
	for i, b := range buckets {
		if len(n.Keys) == 0 { // one rank would do all the work
			b.away = math.Inf(1)
		}
		ways[i] = s.chooseWay(n, x, b, float64(r.peers.count()), allProbes)
		counts[ways[i]]++
	}
	r.env.Note("%s join: of %d buckets, %d shuffled, %d with the build rows copied, %d with the probe rows visiting every rank",
		n.Kind, len(ways), counts[atOwner], counts[copyBuild], counts[copyProbe])
	return ways, nil
}

// joinCopies joins build rows that every rank has with this rank's probe rows, and adds the result to n's.
func (r *Runner) joinCopies(n *plan.Join, rows, probes *table.Rows, cols []plan.Column) error {
	batch, err := rows.Whole(r.ctx, buildReservation)
	if err != nil {
		return err
	}
	b := r.newPart(n, nil)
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
