package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/bench/duck"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
)

// suite is some tables, and queries over them.
type suite interface {
	title() string
	// queries lists those that the options choose.
	queries(seed uint64) ([]workload.Query, error)
	// generate makes the tables in DuckDB, and as Parquet files in dir.
	generate(ctx context.Context, db *duck.DB, dir string) error
	// needsFiles says that load must wait for generate.
	needsFiles() bool
	// load gives gqe the columns that the queries read. Call release after the last query.
	load(ctx context.Context, e *engine.Engine, dir string, queries []workload.Query) (release func(), _ error)
}

var suites = map[string]func(options) suite{
	"tpch":  func(o options) suite { return tpchSuite{o} },
	"mixed": func(o options) suite { return mixedSuite{o} },
}

type tpchSuite struct{ options }

func (s tpchSuite) title() string {
	if s.tables.Scramble {
		return fmt.Sprintf("TPC-H SF%v, scrambled", s.tables.Scale)
	}
	return fmt.Sprintf("TPC-H SF%v", s.tables.Scale)
}

func (s tpchSuite) queries(seed uint64) (_ []workload.Query, err error) {
	var numbers []int
	if s.chosen != "" {
		if numbers, err = workload.ParseNumbers(s.chosen); err != nil {
			return nil, err
		}
	}
	return workload.TPCH(s.tables.Scale, seed, numbers...)
}

// generate uses gqe's generator, since DuckDB's makes other addresses and comments.
func (s tpchSuite) generate(ctx context.Context, db *duck.DB, dir string) (err error) {
	host := memory.NewHostPool(0)
	defer func() { err = errors.Join(err, host.Close()) }()
	g, err := tpch.New(ctx, host, s.tables)
	if err != nil {
		return err
	}
	defer g.Close()
	var loads tasks
	defer func() { err = errors.Join(err, loads.wait()) }()
	for _, name := range tpch.TableNames() {
		path := filepath.Join(dir, name+".parquet")
		if err := parquet.WriteSource(ctx, path, g.Source(name), parquet.WriteOptions{Host: host, Threads: s.tables.Threads}); err != nil {
			return err
		}
		loads.start(func() error { return db.Do(ctx, "create table %s as from read_parquet(%s)", name, duck.Quote(path)) })
	}
	return nil
}

func (tpchSuite) needsFiles() bool { return false }

func (s tpchSuite) load(ctx context.Context, e *engine.Engine, _ string, queries []workload.Query) (func(), error) {
	g, err := bench.LoadTPCH(ctx, e, s.tables, queries)
	if err != nil {
		return nil, err
	}
	return g.Close, nil
}

var (
	//go:embed mixed.sql
	mixedQueries string
	//go:embed mixed_tables.sql
	mixedTables string
)

type mixedSuite struct{ options }

func (s mixedSuite) rows() int64 { return max(int64(s.tables.Scale*1e6), 1000) }

func (s mixedSuite) title() string {
	return fmt.Sprintf("Mixed suite, %vM rows", float64(s.rows())/1e6)
}

func (s mixedSuite) queries(uint64) (chosen []workload.Query, _ error) {
	all, err := workload.Parse(mixedQueries)
	if err != nil || s.chosen == "" {
		return all, err
	}
	for name := range strings.SplitSeq(s.chosen, ",") {
		i := slices.IndexFunc(all, func(q workload.Query) bool { return q.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("the mixed suite has no query %q; give names such as %s", name, all[0].Name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (s mixedSuite) generate(ctx context.Context, db *duck.DB, dir string) error {
	err := db.Do(ctx, "%s", strings.ReplaceAll(mixedTables, "{rows}", strconv.FormatInt(s.rows(), 10)))
	for _, name := range []string{"users", "items", "events"} {
		if err == nil {
			err = db.Save(ctx, "from "+name, filepath.Join(dir, name+".parquet"))
		}
	}
	return err
}

func (mixedSuite) needsFiles() bool { return true }

func (mixedSuite) load(ctx context.Context, e *engine.Engine, dir string, queries []workload.Query) (func(), error) {
	if err := e.RegisterFolder(ctx, dir); err != nil {
		return nil, err
	}
	return func() {}, bench.Preload(ctx, e, queries)
}
