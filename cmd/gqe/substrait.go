package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

func newSubstraitCommand() *cobra.Command {
	var flags queryFlags
	var format output.Format
	cmd := &cobra.Command{
		Use:   "substrait PLAN",
		Short: "Run a Substrait plan and print its result",
		Long:  "Run the Substrait plan in the file PLAN, binary or JSON; - is standard input. Flags give the tables that it names.",
		Example: `  gqe substrait --data warehouse plan.pb
  gqe substrait --tpch 1 -o result.parquet plan.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("expected the plan's file as one argument, or - for standard input, but got %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if format == "" {
				format = output.FormatOf(flags.output)
			}
			plan, err := readPlan(cmd, args[0])
			if err != nil {
				return fmt.Errorf("cannot read the plan: %w", err)
			}
			return flags.runText(cmd, "", func(ctx context.Context, j job) (gqe.Stats, error) { return runPlan(ctx, j, plan, format) })
		},
	}
	flags.addShared(cmd)
	cmd.Flags().Var(choiceFlag(&format, "table", "csv", "json", "arrow", "parquet"), "format",
		"output format (default table, or as the name after -o ends)")
	return cmd
}

func readPlan(cmd *cobra.Command, path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(cmd.InOrStdin())
	}
	return os.ReadFile(path)
}

func runPlan(ctx context.Context, j job, plan []byte, format output.Format) (gqe.Stats, error) {
	if j.terminal && (format == output.Arrow || format == output.Parquet) {
		return gqe.Stats{}, usageErrorf("--format %s is binary; send it to a pipe, or to a file with -o", format)
	}
	rows, err := j.engine.QuerySubstrait(ctx, plan)
	if err != nil {
		return gqe.Stats{}, err
	}
	defer rows.Release()
	if err := output.Write(ctx, j.out, rows, output.Options{Format: format, Abridge: j.terminal}); err != nil {
		return gqe.Stats{}, err
	}
	return rows.Stats(), nil
}
