// Package duck runs queries on DuckDB, for the commands that compare gqe with it. A DB is safe to use concurrently.
package duck

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // the driver
)

// DB holds tables in DuckDB's own storage. That is a file, since DuckDB does not compress an in-memory database and is
// slower on one.
type DB struct {
	*sql.DB
	Version string
}

// Open opens or makes a database.
func Open(ctx context.Context, path string, threads int) (*DB, error) {
	db, err := sql.Open("duckdb", path)
	if err != nil {
		return nil, err
	}
	d := &DB{DB: db}
	if err = d.Do(ctx, "set threads = %d", threads); err == nil {
		err = db.QueryRowContext(ctx, "select version()").Scan(&d.Version)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return d, nil
}

// Do formats a statement and runs it.
func (d *DB) Do(ctx context.Context, format string, args ...any) error {
	_, err := d.ExecContext(ctx, fmt.Sprintf(format, args...))
	return err
}

// Save writes a query's rows as Parquet.
func (d *DB) Save(ctx context.Context, query, path string) error {
	return d.Do(ctx, "copy (%s) to %s (format parquet)", strings.TrimSuffix(strings.TrimSpace(query), ";"), Quote(path))
}

// Time runs a query until its whole result lies in DuckDB's memory. Fetching rows through database/sql would add Go's time.
func (d *DB) Time(ctx context.Context, query string) (float64, error) {
	started := time.Now()
	_, err := d.ExecContext(ctx, query)
	return time.Since(started).Seconds(), err
}

// CPUSeconds is the time that the process's threads have run, DuckDB's among them, or 0 if the system does not say.
func CPUSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// Quote is text as an SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
