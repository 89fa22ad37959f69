package cli

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBenchShuffleGivesThePromisedFigures(t *testing.T) {
	curve := filepath.Join(t.TempDir(), "curve.svg")
	out := expectExit(t, exitDone, "", strings.Fields("bench shuffle --device cpu -n 30000 -w 0 -r 1 --sweep --json - --svg "+curve)...)
	var figures struct {
		Device string
		Limits []struct {
			Limit int64   `json:"limit_bytes"`
			Rate  float64 `json:"gib_per_second"`
			Peak  int64   `json:"peak_bytes"`
		}
	}
	if err := json.Unmarshal([]byte(out), &figures); err != nil || figures.Device != "cpu" || len(figures.Limits) != 7 {
		t.Fatalf("%v in:\n%s", err, out)
	}
	if none, last := figures.Limits[0], figures.Limits[6]; none.Limit != 0 || last.Limit != 720_000 || last.Rate <= 0 || last.Peak > last.Limit {
		t.Errorf("got %+v", figures)
	}
	var drawing struct {
		Points []struct{} `xml:"circle"`
	}
	if text, err := os.ReadFile(curve); err != nil || xml.Unmarshal(text, &drawing) != nil || len(drawing.Points) != 7 {
		t.Errorf("%v in:\n%s", err, text)
	}
}

func TestBenchShuffleFlags(t *testing.T) {
	bench := func(code int, message, flags string) string {
		t.Helper()
		return expectExit(t, code, message, strings.Fields("bench shuffle --device cpu "+flags)...)
	}
	if out := bench(exitDone, "", "-C inprocess --ranks 2 -c 2 -n 1000 -p 2 -o 3 -m cuda -l 1 -s -x -g --chunked"); !strings.Contains(out, "each reservation") {
		t.Errorf("got:\n%s", out)
	}
	bench(exitUsage, "leave out -l", "--sweep -l 5")
	bench(exitUsage, "use -C inprocess", "-C single --ranks 2")
	bench(exitUsage, "lower -o or --ranks", "-o 200 --ranks 2")
	bench(exitFailed, "--spill-limit", "-n 100000 -l 1 --spill-limit 1MiB")
}
