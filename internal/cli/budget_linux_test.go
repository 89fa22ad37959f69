package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// measuredMain runs the command and then copies its own status to standard error. The peak that a parent is told would
// include the parent's own.
func measuredMain() {
	code := run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	status, _ := os.ReadFile("/proc/self/status") // the test fails without it
	_, _ = os.Stderr.Write(status)
	os.Exit(code)
}

// within runs a command under a host budget, and fails if the system saw it use much more.
func within(t *testing.T, mebibytes int64, out io.Writer, args ...string) {
	t.Helper()
	cmd, stderr := process(t, append(args, "--host-memory", fmt.Sprint(mebibytes, "MiB"), "--threads", "16")...)
	cmd.Stdout, cmd.Env = out, append(cmd.Env, "GQE_TEST_AS_COMMAND=measured")
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v: %s", err, stderr)
	}
	var peak int64
	_, line, _ := strings.Cut(stderr.String(), "VmHWM:")
	if _, err := fmt.Sscan(line, &peak); err != nil {
		t.Fatal(err)
	}
	t.Logf("the process took %d MiB", peak>>10)
	build, _ := debug.ReadBuildInfo()
	if peak>>10 > mebibytes+150 && !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Error("that is more than 150 MiB over the budget")
	}
}

type countingWriter struct{ bytes int }

func (w *countingWriter) Write(b []byte) (int, error) {
	w.bytes += len(b)
	return len(b), nil
}

func TestLargeResultsStayWithinTheBudget(t *testing.T) {
	const rows, width = 100_000, 2000
	for _, format := range []string{"table", "csv", "json", "arrow", "parquet"} {
		t.Run(format, func(t *testing.T) {
			var out countingWriter
			query := fmt.Sprintf("select i::varchar || '%s' from range(%d) t(i)", strings.Repeat("x", width), rows)
			within(t, 32, &out, "sql", "--format", format, query)
			if out.bytes < rows*width && (format != "parquet" || out.bytes == 0) {
				t.Errorf("only %d bytes were written", out.bytes)
			}
		})
	}
}

func TestTextFromParquetSpillsWithinTheBudget(t *testing.T) {
	// 27 MiB of strings, each of which is there twice.
	path, stderr := filepath.Join(t.TempDir(), "t.parquet"), &strings.Builder{}
	fill := "select i, (i * 7919 % 200000 + 1000000)::varchar || '" + strings.Repeat("x", 64) + "' s from range(400000) t(i)"
	if code := run(t.Context(), []string{"sql", "--device", "cpu", "-o", path, fill}, nil, io.Discard, stderr); code != 0 {
		t.Fatal(stderr)
	}
	for name, c := range map[string]struct{ query, want string }{
		"sort":  {"select left(s, 7) from (select s from t order by s offset 399997)", "1199998\n1199999\n1199999\n"},
		"group": {"select count(*), min(n), max(n) from (select count(*) n from t group by s)", "200000,2,2\n"},
		"join":  {"select count(*), max(a.i - b.i) from t a join t b using (s)", "800000,200000\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			within(t, 24, &out, "sql", "--format", "csv", "--table", "t="+path, c.query)
			if _, got, _ := strings.Cut(out.String(), "\n"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
