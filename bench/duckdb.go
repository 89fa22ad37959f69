package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/bench/figures"
	"github.com/gqe/gqe/internal/bench/workload"
)

// duckDB holds a suite's tables, and gives the right answers.
type duckDB struct {
	*duck.DB
	dir     string // has the tables as Parquet, and all else under _bench, which gqe passes over
	threads int
}

func (d *duckDB) path(name string) string { return filepath.Join(d.dir, "_bench", name) }

// openDuckDB generates the tables, unless dir has them.
func openDuckDB(ctx context.Context, s suite, dir string, threads int) (_ *duckDB, err error) {
	d := &duckDB{dir: dir, threads: threads}
	// The mark is written last, so that an interrupted generation starts again.
	_, missing := os.Stat(d.path("whole"))
	if missing != nil {
		err = errors.Join(os.RemoveAll(d.path("")), os.MkdirAll(d.path(""), 0o777))
	}
	if err == nil {
		d.DB, err = duck.Open(ctx, d.path("tables.duckdb"), threads)
	}
	if err != nil {
		return nil, err
	}
	if missing != nil {
		if err = s.generate(ctx, d.DB, dir); err == nil {
			err = d.Do(ctx, "checkpoint")
		}
		if err == nil {
			err = os.WriteFile(d.path("whole"), nil, 0o666)
		}
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// answer writes DuckDB's answers into dir, and makes the queries check against them. It also keeps the queries' text, for
// gqe bench sql.
func (d *duckDB) answer(ctx context.Context, queries []workload.Query, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var script strings.Builder
	for _, q := range queries {
		if err := d.Save(ctx, q.SQL, q.AnswerFile(dir)); err != nil {
			return fmt.Errorf("DuckDB failed at %s: %w", q.Name, err)
		}
		if fmt.Fprintf(&script, "-- name: %s\n", q.Name); q.SortedBy != nil {
			fmt.Fprintf(&script, "-- sorted by: %s\n", strings.Join(q.SortedBy, ", "))
		}
		script.WriteString(q.SQL)
	}
	if err := os.WriteFile(d.path("queries.sql"), []byte(script.String()), 0o666); err != nil {
		return err
	}
	return workload.UseAnswers(ctx, queries, dir)
}

func (d *duckDB) describe() figures.Engine {
	return figures.Engine{Name: "DuckDB", Detail: fmt.Sprintf("%s, %d threads, its own storage", d.Version, d.threads)}
}

func (d *duckDB) run(ctx context.Context, q workload.Query) (t timing, err error) {
	before := duck.CPUSeconds()
	t.Seconds, err = d.Time(ctx, q.SQL)
	t.CPUSeconds = duck.CPUSeconds() - before
	return t, err
}
