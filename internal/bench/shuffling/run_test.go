package shuffling

import (
	"math"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/engine"
)

func run(t *testing.T, o Options) *Report {
	t.Helper()
	o.SpillDir = t.TempDir()
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheForecastFollowsTheSweep(t *testing.T) {
	w := Workload{Ranks: 1, Columns: 10, Rows: 1 << 18, Inputs: 1, Outputs: 8, Discard: true}
	for _, l := range run(t, Options{Workload: w, Limits: w.Sweep(), Device: engine.CPU, Threads: 1}).Limits {
		t.Logf("limit %d: peak %d, spilled %d, forecast %+v", l.LimitBytes, l.PeakBytes, l.SpilledBytes, l.Forecast)
		// How much leaves in the background depends on timing, by up to the headroom, which at this size is an eighth of the limit.
		near := func(got, want int64) bool { return math.Abs(float64(got-want)) <= 0.1*float64(w.Bytes()) }
		if !near(l.PeakBytes, l.Forecast.PeakBytes) || !near(l.SpilledBytes, l.Forecast.SpilledBytes) {
			t.Error("the forecast is far out")
		}
		if fits := l.LimitBytes == 0 || l.LimitBytes >= l.Forecast.LeastLimit; fits != (l.SpilledBytes == 0) || !fits && l.PeakBytes > l.LimitBytes {
			t.Error("the limit was passed, or the least limit is wrong")
		}
	}
}

func TestEveryShapeOfWorkloadChecksOut(t *testing.T) {
	for _, w := range []Workload{
		{Ranks: 3, Columns: 2, Rows: 100_000, Inputs: 3, Outputs: 5},
		{Ranks: 2, Columns: 1, Rows: 200_000, Inputs: 1, Outputs: 8, Partitioned: true, Discard: true},
		{Ranks: 2, Columns: 2, Rows: 100_000, Inputs: 1, Outputs: 4, Chunked: true},
		{Ranks: 2, Columns: 3, Rows: 1, Inputs: 4, Outputs: 2},
	} {
		l := run(t, Options{Workload: w, Limits: []int64{700 << 10}, Device: engine.CPU}).Limits[0]
		if w.Rows > 1 && (l.SpilledBytes == 0 || l.ShuffledBytes < w.Bytes()/2) {
			t.Errorf("%+v gave %+v", w, l)
		}
	}
}

func TestOnTheGPUWhatDoesNotFitStartsOnTheHost(t *testing.T) {
	w := Workload{Ranks: 1, Columns: 10, Rows: 1 << 14, Inputs: 1, Outputs: 8, Discard: true}
	l := run(t, Options{Workload: w, Limits: []int64{w.Bytes() / 5 * 4}, Driver: emulator.ForTest(t)}).Limits[0]
	if c := l.Copies; c.ToHost.Bytes == 0 || c.ToDevice.Bytes < c.ToHost.Bytes+w.Bytes()/5 || c.ToDisk.Bytes > 0 {
		t.Errorf("got %+v", l)
	}
}

func TestWrongRowsAreFound(t *testing.T) {
	made := tally{Rows: 5, Checksum: 9}
	for words, extracted := range map[string]tally{"4 came out": {4, 0, 9}, "wrong partition": {5, 1, 9}, "checksum": {5, 0, 8}} {
		if err := verify(5, made, extracted); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
