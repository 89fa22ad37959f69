package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/memory"
)

// newGroupCommand makes a command that only holds others. Left alone, cobra would answer a mistyped one with help and
// exit code 0.
func newGroupCommand(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageErrorf("say what to %s, as in '%s tpch'", name, cmd.CommandPath())
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

func newGenCommand() *cobra.Command {
	return newGroupCommand("gen", "Generate a benchmark's tables as files", newGenTPCHCommand())
}

// addGeneratorFlags adds the flags that say which TPC-H rows to make.
func addGeneratorFlags(cmd *cobra.Command, o *tpch.Options) {
	o.Scale = 1
	cmd.Flags().Var(&parsedFlag{shape: "N", text: "1", parse: func(text string) (err error) {
		if o.Scale, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("give a scale factor, such as 1 or 0.01")
		}
		return tpch.CheckScale(o.Scale, false)
	}}, "sf", "the scale factor; 1 is 6 million rows of lineitem")
	cmd.Flags().BoolVar(&o.Scramble, "scramble", false, "rows in random order, and sparse 64-bit keys")
}

// countFlag sets *to to a whole number from least to most. Its default is what *to holds now.
func countFlag(to *int, least, most int) *parsedFlag {
	return &parsedFlag{shape: "N", text: strconv.Itoa(*to), parse: func(text string) (err error) {
		if *to, err = strconv.Atoi(text); err != nil || *to < least || *to > most {
			return fmt.Errorf("give a whole number from %d to %d", least, most)
		}
		return nil
	}}
}

type genFlags struct {
	tables      tpch.Options
	out, format string
	compression parquet.Compression
	hostMemory  int64
}

func newGenTPCHCommand() *cobra.Command {
	f := genFlags{format: "parquet", compression: parquet.Snappy}
	cmd := &cobra.Command{
		Use:   "tpch --out DIR",
		Short: "Write the eight TPC-H tables",
		Long:  "Write DIR/lineitem.parquet and the other seven TPC-H tables, with the same rows as the TPC's dbgen.",
		Example: `  gqe gen tpch --sf 10 --out tpch10
  gqe gen tpch --sf 0.01 --out tiny --format tbl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addGeneratorFlags(cmd, &f.tables)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write into `DIR`, which is made if it is missing")
	flags.Var(choiceFlag(&f.format, "parquet", "tbl", "sql"), "format", "file format; tbl is dbgen's text, and sql writes the 22 queries instead")
	flags.Var(choiceFlag(&f.compression, "snappy", "zstd"), "compression", "of Parquet files")
	flags.Var(countFlag(&f.tables.Threads, 1, 4096), "threads", "CPU threads (default one for each core)")
	flags.Var(sizeFlag(&f.hostMemory), "host-memory", "host memory budget, such as 512MiB (default 4/5 of all)")
	return cmd
}

// writeQueries writes q01.sql to q22.sql, with the validation parameters.
func (f *genFlags) writeQueries(cmd *cobra.Command) error {
	queries, err := workload.TPCH(f.tables.Scale, 0)
	if err != nil {
		return err
	}
	for _, q := range queries {
		file, err := openDestination(cmd, objects.Join(f.out, q.Name+".sql"))
		if err != nil {
			return err
		}
		defer file.discard()
		if _, err := fmt.Fprintln(file, q.SQL); err != nil {
			return err
		}
		if err := file.commit(); err != nil {
			return err
		}
	}
	return nil
}

func (f *genFlags) run(cmd *cobra.Command) (err error) {
	if f.out == "" {
		return usageErrorf("say where to write the tables with --out DIR")
	}
	if f.format != "parquet" && cmd.Flags().Changed("compression") {
		return usageErrorf("--compression is for Parquet; %s files are plain text", f.format)
	}
	if err := tpch.CheckScale(f.tables.Scale, f.tables.Scramble); err != nil {
		return usageError{err}
	}
	if objects.IsURL(f.out) {
		if err := objects.Check(f.out); err != nil {
			return err
		}
	} else if err := os.MkdirAll(f.out, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder for --out: %w", err)
	}
	if f.format == "sql" {
		return f.writeQueries(cmd)
	}
	p := newProgress(cmd.ErrOrStderr())
	defer p.stop()
	host := memory.NewHostPool(f.hostMemory)
	defer func() { err = errors.Join(err, host.Close()) }()
	g, err := tpch.New(cmd.Context(), host, f.tables)
	if err != nil {
		return err
	}
	defer g.Close()

	// No file is replaced until all are whole, so a failure never leaves tables of two scale factors side by side.
	var files []*destination
	var rows int64
	for _, name := range tpch.TableNames() {
		file, err := openDestination(cmd, objects.Join(f.out, name+"."+f.format))
		if err != nil {
			return err
		}
		defer file.discard()
		files = append(files, file)
	}
	for i, name := range tpch.TableNames() {
		var written int64
		err := f.write(cmd.Context(), files[i], g, name, host, func(at catalog.Progress) {
			written = at.Done
			p.report(name, at.Done, at.Total)
		})
		if err != nil {
			return err
		}
		rows += written
	}
	for _, file := range files {
		if err := file.commit(); err != nil {
			return err
		}
	}
	p.notice(fmt.Sprintf("wrote %d rows in %d tables to %s in %.1f s", rows, len(files), f.out, time.Since(p.started).Seconds()))
	return nil
}

func (f *genFlags) write(
	ctx context.Context, file *destination, g *tpch.Generator, name string, host *memory.Pool, report func(catalog.Progress),
) error {
	if f.format == "tbl" {
		return g.WriteTbl(ctx, file, name, report)
	}
	source := g.Source(name)
	o := parquet.WriteOptions{Host: host, Compression: f.compression, Threads: f.tables.Threads, Progress: report}
	w, err := parquet.NewWriter(file, source.Fields(), o)
	if err != nil {
		return err
	}
	if err := w.Append(ctx, source); err != nil {
		return err
	}
	return w.Close()
}
