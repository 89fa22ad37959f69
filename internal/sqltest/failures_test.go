package sqltest

import (
	"context"
	"fmt"
	"hash/crc64"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/failpoint"
)

// circumstance is where the queries of failures.test run and find their table.
type circumstance struct {
	name   string
	on     hardware
	format string // of the table's file; empty for records in memory
	spills bool
	ranks  int
	long   bool           // only under GQE_FULL=1
	proof  failpoint.Call // which each query must make
}

var circumstances = []circumstance{
	{name: "cpu", proof: failpoint.Allocate},
	{name: "parquet", format: "parquet", proof: failpoint.Read},
	{name: "csv", format: "csv", proof: failpoint.Read},
	{name: "spill", spills: true, proof: failpoint.Write},
	{name: "ranks", format: "parquet", ranks: 3, proof: failpoint.Send},
	{name: "ranks-spill", format: "parquet", ranks: 2, spills: true, long: true, proof: failpoint.Write},
	{name: "gpu", on: onEmulator, proof: cardCalls + "launch"},
	{name: "gpu-spill", on: onEmulator, spills: true, proof: cardCalls + "transfer"},
	{name: "gpu-parquet", on: onEmulator, format: registeredParquet, long: true, proof: cardCalls + "send"},
	{name: "gpu-ranks", on: onEmulator, format: "parquet", ranks: 2, long: true, proof: failpoint.Send},
}

// registeredParquet is opened once, so the scans of a self-join share what the card decodes.
const registeredParquet = "registered.parquet"

// The tests of this file are not parallel, since a mishap strikes the whole process.

func TestEachCallFails(t *testing.T) {
	f := mustRead(t, filepath.Join(sqlFolder(), "failures.test"))
	table, queries := f.records[0], f.records[1:]
	for _, c := range circumstances {
		if c.long && !full() {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			o := optionsFor(t, c.on)
			if o.Threads, o.LocalRanks, o.Loopback, o.SpillDir = 2, c.ranks, c.ranks > 0, t.TempDir(); c.spills {
				o.AlwaysSpill, o.BatchRows = true, 8*f.tiny
			}
			if o.AlwaysPaged = true; o.Driver != nil { // the emulator opens a file for good at its first allocation
				addr, _ := o.Driver.Allocate(1)
				o.Driver.Free(addr, 1)
			}
			prepare := tableFrom(t, table, c.format)
			for i, rec := range queries {
				if rec.costly && c.on == onEmulator && !full() {
					continue
				}
				t.Run(fmt.Sprint(i+1), func(t *testing.T) {
					tryEach(t, c.proof, &trial{options: o, prepare: prepare, run: answering(rec)})
				})
			}
			if left, _ := os.ReadDir(o.SpillDir); len(left) > 0 {
				t.Errorf("the spill folder holds %v", left)
			}
		})
	}
}

// A build side that has come from two ranks is in two pieces, and too small to be divided if there is no room to join them.
func TestEachAllocationOfASmallJoinFails(t *testing.T) {
	o := optionsFor(t, onCPU)
	o.LocalRanks = 2
	rec := record{words: []string{"query", "notypes"}, sql: "select sum(j) from range(9) a(i) join range(6) b(j) on i = j", want: []string{"15"}}
	tried := &trial{options: o, prepare: func(context.Context, *engine.Engine) error { return nil }, run: answering(rec)}
	for nth, more := 1, true; more; nth++ {
		m := &mishap{call: failpoint.Allocate, nth: nth, manner: lasting}
		if _, problem := tried.under(t.Context(), m); problem != "" {
			t.Fatalf("allocation %d: %s", nth, problem)
		}
		more = m.hasStruck()
	}
}

func TestEachCallOfACopyFails(t *testing.T) {
	f := mustRead(t, filepath.Join(sqlFolder(), "spill.test"))
	for name, options := range map[string]string{
		"out.parquet": "row_group_size 50", "out.csv.gz": "header", "out.json": "array false", "out.arrow": "compression zstd",
		"folder": "format parquet, partition_by (part), overwrite",
	} {
		t.Run(name, func(t *testing.T) {
			reader, path, generation := openEngine(t, optionsFor(t, onCPU)), filepath.Join(t.TempDir(), name), 0
			run := func(ctx context.Context, e *engine.Engine) (func() string, error) {
				_, err := query(ctx, e, fmt.Sprintf("copy (select *, id %% 3 as part, %d as n from visits order by guest) to '%s' (%s)", generation+1, path, options))
				if err == nil {
					generation++
				}
				return func() string { return judgeCopy(t.Context(), reader, path, generation) }, err
			}
			tryEach(t, failpoint.Rename, &trial{options: optionsFor(t, onCPU), prepare: tableFrom(t, f.records[0], ""), run: run})
		})
	}
}

// TestFailuresInEveryFile reaches the operators that failures.test does not, with a few mishaps in each query of the SQL files.
func TestFailuresInEveryFile(t *testing.T) {
	if !full() {
		t.Skip("it needs GQE_FULL=1")
	}
	paths, _ := filepath.Glob(filepath.Join(sqlFolder(), "*.test"))
	for _, path := range paths {
		for _, m := range allModes() {
			if slices.Contains([]string{"cpu", "always-spill", "three-ranks-spill"}, m.name) {
				t.Run(filepath.Base(path)+"/"+m.name, func(t *testing.T) { replayFailing(t, mustRead(t, path), m) })
			}
		}
	}
}

