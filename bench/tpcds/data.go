package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
)

// data is a folder with TPC-DS at one scale factor: a Parquet file for each table, and under _bench, which gqe passes over,
// DuckDB's database, the queries and DuckDB's answers.
type data struct {
	*duck.DB
	dir string
}

func (d data) path(name string) string { return filepath.Join(d.dir, "_bench", name) }

// openData generates what dir lacks.
func openData(ctx context.Context, dir string, scale float64, threads int) (d data, err error) {
	d.dir = dir
	if err := os.MkdirAll(d.path(""), 0o777); err != nil {
		return d, err
	}
	// The mark is written last, so that an interrupted generation starts again.
	mark := fmt.Sprintln(scale)
	found, err := os.ReadFile(d.path("scale"))
	if err == nil && string(found) != mark {
		return d, fmt.Errorf("%s holds scale factor %s; give that as --sf, or another --data", dir, strings.TrimSpace(string(found)))
	}
	if d.DB, err = duck.Open(ctx, d.path("tpcds.duckdb"), threads); err != nil || found != nil {
		return d, err
	}
	if err = d.generate(ctx, scale); err == nil {
		err = os.WriteFile(d.path("scale"), []byte(mark), 0o666)
	}
	if err != nil {
		return d, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d data) generate(ctx context.Context, scale float64) error {
	if err := d.Do(ctx, "call dsdgen(sf = %v, overwrite = true); checkpoint", scale); err != nil {
		return err
	}
	tables, err := d.strings(ctx, "show tables")
	if err != nil {
		return err
	}
	errs := make([]error, len(tables))
	var writers sync.WaitGroup
	for i, name := range tables {
		writers.Go(func() { errs[i] = d.Save(ctx, "from "+name, filepath.Join(d.dir, name+".parquet")) })
	}
	writers.Wait()
	return errors.Join(errs...)
}

func (d data) strings(ctx context.Context, query string) (values []string, err error) {
	rows, err := d.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// queries lists the 99, and writes each to a file.
func (d data) queries(ctx context.Context) (queries []workload.Query, _ error) {
	texts, err := d.strings(ctx, "select query from tpcds_queries() order by query_nr")
	for i, text := range texts {
		q := workload.Query{Name: fmt.Sprintf("q%02d", i+1), SQL: text}
		queries, err = append(queries, q), errors.Join(err, os.WriteFile(d.path(q.Name+".sql"), []byte(text), 0o666))
	}
	return queries, err
}

// answer is DuckDB's answer to a query, which is kept for later runs.
func (d data) answer(ctx context.Context, name, query string) (*answer.Table, error) {
	path := d.path(name + ".parquet")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := d.Save(ctx, query, path+".part"); err != nil {
			return nil, fmt.Errorf("DuckDB failed: %w", err)
		}
		if err := os.Rename(path+".part", path); err != nil {
			return nil, err
		}
	}
	return answer.ReadParquet(ctx, path)
}

var ending = regexp.MustCompile(`(?i)(\blimit\s+\d+)?\s*;?\s*$`)

// mostTies is how far past a LIMIT the rows that tie with its last are looked for.
const mostTies = 5000

// check compares a result with DuckDB's.
func (d data) check(ctx context.Context, q workload.Query) (func(*answer.Table) error, error) {
	want, err := d.answer(ctx, q.Name, q.SQL)
	if err != nil {
		return nil, err
	}
	// Every query that gives more than one row ends with its ORDER BY and LIMIT.
	ordered := func(name, direction string) (*answer.Table, error) {
		text := q.SQL[:ending.FindStringIndex(q.SQL)[0]]
		for column := range want.Columns() {
			text += fmt.Sprintf(", %d %s", column+1, direction)
		}
		return d.answer(ctx, q.Name+name, fmt.Sprintf("%s limit %d", text, want.Rows()+mostTies))
	}
	orders := func() (rising, falling *answer.Table, err error) {
		if want.Rows() < 2 {
			return want, want, nil
		}
		if rising, err = ordered("-rising", "asc nulls first"); err == nil {
			falling, err = ordered("-falling", "desc nulls last")
		}
		return rising, falling, err
	}
	return func(got *answer.Table) error { return want.CompareAmongTies(got, orders) }, nil
}
