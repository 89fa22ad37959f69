package engine

import (
	"time"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/plan/explain"
)

const (
	firstInterval = time.Millisecond
	mostSamples   = 256 // at which pairs are merged, and the interval doubles
	mostSpans     = 1000
)

// trace records in t when each stage of a run with config goes, and samples the tiers until stop is called. The run is
// also observed, which gives config its clock.
func (e *Engine) trace(t *explain.Trace, config *exec.Config) (stop func()) {
	began, before, now, observed := time.Now(), e.traffic(), config.Now, config.OnStage
	*t = explain.Trace{Began: began}
	config.OnStage = func(stage int, started time.Time) {
		if observed != nil {
			observed(stage, started)
		}
		span := explain.Span{Stage: stage, Start: started.Sub(began).Seconds(), End: now().Sub(began).Seconds()}
		// Only a recursive query has so many. Its later rounds are shown as one.
		for i := len(t.Spans) - 1; i >= mostSpans; i-- {
			if t.Spans[i].Stage == stage {
				t.Spans[i].End = span.End
				return
			}
		}
		t.Spans = append(t.Spans, span)
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	// Each sample is the peak since the one before, so that nothing brief is missed.
	meter := e.measure(began)
	go func() {
		defer close(stopped)
		for interval, last := firstInterval, false; !last; {
			select {
			case <-time.After(interval):
			case <-stopping:
				last = true
			}
			ended := meter
			if !last {
				meter = e.measure(began)
			}
			var r Report
			ended.stop(&r)
			moved := e.traffic().Since(before)
			t.Samples = append(t.Samples, explain.Sample{
				End: now().Sub(began).Seconds(), GPU: explain.Use{Peak: r.PeakGPU},
				Host: explain.Use{Peak: r.PeakHost, Spilled: moved.ToHost.Bytes}, Disk: explain.Use{Peak: r.PeakDisk, Spilled: moved.ToDisk.Bytes},
			})
			if len(t.Samples) == mostSamples {
				t.Halve()
				interval *= 2
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// describeRun is nil unless the query was traced. The traces leave r, which a server sends in a small header.
func (r *Report) describeRun() *explain.Run {
	if r.Trace == nil {
		return nil
	}
	run := &explain.Run{Seconds: r.Seconds, Device: string(r.Device)}
	if r.Profile != nil {
		run.Planning = r.Profile.Planning
	}
	for _, f := range r.Fallbacks {
		run.Fallbacks = append(run.Fallbacks, f.Reason)
	}
	for i := range r.Ranks {
		var trace explain.Trace // a rank that was lost after it had finished sent none
		if sent := r.Ranks[i].Trace; sent != nil {
			trace = *sent
		}
		run.Traces, r.Ranks[i].Trace = append(run.Traces, trace), nil
	}
	if run.Traces == nil {
		run.Traces = []explain.Trace{*r.Trace}
	}
	r.Trace = nil
	return run
}
