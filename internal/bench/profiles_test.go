package bench

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/plan/explain"
)

func TestAnAnalysedPassAccountsForEachQuerysTime(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	numbers := []int{14}
	if os.Getenv("GQE_FULL") == "1" {
		numbers = nil
	}
	queries, err := workload.TPCH(0.01, 0, numbers...)
	must(err)
	e, err := engine.Open(engine.Options{Device: engine.GPU, Driver: emulator.ForTest(t)})
	must(err)
	defer func() { must(e.Close()) }()
	g, err := LoadTPCH(t.Context(), e, tpch.Options{Scale: 0.01}, queries)
	must(err)
	defer g.Close()
	r, err := Run(t.Context(), e, queries, Options{Analyze: true})
	must(err)
	must(r.Err())

	for _, q := range r.Queries {
		p := q.Profile
		if parts := p.Compiling + p.Launching + p.Computing; parts > p.Running || p.Planning <= 0 || p.Ceiling <= 0 || p.CopiedBytes == 0 {
			t.Errorf("%s: %+v", q.Name, p)
		}
		if slices.ContainsFunc(p.Kernels, func(k explain.Kernel) bool { return k.Launches == 0 }) {
			t.Errorf("%s has a kernel that never ran: %+v", q.Name, p.Kernels)
		}
		// Of lineitem's rows, 722 were shipped in Q14's month.
		scan := func(k explain.Kernel) bool { return k.Rows == 60175 && k.Kept == 722 && k.Bytes > 2*k.Rows }
		if q.Name == "q14" && !slices.ContainsFunc(p.Kernels, scan) {
			t.Errorf("Q14's kernels lack its scan: %+v", p.Kernels)
		}
	}
	var table, plan strings.Builder
	must(r.WriteTable(&table))
	_, err = e.Explain(t.Context(), &plan, queries[len(queries)/2].SQL, "text", true)
	must(err)
	if t.Log(table.String(), plan.String()); !strings.Contains(table.String(), "ceiling") || !strings.Contains(plan.String(), "as reckoned") {
		t.Error("the table or the plan has no ceiling")
	}
}
