package bench

import (
	"context"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

// Options says how to run a list of queries.
type Options struct {
	// Runs is the number of warm passes over all the queries, after the first.
	Runs int
	// Analyze adds a last pass that gives each query of SQL a Profile.
	Analyze bool
	// Starting, if set, is called before each query of each pass, with its index, even if it is left out.
	Starting func(pass, query int)
	// Finished, if set, is told of each query of each pass, from pass 0. q.Runs ends with that pass's time unless q.Error is set.
	Finished func(pass int, q QueryReport)
}

// Preload loads the columns that the queries read, so that no query's time includes that. It fails only if ctx ends: a
// query that cannot be planned or loaded fails again when it runs, and is reported there.
func Preload(ctx context.Context, e *engine.Engine, queries []workload.Query) error {
	for _, q := range queries {
		_ = e.Preload(ctx, q.SQL)
	}
	return ctx.Err()
}

// Run makes passes over the queries in order, and checks every result. A query that fails is left out of later passes.
// A statement of set-up runs once, after every pass over the queries before it, which it might change. The error is ctx's;
// the Report has all the others.
func Run(ctx context.Context, e *engine.Engine, queries []workload.Query, o Options) (*Report, error) {
	r := &Report{Hardware: e.Hardware(), Runs: o.Runs, Queries: []QueryReport{}}
	for start, end := 0, 0; start < len(queries) && ctx.Err() == nil; start = end {
		if end++; queries[start].SetUp {
			r.setUp(ctx, e, queries[start])
			continue
		}
		for end < len(queries) && !queries[end].SetUp {
			end++
		}
		r.makePasses(ctx, e, queries[start:end], start, o)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	r.sum(e.Device())
	r.PeakResident = peakResident()
	return r, nil
}

func newQueryReport(name string) QueryReport {
	return QueryReport{Name: name, Check: Unchecked, Runs: []float64{}, Fallbacks: []Fallback{}}
}

func (r *Report) setUp(ctx context.Context, e *engine.Engine, q workload.Query) {
	outcome, err := execute(ctx, e, q, false)
	report := newQueryReport(q.Name)
	if r.LoadSeconds += outcome.Seconds; err != nil {
		report.fail(q, err)
	} else {
		report.add(outcome, nil)
	}
	r.SetUp = append(r.SetUp, report)
}

// makePasses runs some queries, of which the first has the index first.
func (r *Report) makePasses(ctx context.Context, e *engine.Engine, queries []workload.Query, first int, o Options) {
	for _, q := range queries {
		r.Queries = append(r.Queries, newQueryReport(q.Name))
	}
	reports := r.Queries[len(r.Queries)-len(queries):]
	for pass := range o.Runs + 1 {
		for i, q := range queries {
			if o.Starting != nil {
				o.Starting(pass, first+i)
			}
			report := &reports[i]
			if report.failure != nil {
				continue
			}
			outcome, err := execute(ctx, e, q, q.Check != nil)
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				report.fail(q, err)
			} else {
				report.add(outcome, q.Check)
				r.PeakBytes.GPU, r.PeakBytes.Host = max(r.PeakBytes.GPU, outcome.PeakGPU), max(r.PeakBytes.Host, outcome.PeakHost)
				r.PeakBytes.Disk = max(r.PeakBytes.Disk, outcome.PeakDisk)
			}
			if o.Finished != nil {
				o.Finished(pass, *report)
			}
		}
	}
	for i, q := range queries {
		if report := &reports[i]; o.Analyze && q.Plan == nil && report.failure == nil {
			var err error
			if report.Profile, err = e.Profile(ctx, q.SQL); err != nil {
				report.fail(q, err)
			}
		}
	}
}

// Outcome is one run of one query.
type Outcome struct {
	engine.Report
	Result *answer.Table
}

// Execute runs one query. Its Seconds go from the SQL text to the last Arrow record on the host.
func Execute(ctx context.Context, e *engine.Engine, sql string) (Outcome, error) {
	return execute(ctx, e, workload.Query{SQL: sql}, true)
}

// execute gives no Result unless asked to keep it, since a user's query may give more rows than memory holds.
func execute(ctx context.Context, e *engine.Engine, q workload.Query, keep bool) (_ Outcome, err error) {
	var records []arrow.RecordBatch
	defer func() {
		for _, record := range records {
			record.Release()
		}
	}()
	started := time.Now()
	var result *engine.Result
	if q.Plan != nil {
		result, err = e.QuerySubstrait(ctx, q.Plan)
	} else {
		result, err = e.Query(ctx, q.SQL)
	}
	if err != nil {
		return Outcome{}, err
	}
	defer result.Release()
	for result.Next() {
		if record := result.RecordBatch(); keep {
			record.Retain()
			records = append(records, record)
		}
	}
	outcome := Outcome{Report: result.Report()}
	outcome.Seconds = time.Since(started).Seconds()
	if err := result.Err(); err != nil || !keep {
		return outcome, err
	}
	outcome.Result, err = answer.FromRecords(ctx, result.Schema(), records...)
	return outcome, err
}

// WarmMedian is the median of the times after the first, or the first if there is no other.
func WarmMedian(times []float64) float64 {
	if len(times) == 1 {
		return times[0]
	}
	return median(times[1:])
}

func median(times []float64) float64 {
	times = slices.Sorted(slices.Values(times))
	return (times[len(times)/2] + times[(len(times)-1)/2]) / 2
}
