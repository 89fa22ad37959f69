package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/memory"
)

// report is what has been found so far. Its totals leave out the queries that failed.
type report struct {
	Scale         float64  `json:"sf"`
	Hardware      string   `json:"hardware"`
	Ranks         int      `json:"ranks"`
	DuckDB        string   `json:"duckdb"`
	Threads       int      `json:"threads"`
	CPUTime       bool     `json:"cpu_time"`
	Seconds       float64  `json:"total_seconds"`
	DuckDBSeconds float64  `json:"duckdb_total_seconds"`
	Queries       []result `json:"queries"`
}

type result struct {
	bench.QueryReport
	DuckDBSeconds float64 `json:"duckdb_seconds"` // 0 if it was not timed
}

func (r *report) add(q result) {
	if r.Queries = append(r.Queries, q); q.Error == "" {
		r.Seconds, r.DuckDBSeconds = r.Seconds+q.Seconds, r.DuckDBSeconds+q.DuckDBSeconds
	}
}

const columns = "%-5s %9s %9s %10s  %s\n"

func (r *report) heading() string {
	clock := "elapsed"
	if r.CPUTime {
		clock = "CPU"
	}
	return fmt.Sprintf("TPC-DS at scale factor %v (not comparable to official TPC results)\n"+
		"gqe on %s, ranks: %d; DuckDB %s on %d threads; warm medians of %s time\n\n"+columns,
		r.Scale, r.Hardware, r.Ranks, r.DuckDB, r.Threads, clock, "query", "gqe ms", "DuckDB ms", "gqe/DuckDB", "against DuckDB's answer")
}

func row(name string, gqe, duck float64, verdict string) string {
	figure := func(format string, v float64, known bool) string {
		if !known {
			return "-"
		}
		return fmt.Sprintf(format, v)
	}
	return fmt.Sprintf(columns, name, figure("%.1f", gqe*1000, gqe > 0), figure("%.1f", duck*1000, duck > 0),
		figure("%.2f", gqe/duck, gqe > 0 && duck > 0), verdict)
}

func (q result) line() string {
	verdict := q.Verdict()
	if spilled := q.Spilled.Total(); spilled > 0 {
		verdict += "; spilled " + memory.FormatBytes(spilled)
	}
	for _, f := range q.Fallbacks {
		verdict += "; on the CPU: " + f.Reason
	}
	return row(q.Name, q.Seconds, q.DuckDBSeconds, verdict)
}

func (r *report) wrong() (names []string) {
	for _, q := range r.Queries {
		if q.Check != bench.OK {
			names = append(names, q.Name)
		}
	}
	return names
}

func (r *report) summary() string {
	verdict := fmt.Sprintf("%d of %d right", len(r.Queries)-len(r.wrong()), len(r.Queries))
	worst, name := 0.0, ""
	for _, q := range r.Queries {
		if q.DuckDBSeconds > 0 && q.Seconds/q.DuckDBSeconds > worst {
			worst, name = q.Seconds/q.DuckDBSeconds, q.Name
		}
	}
	if name != "" {
		verdict += fmt.Sprintf("; the worst ratio is %.2f, at %s", worst, name)
	}
	return row("total", r.Seconds, r.DuckDBSeconds, verdict)
}

func (r *report) err() error {
	if names := r.wrong(); names != nil {
		return fmt.Errorf("no right answer to %s", strings.Join(names, ", "))
	}
	return nil
}

func (r *report) save(path string) error {
	if path == "" {
		return nil
	}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}
