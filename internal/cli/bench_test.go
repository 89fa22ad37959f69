package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
)

// benchFigures is what scripts are promised of --json.
type benchFigures struct {
	Scale    float64 `json:"sf"`
	Device   string  `json:"device"`
	Hardware string  `json:"hardware"`
	Load     float64 `json:"load_seconds"`
	Total    float64 `json:"total_seconds"`
	Queries  []struct {
		Name    string  `json:"name"`
		Seconds float64 `json:"seconds"`
		First   float64 `json:"first_seconds"`
		Rows    int     `json:"rows"`
		Check   string  `json:"check"`
	} `json:"queries"`
}

func benchTPCH(t *testing.T, code int, message string, args ...string) (f benchFigures) {
	t.Helper()
	out := expectExit(t, code, message, append([]string{"bench", "tpch", "--device", "cpu", "--runs", "1", "--json", "-"}, args...)...)
	if err := json.Unmarshal([]byte(out), &f); err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	return f
}

func TestBenchGivesThePromisedFigures(t *testing.T) {
	f := benchTPCH(t, exitDone, "", "--sf", "0.01", "--queries", "6,1", "--scramble")
	if f.Scale != 0.01 || f.Device != "cpu" || f.Hardware == "" || f.Load <= 0 || len(f.Queries) != 2 {
		t.Fatalf("got %+v", f)
	}
	if q := f.Queries[1]; q.Name != "q01" || q.Rows != 4 || q.Check != "ok" || q.First <= 0 || q.Seconds <= 0 {
		t.Errorf("got %+v", q)
	}
	if math.Abs(f.Total-f.Queries[0].Seconds-f.Queries[1].Seconds) > 1e-9 {
		t.Errorf("the total is not the sum in %+v", f)
	}
}

func TestBenchWritesATableAndAProfile(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	out := expectExit(t, exitDone, "", "bench", "tpch", "--device", "cpu", "--sf", "0.01", "--queries", "3", "--cpuprofile", profile)
	if !strings.Contains(out, "first ms  median ms") || !strings.Contains(out, " 10  ok\n") {
		t.Errorf("got:\n%s", out)
	}
	if info, err := os.Stat(profile); err != nil || info.Size() == 0 {
		t.Errorf("there is no profile: %v", err)
	}
}

func TestBenchChecksAgainstGivenAnswers(t *testing.T) {
	dir, q6 := t.TempDir(), []string{"--sf", "0.01", "--queries", "6"}
	if f := benchTPCH(t, exitDone, "none is checked", append(q6, "--seed", "7")...); f.Queries[0].Check != "unchecked" {
		t.Errorf("got %+v", f)
	}
	q6 = append(q6, "--answers", dir)
	expectExit(t, exitFailed, "cannot read the answer to q06", append([]string{"bench", "tpch", "--device", "cpu"}, q6...)...)
	for revenue, want := range map[string]struct {
		code  int
		check string
	}{"1193053.2253": {exitDone, "ok"}, "1193053.2254": {exitFailed, "wrong"}} {
		expectExit(t, exitDone, "", "sql", "--device", "cpu", "-o", filepath.Join(dir, "q06.parquet"), "select "+revenue+" as revenue")
		if f := benchTPCH(t, want.code, "", q6...); f.Queries[0].Check != want.check {
			t.Errorf("against %s: got %+v", revenue, f)
		}
	}
}

func TestBenchSavesAnswersForALaterRun(t *testing.T) {
	dir, queries := filepath.Join(t.TempDir(), "it's new"), []string{"--sf", "0.02", "--queries", "3,15"}
	benchTPCH(t, exitDone, "", append(queries, "--save-answers", dir)...)
	if f := benchTPCH(t, exitDone, "", append(queries, "--answers", dir)...); f.Queries[0].Check != "ok" || f.Queries[1].Check != "ok" {
		t.Errorf("got %+v", f)
	}
	if f := benchTPCH(t, exitFailed, "", append(queries, "--answers", dir, "--seed", "7")...); f.Queries[0].Check != "wrong" {
		t.Errorf("with other parameters, got %+v", f)
	}
}

func TestBenchReadsWhatGenWrote(t *testing.T) {
	defer tpch.ShareText()()
	dir := t.TempDir()
	refused := func(message string, args ...string) {
		t.Helper()
		expectExit(t, exitFailed, message, append([]string{"bench", "tpch", "--device", "cpu", "--data", dir}, args...)...)
	}
	for _, options := range [][]string{{"--scramble", "--compression", "zstd"}, {}} {
		expectExit(t, exitDone, "", append([]string{"gen", "tpch", "--sf", "0.01", "--out", dir}, options...)...)
		if f := benchTPCH(t, exitDone, "", "--data", dir, "--queries", "10"); f.Scale != 0.01 || f.Queries[0].Check != "ok" {
			t.Errorf("with %v: got %+v", options, f)
		}
	}
	refused("holds scale factor 0.01, not 1", "--sf", "1")
	refused("are not scrambled", "--scramble")
	if err := os.Remove(filepath.Join(dir, "orders.parquet")); err != nil {
		t.Fatal(err)
	}
	refused("does not hold the TPC-H tables")
}
