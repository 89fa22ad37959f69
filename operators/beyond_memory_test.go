package operators_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/operators"
)

// beyond is a query whose state is several times the budget.
type beyond struct {
	name, sql string
	sortedBy  []string
	strategy  operators.Strategy // that some join must have used
	onGPU     bool               // in every run of the tests, not only a full one
}

const (
	budget = 2 << 20
	text   = "'a string that is long enough to matter ' || "
	// Nine rows in ten have one key, and some have none.
	hot    = "(select case when i % 10 > 0 then 7 when i % 70 > 0 then i * 1001 end as k, i as v from range(90000) t(i))"
	sparse = "(select case when i % 97 > 0 then i * 1001 end as k, " + text + "i as s from range(90000) t(i))"
	// The optimizer takes it for the larger side, though few rows are left.
	few = "(select case when i % 3 = 0 then 7 when i % 3 = 1 then i * 1001 end as k, i as u from range(3000000) t(i) where i * 2 - i < 45)"
)

func cases() []beyond {
	all := []beyond{
		{name: "string keys", strategy: operators.Shuffled, onGPU: true,
			sql: "select count(*), min(a.s), sum(b.k) from " + sparse + " a join " + sparse + " b on a.s = b.s"},
		{name: "chain", strategy: operators.Shuffled,
			sql: "select count(*), max(c.s) from " + sparse + " a join " + sparse + " b using (k) left join " + sparse + " c on c.k = b.k + 1001"},
		{name: "null keys match", strategy: operators.Shuffled,
			sql: "select count(*), max(b.s) from " + sparse + " a join " + sparse + " b on a.k is not distinct from b.k and a.s = b.s"},
		{name: "no keys", strategy: operators.InBlocks,
			sql: "select count(*), count(u), sum(v) from " + few + " a full join " + hot + " b on u * 2000 > v and v > 10"},
		{name: "groups", onGPU: true, sql: "select count(*), sum(n), max(m) from (select s, count(*) n, max(k) m from " + sparse + " group by s)"},
		{name: "strings as state", sql: "select k % 30011 as g, min(s), max(s || s) from " + sparse + " group by g order by g", sortedBy: []string{"g"}},
		{name: "distinct", sql: "select count(distinct s), count(distinct k) from " + sparse},
		{name: "groups of multiplied rows", onGPU: true, sql: "select count(*), sum(n), sum(m), max(s), count(t), sum(p::int) from (" +
			"select a * 1000003, b * 77777, nullif(c, 5) * 99999, b > c p, count(*) n, sum(a + c) filter (b > 9) m, min('k' || c) s, max(b < 3) t" +
			" from range(250) x(a), range(70) y(b), range(70) z(c) where a + 0 * b * c < 17 group by 1, 2, 3, 4)"},
		{name: "long sort keys", sql: "select count(*), sum(length(s)) from (select s, j from (select i || '" + strings.Repeat("x", 20000) +
			"' s from range(10) t(i)), range(60) u(j) order by j, s offset 3)"},
		{name: "sort", sql: "select * from " + sparse + " order by reverse(s) desc", sortedBy: []string{"s"}, onGPU: true},
		{name: "sort with ties", sql: "select k, v from " + hot + " order by k desc nulls first", sortedBy: []string{"v"}},
		{name: "sorted already", sql: "select * from " + sparse + " order by k, s", sortedBy: []string{"k", "s"}},
		{name: "top", sql: "select * from " + sparse + " order by k % 1000, s limit 400 offset 5", sortedBy: []string{"s"}},
		{name: "deep offset", sql: "select * from " + sparse + " order by s limit 20 offset 70000", sortedBy: []string{"s"}},
		{name: "few values of a long frame", sql: "select histogram(i % 3), string_agg(i) filter (i % 50000 = 0), list(i) filter (i < 0) from range(200000) t(i)"},
		{name: "a list that passes a second window", sql: "select len(list(i)), median(i) from range(40000) t(i) group by i % 8 order by 2"},
		{name: "narrow columns of wide shared rows", sql: "with t as materialized (select i % 100 k, i % 1000 v, repeat(i::varchar, 40) s" +
			" from range(90000) t(i)) select sum(m), (select max(s) from t) from (select median(v) m from t group by k)"},
		{name: "shared rows", sql: "with t as " + sparse + " select min(s), count(k) from t union all select max(s), count(*) from t order by 1"},
	}
	for _, kind := range []string{"inner", "left", "right", "full"} {
		all = append(all, beyond{name: "hot " + kind, strategy: operators.InBlocks, onGPU: kind == "full",
			sql: fmt.Sprintf("select count(*), count(u), count(v), sum(u), sum(v) from %s a %s join %s b on a.k = b.k and (v - u * 3000) %% 50000 > 49000", few, kind, hot)})
	}
	for name, form := range map[string]string{
		"semi": "select u from %s a where exists (%s)", "anti": "select u from %s a where not exists (%s)", "mark": "select u, exists (%[2]s) from %[1]s a",
	} {
		all = append(all, beyond{name: "hot " + name, strategy: operators.InBlocks, sortedBy: []string{"u"},
			sql: fmt.Sprintf(form, few, "select 1 from "+hot+" b where a.k = b.k and abs(v - u * 2999) < 2") + " order by u"})
	}
	return all
}

