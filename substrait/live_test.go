package substrait_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

var (
	keepPlans = flag.String("plans", "", "have TestLivePlans write its plans under this folder, for gqe bench tpch --plans, and not run them")
	scale     = flag.Float64("sf", 0.1, "the scale factor of TestLivePlans, on which the text of Q11 depends")
)

// TestLivePlans has other systems plan the TPC-H queries.
func TestLivePlans(t *testing.T) {
	if os.Getenv("GQE_FULL") == "" && *keepPlans == "" {
		t.Skip("GQE_FULL is not set")
	}
	queries, err := workload.TPCH(*scale, 0)
	must(t, err)
	e, texts := open(t), t.TempDir()
	must(t, e.RegisterTPCH(min(*scale, 0.1)))
	must(t, os.WriteFile(filepath.Join(texts, "schema.sql"), []byte(schemaOf(t, e)), 0o600))
	for _, q := range queries {
		must(t, os.WriteFile(filepath.Join(texts, q.Name+".sql"), []byte(strings.TrimRight(q.SQL, "; \n")), 0o600))
	}
	for name, command := range map[string]func(*testing.T) []string{
		"datafusion": func(t *testing.T) []string {
			return []string{tool(t, "substrait/bin/python"), "testdata/producers/datafusion_plans.py"}
		},
		"isthmus": func(t *testing.T) []string {
			return []string{"java", "-XX:TieredStopAtLevel=1", "-cp", filepath.Join(tool(t, "isthmus"), "*"), "testdata/producers/IsthmusPlans.java"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			args, dir := command(t), filepath.Join(cmp.Or(*keepPlans, t.TempDir()), name)
			must(t, os.MkdirAll(dir, 0o750))
			run(t, args[0], append(args[1:], texts, dir)...)
			if *keepPlans != "" {
				return
			}
			both, err := workload.WithPlans(queries, dir)
			must(t, err)
			report, err := bench.Run(t.Context(), e, both, bench.Options{})
			must(t, err)
			must(t, report.Err())
		})
	}
}

func schemaOf(t *testing.T, e *engine.Engine) string {
	var ddl strings.Builder
	for _, table := range tpch.TableNames() {
		result, err := e.Query(t.Context(), "from "+table+" limit 0")
		must(t, err)
		var columns []string
		for i, typ := range result.Types() {
			columns = append(columns, fmt.Sprintf("%s %s not null", result.Schema().Field(i).Name, typ))
		}
		result.Release()
		fmt.Fprintf(&ddl, "create table %s (%s);\n", table, strings.Join(columns, ", "))
	}
	return ddl.String()
}
