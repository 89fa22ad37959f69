package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gqe/gqe/bench/figures"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

// contender is an engine that has a suite's tables.
type contender interface {
	io.Closer
	describe() figures.Engine
	// run times one query. A wrong answer is an error.
	run(ctx context.Context, q workload.Query) (timing, error)
}

type timing struct{ Seconds, CPUSeconds float64 }

// tasks is work that runs side by side.
type tasks struct {
	running sync.WaitGroup
	mu      sync.Mutex
	err     error
}

func (t *tasks) start(do func() error) {
	t.running.Go(func() {
		err := do()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.err = errors.Join(t.err, err)
	})
}

func (t *tasks) wait() error {
	t.running.Wait()
	return t.err
}

// contest is one suite on all the engines.
type contest struct {
	options
	name       string
	suite      suite
	step       func(what string)
	duck       *duckDB
	contenders []contender
}

// run gives a comparison for each seed.
func (c *contest) run(ctx context.Context) (found []figures.Comparison, err error) {
	defer func() {
		for _, each := range c.contenders {
			err = errors.Join(err, each.Close())
		}
	}()
	dir := filepath.Join(c.data, figures.Comparison{Title: c.suite.title()}.Slug())
	answers := cmp.Or(c.saveAnswers, filepath.Join(dir, "_bench", "answers"))
	for seed := c.seed; seed-c.seed < c.seeds && (seed == c.seed || c.name == "tpch"); seed++ {
		queries, err := c.suite.queries(seed)
		if err == nil && seed == c.seed {
			c.step("loading " + c.suite.title())
			err = c.load(ctx, dir, answers, queries)
		}
		if err == nil {
			c.step("getting DuckDB's answers")
			err = c.duck.answer(ctx, queries, answers)
		}
		if err != nil {
			return found, err
		}
		comparison, err := c.measure(ctx, queries)
		if err != nil {
			return found, err
		}
		if seed != 0 && c.name == "tpch" {
			comparison.Title += fmt.Sprintf(", seed %d", seed)
		}
		found = append(found, comparison)
	}
	return found, nil
}

func (c *contest) load(ctx context.Context, dir, answers string, queries []workload.Query) (err error) {
	var engines []*gqe
	for _, device := range c.devices {
		g, err := openGQE(device, c.options)
		if err != nil {
			return err
		}
		if g != nil {
			engines, c.contenders = append(engines, g), append(c.contenders, g)
		}
	}
	var loads tasks
	defer func() { err = errors.Join(err, loads.wait()) }()
	loadGQE := func() {
		for _, g := range engines {
			loads.start(func() error { return g.load(ctx, c.suite, dir, queries) })
		}
	}
	if !c.suite.needsFiles() {
		loadGQE()
	}
	if c.duck, err = openDuckDB(ctx, c.suite, dir, c.tables.Threads); err != nil {
		return err
	}
	if c.contenders = append(c.contenders, c.duck); c.suite.needsFiles() {
		loadGQE()
	}
	// The frames have the validation parameters written in.
	if c.python == "" || c.name == "tpch" && (c.seed != 0 || c.seeds > 1) {
		return nil
	}
	p, err := startPolars(ctx, c.options, c.name, dir, answers, queries)
	if err == nil {
		c.contenders = append(c.contenders, p)
	}
	return err
}

// measure runs each query on one engine right after another, so that a machine whose speed drifts slows all alike.
func (c *contest) measure(ctx context.Context, queries []workload.Query) (figures.Comparison, error) {
	found := figures.Comparison{Title: c.suite.title(), Machine: engine.Processor(c.tables.Threads), Runs: c.runs}
	for _, each := range c.contenders {
		found.Engines = append(found.Engines, each.describe())
	}
	type run struct{ engine, query int }
	cpuTimes := map[run][]float64{}
	for pass := range c.runs + 1 {
		c.step(fmt.Sprintf("pass %d of %d", pass+1, c.runs+1))
		for k, q := range queries {
			for i, each := range c.contenders {
				e := &found.Engines[i]
				if pass == 0 {
					e.Queries = append(e.Queries, figures.Query{Name: q.Name})
				}
				result, at := &e.Queries[k], run{i, k}
				if result.Error != "" {
					continue
				}
				t, err := each.run(ctx, q)
				if ctx.Err() != nil {
					return found, ctx.Err()
				}
				if err != nil {
					*result = figures.Query{Name: q.Name, Error: strings.Join(strings.Fields(err.Error()), " ")}
					continue
				}
				result.All, cpuTimes[at] = append(result.All, t.Seconds), append(cpuTimes[at], t.CPUSeconds)
				result.Seconds, result.CPUSeconds = bench.WarmMedian(result.All), bench.WarmMedian(cpuTimes[at])
			}
		}
	}
	if g, ok := c.contenders[0].(*gqe); ok && c.ceilings && g.Device() == engine.GPU {
		c.step("analysing")
		return found, g.addCeilings(ctx, queries, &found.Engines[0])
	}
	return found, nil
}
