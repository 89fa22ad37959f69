package operators_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/engine"
)

// DuckDB has neither function, so a plain loop gives the answer. Under the small budget, partitions lie across pages.
func TestRecurrencesFollowTheirDefinitions(t *testing.T) {
	const rows, boundary, modulus = 40000, 29000, 1000003
	var sums, products, decayed, product int64
	for i := range int64(rows) {
		if i == 0 || i == boundary {
			decayed, product = 0, 1
		}
		if i%11 != 5 {
			decayed, product = i%7+decayed*min(i%9001, 1), product*(2*i+1)
		}
		sums, products = sums+decayed, products+product%modulus
	}
	sql := fmt.Sprintf(`select sum(d)::bigint, sum(p %% %d)::bigint from (
		select decayed_sum(j %% 7, least(i %% 9001, 1)) over w d, direct_product(2 * j + 1) over w p
		from (select i, case when i %% 11 <> 5 then i end j from range(%d) t(i)) window w as (partition by i < %d order by i))`, modulus, rows, boundary)
	modes := map[string]engine.Options{
		"whole": {Device: engine.CPU, Threads: 3},
		"paged": {Device: engine.CPU, HostMemory: budget},
	}
	if os.Getenv("GQE_FULL") == "1" {
		modes["gpu"] = engine.Options{Device: engine.GPU, Driver: emulator.ForTest(t), GPUMemory: budget}
	}
	for name, options := range modes {
		t.Run(name, func(t *testing.T) {
			e := open(t, options)
			want, err := bench.Execute(t.Context(), e, fmt.Sprintf("select %d::bigint, (%d)::bigint", sums, products))
			if err != nil {
				t.Fatal(err)
			}
			got, err := bench.Execute(t.Context(), e, sql)
			if err != nil {
				t.Fatal(err)
			}
			if err := want.Result.Compare(got.Result, nil); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestADecayedSumRefusesANegativeFactor(t *testing.T) {
	_, err := bench.Execute(t.Context(), open(t, engine.Options{Device: engine.CPU}), "select decayed_sum(i, 1 - i) over () from range(3) t(i)")
	if err == nil || !strings.Contains(err.Error(), "must not be negative") {
		t.Errorf("got %v", err)
	}
}
