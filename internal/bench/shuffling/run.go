package shuffling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/shuffle"
)

// Run measures the workload under each limit. Rows that are lost, changed or misrouted are an error.
func Run(ctx context.Context, o Options) (_ *Report, err error) {
	defer fault.Recover(&err)
	if err := o.Check(); err != nil {
		return nil, err
	}
	o.Runs = max(o.Runs, 1)
	report := &Report{Communicator: o.Communicator, Workload: o.Workload, InputBytes: o.Bytes(), Warmups: o.Warmups, Runs: o.Runs}
	runLimit := func(ctx context.Context, limit int64, starting func(run, runs int)) (Result, error) {
		return runProcesses(ctx, o, report, limit, starting)
	}
	if !o.Communicator.Processes() {
		var m *machine
		if m, err = openMachine(o, 0); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, m.close()) }()
		report.Device, report.Hardware = m.describe()
		runLimit = m.runLimit
	}
	for i, limit := range o.Limits {
		result, err := runLimit(ctx, limit, func(run, runs int) {
			if o.Progress != nil {
				o.Progress(fmt.Sprintf("limit %s, run %d of %d,", limitName(limit), run+1, runs), int64(i*runs+run), int64(len(o.Limits)*runs))
			}
		})
		if err != nil {
			return nil, fmt.Errorf("with limit %s: %w", limitName(limit), err)
		}
		report.Limits = append(report.Limits, result)
	}
	return report, nil
}

func (m *machine) runLimit(ctx context.Context, limit int64, starting func(run, runs int)) (_ Result, err error) {
	var ranks []*rank
	defer func() {
		for _, r := range ranks {
			err = errors.Join(err, r.close())
		}
	}()
	for number := range m.Ranks {
		r, err := m.openRank(number, limit)
		if err != nil {
			return Result{}, err
		}
		ranks = append(ranks, r)
	}
	common := m.describeLimit(ranks[0], limit)
	runs, err := m.repeat(starting, func(check bool) (measured []measurement, err error) {
		err = runOnce(ctx, ranks, check)
		for _, r := range ranks {
			measured = append(measured, r.measured)
		}
		return measured, err
	})
	if err != nil {
		return Result{}, err
	}
	return m.median(common, runs), nil
}

// describeLimit is the part of a Result that all runs have in common.
func (m *machine) describeLimit(r *rank, limit int64) Result {
	return Result{LimitBytes: limit, Allocator: m.allocator(limit), Forecast: r.forecast()}
}

// repeat makes every run, and gives what the ranks measured in the timed ones.
func (o Options) repeat(starting func(run, runs int), once func(check bool) ([]measurement, error)) (timed [][]measurement, err error) {
	untimed := o.Warmups
	if o.Discard {
		untimed++ // what is discarded can be checked only in a run of its own
	}
	for run := range untimed + o.Runs {
		starting(run, untimed+o.Runs)
		measured, err := once(!o.Discard || run == 0)
		if err != nil {
			return nil, err
		}
		if run >= untimed {
			timed = append(timed, measured)
		}
	}
	return timed, nil
}

func (o Options) median(common Result, runs [][]measurement) Result {
	var results []Result
	var seconds []float64
	for _, run := range runs {
		results = append(results, o.summarise(common, run))
		seconds = append(seconds, results[len(results)-1].Seconds)
	}
	slices.SortFunc(results, func(a, b Result) int { return cmp.Compare(a.Seconds, b.Seconds) })
	median := results[len(results)/2]
	median.RunSeconds = seconds
	return median
}

func runOnce(ctx context.Context, ranks []*rank, check bool) error {
	defer func() {
		for _, r := range ranks {
			r.release()
		}
	}()
	if err := together(ranks, func(r *rank) error { return r.prepare(ctx, check) }); err != nil {
		return err
	}
	communicators, started := shuffle.InProcess(len(ranks)), time.Now()
	if err := together(ranks, func(r *rank) error { return r.measure(ctx, communicators[r.number], started, check) }); err != nil || !check {
		return err
	}
	if err := together(ranks, func(r *rank) error { return r.countKept(ctx) }); err != nil {
		return err
	}
	var made, extracted tally
	for _, r := range ranks {
		made.add(r.made)
		extracted.add(r.extracted)
	}
	return verify(ranks[0].Rows*int64(len(ranks)), made, extracted)
}

func verify(rows int64, made, extracted tally) error {
	switch {
	case made.Rows != rows || extracted.Rows != rows:
		return fault.New(fault.Internal, "internal error: of %d rows, %d were made and %d came out of the shuffle", rows, made.Rows, extracted.Rows)
	case extracted.Misrouted > 0:
		return fault.New(fault.Internal, "internal error: the shuffle put %d rows in the wrong partition", extracted.Misrouted)
	case extracted.Checksum != made.Checksum:
		return fault.New(fault.Internal, "internal error: the shuffle changed the rows' checksum from %x to %x", made.Checksum, extracted.Checksum)
	}
	return nil
}

// together runs every rank at once. It reports a cause, rather than the failures that this caused elsewhere.
func together(ranks []*rank, do func(*rank) error) error {
	errs := make([]error, len(ranks))
	var running sync.WaitGroup
	for i, r := range ranks {
		running.Go(func() {
			defer fault.Recover(&errs[i])
			errs[i] = do(r)
		})
	}
	running.Wait()
	for _, err := range errs {
		if err != nil && !errors.Is(err, shuffle.ErrPeer) {
			return err
		}
	}
	return cmp.Or(errs...)
}
