package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/pprof"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

func newBenchCommand() *cobra.Command {
	return newGroupCommand("bench", "Time queries and check their answers", newBenchTPCHCommand(), newBenchSQLCommand(), newBenchShuffleCommand(), newBenchJoinCommand())
}

// benchFlags are the flags of every benchmark of queries.
type benchFlags struct {
	engine                 engineFlags
	runs                   int
	analyze                bool
	answers, json, profile string
	saveAnswers            string
}

func (f *benchFlags) add(cmd *cobra.Command) {
	f.engine.add(cmd)
	f.runs = 3
	flags := cmd.Flags()
	flags.Var(countFlag(&f.runs, 0, 100_000), "runs", "warm passes over all the queries, after a first")
	flags.BoolVar(&f.analyze, "analyze", false, "add a pass that says where each query's time goes, and on a GPU what its ceiling is")
	flags.StringVar(&f.answers, "answers", "", "check against the Parquet files in `DIR`, each named after its query")
	flags.StringVar(&f.saveAnswers, "save-answers", "", "write each result to `DIR` for a later --answers, in place of checking it")
	cmd.MarkFlagsMutuallyExclusive("answers", "save-answers")
	flags.StringVar(&f.json, "json", "", "write the figures to `FILE` as JSON; - is standard output, in place of the table")
	flags.StringVar(&f.profile, "cpuprofile", "", "write a Go CPU profile of the warm passes to `FILE`; with --runs 0, of everything")
	cmd.Args = cobra.NoArgs
}

// benchmark is what differs between benchmarks.
type benchmark interface {
	// load gives e its tables, and returns the queries.
	load(ctx context.Context, e *engine.Engine, p *progress) ([]workload.Query, error)
	// label adds to a report what was run.
	label(*bench.Report)
	// close releases what load kept, whether it failed or not.
	close()
}

func (f *benchFlags) run(cmd *cobra.Command, b benchmark) error {
	// Files are opened first, so that a mistyped path does not cost a long benchmark.
	figures, err := openDestination(cmd, f.json)
	if err != nil {
		return err
	}
	defer figures.discard()
	profile, err := openDestination(cmd, f.profile)
	if err != nil {
		return err
	}
	defer profile.discard()

	report, err := f.measure(cmd, b, profile)
	if report == nil {
		return err
	}
	b.label(report)
	if f.json != "" {
		encoder := json.NewEncoder(figures)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(report); err != nil {
			return err
		}
	}
	if err := errors.Join(figures.commit(), profile.commit()); err != nil {
		return err
	}
	var unwritten error
	if f.json != "-" {
		unwritten = cmp.Or(report.WriteTable(cmd.OutOrStdout()), report.WritePlanRatio(cmd.OutOrStdout()))
	}
	// A closed pipe counts as success, and must not hide a wrong answer.
	if err := errors.Join(err, report.Err()); err != nil {
		return err
	}
	return unwritten
}

// measure gives a report even with an error, if that came only in closing the engine.
func (f *benchFlags) measure(cmd *cobra.Command, b benchmark, profile *destination) (_ *bench.Report, err error) {
	ctx, p := cmd.Context(), newProgress(cmd.ErrOrStderr())
	defer p.stop()
	e, err := engine.Open(f.engine.engineOptions(p))
	if err != nil {
		return nil, err
	}
	defer func() {
		b.close()
		err = errors.Join(err, e.Close())
	}()
	var profileErr error
	startProfile := sync.OnceFunc(func() {
		if f.profile != "" {
			profileErr = pprof.StartCPUProfile(profile)
		}
	})
	defer pprof.StopCPUProfile()
	if f.runs == 0 {
		startProfile()
	}
	started := time.Now()
	queries, err := b.load(ctx, e, p)
	if err == nil && f.saveAnswers != "" {
		err = workload.SaveAnswers(queries, f.saveAnswers)
	}
	if err != nil {
		return nil, err
	}
	loadSeconds := time.Since(started).Seconds()
	report, err := bench.Run(ctx, e, queries, bench.Options{Runs: f.runs, Analyze: f.analyze, Starting: func(pass, query int) {
		if pass == 1 {
			startProfile()
		}
		what := fmt.Sprintf("pass %d of %d, %s,", pass+1, f.runs+1, queries[query].Name)
		p.report(what, int64(pass*len(queries)+query), int64((f.runs+1)*len(queries)))
	}})
	if err != nil {
		return nil, err
	}
	report.LoadSeconds += loadSeconds
	return report, profileErr
}
