package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestBenchShuffleRunsRanksAsProcesses(t *testing.T) {
	cmd, stderr := process(t, strings.Fields("bench shuffle --ranks 3 -C flight -n 30000 -o 2 -w 0 -r 2 -l 1 --json -")...)
	out, err := cmd.Output()
	var figures struct {
		Communicator string
		Limits       []struct {
			Shuffled int64     `json:"shuffled_bytes"`
			Evicted  int64     `json:"evicted_bytes"`
			Seconds  []float64 `json:"run_seconds"`
		}
	}
	if err != nil || json.Unmarshal(out, &figures) != nil || figures.Communicator != "flight" {
		t.Fatalf("%v: %s%s", err, out, stderr)
	}
	if l := figures.Limits[0]; l.Shuffled < 2_000_000 || l.Evicted == 0 || len(l.Seconds) != 2 {
		t.Errorf("got %+v", l)
	}
}

func TestBenchShuffleReportsAWorkersFailure(t *testing.T) {
	cmd, stderr := process(t, strings.Fields("bench shuffle --ranks 2 -C ipc")...)
	if err := cmd.Run(); err == nil || !strings.Contains(stderr.String(), "rank 0: no GPU") {
		t.Errorf("%v: %s", err, stderr)
	}
}
