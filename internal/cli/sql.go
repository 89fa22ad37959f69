package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/internal/shell"
)

func newSQLCommand() *cobra.Command {
	var flags resultFlags
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run SQL and print the results",
		Long:  "Run SQL statements separated by semicolons, from the argument, -f FILE or standard input, and print the result of each that has one.",
		Example: `  gqe sql "select count(*) from 'trips/*.parquet'"
  gqe sql --table trips=trips.parquet -f report.sql -o report.csv
  gqe sql --tpch 1 --format json "select * from nation"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args, func(ctx context.Context, j job) (gqe.Stats, error) {
				printer, err := flags.printer(j)
				if err != nil {
					return gqe.Stats{}, err
				}
				if err = printer.Print(ctx, j.sql, nil); err == nil && printer.Statements == 0 {
					err = errors.New("there is no statement to run; give SQL as an argument, with -f FILE, or on standard input")
				}
				return printer.Last, err
			})
		},
	}
	flags.add(cmd)
	flags.addFormat(cmd)
	return cmd
}

// resultFlags are the flags of the commands that print results.
type resultFlags struct {
	queryFlags
	format         output.Format
	escapeFormulas bool
}

func (f *resultFlags) addFormat(cmd *cobra.Command) {
	cmd.Flags().Var(choiceFlag(&f.format, "table", "line", "csv", "json", "arrow", "feather", "parquet"), "format",
		"output format (default table, or as the name after -o ends)")
	cmd.Flags().BoolVar(&f.escapeFormulas, "escape-formulas", false, "in CSV, put ' before text that a spreadsheet would run as a formula")
}

func (f *resultFlags) printer(j job) (*shell.Printer, error) {
	o := output.OptionsFor(f.output, output.Table)
	o.Format, o.EscapeFormulas, o.Threads = cmp.Or(f.format, o.Format), f.escapeFormulas, f.engine.threads
	switch {
	case j.terminal != nil && o.Format.IsBinary():
		return nil, usageErrorf("--format %s is binary; send it to a pipe, or to a file with -o", o.Format)
	case o.EscapeFormulas && o.Format != output.CSV:
		return nil, usageErrorf("--escape-formulas is for CSV; add --format csv")
	case f.engine.hostMemory > 0:
		// The engine's budget, which may be a server's, does not cover its client.
		o.Memory = max(32<<20, f.engine.hostMemory/64)
	}
	return shell.NewPrinter(j.engine, j.out, j.terminal, o), nil
}
