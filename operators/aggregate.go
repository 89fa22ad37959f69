package operators

import (
	"errors"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

const groupReservation = "group by"

func (r *Runner) aggregate(n *plan.Aggregate, next sink) error {
	if n.Phase == plan.Partial {
		return r.produce(n.Input, sink{take: func(f *flow) error { return f.group(n, next) }})
	}
	return r.merge(n, next)
}

// grouping is an Aggregate as a device's flat keys and accumulators, with the way back to its columns.
type grouping struct {
	keys         []pipeline.Value
	accumulators []pipeline.Accumulator
	// results make each output column from the device's, which read gives by position.
	results []func(f *flow, read func(int) pipeline.Value) datum
}

// group runs the flow into groups, and sends those to next.
func (f *flow) group(n *plan.Aggregate, next sink) error {
	var g grouping
	g.lowerKeys(f, n.Keys)
	for _, a := range n.Aggs {
		g.lowerAgg(f, a, n.Phase == plan.Final)
	}
	if f.err != nil {
		return f.err
	}
	r, p := f.runner, f.Group(groupReservation, g.keys, g.accumulators)
	p.Rows = n.Groups
	emitted := false
	emit := func(groups *memory.Batch) error {
		defer groups.Release()
		emitted = true
		return r.over(groups, nil, func(out *flow) error {
			read := func(i int) pipeline.Value { return out.Read(groups.Columns[i], out.Row()) }
			for i, c := range n.Columns() {
				out.columns[c.ID] = func() datum { return out.typed(g.results[i](out, read), c.Type) }
			}
			return next.take(out)
		})
	}
	// Partial groups that do not fit are made of fewer rows at a time.
	for span := f.rows; ; {
		p.End, emitted = min(p.Begin+span, f.rows), false
		switch err := r.run(p, emit); {
		case n.Phase == plan.Partial && !emitted && span >= leastSpan && errors.Is(err, memory.ErrNoRoom):
			span /= 4
		case err != nil || p.End == f.rows:
			return err
		default:
			p.Begin = p.End
		}
	}
}

func (g *grouping) lowerKeys(f *flow, exprs []*plan.Expr) {
	if len(exprs) == 0 {
		return
	}
	keys := make([]datum, len(exprs))
	for i, e := range exprs {
		keys[i] = f.eval(e, pipeline.True)
	}
	if p := f.planPacking(keys, func(i int) bool { return keys[i].valid != pipeline.True }); p != nil {
		packed, _ := p.pack(f, keys)
		g.keys = []pipeline.Value{packed}
		for i, k := range keys {
			g.results = append(g.results, func(f *flow, read func(int) pipeline.Value) datum {
				d := p.unpack(f, read(0), i)
				d.dict = k.dict
				return d
			})
		}
		return
	}
	for _, k := range keys {
		at, nullable := len(g.keys), k.valid != pipeline.True
		if g.keys = append(g.keys, f.canonical(k)); nullable {
			g.keys = append(g.keys, f.Ordinal(k.valid))
		}
		g.results = append(g.results, func(f *flow, read func(int) pipeline.Value) datum {
			d := datum{v: read(at), valid: pipeline.True, dict: k.dict}
			if nullable {
				d.valid = f.Convert(read(at+1), functions.Bool)
			}
			return d
		})
	}
}

// accumulate is the position of a's result in the device's output.
func (g *grouping) accumulate(a pipeline.Accumulator) int {
	at := slices.IndexFunc(g.accumulators, func(b pipeline.Accumulator) bool {
		return a.Reduce == b.Reduce && a.Value == b.Value && a.Guard == b.Guard && a.Range == b.Range
	})
	if at < 0 {
		at, g.accumulators = len(g.accumulators), append(g.accumulators, a)
	}
	return len(g.keys) + at
}

var reductions = map[string]pipeline.Reduce{
	plan.AggCount: pipeline.Count, plan.AggSum: pipeline.Sum, plan.AggMin: pipeline.Min, plan.AggMax: pipeline.Max,
}

func (g *grouping) lowerAgg(f *flow, a plan.Agg, merging bool) {
	guard := pipeline.True
	if a.Filter != nil {
		guard = f.truth(f.eval(a.Filter, pipeline.True))
	}
	var arg datum
	if len(a.Args) > 0 {
		arg = f.eval(a.Args[0], guard)
		guard = f.And(guard, arg.valid)
	}
	reduce, known := reductions[a.Func]
	if !known || a.Distinct {
		f.fail(fault.At(fault.Internal, a.Pos, "internal error: the aggregate %s was not decomposed", a.Func))
	}
	counts := reduce == pipeline.Count
	if counts {
		if arg.dict = nil; merging {
			reduce = pipeline.Sum
		}
	}
	bounds := a.Col.Type.Range()
	overflow := fault.At(fault.Query, a.Pos, "%s", overflowMessage("the sum", a.Col.Type))
	at, seenAt := g.accumulate(f.Accumulate(reduce, arg.v, guard, bounds, overflow)), -1
	if !counts && (guard != pipeline.True || len(g.keys) == 0) { // the result is NULL if no row counted
		seenAt = g.accumulate(f.Accumulate(pipeline.Count, pipeline.True, guard, bounds, nil))
	}
	g.results = append(g.results, func(f *flow, read func(int) pipeline.Value) datum {
		d := datum{v: read(at), valid: pipeline.True, dict: arg.dict}
		if seenAt >= 0 {
			d.valid = f.Compare(pipeline.Ne, read(seenAt), f.Int(0))
		}
		return d
	})
}
