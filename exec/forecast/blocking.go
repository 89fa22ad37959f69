package forecast

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/operators"
	"github.com/gqe/gqe/plan"
)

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
		// A partition that is small beside the room is divided where it lies.
		large := h.bytes*share > float64(granted)
		share /= float64(h.FanOut(r.pool(), granted, whole(h.rows*share), whole(h.bytes*share)))
		if large && !routed {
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
	h, next := r.receive(n.Input), r.reordered(n.Input, next)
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
	case a.Func == plan.AggCount:
		c.width = narrowed(rows)
	case a.Col.Type.HeldAsInteger():
		arg := r.computed(a.Args[0])
		c.width = narrowed(rows * min(math.Exp2(8*arg.width), max(arg.values.Hi.Float64(), -arg.values.Lo.Float64())))
	}
	return c
}

// narrowed is the bytes that hold a number up to most.
func narrowed(most float64) float64 {
	return float64(memory.Narrowest(wide.Between(0, whole(most))).Width())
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
