package forecast

import (
	"math"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/operators"
	"github.com/gqe/gqe/plan"
)

// rehearsal stands for an operators.Runner.
type rehearsal struct {
	*Model
	*tiers
	stage   *plan.Stage
	columns map[plan.ColumnID]column
	outputs []*pile // by stage
	builds  map[*plan.Join]*build
}

// flow is a share of all the rows that a node gives, in so many batches.
type flow struct{ share, batches float64 }

// sink is the rest of a pipeline.
type sink func(flow)

// part is the sink for one of n equal parts of next's rows.
func (next sink) part(n float64) sink {
	return func(f flow) { next(flow{f.share / n, f.batches}) }
}

// steps is in how many parts a long stream is played, since memory may be freed as it goes.
const steps = 8

func (r *rehearsal) run(s *plan.Stage) {
	r.stage = s
	if s.ID == len(r.stages)-1 {
		r.produce(s.Root, func(flow) {})
		return
	}
	out := r.newPile(r.needs[s.ID].Turn)
	r.outputs[s.ID], out.readers = out, r.needs[s.ID].Readers
	r.produce(s.Root, r.into(out, float64(s.Rows), s.Root.Columns()))
}

// into is the sink that parks rows, of which there are so many in all.
func (r *rehearsal) into(p *pile, rows float64, cols []plan.Column) sink {
	return func(f flow) {
		bytes := f.share * rows * r.width(cols)
		p.batches += f.batches
		// A batch is copied as it is routed or sealed.
		r.holding(min(bytes/f.batches, float64(r.pool().ChunkBytes())), func() { r.put(p, f.share*rows, bytes) })
	}
}

func (r *rehearsal) produce(node plan.Node, next sink) {
	switch n := node.(type) {
	case *plan.Scan:
		r.scan(n, next)
	case *plan.StageInput:
		r.stageInput(n, next)
	case *plan.Filter, *plan.Limit:
		r.produce(*n.Inputs()[0], next)
	case *plan.Project:
		r.produce(n.Input, func(f flow) {
			for i, c := range n.Cols {
				r.columns[c.ID] = r.computed(n.Values[i])
			}
			next(f)
		})
	case *plan.UnionAll:
		for _, arm := range n.Arms {
			r.produce(arm, func(f flow) {
				for i, c := range arm.Columns() {
					r.columns[n.Cols[i].ID] = column{width: r.column(c).width, values: ofType(c.Type).values}
				}
				next.part(float64(len(n.Arms)))(f)
			})
		}
	case *plan.Join:
		r.join(n, next)
	case *plan.Sort:
		r.sort(n, next)
	case *plan.Aggregate:
		if n.Phase == plan.Partial {
			r.partial(n, next)
		} else {
			r.merge(n, next)
		}
	default:
		next(flow{1, 1})
	}
}

// batchesInFlight is how many batches a streaming scan has at once, counting what they are decoded from.
const batchesInFlight = 3

func (r *rehearsal) scan(n *plan.Scan, next sink) {
	for _, kf := range n.KeyFilters {
		r.filter(r.joins[kf.Join], kf.Key)
	}
	s := r.sources[n]
	resident := r.resident(s)
	r.describeScan(n, s, resident)
	if resident {
		// The columns are taken to be among those that are cached, and stay cached afterwards.
		bytes, top := s.rows*s.kept, &r.of[r.top]
		top.idle = max(top.idle-bytes, 0)
		r.holding(bytes, func() { next(flow{1, 1}) })
		top.idle += bytes
		return
	}
	chunk := min(r.pool().ChunkBytes(), r.of[memory.Host].rules.ChunkBytes())
	width := r.streamedRow(s)
	rows := max(min(float64(chunk)/max(width, 1), s.rows), 1)
	batches := math.Ceil(max(s.rows, 1) / rows)
	r.holding(min(batchesInFlight, batches+1)*rows*width, func() { next(flow{1, batches}) })
}

func (r *rehearsal) stageInput(n *plan.StageInput, next sink) {
	p := r.outputs[n.Stage.ID]
	for i, c := range n.Cols {
		r.columns[c.ID] = r.column(plan.Column{ID: n.From[i], Type: c.Type})
	}
	if p.readers--; p.readers > 0 {
		next(flow{1, r.pieces(p)})
	} else {
		r.drain(p, next)
	}
}

func (r *rehearsal) pieces(p *pile) float64 {
	return max(p.batches, math.Ceil(p.bytes/float64(r.pool().ChunkBytes()+1)), 1)
}

// drain streams p to next, and frees it.
func (r *rehearsal) drain(p *pile, next sink) {
	pieces, bytes := r.pieces(p), p.left()
	n := min(pieces, steps)
	for range int(n) {
		r.take(p, bytes/math.Floor(n))
		r.holding(bytes/pieces, func() { next(flow{1 / math.Floor(n), pieces / math.Floor(n)}) })
	}
}

