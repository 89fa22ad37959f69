package gqe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

const (
	smallBudget = 2 << 20
	// Each holds more than smallBudget, if it is given 400,000 rows.
	largeJoin  = "select count(*) from range(400000) a(i) join (select j * 1000003 as k, j / 7 as v from range(400000) b(j)) on i * 1000003 = k and v <= i"
	largeGroup = "select count(*), sum(n) from (select count(*) as n from range(400000) t(i) group by i * 1000003, i / 3)"
	largeSort  = "select i from range(400000) t(i) order by i * 7919 % 400009 / 2"
)

// finish runs a query to its end.
func finish(t *testing.T, e *gqe.Engine, sql string) (gqe.Stats, error) {
	rows, err := e.Query(t.Context(), sql)
	if err != nil {
		return gqe.Stats{}, err
	}
	defer rows.Release()
	for rows.Next() {
	}
	return rows.Stats(), rows.Err()
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the spill folder has %v, %v", left, err)
	}
}

func TestStatsCountWhatSpills(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "made", "now")
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillDir: dir})
	s, err := finish(t, e, largeSort)
	check(t, err)
	if spilled := s.SpilledBytes.Disk; spilled == 0 || s.Rows != 400000 || s.PeakBytes.Disk == 0 || s.PeakBytes.Host > smallBudget ||
		s.PredictedSpillBytes.Disk == 0 || s.Copies["to_disk"].Bytes != spilled || s.Copies["from_disk"].Seconds == 0 || s.ReservationBytes["host"]["sort"] == 0 {
		t.Errorf("got %+v", s)
	}
	expectEmpty(t, dir)
	if s, err = finish(t, e, "select 1"); err != nil || s.SpilledBytes.Disk+s.PredictedSpillBytes.Disk+s.PeakBytes.Disk != 0 {
		t.Errorf("the next query got %+v, %v", s, err)
	}
}

func TestExplainShowsMemoryInEveryFormat(t *testing.T) {
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillDir: t.TempDir()})
	explained := func(format string, analyze bool) (string, gqe.Stats) {
		var b strings.Builder
		stats, err := e.Explain(t.Context(), &b, largeJoin, gqe.ExplainOptions{Format: format, Analyze: analyze})
		check(t, err)
		return b.String(), stats
	}
	for _, format := range []string{"text", "dot"} {
		text, stats := explained(format, false)
		if !strings.Contains(text, "host: budget 2MiB; predicted peak") || !strings.Contains(text, "no spill is predicted from --host-memory") ||
			strings.Contains(text, "actual") || stats.PredictedSpillBytes.Disk == 0 || stats.SpilledBytes.Disk != 0 {
			t.Errorf("got %+v and\n%s", stats, text)
		}
	}
	text, stats := explained("json", true)
	var got struct {
		Stages []struct {
			Actual struct{ Joins []struct{ Partitions int } }
		}
		Memory struct {
			Tiers []struct{ Actual map[string]int64 }
		}
	}
	check(t, json.Unmarshal([]byte(text), &got))
	partitions := 0
	for _, stage := range got.Stages {
		for _, j := range stage.Actual.Joins {
			partitions += j.Partitions
		}
	}
	if spilled := got.Memory.Tiers[1].Actual["spilled_bytes"]; partitions < 2 || spilled == 0 || spilled != stats.SpilledBytes.Disk {
		t.Errorf("got %+v and\n%s", stats, text)
	}
}

// Under any budget a query is right, or says which flag to raise.
func TestAbsurdBudgets(t *testing.T) {
	small := strings.NewReplacer("400000", "3000")
	queries := []string{small.Replace(largeJoin), small.Replace(largeGroup), small.Replace(largeSort), "select min('v' || i) from range(3000) t(i)"}
	roomy := open(t, gqe.Options{})
	for _, budget := range []int64{1, 1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10} {
		dir := t.TempDir()
		e := open(t, gqe.Options{HostMemory: budget, SpillDir: dir})
		for _, sql := range queries {
			want, err := write(t, roomy, output.CSV, sql)
			check(t, err)
			if got, err := write(t, e, output.CSV, sql); err != nil {
				expectError(t, err, gqe.KindResource, "is in use; raise --host-memory")
			} else if got != want || budget == 1 {
				t.Errorf("in %d bytes, %s gave %.100q", budget, sql, got)
			}
		}
		expectEmpty(t, dir)
	}
}

func TestASpentSpillLimitFailsOnlyThatQuery(t *testing.T) {
	dir := t.TempDir()
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillLimit: 64 << 10, SpillDir: dir})
	for _, sql := range []string{largeJoin, largeGroup, largeSort} {
		_, err := finish(t, e, sql)
		expectError(t, err, gqe.KindResource, "of --spill-limit 64KiB is in use")
		expect(t, e, "select count(distinct i % 10) from range(1000) t(i)", "10")
		expectEmpty(t, dir)
	}
}

func TestASpillFolderThatHasGoneFailsOnlyThatQuery(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "spill")
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillDir: dir})
	check(t, os.Remove(dir))
	_, err := finish(t, e, largeGroup)
	expectError(t, err, gqe.KindResource, "choose another --spill-dir")
	check(t, os.Mkdir(dir, 0o700))
	expect(t, e, largeGroup, "400000,400000")
}
