package substrait_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/output"
)

// storedCase is an entry of the suite's index, and what compare.py is told.
type storedCase struct {
	Plan, SQL, Result string
	Tables            map[string]string
}

// exception is a stored plan that does not give its SQL's answer. Either gqe refuses it, or it means the SQL with the
// pattern Change replaced by To. One with no Why is no exception: the change only lets DuckDB give the true answer.
type exception struct{ Refused, Change, To, Why string }

// storedTables gives the SQL for each of the suite's files. The small tables are cut so that joins both hit and miss.
var storedTables = map[string]string{
	"customer_small": "from customer where c_custkey <= 15",
	"orders_small":   "from orders where o_custkey between 5 and 20 and o_orderkey < 40000",
	"lineitem_small": "from lineitem where l_orderkey < 300 or l_orderkey in (select o_orderkey from orders where o_custkey between 5 and 12)",
	"partsupp_small": "from partsupp where ps_partkey <= 20",
	"nation_small":   "from nation where n_nationkey < 20",
	"region_small":   "from region",
	"t": `select a::bigint as a, b::bigint as b, c, true as d from (values (1, 1, true), (2, 1, false), (3, 1, true), (-4, 1, true),
		(5, 1, false), (-6, 2, true), (7, 2, false), (8, 2, true), (9, 2, false), (null, 2, false)) v(a, b, c)`,
}

func TestStoredPlans(t *testing.T) {
	plans, python := filepath.Join(conformance(t), "plans"), tool(t, "python/bin/python")
	var cases, ran []storedCase
	var exceptions map[string]exception
	readJSON(t, filepath.Join(plans, "INDEX.json"), &cases)
	readJSON(t, "testdata/stored/exceptions.json", &exceptions)

	dir, source, e := t.TempDir(), open(t), open(t)
	must(t, source.RegisterTPCH(0.01))
	file := func(name string) string {
		path := filepath.Join(dir, name+".parquet")
		if _, err := os.Stat(path); err != nil {
			result, err := source.Query(t.Context(), cmp.Or(storedTables[name], "from "+name))
			must(t, err)
			must(t, save(t, result, path))
		}
		return path
	}
	must(t, e.RegisterFiles(t.Context(), "t", file("t")))
	for i, c := range cases {
		for name, stored := range c.Tables {
			c.Tables[name] = file(strings.TrimSuffix(stored, ".parquet"))
			must(t, e.RegisterFiles(t.Context(), name, c.Tables[name]))
		}
		c.Result = filepath.Join(dir, fmt.Sprint(i, ".parquet"))
		if strings.Contains(c.Plan, "add_intervals") { // Parquet has no such type
			c.Result += ".csv"
		}
		data, err := os.ReadFile(filepath.Join(plans, c.Plan))
		must(t, err)
		result, err := e.QuerySubstrait(t.Context(), data)
		if err == nil {
			err = save(t, result, c.Result)
		}
		switch x := exceptions[c.Plan]; {
		case x.Refused != "":
			if err == nil || !strings.Contains(err.Error(), x.Refused) || fault.KindOf(err) == fault.Internal {
				t.Errorf("%s: got the error %v, want one with %q", c.Plan, err, x.Refused)
			}
		case err != nil:
			t.Errorf("%s: %v", c.Plan, err)
		default:
			c.SQL = regexp.MustCompile("(?s)"+x.Change).ReplaceAllLiteralString(c.SQL, x.To)
			ran = append(ran, c)
		}
	}

	list, err := json.Marshal(ran)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "cases.json"), list, 0o600))
	var differences map[string]string
	must(t, json.Unmarshal(run(t, python, "testdata/stored/compare.py", filepath.Join(dir, "cases.json")), &differences))
	for _, plan := range slices.Sorted(maps.Keys(differences)) {
		t.Errorf("%s: %s", plan, differences[plan])
	}
	maps.DeleteFunc(exceptions, func(_ string, x exception) bool { return x.Why == "" })
	if right := len(cases) - len(exceptions); right < 427 {
		t.Errorf("only %d of %d plans give DuckDB's answer to their SQL", right, len(cases))
	}
	page, err := os.ReadFile("../docs/substrait.md")
	must(t, err)
	for _, x := range exceptions {
		if !strings.Contains(string(page), x.Why) {
			t.Errorf("docs/substrait.md does not give the reason %q", x.Why)
		}
	}
}

func save(t testing.TB, result *engine.Result, path string) error {
	defer result.Release()
	file, err := os.Create(path)
	must(t, err)
	defer func() { must(t, file.Close()) }()
	return output.Write(t.Context(), file, result, output.OptionsFor(path, output.Table))
}

func conformance(t *testing.T) string {
	dir := os.Getenv("GQE_CONFORMANCE")
	if dir == "" {
		t.Skip("GQE_CONFORMANCE is not set")
	}
	return filepath.Join(dir, "substrait")
}

// tool is the path of something that the Makefile installs.
func tool(t *testing.T, name string) string {
	path := filepath.Join("..", ".tools", name)
	if _, err := os.Stat(path); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is missing; make test-full installs it", path)
	}
	return path
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return out
}

func open(t testing.TB) *engine.Engine {
	e, err := engine.Open(engine.Options{Device: engine.CPU, Verify: true, Threads: 2, HostMemory: 1 << 30})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func readJSON(t *testing.T, path string, v any) {
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(data, v))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
