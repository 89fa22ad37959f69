package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

func newSQLCommand() *cobra.Command {
	var flags queryFlags
	var format output.Format
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run SQL and print the results",
		Long:  "Run SQL statements separated by semicolons, from the argument, -f FILE or standard input, and print the result of each that has one.",
		Example: `  gqe sql "select count(*) from 'trips/*.parquet'"
  gqe sql --table trips=trips.parquet -f report.sql -o report.csv
  gqe sql --tpch 1 --format json "select * from nation"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if format == "" {
				format = output.FormatOf(flags.output)
			}
			return flags.run(cmd, args, func(ctx context.Context, j job) (gqe.Stats, error) { return runScript(ctx, j, format) })
		},
	}
	flags.add(cmd)
	cmd.Flags().Var(choiceFlag(&format, "table", "csv", "json", "arrow", "parquet"), "format",
		"output format (default table, or as the name after -o ends)")
	return cmd
}

func runScript(ctx context.Context, j job, format output.Format) (last gqe.Stats, _ error) {
	if j.terminal && (format == output.Arrow || format == output.Parquet) {
		return last, usageErrorf("--format %s is binary; send it to a pipe, or to a file with -o", format)
	}
	statements, results := 0, 0
	for rows, err := range j.engine.Script(ctx, j.sql) {
		if err != nil {
			return last, err
		}
		if statements++; !rows.ReturnsRows() {
			rows.Next()
			if last = rows.Stats(); rows.Err() != nil {
				return last, rows.Err()
			}
			continue
		}
		if results++; results > 1 && format == output.Parquet {
			return last, errors.New("a Parquet file holds one result, but the SQL gives several; run one query at a time")
		}
		if results > 1 && format == output.Table {
			if _, err := io.WriteString(j.out, "\n"); err != nil {
				return last, err
			}
		}
		if err := output.Write(ctx, j.out, rows, output.Options{Format: format, Abridge: j.terminal}); err != nil {
			return last, err
		}
		last = rows.Stats()
	}
	if statements == 0 {
		return last, errors.New("there is no statement to run; give SQL as an argument, with -f FILE, or on standard input")
	}
	return last, nil
}
