package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

// sqlBenchmark is a user's own queries.
type sqlBenchmark struct {
	benchFlags
	tables  tableFlags
	file    string
	queries []workload.Query
}

func newBenchSQLCommand() *cobra.Command {
	var b sqlBenchmark
	cmd := &cobra.Command{
		Use:   "sql -f FILE",
		Short: "Run, check and time your own queries",
		Long: `Run the queries in a file, each named by a line "-- name: NAME" before it, and print each one's times, rows and device,
with every refusal and fallback. Statements that return no rows, such as CREATE and SET, run once where they stand.
A wrong answer, a refusal or a failure makes the exit code 1, after all the rest has run.`,
		Example: `  gqe bench sql --data warehouse --cache on -f reports.sql
  gqe bench sql --data warehouse -f reports.sql --answers expected --json times.json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if b.file == "" {
				return usageErrorf("give the queries with -f FILE")
			}
			script, err := readSQL(cmd, b.file, nil)
			if err != nil {
				return err
			}
			if b.queries, err = workload.ParseScript(script); err != nil {
				return fmt.Errorf("%s: %w", b.file, err)
			}
			return b.run(cmd, &b)
		},
	}
	b.add(cmd)
	b.tables.add(cmd)
	cmd.Flags().StringVarP(&b.file, "file", "f", "", "read the queries from `FILE`; - is standard input")
	return cmd
}

func (b *sqlBenchmark) load(ctx context.Context, e *engine.Engine, p *progress) ([]workload.Query, error) {
	if err := b.tables.register(ctx, e); err != nil || b.answers == "" {
		return b.queries, err
	}
	if _, err := os.ReadDir(b.answers); err != nil {
		return nil, fmt.Errorf("cannot read the answers: %w", err)
	}
	for i, q := range b.queries {
		if q.SetUp {
			continue
		}
		if _, err := os.Stat(q.AnswerFile(b.answers)); errors.Is(err, fs.ErrNotExist) {
			p.notice(fmt.Sprintf("there is no %s, so that query is not checked", q.AnswerFile(b.answers)))
		} else if err := workload.UseAnswers(ctx, b.queries[i:i+1], b.answers); fault.KindOf(err) == fault.Unsupported {
			p.notice(err.Error() + "; that query is not checked")
		} else if err != nil {
			return nil, err
		}
	}
	return b.queries, nil
}

func (*sqlBenchmark) label(*bench.Report) {}
func (*sqlBenchmark) close()              {}
