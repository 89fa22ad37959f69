package operators

import (
	"errors"
	"slices"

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
	var inputs []datum
	for _, e := range n.Keys {
		inputs = append(inputs, f.eval(e, pipeline.True))
	}
	for _, a := range n.Aggs {
		inputs = append(inputs, f.argument(a))
	}
	return f.groupInputs(n, inputs, next)
}

// argument is what an aggregate takes of each row, which is NULL if the row does not count.
func (f *flow) argument(a plan.Agg) datum {
	guard := pipeline.True
	if a.Filter != nil {
		guard = f.truth(f.eval(a.Filter, pipeline.True))
	}
	arg := datum{v: f.Int(0), valid: pipeline.True}
	if len(a.Args) > 0 {
		arg = f.eval(a.Args[0], guard)
	}
	arg.valid = f.And(guard, arg.valid)
	return arg
}

// groupInputs is group, given each key and then each aggregate's argument.
func (f *flow) groupInputs(n *plan.Aggregate, inputs []datum, next sink) error {
	var g grouping
	g.lowerKeys(f, inputs[:len(n.Keys)])
	for i, a := range n.Aggs {
		g.lowerAgg(f, a, inputs[len(n.Keys)+i], n.Phase == plan.Final)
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
	for pace := newPace(f.rows); ; {
		p.End, emitted = min(p.Begin+pace.rows, f.rows), false
		switch err := r.run(p, emit); {
		case err == nil && p.End < f.rows:
			p.Begin = p.End
			pace.fit()
		case n.Phase != plan.Partial || emitted || !errors.Is(err, memory.ErrNoRoom):
			return err
		case p.End-p.Begin < leastSpan && f.multiplies():
			return f.groupCollected(n, inputs, p.Begin, next)
		case !pace.slow(p.End - p.Begin):
			return err
		}
	}
}

// groupCollected groups the source rows from one on, when joins make more groups of a few than fit. The joined rows are
// collected first, in batches that can be cut anywhere.
func (f *flow) groupCollected(n *plan.Aggregate, inputs []datum, from int64, next sink) error {
	out := slices.Clone(inputs)
	for i, d := range out { // a filtered argument may have any value where it is NULL
		out[i].v = f.canonical(d)
	}
	return f.collect(out, collection{name: groupReservation, from: from}, func(joined *memory.Batch) error {
		defer joined.Release()
		return f.runner.over(joined, nil, func(f *flow) error {
			read := make([]datum, len(joined.Columns))
			for i, c := range joined.Columns {
				read[i] = f.read(c, f.Row())
			}
			return f.groupInputs(n, read, next)
		})
	})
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

func (g *grouping) lowerAgg(f *flow, a plan.Agg, arg datum, merging bool) {
	guard := arg.valid
	reduce, known := reductions[a.Func]
	if !known || a.Distinct {
		f.fail(fault.At(fault.Internal, a.Pos, "internal error: the aggregate %s was not decomposed", a.Func))
	}
	counts := reduce == pipeline.Count
	if counts {
		f.Insist(arg.v)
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