// held is the stage that an operator holds, with what the operator is granted if it starts now.
type held struct {
	operators.Need
	*pile
	granted int64
}

func (r *rehearsal) receive(input plan.Node) held {
	id := input.(*plan.StageInput).Stage.ID
	return held{r.needs[id], r.outputs[id], operators.Granted(r.pool(), r.room())}
}

func (h held) demand() float64 { return float64(h.Of(whole(h.rows), whole(h.bytes))) }

// runs is in how many parts the operator takes its rows. Whole partitions fill a grant only so far.
func (h held) runs() float64 {
	const filled = 0.85
	if need := h.demand() / float64(max(h.granted, 1)); need > 1 {
		return math.Ceil(need / filled)
	}
	return 1
}

// divide routes h's rows again for as long as a partition is too large. routed says that they were divided as they arrived.
func (r *rehearsal) divide(h *held, routed bool) {
	granted := max(h.granted, 1)
	for share := 1.0; h.demand()*share > float64(granted) && h.rows*share > 2; routed = false {
		share /= float64(h.FanOut(granted, whole(h.rows*share), whole(h.bytes*share)))
		if !routed {
			from, to := h.pile, r.newPile(h.turn.Then(0))
			r.drain(from, func(f flow) { r.put(to, f.share*from.rows, f.share*from.bytes) })
			h.pile, to.batches = to, from.batches
		}
	}
}

// inRuns makes each run of h whole in turn, and calls use with the share of the rows that it stands for. Many runs are
// played as a few.
func (r *rehearsal) inRuns(h held, use func(share float64)) {
	runs := h.runs()
	n := min(runs, steps)
	for range int(n) {
		r.holding(h.bytes/runs, func() {
			r.take(h.pile, h.bytes/n)
			use(1 / n)
		})
	}
}

func (r *rehearsal) sort(n *plan.Sort, next sink) {
	h := r.receive(n.Input)
	if n.Top <= 0 || float64(n.Top) > h.rows/8 {
		r.divide(&h, false)
	}
	runs := h.runs()
	r.inRuns(h, func(share float64) {
		r.holding(inUse*(h.demand()-h.bytes)/runs, func() { next(flow{share, share * runs}) })
	})
}

// inUse is the share of its demand, which is a bound, that a sort or a grouping typically needs beside its rows.
const inUse = 0.5

func (r *rehearsal) partial(n *plan.Aggregate, next sink) {
	groups, need := float64(max(n.Groups, 1)), r.needs[r.stage.ID]
	r.produce(n.Input, func(f flow) {
		clustered := false
		for i, k := range n.Keys {
			c := r.computed(k)
			r.columns[n.KeyCols[i].ID], clustered = c, clustered || c.clustered
		}
		rows := f.share * max(float64(n.InputRows), groups) / f.batches
		for _, a := range n.Aggs {
			r.columns[a.Col.ID] = r.aggregated(a, rows)
		}
		// A batch meets the groups that its rows fall into at random, unless each group lies in one batch.
		met := groups * f.share / f.batches
		if !clustered && f.batches/f.share > 1 {
			met = max(met, -groups*math.Expm1(-rows/groups))
		}
		table := min(inUse*float64(need.Of(whole(met), 0)), float64(r.room())/4)
		r.holding(max(table, 0), func() { next(flow{met * f.batches / groups, f.batches}) })
	})
}

// aggregated describes an aggregate over batches of so many rows.
func (r *rehearsal) aggregated(a plan.Agg, rows float64) column {
	c := ofType(a.Col.Type)
	switch {
	case a.Func == plan.AggMin || a.Func == plan.AggMax:
		c.width = r.computed(a.Args[0]).width
	case a.Func == plan.AggCount && rows < math.MaxUint32:
		c.width = 4
	case a.Func == plan.AggSum && c.width == 8 && a.Col.Type.HeldAsInteger() && rows*math.Exp2(8*r.computed(a.Args[0]).width) < math.MaxUint32:
		c.width = 4
	}
	return c
}

func (r *rehearsal) merge(n *plan.Aggregate, next sink) {
	h := r.receive(n.Input)
	out := n.Columns()
	for i, c := range n.Input.Columns() {
		r.columns[out[i].ID] = column{width: r.column(c).width, values: r.column(c).values, clustered: i < len(n.Keys) && len(n.Keys) == 1}
	}
	if h.batches <= 1 {
		r.drain(h.pile, next)
		return
	}
	if h.Keyed() {
		r.divide(&h, true)
	}
	runs := h.runs()
	groups := min(float64(n.Groups), h.rows) / runs
	r.inRuns(h, func(share float64) {
		r.holding(inUse*float64(h.Of(whole(groups), 0)), func() {})
		next(flow{share, share * runs})
	})
}
