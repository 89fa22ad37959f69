// Bench runs TPC-H and a mixed suite on gqe, DuckDB and Polars, over the same rows, checks every answer, and writes the times as
// tables and charts. It is a module of its own so that DuckDB never becomes a dependency of gqe. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/bench/figures"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/engine"
)

type options struct {
	tables                 tpch.Options
	suites                 []string
	devices                []engine.Device // a GPU first
	chosen, python         string
	runs                   int
	seed, seeds            uint64
	ceilings, cpuTime      bool
	data, out, saveAnswers string
	driver                 cuda.Driver // for tests, in place of the real card
}

var deviceLists = map[string][]engine.Device{"all": {engine.Auto, engine.CPU}, "gpu": {engine.GPU}, "cpu": {engine.CPU}}

func main() {
	var o options
	suiteList := flag.String("suites", "tpch,mixed", "which to run; with --queries, --scramble, --seed or --save-answers the default is tpch")
	flag.Float64Var(&o.tables.Scale, "sf", 1, "the scale factor; the mixed suite has so many million rows")
	flag.BoolVar(&o.tables.Scramble, "scramble", false, "put TPC-H's rows in random order and make its keys sparse, for all engines")
	flag.IntVar(&o.tables.Threads, "threads", runtime.GOMAXPROCS(0), "CPU threads for each engine")
	device := flag.String("device", "all", "where gqe computes: cpu, gpu, or all for the CPU and any GPU")
	flag.StringVar(&o.chosen, "queries", "", "run only these queries of one suite, such as `1,6`")
	flag.StringVar(&o.python, "python", "", "the Python that has Polars, or none; by default python3, if that has it")
	flag.IntVar(&o.runs, "runs", 3, "warm passes over all the queries, after a first")
	flag.Uint64Var(&o.seed, "seed", 0, "draw TPC-H's parameters from this seed; 0 takes the validation values")
	flag.Uint64Var(&o.seeds, "seeds", 1, "repeat for so many seeds in a row, over the same loaded tables")
	flag.BoolVar(&o.ceilings, "ceilings", false, "add a pass that sets each query on the GPU against its ceiling")
	flag.BoolVar(&o.cpuTime, "cpu-time", false, "show CPU time, which suffers less from a busy machine")
	flag.StringVar(&o.data, "data", "", "keep the tables in `DIR`, and use those that are there")
	flag.StringVar(&o.out, "out", "", "write results.json, results.md and the charts to `DIR`")
	flag.StringVar(&o.saveAnswers, "save-answers", "", "keep DuckDB's answers in `DIR`, for gqe bench tpch --answers")
	redraw := flag.Bool("redraw", false, "run nothing, and make the tables and charts of the JSON files that follow")
	flag.Parse()
	if o.chosen != "" || o.tables.Scramble || o.seed != 0 || o.seeds > 1 || o.saveAnswers != "" {
		o.suites = []string{"tpch"}
	}
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "suites" })
	if given || o.suites == nil {
		o.suites = strings.Split(*suiteList, ",")
	}
	o.devices = deviceLists[*device]
	if problem := o.problem(*redraw, flag.Args()); problem != "" {
		fmt.Fprintln(os.Stderr, "bench:", problem)
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *redraw {
		var found []figures.Comparison
		if found, err = figures.Read(flag.Args()); err == nil {
			err = o.publish(found, os.Stdout)
		}
	} else {
		err = run(ctx, o, os.Stdout, os.Stderr)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// problem says what is wrong with the command line.
func (o options) problem(redraw bool, arguments []string) string {
	for _, name := range o.suites {
		if suites[name] == nil {
			return fmt.Sprintf("there is no suite %q; choose tpch or mixed", name)
		}
	}
	switch {
	case slices.ContainsFunc(arguments, func(a string) bool { return strings.HasPrefix(a, "-") }):
		return "flags go before the files"
	case redraw != (len(arguments) > 0):
		return "give files of results after --redraw, and no arguments without it"
	case o.devices == nil:
		return "--device is cpu, gpu or all"
	case o.runs < 0 || o.tables.Threads < 1 || o.seeds < 1 || !(o.tables.Scale > 0) || math.IsInf(o.tables.Scale, 0):
		return "--sf, --threads and --seeds must be above zero, and --runs not below"
	case o.chosen != "" && len(o.suites) > 1:
		return "--queries needs one suite"
	case o.saveAnswers != "" && (o.tables.Scramble || o.seeds > 1):
		return "--save-answers needs plain tables and one seed"
	}
	return ""
}

func run(ctx context.Context, o options, out, log io.Writer) (err error) {
	started := time.Now()
	step := func(what string) { _, _ = fmt.Fprintf(log, "%5.1f s: %s\n", time.Since(started).Seconds(), what) }
	switch {
	case o.python == "none":
		o.python = ""
	case o.python == "" && hasPolars(ctx, "python3"):
		o.python = "python3"
	case o.python == "":
		step("python3 has no Polars, so that is left out")
	case !hasPolars(ctx, o.python):
		return fmt.Errorf("%s cannot import polars; install it there, or give --python none", o.python)
	}
	if o.out != "" { // so that a mistyped path does not cost a long run
		if err := os.MkdirAll(o.out, 0o777); err != nil {
			return err
		}
	}
	if o.data == "" {
		if o.data, err = os.MkdirTemp("", "gqe-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.data)) }()
	}
	var all []figures.Comparison
	for _, name := range o.suites {
		found, err := (&contest{options: o, name: name, suite: suites[name](o), step: step}).run(ctx)
		if all = append(all, found...); err != nil {
			return errors.Join(err, o.publish(all, out))
		}
	}
	step("done")
	return errors.Join(o.publish(all, out), figures.Failures(all))
}

func (o options) publish(found []figures.Comparison, out io.Writer) error {
	if len(found) == 0 {
		return nil
	}
	if o.out != "" {
		if err := figures.Save(o.out, found); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, figures.Tables(found, o.cpuTime))
	return err
}