func open(t *testing.T, o engine.Options) *engine.Engine {
	t.Helper()
	o.SpillDir = t.TempDir()
	e, err := engine.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

// The SQL suite's always-spill mode checks these paths against DuckDB. Here the budget is real, and must be enough.
func TestStateBeyondMemoryGivesTheSameRows(t *testing.T) {
	roomy := open(t, engine.Options{Device: engine.CPU})
	for _, c := range cases() {
		t.Run(strings.ReplaceAll(c.name, " ", "_"), func(t *testing.T) {
			want, err := bench.Execute(t.Context(), roomy, c.sql)
			if err != nil {
				t.Fatal(err)
			}
			t.Run("cpu", func(t *testing.T) {
				c.check(t, engine.Options{Device: engine.CPU, HostMemory: budget, Threads: 3}, want)
			})
			if c.onGPU || os.Getenv("GQE_FULL") == "1" {
				t.Run("gpu", func(t *testing.T) {
					c.check(t, engine.Options{Device: engine.GPU, Driver: emulator.ForTest(t), GPUMemory: budget, HostMemory: budget}, want)
				})
			}
		})
	}
}

func TestALimitKeepsOnlyTheLeadersOfASort(t *testing.T) {
	const sql = "select * from " + sparse + " order by k % 1000 desc limit 20 offset 5" // which cuts through ties
	want, err := bench.Execute(t.Context(), open(t, engine.Options{Device: engine.CPU, RequiredOnly: true}), sql)
	if err != nil {
		t.Fatal(err)
	}
	for name, o := range map[string]engine.Options{
		"cpu": {Device: engine.CPU, HostMemory: budget, Threads: 3},
		"gpu": {Device: engine.GPU, Driver: emulator.ForTest(t), GPUMemory: budget},
	} {
		got, err := bench.Execute(t.Context(), open(t, o), sql)
		if err == nil {
			err = want.Result.Compare(got.Result, []string{"s"})
		}
		if spilled, predicted := got.Usage().Spilled.Total(), got.Forecast.Spilled; err != nil || spilled > 0 || slices.Max(predicted[:]) > 0 {
			t.Errorf("%s: %v, with %d bytes spilled and %v predicted", name, err, spilled, predicted)
		}
	}
}

func TestTablesInKeyOrderJoinByStretches(t *testing.T) {
	dir, roomy := t.TempDir(), open(t, engine.Options{Device: engine.CPU})
	// Equal keys lie in neighbouring row groups on both sides, and some have no match.
	for name, rows := range map[string]string{"a": "i // 3 * 100 k, i v from range(400000)", "b": "i // 3 * 150 k, i * 999999 u from range(200000)"} {
		if _, err := bench.Execute(t.Context(), roomy, fmt.Sprintf("copy (select %s t(i)) to '%s/%s.parquet' (row_group_size 4096)", rows, dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for query, strategy := range map[string]operators.Strategy{
		"select count(*), sum(u), sum(v) from %s a join %s b using (k)":                                  operators.ByStretches,
		"select count(*), sum(u), sum(v) from %s a right join %s b on a.k = b.k and (u + v) %% 5 > 0":    operators.ByStretches,
		"select count(*), sum(u) from %[2]s b where not exists (from %[1]s a where a.k = b.k and v < u)": operators.ByStretches,
		"select count(*), sum(u), sum(v) from %s a full join %s b on a.k = b.k":                          operators.Shuffled,
	} {
		c := beyond{sql: fmt.Sprintf(query, "'"+dir+"/a.parquet'", "'"+dir+"/b.parquet'"), strategy: strategy}
		want, err := bench.Execute(t.Context(), roomy, c.sql)
		if err != nil {
			t.Fatal(err)
		}
		c.check(t, engine.Options{Device: engine.CPU, HostMemory: budget, Threads: 2}, want)
	}
}

func TestTablesInKeyOrderMergeOnlyTheEndsOfBatches(t *testing.T) {
	roomy := open(t, engine.Options{Device: engine.CPU})
	engines := map[string]*engine.Engine{
		"tight":    open(t, engine.Options{Device: engine.CPU, HostMemory: 8 * budget, Threads: 2}),
		"squeezed": open(t, engine.Options{Device: engine.CPU, HostMemory: 8 * budget, Threads: 2, AlwaysSpill: true}),
		"gpu":      open(t, engine.Options{Device: engine.GPU, Driver: emulator.ForTest(t), GPUMemory: 8 * budget}),
	}
	for _, c := range []struct {
		stored, key string
		passes      bool
	}{
		{"i // 3 * 77 - 1000", "k", true},
		{"i // 3 * 77", "case when v % 1000 > 0 then k end", true},
		{"make_timestamp((i // 3 + i % 50) * 1000)", "k", true},
		{"case when i = 299999 then 0 else i // 3 * 77 end", "k", false},
		{"i // 3 * -77", "k", true},
		{"(i + 140000) % 300000 // 3 * 77", "k", true},
	} {
		rows, file := "(select "+c.stored+" k, 'c' || i % 2 c, i v from range(300000) t(i))", "'"+filepath.Join(t.TempDir(), "a.parquet")+"'"
		query := func(from string) string {
			return "select count(*), count(g), sum(n * n), sum(hash(g, c, n, s, m)) from" +
				" (select " + c.key + " g, c, count(*) n, sum(v) s, max(c || v) m from " + from + " group by g, c)"
		}
		_, err := bench.Execute(t.Context(), roomy, "copy "+rows+" to "+file+" (row_group_size 10000)")
		want, wantErr := bench.Execute(t.Context(), roomy, query(rows))
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		passed := false // by any engine, since one that is short of room just then groups a batch in parts, whose ranges overlap
		for name, e := range engines {
			got, err := bench.Execute(t.Context(), e, query(file))
			if err == nil {
				err = want.Result.Compare(got.Result, nil)
			}
			if err != nil {
				t.Errorf("%s, %+v: %v", name, c, err)
			}
			for _, s := range got.Stages {
				passed = passed || strings.Contains(fmt.Sprint(s.Notes), "only the ends")
			}
		}
		if passed != c.passes {
			t.Errorf("%+v: whole groups were passed on: %t", c, passed)
		}
	}
}

func (c beyond) check(t *testing.T, o engine.Options, want bench.Outcome) {
	got, err := bench.Execute(t.Context(), open(t, o), c.sql)
	if err != nil {
		t.Fatal(err)
	}
	if err := want.Result.Compare(got.Result, c.sortedBy); err != nil {
		t.Error(err)
	}
	if got.PeakHost > budget || got.PeakGPU > budget || got.Splits == 0 && got.PeakDisk == 0 && c.strategy != operators.InBlocks {
		t.Errorf("peaks of %d, %d and %d bytes, and %d splits", got.PeakGPU, got.PeakHost, got.PeakDisk, got.Splits)
	}
	if c.strategy != operators.Resident && !slices.ContainsFunc(got.Joins, func(j operators.JoinStats) bool { return j.Strategy == c.strategy }) {
		t.Errorf("no join was %s: %v", c.strategy, got.Joins)
	}
}
