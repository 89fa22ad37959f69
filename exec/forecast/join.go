package forecast

import (
	"cmp"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/operators"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// build is a join's build side.
type build struct {
	held
	split bool
	holds float64      // until the join ends
	sets  map[int]bool // by key: whether there was room
	// unfiltered is the share of rows that each set that was not made would have kept.
	unfiltered map[scannedKey]float64
}

type scannedKey struct{ stage, key int }

// buildOf makes a build side whole if it fits.
func (r *rehearsal) buildOf(j *plan.Join) *build {
	b := r.builds[j]
	if b != nil {
		return b
	}
	b = &build{held: r.receive(j.Right), sets: map[int]bool{}, unfiltered: map[scannedKey]float64{}}
	r.builds[j] = b
	if b.split = b.runs() > 1; !b.split {
		b.holds = b.bytes
		if r.pieces(b.pile) > 1 {
			r.holding(b.bytes, func() {})
		}
		r.take(b.pile, b.bytes)
		r.hold(b.bytes)
	}
	return b
}

// filter makes the set of a join's keys that a scan asks for. If there is no room for it, more rows reach the join than the
// plan expects; it tells how many times as many.
func (r *rehearsal) filter(kf plan.KeyFilter) float64 {
	j := r.joins[kf.Join]
	b := r.buildOf(j)
	made, known := b.sets[kf.Key]
	if !known {
		bytes := 8 * pipeline.PlanKeySet(&memory.Column{Len: whole(b.rows), Range: r.computed(j.Keys[kf.Key].Right).values}).Words
		if made = !b.split || bytes <= b.granted/4; made {
			b.holds, b.granted = b.holds+float64(bytes), max(b.granted-bytes, b.granted/4*3)
			r.hold(float64(bytes))
		}
		b.sets[kf.Key] = made
	}
	if made || kf.Passing == 0 {
		return 1
	}
	b.unfiltered[scannedKey{r.stage.ID, kf.Key}] = kf.Passing
	return 1 / kf.Passing
}

func (r *rehearsal) join(n *plan.Join, next sink) {
	b := r.buildOf(n)
	joined := func(f flow) {
		r.uncluster(n)
		for key := range n.Keys {
			f.share *= cmp.Or(b.unfiltered[scannedKey{r.stage.ID, key}], 1)
		}
		next(f)
	}
	if b.split {
		r.splitJoin(n, b, joined)
	} else {
		r.holding(pipeline.IndexRowBytes*b.rows, func() { r.probe(n, joined, func(s sink) { r.produce(n.Left, s) }) })
	}
	r.hold(-b.holds)
}

// probe gives a join's rows: as the probe side passes, or afterwards if they are the build side's.
func (r *rehearsal) probe(n *plan.Join, next sink, left func(sink)) {
	if n.Kind != plan.RightSemiJoin && n.Kind != plan.RightAntiJoin {
		left(next)
		return
	}
	var share float64
	left(func(f flow) { share += f.share })
	next(flow{share, 1})
}

// uncluster notes that a join's rows come in the order of its probe side.
func (r *rehearsal) uncluster(n *plan.Join) {
	set := func(id plan.ColumnID, like column) {
		if c, known := r.columns[id]; known {
			c.clustered, c.table, c.field = like.clustered, like.table, like.field
			r.columns[id] = c
		}
	}
	for _, c := range n.Right.Columns() {
		set(c.ID, column{})
	}
	if len(n.Keys) == 1 {
		set(n.Keys[0].Right.Column, r.computed(n.Keys[0].Left))
	}
}

func (r *rehearsal) splitJoin(n *plan.Join, b *build, next sink) {
	runs, cols := b.runs(), operators.ProbeColumns(r.stage, n)
	index := pipeline.IndexRowBytes * b.rows / runs
	// rescan has each run scan the probe side, which is so read that many times in all.
	rescan := func(times float64, to sink) {
		r.inRuns(b.held, func(share float64) {
			r.holding(index, func() {
				r.probe(n, to, func(s sink) {
					r.produce(n.Left, func(f flow) { s(flow{f.share * share, f.batches * share * times}) })
				})
			})
		})
	}
	if !r.ranked && operators.GoesByStretches(n) && r.computed(n.Keys[0].Right).banded() {
		rescan(1, next)
		return
	}
	next = r.reordered(n.Left, next)
	if r.revisits(n, b, cols) {
		r.divide(&b.held, true)
		rescan(runs, next)
		return
	}
	probes := held{b.Need, r.newPile(b.turn), b.granted}
	r.produce(n.Left, r.into(probes.pile, float64(n.LeftRows), cols))
	if b.Keyed() {
		r.divide(&b.held, true)
	}
	pieces := r.pieces(probes.pile) + runs
	r.inRuns(b.held, func(share float64) {
		r.holding(index+probes.bytes/pieces, func() {
			r.probe(n, next, func(s sink) { s(flow{share, share * pieces}) })
		})
		r.take(probes.pile, share*probes.bytes)
	})
}

func (r *rehearsal) revisits(n *plan.Join, b *build, cols []plan.Column) bool {
	scan := operators.Rescanned(n)
	if scan == nil || r.sources[scan].rows == 0 {
		return false
	}
	s := r.sources[scan]
	near, far := 0.0, s.rows*r.streamedRow(s)
	if r.resident(s) {
		near, far = s.rows*s.kept, 0
	}
	kept := min(float64(n.LeftRows)/s.rows, 1) * min(float64(len(cols))/float64(max(len(scan.Fields), 1)), 1) * (near + far)
	return operators.Revisits(int(b.runs()), whole(near), whole(far), whole(kept), r.room()-b.granted-r.pool().Margin())
}
