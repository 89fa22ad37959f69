package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/screen"
	"github.com/gqe/gqe/internal/shell"
)

// queryFlags are what sql and explain share: where the SQL and the tables come from, and where the output goes.
type queryFlags struct {
	engine              engineFlags
	tables              tableFlags
	connect             connectFlags
	file, output, stats string
}

// addShared adds the flags that do not concern SQL.
func (f *queryFlags) addShared(cmd *cobra.Command) {
	f.engine.add(cmd)
	f.tables.add(cmd)
	f.connect.add(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to `FILE`, which is replaced only if all goes well")
	cmd.Flags().StringVar(&f.stats, "stats", "", "write the last query's statistics to `FILE` as JSON")
}

func (f *queryFlags) add(cmd *cobra.Command) {
	f.addShared(cmd)
	cmd.Flags().StringVarP(&f.file, "file", "f", "", "read the SQL from `FILE`")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fmt.Errorf("expected the SQL as one argument, but got %d; put it in quotes", len(args))
		}
		if len(args) == 1 && f.file != "" {
			return errors.New("give the SQL as an argument or with -f, not both")
		}
		return nil
	}
}

// job is what a command needs to run its SQL.
type job struct {
	engine   *gqe.Engine
	sql      string
	out      io.Writer
	terminal *os.File // where out leads, if that is one
	progress *progress
}

// run prepares a job and hands it to work. Files are replaced only after work has succeeded.
func (f *queryFlags) run(cmd *cobra.Command, args []string, work func(context.Context, job) (gqe.Stats, error)) error {
	sql, err := readSQL(cmd, f.file, args)
	if err != nil {
		return err
	}
	return f.runText(cmd, sql, work)
}

// runText is run once the SQL is known. It is empty if the work has none.
func (f *queryFlags) runText(cmd *cobra.Command, sql string, work func(context.Context, job) (gqe.Stats, error)) (err error) {
	ctx := cmd.Context()
	// Both are opened first, so that a mistyped path does not cost a long query.
	out, err := openDestination(cmd, f.output)
	if err != nil {
		return err
	}
	defer out.discard()
	statsOut, err := openDestination(cmd, f.stats)
	if err != nil {
		return err
	}
	defer statsOut.discard()

	p := newProgress(cmd.ErrOrStderr())
	defer p.stop()
	e, err := f.openEngine(ctx, cmd, p)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	j := job{engine: e, sql: sql, out: p.beside(out), terminal: out.terminal(), progress: p}
	if j.terminal != nil { // even CSV must not work the terminal
		j.out = &screen.Writer{To: j.out}
	}
	stats, err := work(ctx, j)
	if err != nil {
		return err
	}
	if err := out.commit(); err != nil || f.stats == "" {
		return err
	}
	encoder := json.NewEncoder(p.beside(statsOut))
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(stats); err != nil {
		return err
	}
	return statsOut.commit()
}

func readSQL(cmd *cobra.Command, path string, args []string) (string, error) {
	in := cmd.InOrStdin()
	switch {
	case len(args) == 1 && args[0] != "-":
		in = strings.NewReader(args[0])
	case path != "" && path != "-":
		file, err := os.Open(path)
		if err != nil {
			return "", fmt.Errorf("cannot read the SQL: %w", err)
		}
		defer func() { _ = file.Close() }() // it was only read
		in = file
	case len(args) == 0 && path == "" && isTerminal(in):
		return "", usageErrorf("give the SQL as an argument, with -f FILE, or on standard input")
	}
	return shell.ReadScript(in)
}
