package forecast_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
)

func open(t testing.TB, budget int64) *engine.Engine {
	e, err := engine.Open(engine.Options{Device: engine.CPU, Threads: 1, HostMemory: budget, SpillDir: t.TempDir()})
	if err == nil {
		t.Cleanup(func() {
			if err := e.Close(); err != nil {
				t.Error(err)
			}
		})
		err = e.RegisterTPCH(0.01)
	}
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func analyze(t *testing.T, budget int64, sql string) explain.Memory {
	var text strings.Builder
	var got struct{ Memory explain.Memory }
	_, err := open(t, budget).Explain(t.Context(), &text, sql, "json", true)
	if err == nil {
		err = json.Unmarshal([]byte(text.String()), &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got.Memory
}

func checkNear(t *testing.T, disk explain.Tier) {
	t.Helper()
	if actual, predicted := disk.Actual.Spilled, disk.Predicted.Spilled; actual == 0 || actual > 2*predicted || predicted > 2*actual {
		t.Errorf("%d bytes were spilled, and %d predicted", actual, predicted)
	}
}

func TestForecastsAreNearWhatHappens(t *testing.T) {
	for name, sql := range map[string]string{
		"sort":  "select i, i / 3 from range(500000) t(i) order by i * 7919 % 500009",
		"group": "select max(n) from (select sum(i / 3) as n from range(500000) t(i) group by i * 7919 % 1000003)",
		"join":  "select max(v + w) from (select i, i / 3 as v from range(600000) t(i)) join (select j, j / 7 as w from range(500000) t(j)) on i = j",
	} {
		t.Run(name, func(t *testing.T) {
			tight := analyze(t, 3<<20, sql)
			disk := tight.Tiers[1]
			checkNear(t, disk)
			if disk = analyze(t, tight.LeastBudget, sql).Tiers[1]; disk.Predicted.Spilled > 0 {
				t.Errorf("%d bytes are predicted to spill under the least budget", disk.Predicted.Spilled)
			}
			if disk = analyze(t, 2*tight.LeastBudget, sql).Tiers[1]; disk.Actual.Spilled > 0 {
				t.Errorf("%d bytes were spilled under twice the least budget", disk.Actual.Spilled)
			}
		})
	}
}

func TestOnlyBuildRowsInKeyOrderSpareTheProbeSide(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, rows := range map[string]string{
		"probe":    "i // 8 * 100 k, i / 3 v from range(2000000)",
		"ordered":  "i * 100 k, i / 7 u, i * 31 % 250000 * 100 j from range(250000)",
		"shuffled": "i * 7919 % 250000 * 100 k, i / 7 u from range(250000)",
	} {
		if _, err := bench.Execute(t.Context(), open(t, 0), "copy (select "+rows+" t(i)) to '"+name+".parquet' (row_group_size 4096)"); err != nil {
			t.Fatal(err)
		}
	}
	for name, build := range map[string]string{
		"ordered":   "'ordered.parquet'",
		"shuffled":  "'shuffled.parquet'",
		"reordered": "(select o.k, s.u from 'ordered.parquet' o left join 'shuffled.parquet' s on o.j = s.k limit 999999)",
		"sorted":    "(select k, sum(u) over (order by j) u from 'ordered.parquet')",
	} {
		t.Run(name, func(t *testing.T) {
			checkNear(t, analyze(t, 3<<20, "select max(u + v) from 'probe.parquet' join "+build+" using (k)").Tiers[1])
		})
	}
}

func planOf(t testing.TB, sql string) *plan.Staged {
	r, err := open(t, 0).Query(t.Context(), sql)
	if err != nil {
		t.Fatal(err)
	}
	r.Release()
	return r.Plan()
}

func TestTheDiskTakesWhatTheHostCannot(t *testing.T) {
	model := forecast.New(planOf(t, "select i from range(100000000) t(i) order by -i"))
	under := func(device, host int64) forecast.Forecast {
		return model.Under(forecast.Budgets{Device: forecast.Budget{Limit: device}, Host: forecast.Budget{Limit: host}})
	}
	roomy, toHost, toDisk := under(64<<30, 64<<30), under(64<<20, 64<<30), under(64<<20, 64<<20)
	if roomy.Spilled != [3]int64{} || roomy.Peak[memory.Device] < 400e6 {
		t.Errorf("with room, got %+v", roomy)
	}
	if toHost.Spilled[memory.Host] < 400e6 || toHost.Spilled[memory.Disk] > 0 || toHost.Peak[memory.Device] > 64<<20 {
		t.Errorf("with room on the host, got %+v", toHost)
	}
	if toDisk.Spilled[memory.Disk] < 400e6 || toDisk.Peak[memory.Host] > 64<<20 {
		t.Errorf("with no room, got %+v", toDisk)
	}
}

// Every query pays for one forecast.
func BenchmarkForecast(b *testing.B) {
	staged := planOf(b, `select n_name, year(o_orderdate), sum(l_extendedprice - ps_supplycost) from part, supplier, lineitem, partsupp, orders, nation
		where s_suppkey = l_suppkey and ps_suppkey = l_suppkey and ps_partkey = l_partkey and p_partkey = l_partkey
		and o_orderkey = l_orderkey and s_nationkey = n_nationkey and p_size < 9 group by 1, 2 order by 1, 2`)
	for b.Loop() {
		forecast.New(staged).Under(forecast.Budgets{Host: forecast.Budget{Limit: 64 << 30}})
	}
}
