// Tpcds runs TPC-DS on gqe and on DuckDB, over the same rows in one process, and compares their times and their answers.
// The generator and the queries are DuckDB's. See docs/tpcds.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
)

type options struct {
	engine             engine.Options
	scale              float64
	dir, queries, json string
	runs, duckRuns     int
	warmers            int
	timeout            time.Duration
	cpuTime            bool
}

func main() {
	o := options{engine: engine.Options{Cache: true}}
	flag.Float64Var(&o.scale, "sf", 1, "the scale factor")
	flag.StringVar(&o.dir, "data", "", "keep the tables, queries and answers in `DIR`, and use those that are there")
	flag.StringVar(&o.queries, "queries", "", "run only these queries, such as `3,72`")
	flag.StringVar(&o.json, "json", "", "write the results to `FILE`, anew after each query")
	flag.IntVar(&o.runs, "runs", 3, "warm runs of each query on gqe, after a first")
	flag.IntVar(&o.duckRuns, "duckdb-runs", -1, "warm runs on DuckDB, if not as many; with 0 it only gives the answers")
	flag.IntVar(&o.warmers, "warm-up", 0, "first run all queries, `N` at a time, so that their kernels compile in parallel")
	flag.DurationVar(&o.timeout, "timeout", 2*time.Minute, "the limit for all of gqe's runs of one query")
	flag.BoolVar(&o.cpuTime, "cpu-time", false, "show the process's CPU time, which suffers less from a busy machine")
	flag.IntVar(&o.engine.Threads, "threads", runtime.GOMAXPROCS(0), "CPU threads for each engine")
	flag.StringVar((*string)(&o.engine.Device), "device", "cpu", "where gqe computes: cpu, gpu or auto")
	flag.IntVar(&o.engine.Ranks, "ranks", 0, "run gqe as so many processes")
	flag.BoolVar(&o.engine.AlwaysSpill, "always-spill", false, "divide and spill the rows of every join, grouping, window and sort")
	flag.StringVar(&o.engine.SpillDir, "spill-dir", "", "spill to `DIR`")
	for name, budget := range map[string]*int64{"gpu-memory": &o.engine.GPUMemory, "host-memory": &o.engine.HostMemory, "spill-limit": &o.engine.SpillLimit} {
		flag.Func(name, "gqe's budget, as a `SIZE` such as 2GiB", func(text string) (err error) {
			*budget, err = memory.ParseBytes(text)
			return err
		})
	}
	flag.Parse()
	if flag.NArg() > 0 || o.runs < 0 || o.warmers < 0 || o.engine.Threads < 1 || o.timeout <= 0 || !(o.scale > 0) {
		flag.Usage()
		os.Exit(2)
	}
	if o.duckRuns < 0 {
		o.duckRuns = o.runs
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "tpcds:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out, log io.Writer) (err error) {
	started := time.Now()
	step := func(what string) { _, _ = fmt.Fprintf(log, "%5.1f s: %s\n", time.Since(started).Seconds(), what) }
	o.engine.MaxQueries = o.warmers
	e, err := engine.Open(o.engine)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "gqe-tpcds-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.dir)) }()
	}
	step("generating")
	d, err := openData(ctx, o.dir, o.scale, o.engine.Threads)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	queries, err := d.queries(ctx)
	if err != nil {
		return err
	}
	if queries, err = choose(queries, o.queries); err != nil {
		return err
	}
	if err := e.RegisterFolder(ctx, o.dir); err != nil {
		return err
	}
	c := &comparison{options: o, engine: e, data: d}
	if o.warmers > 0 {
		step("loading and compiling")
		c.warmUp(ctx, queries)
	}
	step("running")
	defer step("done")
	return c.run(ctx, queries, out)
}

// choose picks the queries that a list numbers, or all if it is empty.
func choose(all []workload.Query, list string) (chosen []workload.Query, _ error) {
	if list == "" {
		return all, nil
	}
	for entry := range strings.SplitSeq(list, ",") {
		number := func(name string) string { return strings.TrimLeft(name, " qQ0") }
		i := slices.IndexFunc(all, func(q workload.Query) bool { return number(q.Name) == number(entry) })
		if i < 0 {
			return nil, fmt.Errorf("there is no query %q; give numbers from 1 to %d, such as 3,72", entry, len(all))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
