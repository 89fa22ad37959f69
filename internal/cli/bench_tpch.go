package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

// tpchBenchmark is TPC-H over generated tables, or over the files in a folder.
type tpchBenchmark struct {
	benchFlags
	tables     tpch.Options
	scaleGiven bool
	data       string
	plans      string
	numbers    []int
	seed       uint64

	generator *tpch.Generator
}

func newBenchTPCHCommand() *cobra.Command {
	var b tpchBenchmark
	cmd := &cobra.Command{
		Use:   "tpch",
		Short: "Run, check and time the 22 TPC-H queries",
		Long: `Generate the TPC-H tables in memory, run the queries, check their answers and print their times.
The answers at scale factors 0.01, 0.1, 1, 10 and 100 are built in. A wrong answer makes the exit code 1.`,
		Example: `  gqe bench tpch
  gqe bench tpch --sf 100 --device gpu --json tpch.json
  gqe bench tpch --data tpch10 --cache on --queries 1,6`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tpch.CheckScale(b.tables.Scale, b.tables.Scramble); err != nil {
				return usageError{err}
			}
			b.tables.Threads, b.scaleGiven = b.engine.threads, cmd.Flags().Changed("sf")
			return b.run(cmd, &b)
		},
	}
	b.add(cmd)
	addGeneratorFlags(cmd, &b.tables)
	flags := cmd.Flags()
	flags.StringVar(&b.data, "data", "", "read the tables from `DIR`, as 'gqe gen tpch' wrote them, in place of generating them")
	flags.StringVar(&b.plans, "plans", "", "run each query both as SQL and as the Substrait plan `DIR`/q01.pb or DIR/q01.json, and compare")
	flags.Uint64Var(&b.seed, "seed", 0, "draw other values for the queries' parameters from seed `N`; only --answers checks those")
	flags.Var(&parsedFlag{shape: "1,6", parse: func(text string) (err error) {
		b.numbers, err = workload.ParseNumbers(text)
		return err
	}}, "queries", "run only these queries (default all)")
	cmd.MarkFlagsMutuallyExclusive("save-answers", "plans")
	return cmd
}

func (b *tpchBenchmark) load(ctx context.Context, e *engine.Engine, p *progress) ([]workload.Query, error) {
	if b.data != "" {
		if err := b.openFolder(ctx, e); err != nil {
			return nil, err
		}
	}
	queries, err := workload.TPCH(b.tables.Scale, b.seed, b.numbers...)
	if err == nil && b.answers != "" {
		err = workload.UseAnswers(ctx, queries, b.answers)
	}
	if err != nil {
		return nil, err
	}
	if b.saveAnswers != "" && b.tables.Scramble {
		return nil, usageError{errors.New("answers have the keys as they were before --scramble; save them from plain tables")}
	}
	if queries[0].Check == nil && b.saveAnswers == "" {
		p.notice("no answers are built in for this scale factor and seed, so none is checked; --answers DIR gives them")
	}
	if b.tables.Scramble {
		workload.Unscramble(queries)
	}
	if b.plans != "" {
		if queries, err = workload.WithPlans(queries, b.plans); err != nil {
			return nil, err
		}
	}
	if b.data != "" {
		return queries, bench.Preload(ctx, e, queries)
	}
	b.generator, err = bench.LoadTPCH(ctx, e, b.tables, queries)
	return queries, err
}

// openFolder learns from the files what the flags would otherwise have to repeat.
func (b *tpchBenchmark) openFolder(ctx context.Context, e *engine.Engine) error {
	if err := e.RegisterFolder(ctx, b.data); err != nil {
		return err
	}
	found, err := bench.Identify(ctx, e)
	switch {
	case err != nil:
		return fmt.Errorf("%s does not hold the TPC-H tables, which 'gqe gen tpch' writes: %w", b.data, err)
	case b.scaleGiven && !tpch.SameScale(found.Scale, b.tables.Scale):
		return fmt.Errorf("%s holds scale factor %v, not %v; leave out --sf", b.data, found.Scale, b.tables.Scale)
	case b.tables.Scramble && !found.Scramble:
		return fmt.Errorf("the tables in %s are not scrambled; write them with 'gqe gen tpch --scramble'", b.data)
	}
	b.tables = found
	return nil
}

func (b *tpchBenchmark) label(r *bench.Report) {
	r.Scale, r.Scramble, r.Seed = b.tables.Scale, b.tables.Scramble, b.seed
}

func (b *tpchBenchmark) close() {
	if b.generator != nil {
		b.generator.Close()
	}
}
