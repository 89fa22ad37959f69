package interchange

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// TestShapes checks the choices that decide whether another engine can run a plan, and that gqe reads each back.
func TestShapes(t *testing.T) {
	s := open(t, 0.01, engine.Options{})
	const own, twice = extension.URN, " select count(*) from c a, c b where a.k = b.k"
	for _, c := range []struct{ sql, has, lacks string }{
		{"select sum(n_nationkey) * 2 from nation having sum(n_regionkey) > 3", `"sum:dec"`, own},
		{"select sum(n_nationkey) // 7 from nation", `"hugeint"`, `"sum:dec"`},
		{"select avg(distinct n_regionkey) filter (n_nationkey > 3) from nation", `"count:any"`, own},
		{"select max(o_orderdate + interval 3 day), min(o_orderdate - interval 1 year) from orders", `"subtract:pts_iyear"`, own},
		{"select max(o_orderdate + interval '1 month 1 day') from orders", `"add:date_icompound"`, "pts_i"},
		{"select count(*) from orders where o_orderdate < date '1995-01-01' + interval 1 month", `"lt:any_any"`, `"add:`},
		{"select sum(o_totalprice) * 0.000000001 from orders", own, `"multiply:any_any"`},
		{"select substring(n_name, 2, 3) from nation", `"substring:str_i32_i32"`, own},
		{"select substring(n_name, -2, 3) from nation", own, "str_i32"},
		{"select count(case when n_nationkey < 0 then 'x'::int end) from nation", `"x"`, own},
		{"select sum(i) from range(3, 50, 4) t(i)", "gqe.Series", "virtualTable"},
		{"with c as (select n_regionkey k from nation)" + twice, "namedTable", `"reference"`},
		{"with c as (select n_regionkey k from nation limit 9)" + twice, `"reference"`, own},
	} {
		t.Run(c.sql, func(t *testing.T) {
			data := s.plan(t, c.sql, "substrait-json")
			if !bytes.Contains(data, []byte(c.has)) || bytes.Contains(data, []byte(c.lacks)) {
				t.Errorf("want a plan with %s and without %s, got:\n%s", c.has, c.lacks, data)
			}
			rows, err := s.QuerySubstrait(t.Context(), data)
			s.compare(t, workload.Query{SQL: c.sql}, table(t, rows, err))
		})
	}
	if _, err := s.Explain(t.Context(), io.Discard, "select 1", "substrait", true); fault.KindOf(err) != fault.Query {
		t.Errorf("analyzing as Substrait gave %v", err)
	}
}

// TestFiles sends a table that is named by its paths through both kinds of plan.
func TestFiles(t *testing.T) {
	trips := 0
	s := open(t, 0.01, engine.Options{ViaSubstrait: func(_, _ *plan.Staged) error { trips++; return nil }})
	dir := filepath.Join(t.TempDir(), "a b%20#c")
	check(t, os.Mkdir(dir, 0o755))
	rows, err := s.Query(t.Context(), "select * from nation")
	check(t, err)
	defer rows.Release()
	var file bytes.Buffer
	check(t, output.Write(t.Context(), &file, rows, output.Options{Format: output.Parquet}))
	check(t, os.WriteFile(filepath.Join(dir, "n1.parquet"), file.Bytes(), 0o644))
	for _, path := range []string{"n1.parquet", "*.parquet", "n?.parquet", "n[12].parquet", ""} {
		sql := "select * from read_parquet('" + filepath.Join(dir, path) + "')"
		if data := s.plan(t, sql, "substrait-json"); !strings.Contains(string(data), "file:///") {
			t.Errorf("the plan names no file:\n%s", data)
		}
		before := trips
		rows, err := s.Query(t.Context(), sql)
		if got := table(t, rows, err); trips == before {
			t.Error("the stages made no trip")
		} else {
			s.compare(t, workload.Query{SQL: "select * from nation"}, got)
		}
	}
}
