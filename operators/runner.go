package operators

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// Env is what a Runner needs from the executor.
type Env struct {
	Device pipeline.Device
	// BatchRows, if above zero, cuts sources into batches of at most so many rows.
	BatchRows int64
	// HashMask is every program's.
	HashMask uint64
	// Read hands over the batches of a finished stage. It is called at most once for each StageInput.
	Read func(*plan.Stage) ([]*memory.Batch, error)
	// Note records a choice for explain --analyze.
	Note func(format string, args ...any)
}

// Runner runs the stages of one query.
type Runner struct {
	// Batches counts the source batches read, and Hashes the programs that hashed values.
	Batches, Hashes int64

	ctx    context.Context
	env    Env
	joins  map[int]*plan.Join // those that a KeyFilter may name
	builds map[*plan.Join]*build
}

// NewRunner prepares to run stages. The caller must Close it.
func NewRunner(ctx context.Context, env Env, stages []*plan.Stage) *Runner {
	r := &Runner{ctx: ctx, env: env, joins: map[int]*plan.Join{}, builds: map[*plan.Join]*build{}}
	for _, s := range stages {
		plan.Walk(s.Root, func(n plan.Node) {
			if j, ok := n.(*plan.Join); ok && j.ID != 0 {
				r.joins[j.ID] = j
			}
		})
	}
	return r
}

// Close releases the build sides that an error left behind.
func (r *Runner) Close() {
	for j := range r.builds {
		r.dropBuild(j)
	}
}

// streamRows bounds the batches of a stage that is streamed to the client.
const streamRows = 1 << 20

// Stage runs s and hands its batches to emit, which owns them. If streamed, emit will not keep them.
func (r *Runner) Stage(s *plan.Stage, name string, streamed bool, emit func(*memory.Batch) error) error {
	columns := s.Root.Columns()
	how := collection{name: name, ordered: s.Ordered, rows: s.Rows}
	if streamed {
		how.piece = streamRows
	}
	return r.produce(s.Root, sink{take: func(f *flow) error { return f.collect(f.all(columns), how, emit) }})
}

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
	return r.env.Device.Run(r.ctx, p, emit)
}
