package main

import (
	"context"
	"errors"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/bench/figures"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/parallel"
)

// compilers is how many queries run at once in a GPU's first pass, so that their kernels compile side by side.
const compilers = 4

// gqe is the engine on one device.
type gqe struct {
	*engine.Engine
	release func()
}

// openGQE gives nil if the device is Auto and there is no GPU.
func openGQE(device engine.Device, o options) (*gqe, error) {
	e, err := engine.Open(engine.Options{Device: device, Threads: o.tables.Threads, Cache: true, Driver: o.driver})
	if err != nil {
		return nil, err
	}
	if device == engine.Auto && e.Device() != engine.GPU {
		return nil, e.Close()
	}
	return &gqe{Engine: e, release: func() {}}, nil
}

func (g *gqe) load(ctx context.Context, s suite, dir string, queries []workload.Query) error {
	release, err := s.load(ctx, g.Engine, dir, queries)
	if err != nil {
		return err
	}
	if g.release = release; g.Device() != engine.GPU {
		return nil
	}
	return parallel.For(ctx, compilers, len(queries), func(_, i int) error {
		_, _ = bench.Execute(ctx, g.Engine, queries[i].SQL) // one that fails does so again when it is timed
		return nil
	})
}

func (g *gqe) Close() error {
	g.release()
	return g.Engine.Close()
}

func (g *gqe) describe() figures.Engine {
	if g.Device() == engine.GPU {
		return figures.Engine{Name: "gqe, GPU", Detail: g.Hardware()}
	}
	return figures.Engine{Name: "gqe, CPU", Detail: g.Hardware()}
}

func (g *gqe) run(ctx context.Context, q workload.Query) (t timing, _ error) {
	before, check := duck.CPUSeconds(), q.Check
	q.Check = func(got *answer.Table) error {
		t.CPUSeconds = duck.CPUSeconds() - before
		return check(got)
	}
	r, err := bench.Run(ctx, g.Engine, []workload.Query{q}, bench.Options{})
	switch {
	case err != nil:
		return t, err
	case r.Queries[0].Check != bench.OK:
		return t, errors.New(r.Queries[0].Verdict())
	case r.Device != string(g.Device()):
		return t, errors.New("a part ran on the CPU")
	}
	t.Seconds = r.TotalSeconds
	return t, nil
}

// addCeilings analyses each query that was answered.
func (g *gqe) addCeilings(ctx context.Context, queries []workload.Query, to *figures.Engine) error {
	for i, q := range queries {
		if to.Queries[i].Error == "" {
			profile, err := g.Profile(ctx, q.SQL)
			if err != nil {
				return err
			}
			to.Queries[i].Profile = profile
		}
	}
	return nil
}
