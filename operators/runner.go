package operators

import (
	"context"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/pipeline/mixed"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// Env is what a Runner needs from the executor.
type Env struct {
	table.Rank
	// Communicator reaches the other ranks that run the query, if there are any. Its channels from 1 up are used.
	Communicator shuffle.Communicator
	// Mixed, if set, runs the programs in the Device's place.
	Mixed *mixed.Runner
	// BatchRows, if above zero, cuts sources into batches of at most so many rows.
	BatchRows int64
	// HashMask is every program's.
	HashMask uint64
	// Squeeze grants each join, grouping and sort half of what its rows need, to test how they divide them.
	Squeeze bool
	// Note records a choice for explain --analyze.
	Note func(format string, args ...any)
}

// Runner runs the stages of one query.
type Runner struct {
	table.Rank
	// Batches counts the source batches read, Hashes the programs that hashed values, and Splits the times that rows were
	// divided into partitions.
	Batches, Hashes, Splits int64
	Joins                   []JoinStats

	ctx       context.Context
	env       Env
	peers     peers
	stage     *plan.Stage          // the one that is running
	exchanges []exchange           // by stage
	joins     map[int]*plan.Join   // those that a KeyFilter may name
	filtered  map[*plan.Join][]int // the keys that KeyFilters name
	builds    map[*plan.Join]*build
	bounds    map[*plan.Scan]catalog.Bound // set while a join probes with a stretch of a table
	memo      catalog.Memo
	lists     map[*plan.Expr]sortedList
	stages    []*plan.Stage
	planned   []exchange           // as they were before any stage ran
	loops     map[*plan.Loop]*loop // those that have ended a round
}

// NewRunner prepares to run stages. The caller must Close it.
func NewRunner(ctx context.Context, env Env, stages []*plan.Stage) *Runner {
	r := &Runner{
		Rank: env.Rank, ctx: ctx, env: env, peers: newPeers(env.Communicator), exchanges: planExchanges(stages),
		joins: map[int]*plan.Join{}, filtered: map[*plan.Join][]int{}, builds: map[*plan.Join]*build{},
		stages: stages, loops: map[*plan.Loop]*loop{}, bounds: map[*plan.Scan]catalog.Bound{}, lists: map[*plan.Expr]sortedList{},
	}
	r.planned = slices.Clone(r.exchanges)
	var filters []plan.KeyFilter
	for _, s := range stages {
		plan.Walk(s.Root, func(n plan.Node) {
			switch n := n.(type) {
			case *plan.Join:
				r.joins[n.ID] = n
			case *plan.Scan:
				filters = append(filters, n.KeyFilters...)
				if table, ok := n.Table.(*catalog.Table); ok {
					r.memo.Expect(table, n.Fields)
				}
			}
		})
	}
	for _, kf := range filters {
		r.filtered[r.joins[kf.Join]] = append(r.filtered[r.joins[kf.Join]], kf.Key)
	}
	return r
}

// Close releases the rows that were never read.
func (r *Runner) Close() {
	for j := range r.builds {
		r.dropBuild(j)
	}
	for _, x := range r.exchanges {
		x.rows.release()
	}
	r.peers.release()
	r.memo.Close()
}

// Stage runs s into the exchange that later stages read, and tells how much it gave.
func (r *Runner) Stage(s *plan.Stage) (rows, bytes int64, err error) {
	x := &r.exchanges[s.ID]
	source := r.output(s, collection{name: x.name})
	counted := func(insert func(*memory.Batch) error) error {
		insert = r.leading(x, insert)
		return source(func(b *memory.Batch) error {
			rows, bytes = rows+b.Rows, bytes+table.Bytes(b)
			return insert(b)
		})
	}
	if r.peers.others > 0 {
		err = r.distribute(s, x, counted)
	} else {
		err = r.keep(x, s.Rows, counted)
	}
	return rows, bytes, err
}

// keep fills an exchange with the rows that source inserts, of which so many are expected.
func (r *Runner) keep(x *exchange, expected int64, source func(insert func(*memory.Batch) error) error) error {
	out, err := r.newSpool(x.demand, x.turn)
	if err != nil {
		return err
	}
	out.expected = expected
	x.rows, err = out.fill(source)
	x.batches, x.stretches = out.batches, out.stretches
	return err
}

// streamRows bounds the batches of a stage that is streamed to the client.
const streamRows = 1 << 20

// Result runs the last stage and hands its batches to emit, which owns them.
func (r *Runner) Result(s *plan.Stage, emit func(*memory.Batch) error) error {
	source := r.output(s, collection{name: "result", piece: streamRows})
	if r.peers.others > 0 {
		return r.gatherResult(s, source, emit)
	}
	return source(emit)
}

// output starts a stage, and gives the function that runs its pipelines.
func (r *Runner) output(s *plan.Stage, how collection) func(emit func(*memory.Batch) error) error {
	r.stage, how.ordered, how.rows = s, s.Ordered, s.Rows
	return func(emit func(*memory.Batch) error) error {
		return r.produce(s.Root, into(s.Root.Columns(), how, emit))
	}
}

// into is the sink that hands batches of these columns to emit, which owns them.
func into(cols []plan.Column, how collection, emit func(*memory.Batch) error) sink {
	return sink{take: func(f *flow) error { return f.collect(f.all(cols), how, emit) }}
}

// producer sends rows to a sink.
type producer func(sink) error

// discard runs flows only for their marks and failures.
var discard = sink{take: func(f *flow) error {
	f.Keep(pipeline.False)
	return f.collect(nil, collection{name: probeReservation}, func(none *memory.Batch) error { none.Release(); return nil })
}}

// sink is the rest of a pipeline.
type sink struct {
	// take finishes a flow and runs it. It is called once for each source batch.
	take func(*flow) error
	// wants, if above zero, says that take will probably stop the source after about so many rows.
	wants int64
}

// after is the sink that adds steps to a flow before passing it to s.
func (s sink) after(steps func(*flow) error) sink {
	return sink{wants: s.wants, take: func(f *flow) error {
		if err := steps(f); err != nil {
			return err
		}
		return s.take(f)
	}}
}

// produce sends n's rows to next.
func (r *Runner) produce(n plan.Node, next sink) error {
	if p, ok := r.peers.placed[n]; ok {
		return r.feedAll(p.rows, p.cols, next)
	}
	if p, ok := r.peers.extra[n]; ok {
		if err := r.feedAll(p.rows, p.cols, next); err != nil {
			return err
		}
	}
	switch n := n.(type) {
	case *plan.Scan:
		return r.scan(n, nil, next)
	case *plan.Values:
		return r.values(n, next)
	case *plan.Series:
		return r.series(n, next)
	case *plan.StageInput:
		return r.stageInput(n, next)
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok {
			return r.scan(scan, plan.Conjuncts(n.Cond), next)
		}
		return r.produce(n.Input, next.after(func(f *flow) error { f.keep(plan.Conjuncts(n.Cond)...); return nil }))
	case *plan.Project:
		return r.produce(n.Input, next.after(func(f *flow) error { f.project(n.Cols, n.Values); return nil }))
	case *plan.UnionAll:
		return r.unionAll(n, next)
	case *plan.Join:
		return r.join(n, next)
	case *plan.Aggregate:
		return r.aggregate(n, next)
	case *plan.Sort:
		return r.sort(n, next)
	case *plan.Window:
		return r.window(n, next)
	case *plan.Repeat:
		return r.repeat(n, next)
	case *plan.Limit:
		return r.limit(n, next)
	}
	return fault.New(fault.Internal, "internal error: a %T was left in a stage", n)
}

func (r *Runner) unionAll(n *plan.UnionAll, next sink) error {
	for _, arm := range n.Arms {
		var values []*plan.Expr
		for _, c := range arm.Columns() {
			values = append(values, plan.Ref(c))
		}
		if err := r.produce(arm, next.after(func(f *flow) error { f.project(n.Cols, values); return nil })); err != nil {
			return err
		}
	}
	return nil
}

// run is Device.Run with the runner's settings.
func (r *Runner) run(p *pipeline.Program, emit func(*memory.Batch) error) error {
	p.HashMask = r.env.HashMask
	hashes := p.Group != nil && len(p.Group.Keys) > 0 && p.DirectGroups() == 0
	for i := range p.Steps {
		hashes = hashes || p.Steps[i].Op == pipeline.Hash
	}
	if hashes {
		r.Hashes++
	}
	if r.env.Mixed != nil {
		return r.env.Mixed.Run(r.ctx, p, emit)
	}
	return r.Device.Run(r.ctx, p, emit)
}
