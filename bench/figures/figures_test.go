package figures

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSavedResultsAreRedrawnWithAnotherEngine(t *testing.T) {
	dir, again := t.TempDir(), t.TempDir()
	times := func(a, b float64) []Query { return []Query{{Name: "a", Seconds: a}, {Name: "<b>", Seconds: b}} }
	c := Comparison{Title: "TPC-H SF1", Runs: 3, Engines: []Engine{
		{Name: "gqe, CPU", Queries: times(0.1, 0.4)}, {Name: "DuckDB", Queries: times(1, 1)},
		{Name: "Polars", Queries: []Query{{Name: "a", Seconds: 3}, {Name: "<b>", Error: "wrong"}}},
	}}
	report, short := filepath.Join(dir, "report.json"), filepath.Join(dir, "short.json")
	empty := filepath.Join(dir, "empty.json")
	for path, text := range map[string]string{
		report: `{"queries": [{"name": "a", "seconds": 0.01, "check": "ok", "time": {"ceiling_seconds": 0.002}},
			{"name": "<b>", "seconds": 0.01, "check": "ok", "time": {"ceiling_seconds": 0.005}}]}`,
		short: `{"queries": [{"name": "a"}]}`,
		empty: `[]`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := Save(dir, []Comparison{c}); err != nil {
		t.Fatal(err)
	}
	results := filepath.Join(dir, "results.json")
	all, err := Read([]string{results, "gqe, GPU=" + report})
	if err == nil {
		err = Save(again, all)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"results.md":    "| Total | 500.0 | 20.0 | 7.0 | 2000.0 | - | 0.25 | 0.010 |",
		"headline.svg":  "0.0200 s, 100× the speed of DuckDB",
		"tpc-h-sf1.svg": "&lt;b&gt;",
	} {
		text, err := os.ReadFile(filepath.Join(again, name))
		if err == nil && strings.HasSuffix(name, ".svg") {
			err = xml.Unmarshal(text, new(struct{}))
		}
		if err != nil || !strings.Contains(strings.Join(strings.Fields(string(text)), " "), want) {
			t.Errorf("%s lacks %q (%v):\n%s", name, want, err, text)
		}
	}
	if Failures(all) == nil {
		t.Error("Polars' wrong answer was not reported")
	}
	for _, bad := range [][]string{{"x=" + report}, {results, "x=" + short}, {report}, {dir}, {empty}} {
		if _, err := Read(bad); err == nil {
			t.Errorf("%v was read", bad)
		}
	}
}
