package sqltest

import (
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

// leastPassing is the share of the applicable records of SQLite's suite that must pass.
const leastPassing = 0.995

// excuses has every way in which a query may fail: a part of its text, and of its error. DuckDB 2.0 refuses each such query of
// the suite for the same reason.
var excuses = []struct{ name, sql, message string }{
	{"refused: a column in COALESCE is neither grouped nor aggregated", "COALESCE", "must be in GROUP BY or inside an aggregate"},
}

// readSQLite gives the records of a sqllogictest file that apply to an engine which the file does not name.
func readSQLite(t *testing.T, path string) (records []record) {
	all, err := readRecords(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range all {
		switch kind := r.words[0]; {
		case kind == "onlyif", kind == "hash-threshold": // an answer's form shows whether it is hashed
		case kind == "halt":
			return records
		case kind == "statement", kind == "query" && r.typeLetters() != "":
			// Queries that share a label must agree, and do if each gives the answer that it states.
			records = append(records, r)
		default:
			t.Fatalf("%s: no record starts with %q", r.place, kind)
		}
	}
	return records
}

// outcomes counts records by excuse, or as "passed" or "failed".
type outcomes struct {
	mu     sync.Mutex
	counts map[string]int
}

func (o *outcomes) add(outcome string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.counts[outcome]++
}

// replaySQLite runs every statement of a file, and about one query in so many.
func replaySQLite(t *testing.T, path string, on hardware, oneIn uint32, o *outcomes) {
	e := openEngine(t, optionsFor(t, on))
	for _, set := range []string{"set integer_division = true", "set default_null_order = 'nulls_first'"} {
		if _, err := query(t.Context(), e, set); err != nil {
			t.Fatal(err)
		}
	}
	for _, rec := range readSQLite(t, path) {
		h := fnv.New32a()
		_, _ = h.Write([]byte(rec.sql)) // it never fails
		if rec.words[0] == "query" && h.Sum32()%oneIn != 0 {
			continue
		}
		o.add(judge(t, e, rec))
	}
}

func judge(t *testing.T, e *engine.Engine, rec record) (outcome string) {
	got, err := query(t.Context(), e, rec.sql)
	problem := check(rec, got, err, e.Device())
	if problem == "" {
		return "passed"
	}
	for _, excuse := range excuses {
		if fault.KindOf(err) == fault.Query && strings.Contains(err.Error(), excuse.message) && strings.Contains(rec.sql, excuse.sql) {
			return excuse.name
		}
	}
	t.Errorf("%s\n%s\n%s", rec.place, rec.sql, problem)
	return "failed"
}

func TestSQLLogic(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(conformance(t), "sqllogictest", "*.test"))
	if len(paths) == 0 {
		t.Fatal("the folder of outside test data has no sqllogictest/*.test")
	}
	run := func(name string, on hardware, oneIn uint32, paths []string) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := &outcomes{counts: map[string]int{}}
			t.Cleanup(func() { o.conclude(t, oneIn == 1) })
			for _, path := range paths {
				t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
					t.Parallel()
					replaySQLite(t, path, on, oneIn, o)
				})
			}
		})
	}
	// The emulator compiles each pipeline twice, and a join of many tables has one for each.
	named := func(pattern string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !regexp.MustCompile(pattern).MatchString(filepath.Base(path)) })
	}
	switch {
	case os.Getenv("GQE_TEST_GPU") == "1":
		run("real-gpu", onCard, 40, paths)
	case full():
		run("cpu", onCPU, 1, paths)
		run("gpu", onEmulator, 200, named("random|select[1-4]"))
	default:
		run("cpu", onCPU, 40, paths)
		run("gpu", onEmulator, 200, named("select1"))
	}
}

// conclude holds the whole suite to leastPassing. A sample's share would be noise.
func (o *outcomes) conclude(t *testing.T, whole bool) {
	var lines []string
	total := 0
	for _, outcome := range slices.Sorted(maps.Keys(o.counts)) {
		lines, total = append(lines, fmt.Sprintf("%6d %s", o.counts[outcome], outcome)), total+o.counts[outcome]
	}
	t.Logf("of %d records:\n%s", total, strings.Join(lines, "\n"))
	if passed := float64(o.counts["passed"]) / float64(total); whole && passed < leastPassing {
		t.Errorf("%.2f%% of the records passed", 100*passed)
	}
}
