package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

type comparison struct {
	options options
	engine  *engine.Engine
	data    data
}

// warmUp runs the queries side by side. One that fails does so again when it is measured, and is reported then.
func (c *comparison) warmUp(ctx context.Context, queries []workload.Query) {
	var running sync.WaitGroup
	places := make(chan struct{}, c.options.warmers)
	for _, q := range queries {
		places <- struct{}{}
		running.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, c.options.timeout)
			defer cancel()
			_, _ = bench.Execute(ctx, c.engine, q.SQL)
			<-places
		})
	}
	running.Wait()
}

// run measures one query after another, and writes each line as soon as it is known.
func (c *comparison) run(ctx context.Context, queries []workload.Query, out io.Writer) error {
	r := &report{Scale: c.options.scale, Hardware: c.engine.Hardware(), Ranks: c.engine.Ranks(), DuckDB: c.data.Version,
		Threads: c.options.engine.Threads, CPUTime: c.options.cpuTime}
	if _, err := io.WriteString(out, r.heading()); err != nil {
		return err
	}
	for _, q := range queries {
		found, err := c.measure(ctx, q)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			found.Name, found.Check, found.Error = q.Name, bench.Wrong, err.Error()
		}
		r.add(found)
		if _, err := io.WriteString(out, found.line()); err != nil {
			return err
		}
		if err := r.save(c.options.json); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, r.summary())
	return errors.Join(err, r.err())
}

func (c *comparison) measure(ctx context.Context, q workload.Query) (found result, err error) {
	if q.Check, err = c.data.check(ctx, q); err != nil {
		return found, err
	}
	limited, cancel := context.WithTimeout(ctx, c.options.timeout)
	defer cancel()
	var before float64
	var used []float64
	check := q.Check
	q.Check = func(got *answer.Table) error {
		used = append(used, duck.CPUSeconds()-before)
		return check(got)
	}
	ran, err := bench.Run(limited, c.engine, []workload.Query{q}, bench.Options{Runs: c.options.runs, Starting: func(int, int) { before = duck.CPUSeconds() }})
	if err != nil {
		return found, fmt.Errorf("no answer within the --timeout of %s", c.options.timeout)
	}
	if found.QueryReport = ran.Queries[0]; found.Error != "" {
		return found, nil
	}
	if c.options.cpuTime {
		found.Seconds = bench.WarmMedian(used)
	}
	found.DuckDBSeconds, err = c.timeDuckDB(ctx, q.SQL)
	return found, err
}

func (c *comparison) timeDuckDB(ctx context.Context, query string) (float64, error) {
	if c.options.duckRuns == 0 {
		return 0, nil
	}
	var times []float64
	for range c.options.duckRuns + 1 {
		before := duck.CPUSeconds()
		seconds, err := c.data.Time(ctx, query)
		if err != nil {
			return 0, fmt.Errorf("DuckDB failed: %w", err)
		}
		if c.options.cpuTime {
			seconds = duck.CPUSeconds() - before
		}
		times = append(times, seconds)
	}
	return bench.WarmMedian(times), nil
}
