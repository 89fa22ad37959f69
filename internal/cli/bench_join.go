package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/joinsweep"
)

// joinBenchmark is a join whose build side grows past its budget.
type joinBenchmark struct {
	joinsweep.Options
	engine engineFlags
	json   string
}

func newBenchJoinCommand() *cobra.Command {
	b := joinBenchmark{Options: joinsweep.Options{Runs: 3}}
	cmd := &cobra.Command{
		Use:   "join",
		Short: "Time a join as its build side outgrows the budget",
		Long: `Join lineitem to the orders before a sliding date, and count the lines by ship mode and order priority.
Without a budget for the device, one is chosen in which all orders need 4 times the build side's allowance, and that join
is compared with one that fits. On a GPU the tables stream from host memory throughout. A wrong answer makes the exit code 1.`,
		Example: `  gqe bench join --sf 100 --device gpu
  gqe bench join --sf 10 --scramble --gpu-memory 256MiB --json join.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return b.run(cmd) },
	}
	b.engine.add(cmd)
	addGeneratorFlags(cmd, &b.Tables)
	cmd.Flags().Var(countFlag(&b.Runs, 0, 100_000), "runs", "warm runs of each query, after a first")
	cmd.Flags().StringVar(&b.json, "json", "", "write the figures to `FILE` as JSON; - is standard output, in place of the table")
	return cmd
}

func (b *joinBenchmark) run(cmd *cobra.Command) error {
	if err := tpch.CheckScale(b.Tables.Scale, b.Tables.Scramble); err != nil {
		return usageError{err}
	}
	figures, err := openDestination(cmd, b.json)
	if err != nil {
		return err
	}
	defer figures.discard()

	p := newProgress(cmd.ErrOrStderr())
	b.Engine, b.Tables.Threads, b.Starting = b.engine.engineOptions(p), b.engine.threads, p.report
	report, err := joinsweep.Run(cmd.Context(), b.Options)
	if p.stop(); err != nil {
		return err
	}
	if b.json != "" {
		encoder := json.NewEncoder(figures)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	}
	if err == nil {
		err = figures.commit()
	}
	if err == nil && b.json != "-" {
		err = report.WriteTable(cmd.OutOrStdout())
	}
	// A closed pipe counts as success, and must not hide a wrong answer.
	if wrong := report.Err(); wrong != nil {
		return wrong
	}
	return err
}
