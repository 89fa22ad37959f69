package interchange

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/stages"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// suite is an engine with the TPC-H tables, and their queries.
type suite struct {
	*engine.Engine
	queries []workload.Query
}

func open(t testing.TB, scale float64, o engine.Options) suite {
	o.Device, o.Verify = engine.CPU, true
	e, err := engine.Open(o)
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	check(t, e.RegisterTPCH(scale))
	queries, err := workload.TPCH(scale, 0)
	check(t, err)
	if len(queries) != 22 {
		t.Fatalf("there are %d queries", len(queries))
	}
	return suite{e, queries}
}

func (s suite) plan(t *testing.T, sql, format string) []byte {
	var out bytes.Buffer
	_, err := s.Explain(t.Context(), &out, sql, format, false)
	check(t, err)
	return out.Bytes()
}

func drain(t testing.TB, rows *engine.Result, err error) (schema *arrow.Schema, records []arrow.RecordBatch) {
	check(t, err)
	defer rows.Release()
	for rows.Next() {
		rows.RecordBatch().Retain()
		records = append(records, rows.RecordBatch())
	}
	check(t, rows.Err())
	return rows.Schema(), records
}

func table(t *testing.T, rows *engine.Result, err error) *answer.Table {
	schema, records := drain(t, rows, err)
	got, err := answer.FromRecords(t.Context(), schema, records...)
	check(t, err)
	return got
}

// compare checks got against what the query gives as SQL.
func (s suite) compare(t *testing.T, q workload.Query, got *answer.Table) {
	rows, err := s.Query(t.Context(), q.SQL)
	want := table(t, rows, err)
	check(t, want.SettleTies(q.SortedBy))
	check(t, want.Compare(got, q.SortedBy))
}

func TestInGQE(t *testing.T) {
	s := open(t, 0.01, engine.Options{})
	for _, q := range s.queries {
		t.Run(q.Name, func(t *testing.T) {
			for _, format := range []string{"substrait", "substrait-json"} {
				data := s.plan(t, q.SQL, format)
				if bytes.Contains(data, []byte(extension.URN)) {
					t.Errorf("the %s plan uses gqe's extension", format)
				}
				rows, err := s.QuerySubstrait(t.Context(), data)
				s.compare(t, q, table(t, rows, err))
			}
		})
	}
}

// python runs a script of testdata on a folder that has each query's plan.
func (s suite) python(t *testing.T, script, dir string) {
	for _, q := range s.queries {
		check(t, os.WriteFile(filepath.Join(dir, q.Name+".substrait"), s.plan(t, q.SQL, "substrait"), 0o644))
		check(t, os.WriteFile(filepath.Join(dir, q.Name+".json"), s.plan(t, q.SQL, "substrait-json"), 0o644))
	}
	const python = "../../../.tools/substrait/bin/python"
	out, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", script), dir).CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Errorf("%s: %v; make test-full installs its Python", script, err)
	}
}

func onlyInFull(t *testing.T) {
	if os.Getenv("GQE_FULL") != "1" {
		t.Skip("GQE_FULL is not 1")
	}
}

func TestValidator(t *testing.T) {
	onlyInFull(t)
	open(t, 0.01, engine.Options{}).python(t, "validate.py", t.TempDir())
}

func TestInDataFusion(t *testing.T) {
	onlyInFull(t)
	s, dir := open(t, 0.1, engine.Options{}), t.TempDir() // at this scale every query has rows
	for _, name := range tpch.TableNames() {
		rows, err := s.Query(t.Context(), "select * from "+name)
		schema, records := drain(t, rows, err)
		var out bytes.Buffer
		w := ipc.NewWriter(&out, ipc.WithSchema(schema))
		for _, record := range records {
			check(t, w.Write(record))
		}
		check(t, w.Close())
		check(t, os.WriteFile(filepath.Join(dir, name+".arrows"), out.Bytes(), 0o644))
	}
	s.python(t, "in_datafusion.py", dir)
	for _, q := range s.queries {
		t.Run(q.Name, func(t *testing.T) {
			got, err := answer.ReadParquet(t.Context(), q.AnswerFile(dir))
			check(t, err)
			s.compare(t, q, got)
		})
	}
}

// BenchmarkStages times the trip of one query's stages, on average.
func BenchmarkStages(b *testing.B) {
	var plans []*plan.Staged
	s := open(b, 0.01, engine.Options{ViaSubstrait: func(sent, _ *plan.Staged) error { plans = append(plans, sent); return nil }})
	tables := map[string]plan.Table{}
	for _, q := range s.queries {
		check(b, s.Preload(b.Context(), q.SQL))
		for _, stage := range plans[len(plans)-1].Stages {
			plan.Walk(stage.Root, func(n plan.Node) {
				if scan, ok := n.(*plan.Scan); ok {
					tables[scan.Table.Name()] = scan.Table
				}
			})
		}
	}
	size := 0
	for i := 0; b.Loop(); i++ {
		data, err := stages.WriteStaged(plans[i%len(plans)])
		check(b, err)
		_, err = stages.ReadStaged(b.Context(), data, func(_ context.Context, ref stages.TableRef) (plan.Table, error) { return tables[ref.Name], nil })
		check(b, err)
		size += len(data)
	}
	b.ReportMetric(float64(size)/float64(b.N), "bytes/plan")
}
