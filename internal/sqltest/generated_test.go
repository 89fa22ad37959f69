package sqltest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/sqltest/querygen"
)

var (
	seedsFlag    = flag.String("seeds", "", "the seeds of TestGenerated, as N or FIRST-LAST")
	queriesFlag  = flag.Int("queries", 50, "how many queries each seed has")
	modesFlag    = flag.String("modes", "", "the modes that the seeds take in turn, separated by commas")
	duckDBFlag   = flag.Bool("duckdb", false, "compare with DuckDB rather than with the plain CPU engine")
	shrinkFlag   = flag.Duration("shrink", time.Minute, "how long to shrink each failure")
	failuresFlag = flag.String("failures", "", "a folder for a test file of each failure")
	excusesFlag  = flag.Bool("excuses", false, "log each query that compared nothing")
)

// leastCompared is the share of a run's queries that must have been compared on some rows, or else the run is blind.
const leastCompared = 0.5

// TestGenerated is described in docs/fuzzing.md.
func TestGenerated(t *testing.T) {
	t.Parallel()
	first, last := generatedSeeds(t)
	modes, o := generatedModes(t), &outcomes{counts: map[string]int{}}
	t.Cleanup(func() {
		stopDuckDBs()
		total := 0
		for _, outcome := range slices.Sorted(maps.Keys(o.counts)) {
			t.Logf("%7d %s", o.counts[outcome], outcome)
			total += o.counts[outcome]
		}
		t.Logf("%7d queries in all", total)
		if total >= 300 && float64(o.counts[agreed]) < leastCompared*float64(total) {
			t.Error("too few queries were compared on any rows")
		}
	})
	for seed := first; seed <= last; seed++ {
		m := modes[seed%uint64(len(modes))]
		t.Run(fmt.Sprint(seed, "-", m.name), func(t *testing.T) {
			t.Parallel()
			trySeed(t, seed, m, o)
		})
	}
}

func generatedSeeds(t *testing.T) (first, last uint64) {
	switch {
	case *seedsFlag == "" && full():
		return 1, 600
	case *seedsFlag == "":
		return 1, 7
	}
	n, err := fmt.Sscanf(*seedsFlag, "%d-%d", &first, &last)
	if n == 1 && !strings.Contains(*seedsFlag, "-") {
		return first, first
	}
	if err != nil || last < first {
		t.Fatalf("-seeds %s is neither N nor FIRST-LAST", *seedsFlag)
	}
	return first, last
}

// generatedModes are by default the card's if there is to be one, and else the CPU's. The plain engine needs another to check it.
func generatedModes(t *testing.T) (modes []mode) {
	all := allModes()
	if *modesFlag == "" {
		on := onCPU
		if os.Getenv("GQE_TEST_GPU") == "1" {
			on = onCard
		}
		return slices.DeleteFunc(all, func(m mode) bool { return m.on != on || m.name == "cpu" && !*duckDBFlag })
	}
	for name := range strings.SplitSeq(*modesFlag, ",") {
		i := slices.IndexFunc(all, func(m mode) bool { return m.name == name })
		if i < 0 {
			t.Fatalf("there is no mode %q", name)
		}
		modes = append(modes, all[i])
	}
	return modes
}

func openReferee(t *testing.T, c *querygen.Case, m mode, fromFiles bool) (rf *referee, tiny int64) {
	watchGoroutines(t)
	tiny = defaultTiny
	for _, table := range c.Tables {
		tiny = max(tiny, int64(table.Rows()/12))
	}
	plain, options := optionsFor(t, onCPU), optionsFor(t, m.on)
	plain.TimeZone, options.TimeZone = c.TimeZone, c.TimeZone
	if m.variant != nil {
		m.variant.set(&options, tiny)
	}
	rf = &referee{ctx: t.Context(), replayer: replayer{plain: openEngine(t, plain), engine: openEngine(t, options)}}
	if fromFiles {
		rf.folder = t.TempDir()
	}
	if *duckDBFlag {
		rf.duckDB = borrowDuckDB()
		rf.duckDB.timeZone = c.TimeZone
		t.Cleanup(rf.duckDB.giveBack)
	}
	if err := rf.load(c.Tables); err != nil {
		t.Fatal(err)
	}
	return rf, tiny
}

func trySeed(t *testing.T, seed uint64, m mode, o *outcomes) {
	c := querygen.New(seed)
	rf, tiny := openReferee(t, c, m, seed%3 == 0)
	for number := range *queriesFlag {
		q := c.Query(number)
		v := rf.judge(q)
		if v.failed && rf.duckDB != nil && strings.HasSuffix(v.outcome, "differ") {
			if depends, err := rf.dependsOnOrder(q, v.want); err != nil {
				t.Fatal(err)
			} else if depends {
				v = verdict{outcome: duckDBOrder, detail: v.detail}
			}
		}
		o.add(v.outcome)
		switch {
		case v.failed:
			file, err := rf.shrink(q, v, time.Now().Add(*shrinkFlag))
			report(t, fmt.Sprintf("%d-%d-%s.test", seed, number, m.name),
				fmt.Sprintf("tiny %d\n\nstatement ok\nset TimeZone = '%s'\n\n%s", tiny, c.TimeZone, file))
			if err != nil {
				t.Fatal(err)
			}
		case *excusesFlag && v.detail != "":
			t.Logf("query %d: %s\n%s\n%s", number, v.outcome, v.detail, q.SQL())
		}
	}
	if m.variant != nil {
		if err := m.variant.prove(t.Context(), rf.engine, rf.plain, tiny); err != nil {
			t.Errorf("the mode did not take effect: %v", err)
		}
	}
}

func report(t *testing.T, name, file string) {
	if *failuresFlag == "" {
		t.Errorf("%s:\n%s", name, file)
		return
	}
	path := filepath.Join(*failuresFlag, name)
	t.Error("see", path)
	if err := os.MkdirAll(*failuresFlag, 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAPlantedFaultIsFoundAndShrunk(t *testing.T) {
	t.Parallel()
	c := querygen.New(1)
	rf, _ := openReferee(t, c, mode{name: "cpu"}, false)
	if _, err := query(t.Context(), rf.engine, "set default_null_order = 'nulls_first'"); err != nil {
		t.Fatal(err)
	}
	for number := range 200 {
		q := c.Query(number)
		v := rf.judge(q)
		if !v.failed {
			continue
		}
		whole := q.SQL()
		text, err := rf.shrink(q, v, time.Now().Add(patience))
		if err != nil || len(q.SQL()) >= len(whole) || strings.Count(text, "), (") > 10 {
			t.Fatalf("%v: %s\nwas shrunk to\n%s", err, whole, text)
		}
		f, err := fileOf(t, text)
		if err != nil {
			t.Fatal(err)
		}
		for e, passes := range map[*engine.Engine]bool{rf.plain: true, rf.engine: false} {
			problems := ""
			for _, rec := range f.records {
				problems += (&replayer{engine: e, plain: rf.plain}).run(t.Context(), rec)
			}
			if (problems == "") != passes {
				t.Errorf("%s\ngave %q", text, problems)
			}
		}
		return
	}
	t.Error("NULLs were sorted to the wrong end, and no query showed it")
}
