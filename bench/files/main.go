// Files times gqe and DuckDB over the same files in one process: TPC-H's queries from Parquet, and lineitem loaded from CSV.
// See ../README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

type comparison struct {
	data    string
	runs    int
	csv     bool
	options engine.Options
	duck    *duck.DB
}

func main() {
	var c comparison
	flag.StringVar(&c.data, "data", "", "the `DIR` that gqe gen tpch or rewrite.py wrote")
	flag.IntVar(&c.options.Threads, "threads", runtime.GOMAXPROCS(0), "CPU threads for each engine")
	flag.StringVar((*string)(&c.options.Device), "device", "cpu", "where gqe computes: cpu, gpu or auto")
	flag.IntVar(&c.runs, "runs", 3, "warm passes, after a first")
	flag.BoolVar(&c.csv, "csv", false, "load lineitem from CSV, in place of the queries")
	if flag.Parse(); flag.NArg() > 0 || c.data == "" || c.runs < 0 || c.options.Threads < 1 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := c.run(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "files:", err)
		os.Exit(1)
	}
}

func (c *comparison) run(ctx context.Context) (err error) {
	if c.duck, err = duck.Open(ctx, "", c.options.Threads); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.duck.Close()) }()
	for _, name := range tpch.TableNames() {
		if err := c.duck.Do(ctx, "create view %s as from %s", name, duck.Quote(filepath.Join(c.data, name+".parquet"))); err != nil {
			return err
		}
	}
	fmt.Printf("DuckDB %s; %d threads; medians of %d warm passes, in ms\n\n", c.duck.Version, c.options.Threads, c.runs)
	fmt.Printf("%-6s %8s %8s %6s %11s %11s %6s\n", "", "gqe", "DuckDB", "ratio", "gqe CPU", "DuckDB CPU", "ratio")
	if c.csv {
		return c.loadCSV(ctx)
	}
	return c.withEngine(func(e *engine.Engine) error { return c.queryParquet(ctx, e) })
}

func (c *comparison) withEngine(work func(*engine.Engine) error) error {
	e, err := engine.Open(c.options)
	if err != nil {
		return err
	}
	return errors.Join(work(e), e.Close())
}

func (c *comparison) queryParquet(ctx context.Context, e *engine.Engine) error {
	if err := e.RegisterFolder(ctx, c.data); err != nil {
		return err
	}
	tables, err := bench.Identify(ctx, e)
	if err != nil {
		return err
	}
	queries, err := workload.TPCH(tables.Scale, 0)
	if err != nil {
		return err
	}
	var total times
	for _, q := range queries {
		t, err := c.measure(ctx, q.SQL, func() error { return execute(ctx, e, q.SQL) })
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		t.print(q.Name)
		for i := range total {
			total[i] += t[i]
		}
	}
	total.print("total")
	return nil
}

// loadCSV opens an engine for each pass, since one remembers what it found in a file.
func (c *comparison) loadCSV(ctx context.Context) (err error) {
	scratch, err := os.MkdirTemp("", "gqe-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	path := duck.Quote(filepath.Join(scratch, "lineitem.csv"))
	if err := c.duck.Do(ctx, "copy lineitem to %s", path); err != nil {
		return err
	}
	load := "create or replace table loaded as from " + path
	t, err := c.measure(ctx, load, func() error {
		return c.withEngine(func(e *engine.Engine) error { return execute(ctx, e, load) })
	})
	if err == nil {
		t.print("load")
	}
	return err
}

func execute(ctx context.Context, e *engine.Engine, sql string) error {
	_, err := bench.Execute(ctx, e, sql)
	return err
}

// times is gqe's and DuckDB's seconds by the clock, and then of CPU.
type times [4]float64

func (t times) print(name string) {
	fmt.Printf("%-6s %8.0f %8.0f %6.2f %11.0f %11.0f %6.2f\n", name, 1000*t[0], 1000*t[1], t[0]/t[1], 1000*t[2], 1000*t[3], t[2]/t[3])
}

// measure has the engines take turns, so that a machine whose speed drifts slows both alike.
func (c *comparison) measure(ctx context.Context, sql string, onGQE func() error) (t times, _ error) {
	var passes [len(t)][]float64
	for range c.runs + 1 {
		for i, work := range []func() error{onGQE, func() error { return c.duck.Do(ctx, "%s", sql) }} {
			started, used := time.Now(), duck.CPUSeconds()
			if err := work(); err != nil {
				return t, err
			}
			passes[i], passes[2+i] = append(passes[i], time.Since(started).Seconds()), append(passes[2+i], duck.CPUSeconds()-used)
		}
	}
	for i := range t {
		t[i] = bench.WarmMedian(passes[i])
	}
	return t, nil
}
