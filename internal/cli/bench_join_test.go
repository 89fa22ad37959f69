package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/bench/joinsweep"
)

func TestBenchJoinKeepsItsBuildSideSmall(t *testing.T) {
	for flag, most := range map[string]float64{"--scramble=false": 16, "--scramble": 32} {
		out := expectExit(t, exitDone, "", "bench", "join", "--device", "cpu", "--threads", "2", "--sf", "0.25", "--runs", "0", "--json", "-", flag)
		var r joinsweep.Report
		if err := json.Unmarshal([]byte(out), &r); err != nil || r.Cliff == nil {
			t.Fatalf("%v in:\n%s", err, out)
		}
		if fits, tight := r.Cliff.Fits, r.Cliff.Tight; fits.Partitions != 1 || tight.Ratio < 3.9 || tight.Partitions < 4 || tight.Rows != 375_000 {
			t.Errorf("%s: got %+v", flag, r.Cliff)
		}
		for _, p := range r.Sweep {
			if !p.Right || p.BytesPerRow <= 0 || p.BytesPerRow > most {
				t.Errorf("%s: got %+v", flag, p)
			}
		}
	}
}

func TestBenchJoinTakesABudget(t *testing.T) {
	out := expectExit(t, exitDone, "", "bench", "join", "--device", "cpu", "--sf", "0.01", "--runs", "1", "--host-memory", "64MiB")
	if !strings.Contains(out, "64MiB") || !strings.Contains(out, "resident") || strings.Contains(out, "WRONG") {
		t.Errorf("got:\n%s", out)
	}
}
