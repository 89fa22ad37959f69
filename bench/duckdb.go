package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/memory"
)

// duckDB holds the TPC-H tables in its own storage. That is a file, since DuckDB does not compress an in-memory database
// and is slower on one.
type duckDB struct {
	*sql.DB
	version string
}

func openDuckDB(ctx context.Context, o tpch.Options, scratch string) (*duckDB, error) {
	db, err := sql.Open("duckdb", filepath.Join(scratch, "tpch.duckdb"))
	if err != nil {
		return nil, err
	}
	d := &duckDB{DB: db}
	_, err = db.ExecContext(ctx, fmt.Sprintf("set threads = %d", o.Threads))
	if err == nil {
		err = errors.Join(db.QueryRowContext(ctx, "select version()").Scan(&d.version), d.load(ctx, o, scratch))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return d, nil
}

// load passes each table through a Parquet file, since DuckDB's own generator makes other addresses and comments.
func (d *duckDB) load(ctx context.Context, o tpch.Options, scratch string) (err error) {
	host := memory.NewHostPool(0)
	defer func() { err = errors.Join(err, host.Close()) }()
	g, err := tpch.New(ctx, host, o)
	if err != nil {
		return err
	}
	defer g.Close()
	for _, name := range tpch.TableNames() {
		path := filepath.Join(scratch, name+".parquet")
		if err := parquet.WriteSource(ctx, path, g.Source(name), parquet.WriteOptions{Host: host, Threads: o.Threads}); err != nil {
			return err
		}
		if _, err := d.ExecContext(ctx, fmt.Sprintf("create table %s as from read_parquet(%s)", name, quote(path))); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	_, err = d.ExecContext(ctx, "checkpoint")
	return err
}

// answer writes DuckDB's answers into dir, and makes the queries check against them.
func (d *duckDB) answer(ctx context.Context, queries []workload.Query, dir string) error {
	for _, q := range queries {
		query := strings.TrimSuffix(strings.TrimSpace(q.SQL), ";")
		if _, err := d.ExecContext(ctx, fmt.Sprintf("copy (%s) to %s (format parquet)", query, quote(q.AnswerFile(dir)))); err != nil {
			return fmt.Errorf("DuckDB failed at %s: %w", q.Name, err)
		}
	}
	return workload.UseAnswers(ctx, queries, dir)
}

// time runs a query until its whole result lies in DuckDB's memory. Fetching rows through database/sql would add Go's time.
func (d *duckDB) time(ctx context.Context, query string) (float64, error) {
	started := time.Now()
	_, err := d.ExecContext(ctx, query)
	return time.Since(started).Seconds(), err
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