func replayFailing(t *testing.T, f *file, m mode) {
	watchGoroutines(t)
	o := optionsFor(t, onCPU)
	r := replayer{plain: openEngine(t, o)}
	if m.variant != nil {
		m.variant.set(&o, f.tiny)
	}
	r.engine = openEngine(t, o)
	for _, rec := range f.records {
		if rec.skippedIn(m) {
			continue
		}
		var problem string
		calls := new(mishap).during(t.Context(), func(ctx context.Context) { problem = r.run(ctx, rec) })
		if problem != "" {
			t.Fatalf("%s\n%s", rec.place, problem)
		} else if rec.words[0] != "query" {
			continue
		}
		for _, m := range mishapsFor(rec.sql, calls, min(mishapsOfACall(), 3)) {
			var judge func() string
			var err error
			m.during(t.Context(), func(ctx context.Context) { judge, err = answering(rec)(ctx, r.engine) })
			if problem = judge(); err != nil && !m.explains(err) {
				problem = describe(err)
			}
			if problem != "" {
				t.Errorf("%s\n%s %d, %s: %s", rec.place, m.call, m.nth, m.manner, problem)
			}
		}
	}
}

// judgeCopy wants all the rows of the last COPY that succeeded, and nothing else.
func judgeCopy(ctx context.Context, e *engine.Engine, path string, generation int) string {
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		return fmt.Sprintf("the folder holds %v", entries)
	} else if hidden, _ := filepath.Glob(filepath.Join(path, ".*")); hidden != nil {
		return fmt.Sprintf("%v is left", hidden)
	}
	got, err := query(ctx, e, fmt.Sprintf("select count(*), sum(id), min(n), max(n) from '%s'", path))
	want := record{words: []string{"query", "notypes"}, want: []string{fmt.Sprintf("200 | 19900 | %d | %[1]d", generation)}}
	return check(want, got, err, engine.CPU)
}

// answering runs a query, which must be right unless it fails.
func answering(rec record) func(context.Context, *engine.Engine) (func() string, error) {
	return func(ctx context.Context, e *engine.Engine) (func() string, error) {
		got, err := query(ctx, e, rec.sql)
		return func() string {
			if err != nil {
				return ""
			}
			return got.compare(rec)
		}, err
	}
}

// tableFrom computes a table once, and gives a way to register it.
func tableFrom(t *testing.T, table record, format string) func(context.Context, *engine.Engine) error {
	plain, name := openEngine(t, optionsFor(t, onCPU)), table.words[1]
	sql, path := table.sql, filepath.Join(t.TempDir(), name+"."+format)
	if format != "" {
		options := map[string]string{".parquet": "(row_group_size 70)"}[filepath.Ext(path)]
		sql = fmt.Sprintf("copy (%s) to '%s' %s", sql, path, options)
	}
	rows, err := query(t.Context(), plain, sql)
	if err != nil {
		t.Fatal(err)
	}
	return func(ctx context.Context, e *engine.Engine) error {
		switch format {
		case "":
			return e.RegisterRecords(name, rows.schema, rows.records...)
		case registeredParquet:
			return e.RegisterFiles(ctx, name, path)
		}
		// The view has the query open the file, and gives CSV's numbers their type.
		_, err := query(ctx, e, fmt.Sprintf("create view %s as select id::integer as id, guest from '%s'", name, path))
		return err
	}
}

// tryEach counts a trial's calls, and then has each meet each manner of mishap. The quick suite takes a seeded sample.
func tryEach(t *testing.T, proof failpoint.Call, tried *trial) {
	calls, problem := tried.under(t.Context(), &mishap{})
	if problem != "" || calls[proof] == 0 {
		t.Fatalf("without a mishap, it made the calls %v, which must include %q\n%s", calls, proof, problem)
	}
	struck, problems := 0, 0
	for _, m := range mishapsFor(t.Name(), calls, mishapsOfACall()) {
		if _, problem := tried.under(t.Context(), m); problem != "" {
			t.Errorf("%s %d of %d, %s: %s", m.call, m.nth, calls[m.call], m.manner, problem)
			if problems++; problems == 3 {
				t.FailNow()
			}
		}
		if m.hasStruck() { // threads may share out their work in another way, and make fewer calls
			struck++
		}
	}
	if t.Logf("%d mishaps struck the calls %v", struck, calls); struck == 0 {
		t.Error("the test did not take effect")
	}
}

// mishapsFor draws at most so many for each kind of call.
func mishapsFor(seed string, calls map[failpoint.Call]int, each int) (all []*mishap) {
	random := rand.New(rand.NewPCG(crc64.Checksum([]byte(seed), crc64.MakeTable(crc64.ISO)), 0))
	for _, call := range slices.Sorted(maps.Keys(calls)) {
		manners, first := []manner{once, lasting, cancelled}, len(all)
		if strings.HasPrefix(string(call), cardCalls) {
			manners = append(manners, fatal)
		}
		for nth := range calls[call] {
			for _, how := range manners {
				all = append(all, &mishap{manner: how, call: call, nth: nth + 1})
			}
		}
		ofCall := all[first:]
		random.Shuffle(len(ofCall), func(i, j int) { ofCall[i], ofCall[j] = ofCall[j], ofCall[i] })
		all = all[:first+min(len(ofCall), each)]
	}
	return all
}

func mishapsOfACall() int {
	if n, err := strconv.Atoi(os.Getenv("GQE_MISHAPS")); err == nil {
		return n
	} else if full() {
		return math.MaxInt
	}
	return 1
}
