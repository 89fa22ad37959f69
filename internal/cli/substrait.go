package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"

	"github.com/gqe/gqe/internal/limit"
)

func newSubstraitCommand() *cobra.Command {
	var flags resultFlags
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
			plan, err := readPlan(cmd, args[0])
			if err != nil {
				return fmt.Errorf("cannot read the plan: %w", err)
			}
			return flags.runText(cmd, "", func(ctx context.Context, j job) (gqe.Stats, error) { return flags.runPlan(ctx, j, plan) })
		},
	}
	flags.addShared(cmd)
	flags.addFormat(cmd)
	return cmd
}

func readPlan(cmd *cobra.Command, path string) ([]byte, error) {
	in := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // it was only read
		in = file
	}
	return io.ReadAll(io.LimitReader(in, limit.Text+1)) // one byte more is enough for the engine to refuse
}

func (f *resultFlags) runPlan(ctx context.Context, j job, plan []byte) (gqe.Stats, error) {
	printer, err := f.printer(j)
	if err != nil {
		return gqe.Stats{}, err
	}
	rows, err := j.engine.QuerySubstrait(ctx, plan)
	if err != nil {
		return gqe.Stats{}, err
	}
	defer rows.Release()
	if err := printer.Write(ctx, rows); err != nil {
		return gqe.Stats{}, err
	}
	return rows.Stats(), nil
}
