package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

// comparison is both engines' times for one list of queries.
type comparison struct {
	gqe  *bench.Report
	duck map[string][]float64 // of every pass, by query
}

// compare runs each query on DuckDB right after gqe, so that a machine whose speed drifts slows both alike.
func compare(ctx context.Context, e *engine.Engine, duck *duckDB, queries []workload.Query, runs int) (*comparison, error) {
	c, texts := &comparison{duck: map[string][]float64{}}, map[string]string{}
	for _, q := range queries {
		texts[q.Name] = q.SQL
	}
	var err, duckErr error
	c.gqe, err = bench.Run(ctx, e, queries, bench.Options{Runs: runs, Finished: func(_ int, q bench.QueryReport) {
		seconds, err := duck.Time(ctx, texts[q.Name])
		c.duck[q.Name], duckErr = append(c.duck[q.Name], seconds), errors.Join(duckErr, err)
	}})
	if err != nil {
		return nil, err
	}
	return c, duckErr
}

func (c *comparison) write(w io.Writer, o options, seed uint64, version string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "TPC-H at scale factor %v, scrambled %t, seed %d (not comparable to official TPC results)\n",
		o.tables.Scale, o.tables.Scramble, seed)
	fmt.Fprintf(&b, "gqe on %s; DuckDB %s on %d threads; medians of %d warm passes\n\n", c.gqe.Hardware, version, o.tables.Threads, o.runs)
	fmt.Fprintf(&b, "%-5s %10s %10s %11s  %s\n", "query", "gqe ms", "DuckDB ms", "gqe/DuckDB", "against DuckDB's answer")
	row := func(name string, gqe, duck float64, verdict string) {
		line := fmt.Sprintf("%-5s %10.1f %10.1f %11.2f  %s", name, gqe*1000, duck*1000, gqe/duck, verdict)
		b.WriteString(strings.TrimSpace(line) + "\n")
	}
	duckTotal, note := 0.0, ""
	for _, q := range c.gqe.Queries {
		if q.Error != "" {
			fmt.Fprintf(&b, "%-5s %10s %10s %11s  %s\n", q.Name, "-", "-", "-", q.Verdict())
			note = "without those that failed"
			continue
		}
		duck := bench.WarmMedian(c.duck[q.Name])
		duckTotal += duck
		row(q.Name, q.Seconds, duck, q.Verdict())
	}
	row("total", c.gqe.TotalSeconds, duckTotal, note)
	_, err := fmt.Fprintln(w, b.String())
	return err
}
