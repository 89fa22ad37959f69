package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/memory"
)

// duckDB holds the TPC-H tables.
type duckDB struct{ *duck.DB }

func openDuckDB(ctx context.Context, o tpch.Options, scratch string) (*duckDB, error) {
	db, err := duck.Open(ctx, filepath.Join(scratch, "tpch.duckdb"), o.Threads)
	if err != nil {
		return nil, err
	}
	d := &duckDB{db}
	if err := d.load(ctx, o, scratch); err != nil {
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
		if err := d.Do(ctx, "create table %s as from read_parquet(%s)", name, duck.Quote(path)); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return d.Do(ctx, "checkpoint")
}

// answer writes DuckDB's answers into dir, and makes the queries check against them.
func (d *duckDB) answer(ctx context.Context, queries []workload.Query, dir string) error {
	for _, q := range queries {
		if err := d.Save(ctx, q.SQL, q.AnswerFile(dir)); err != nil {
			return fmt.Errorf("DuckDB failed at %s: %w", q.Name, err)
		}
	}
	return workload.UseAnswers(ctx, queries, dir)
}
