package server

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

const password = "a password"

// tool finds what the Makefile fetched.
func tool(t *testing.T, pattern, target string) string {
	found, _ := filepath.Glob(filepath.Join("..", ".tools", pattern))
	if len(found) > 0 {
		return found[0]
	}
	missing := t.Skipf
	if os.Getenv("CI") != "" {
		missing = t.Fatalf
	}
	missing("there is no .tools/%s; run make %s", pattern, target)
	return ""
}

func tpchServer(t *testing.T) *fixture {
	f := start(t, engine.Options{}, Options{Password: password})
	check(t, f.server.engine.RegisterTPCH(0.01))
	return f
}

func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, stderr.String())
	}
	return string(out)
}

func TestPythonADBC(t *testing.T) {
	python := filepath.Join(filepath.Dir(tool(t, "adbc/adbc-*", "test-tools")), "bin", "python")
	f, dir := tpchServer(t), t.TempDir()
	queries, err := workload.TPCH(0.01, 0)
	check(t, err)
	texts := map[string]string{}
	for _, q := range queries {
		texts[q.Name] = q.SQL
	}
	encoded, err := json.Marshal(texts)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "queries.json"), encoded, 0o600))
	outputOf(t, python, "testdata/adbc_client.py", "grpc://"+f.server.Address(), password, filepath.Join(dir, "queries.json"), dir)
	f.untilIdle()
	for _, q := range queries {
		got, err := answer.ReadParquet(t.Context(), q.AnswerFile(dir))
		if check(t, err); q.Check(got) != nil {
			t.Errorf("%s: %v", q.Name, q.Check(got))
		}
	}
}

func TestTheManualsPython(t *testing.T) {
	python := filepath.Join(filepath.Dir(tool(t, "adbc/adbc-*", "test-tools")), "bin", "python")
	f := start(t, engine.Options{}, Options{})
	check(t, f.server.engine.RegisterTPCH(0.01))
	page, err := os.ReadFile("../docs/server.md")
	check(t, err)
	_, example, _ := strings.Cut(string(page), "```python\n")
	example, _, _ = strings.Cut(example, "```")
	before, after, found := strings.Cut(example, "localhost:31337")
	if !found {
		t.Fatalf("the example names another server:\n%s", example)
	}
	if got := outputOf(t, python, "-c", before+f.server.Address()+after); !strings.Contains(got, "BRAZIL") {
		t.Errorf("got %s", got)
	}
}

func TestJDBC(t *testing.T) {
	if os.Getenv("GQE_FULL") == "" {
		t.Skip("it needs Java, and runs with GQE_FULL=1")
	}
	jar, f := tool(t, "jdbc/*.jar", "test-full"), tpchServer(t)
	got := outputOf(t, "java", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", jar, "testdata/JdbcClient.java", f.server.Address(), password)
	f.gives("gqe part partsupp r_regionkey r_name r_comment 60175 BRAZIL 2 1")(strings.Join(strings.Fields(got), " "), nil)
}
