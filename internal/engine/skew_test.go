package engine_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/engine"
)

const (
	skewRanks  = 4
	skewBudget = 2 << 20
)

// onTightRanks runs a query on ranks that each have little memory, and checks it against one rank that has plenty. Without the
// optional passes, a join builds on the side that is written second.
func onTightRanks(t *testing.T, sql string) engine.Report {
	t.Helper()
	run := func(o engine.Options) bench.Outcome {
		o.Device, o.Threads, o.SpillDir = engine.CPU, 1, t.TempDir()
		e, err := engine.Open(o)
		if err != nil {
			t.Fatal(err)
		}
		defer func() {
			if err := e.Close(); err != nil {
				t.Error(err)
			}
		}()
		outcome, err := bench.Execute(t.Context(), e, sql)
		if err != nil {
			t.Fatal(err)
		}
		return outcome
	}
	want, got := run(engine.Options{}), run(engine.Options{LocalRanks: skewRanks, HostMemory: skewBudget, RequiredOnly: true})
	if err := want.Result.Compare(got.Result, nil); err != nil {
		t.Error(err)
	}
	if len(got.Ranks) != skewRanks {
		t.Fatalf("it ran on %d ranks", len(got.Ranks))
	}
	for _, s := range got.Stages {
		t.Log(s.Notes)
	}
	for i, rank := range got.Ranks {
		if rank.PeakHost > skewBudget || rank.Received*skewRanks > 2*got.Received {
			t.Errorf("rank %d held %d bytes, and received %d of %d", i, rank.PeakHost, rank.Received, got.Received)
		}
	}
	return got.Report
}

// Each side has keys that the other lacks, and NULLs.
const (
	evenRows = "(select case when i % 1000 <> 999 then i * 3 end as k, i as v from range(300000) t(i))"
	sums     = "count(*), count(a.v), count(b.v), sum(a.v), sum(b.v), sum(a.v % 1009 * (b.v % 1013))"
)

func TestAHotKeyIsSpreadOverTheRanks(t *testing.T) {
	keys := map[string]string{"matched": "6"}
	if os.Getenv("GQE_FULL") == "1" {
		keys["unmatched"], keys["null"] = "7", "null"
	}
	for name, hotKey := range keys {
		hotRows := fmt.Sprintf("(select case when i %% 10 > 0 then %s else i * 2 end as k, i as v from range(400000) t(i))", hotKey)
		for role, sides := range map[string][2]string{"probing": {hotRows, evenRows}, "building": {evenRows, hotRows}} {
			for _, kind := range []string{"inner", "left", "right", "full"} {
				t.Run(name+"/"+role+"/"+kind, func(t *testing.T) {
					onTightRanks(t, fmt.Sprintf("select %s from %s a %s join %s b on a.k = b.k", sums, sides[0], kind, sides[1]))
				})
			}
		}
	}
}

func TestABuildSideThatFitsNoRankIsDividedAmongThem(t *testing.T) {
	const buildRows = 300000
	for size, rows := range map[string]int{"few probes": 3000, "many probes": 200000} {
		probes := fmt.Sprintf("(select case when i %% 500 > 0 then i * %d end as k, i as v from range(%d) t(i)) a", 1000000/rows+2, rows)
		join := func(kind string) string {
			return fmt.Sprintf("%s from %s %s join %s b on a.k = b.k", sums, probes, kind, evenRows)
		}
		filter := func(test string) string {
			return fmt.Sprintf("count(*), sum(a.v) from %s where %s (from %s b where a.k = b.k and a.v %% 7 <> b.v %% 5)", probes, test, evenRows)
		}
		for kind, sql := range map[string]string{
			"inner": join("inner"), "left": join("left"), "right": join("right"), "full": join("full"),
			"semi": filter("exists"), "anti": filter("not exists"),
		} {
			t.Run(size+"/"+kind, func(t *testing.T) {
				r := onTightRanks(t, "select "+sql)
				for i, rank := range r.Ranks {
					var built int64
					for _, j := range rank.Joins {
						built += j.Rows
					}
					// A few probe rows may stand in for the build side, whose rows then never move.
					if built > buildRows/2 || built < buildRows/8 && r.Received > buildRows {
						t.Errorf("rank %d built on %d rows", i, built)
					}
				}
			})
		}
	}
}
