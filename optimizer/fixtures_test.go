package optimizer_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/optimizer"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
	"github.com/gqe/gqe/sql"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

func evaluator(t testing.TB) plan.Evaluator {
	pool := memory.NewHostPool(64 << 20)
	t.Cleanup(func() { must(t, pool.Close()) })
	return exec.Evaluator(cpu.New(pool, cpu.Options{Threads: 1}))
}

func bind(t testing.TB, ts tables, evaluate plan.Evaluator, text string) *plan.Query {
	t.Helper()
	statements, err := sql.Parse(text)
	must(t, err)
	q, err := sql.Bind(t.Context(), statements[0], sql.Env{Tables: ts, Evaluate: evaluate})
	must(t, err)
	return q
}

// planText plans a query, after checking that the required passes alone give a sound plan too.
func planText(t *testing.T, ts tables, text string) string {
	t.Helper()
	evaluate := evaluator(t)
	var out strings.Builder
	for _, requiredOnly := range []bool{true, false} {
		options := optimizer.Options{Evaluate: evaluate, RequiredOnly: requiredOnly, Verify: true}
		staged, err := optimizer.Optimize(t.Context(), bind(t, ts, evaluate, text), options)
		if err != nil {
			t.Fatalf("%s\n%v", text, err)
		}
		out.Reset()
		must(t, explain.Text(&out, staged, explain.Figures{}))
	}
	return out.String()
}

func compare(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	gotLines, wantLines := strings.Split(got+"(end)", "\n"), strings.Split(string(want)+"(end)", "\n")
	for i, line := range wantLines {
		if gotLines[i] != line {
			t.Fatalf("%s:%d: want\n%s\ngot\n%s\nrun with -update and read the diff", path, i+1, line, gotLines[i])
		}
	}
}

// A .plans file is records set apart by blank lines: comments and a query, "----", and its plan.
func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.plans")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			ts := readTables(t, false)
			var records []string
			for record := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
				query, _, _ := strings.Cut(record, "\n----")
				records = append(records, query+"\n----\n"+planText(t, ts, query))
			}
			compare(t, path, strings.Join(records, "\n"))
		})
	}
}

func TestTPCH(t *testing.T) {
	queries, err := workload.TPCH(100, 0)
	must(t, err)
	for name, scrambled := range map[string]bool{"tpch": false, "tpch_scrambled": true} {
		t.Run(name, func(t *testing.T) {
			ts := readTables(t, scrambled)
			var plans []string
			for _, q := range queries {
				plans = append(plans, fmt.Sprintf("-- %s\n%s", q.Name, planText(t, ts, q.SQL)))
			}
			compare(t, "testdata/"+name+".txt", strings.Join(plans, "\n"))
		})
	}
}

func BenchmarkTPCH(b *testing.B) {
	queries, err := workload.TPCH(100, 0)
	must(b, err)
	ts, evaluate := readTables(b, false), evaluator(b)
	for _, q := range queries {
		b.Run(q.Name, func(b *testing.B) {
			for b.Loop() {
				_, err := optimizer.Optimize(b.Context(), bind(b, ts, evaluate, q.SQL), optimizer.Options{Evaluate: evaluate})
				must(b, err)
			}
		})
	}
}
