package forecast

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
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
	ranked  bool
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
	park, uncut := r.into(out, float64(s.Rows), s.Root.Columns()), 1.0
	r.produce(s.Root, func(f flow) {
		each, first := f.share*float64(s.Rows)/f.batches, min(uncut/f.batches, 1)
		if kept := r.needs[s.ID].Kept(each); kept < each {
			f.share *= first + (1-first)*kept/each
		}
		uncut = max(uncut-f.batches, 0)
		park(f)
	})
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
	case *plan.Filter, *plan.Limit, *plan.Repeat:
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
	case *plan.Window:
		r.sort(&plan.Sort{Input: n.Input}, next)
	case *plan.Aggregate:
		if n.Phase == plan.Partial {
			r.partial(n, next)
		} else {
			r.merge(n, next)
		}
	case *plan.Series:
		values := wide.Point(wide.From(n.Start)).Union(wide.Point(wide.From(n.Start).Add(wide.From(n.Count).Mul(wide.From(n.Step)))))
		r.columns[n.Col.ID] = column{width: float64(memory.Narrowest(values).Width()), values: values, clustered: true}
		next(flow{1, math.Floor(8*float64(n.Count)/float64(r.pool().ChunkBytes()+1)) + 1})
	default:
		next(flow{1, 1})
	}
}

// batchesInFlight is how many batches a streaming scan has at once, counting what they are decoded from.
const batchesInFlight = 3

func (r *rehearsal) scan(n *plan.Scan, next sink) {
	share := 1.0
	for _, kf := range n.KeyFilters {
		share *= r.filter(kf)
	}
	s := r.sources[n]
	resident := r.resident(s)
	r.describeScan(n, s, resident)
	if resident {
		// The columns are taken to be among those that are cached, and stay cached afterwards.
		bytes, top := s.rows*s.kept, &r.of[r.top]
		top.idle = max(top.idle-bytes, 0)
		r.holding(bytes, func() { next(flow{share, 1}) })
		top.idle += bytes
		return
	}
	chunk := min(r.pool().ChunkBytes(), r.of[memory.Host].rules.ChunkBytes())
	width := r.streamedRow(s)
	rows := max(min(float64(chunk)/max(width, 1), s.rows), 1)
	batches := math.Ceil(max(s.rows, 1) / rows)
	r.holding(min(batchesInFlight, batches+1)*rows*width, func() { next(flow{share, batches}) })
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
