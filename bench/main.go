// Bench runs TPC-H on gqe and on DuckDB, over the same rows in one process, and compares their times and their answers.
// It is a module of its own so that DuckDB never becomes a dependency of gqe. See README.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

type options struct {
	tables      tpch.Options
	device      string
	numbers     []int
	runs        int
	seed        uint64
	seeds       uint64
	saveAnswers string
}

func main() {
	var o options
	flag.Float64Var(&o.tables.Scale, "sf", 1, "the scale factor")
	flag.BoolVar(&o.tables.Scramble, "scramble", false, "put the rows in random order and make the keys sparse, for both engines")
	flag.IntVar(&o.tables.Threads, "threads", runtime.GOMAXPROCS(0), "CPU threads for each engine")
	flag.StringVar(&o.device, "device", "cpu", "where gqe computes: cpu, gpu or auto")
	flag.Func("queries", "run only these queries, such as `1,6`", func(text string) (err error) {
		o.numbers, err = workload.ParseNumbers(text)
		return err
	})
	flag.IntVar(&o.runs, "runs", 5, "warm passes over all the queries, after a first")
	flag.Uint64Var(&o.seed, "seed", 0, "draw the queries' parameters from this seed; 0 takes the validation values")
	flag.Uint64Var(&o.seeds, "seeds", 1, "repeat for so many seeds in a row, over the same loaded tables")
	flag.StringVar(&o.saveAnswers, "save-answers", "", "keep DuckDB's answers in `DIR`, for gqe bench tpch --answers")
	flag.Parse()
	if flag.NArg() > 0 || o.runs < 0 || o.tables.Threads < 1 || o.seeds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if o.saveAnswers != "" && (o.tables.Scramble || o.seeds > 1) {
		fmt.Fprintln(os.Stderr, "bench: --save-answers needs plain tables and one seed")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out, log io.Writer) (err error) {
	e, err := engine.Open(engine.Options{Device: engine.Device(o.device), Threads: o.tables.Threads})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	scratch, err := os.MkdirTemp("", "gqe-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	answers := cmp.Or(o.saveAnswers, scratch)
	if err := os.MkdirAll(answers, 0o777); err != nil {
		return err
	}

	_, _ = fmt.Fprintln(log, "loading gqe")
	queries, err := workload.TPCH(o.tables.Scale, o.seed, o.numbers...)
	if err != nil {
		return err
	}
	generator, err := bench.LoadTPCH(ctx, e, o.tables, queries)
	if err != nil {
		return err
	}
	defer generator.Close()

	// gqe makes a pass before DuckDB holds anything, so that the process's peak memory is gqe's.
	alone, err := bench.Run(ctx, e, queries, bench.Options{})
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(log, "loading DuckDB")
	duck, err := openDuckDB(ctx, o.tables, scratch)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, duck.Close()) }()

	var failures error
	for i := range o.seeds {
		seed := o.seed + i
		if queries, err = workload.TPCH(o.tables.Scale, seed, o.numbers...); err != nil {
			return err
		}
		if err := duck.answer(ctx, queries, answers); err != nil {
			return err
		}
		c, err := compare(ctx, e, duck, queries, o.runs)
		if err != nil {
			return err
		}
		if err := c.write(out, o, seed, duck.Version); err != nil {
			return err
		}
		if err := c.gqe.Err(); err != nil {
			failures = errors.Join(failures, fmt.Errorf("seed %d: %w", seed, err))
		}
	}
	_, err = fmt.Fprintln(out, "gqe's peak memory, over loading and one pass:", alone.PeakMemory())
	return errors.Join(failures, err)
}
