package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/catalog/tpch"
)

func expectAllRight(t *testing.T, f benchFigures, ranks int) {
	t.Helper()
	right := 0
	for _, q := range f.Queries {
		if q.Check == "ok" {
			right++
		}
	}
	if right != 22 || !strings.HasPrefix(f.Hardware, fmt.Sprint(ranks, " ranks")) {
		t.Errorf("%d answers are right on %s", right, f.Hardware)
	}
}

func TestTPCHOnProcesses(t *testing.T) {
	// Only two ranks generate their tables, since each process would make the text for the comments again.
	defer tpch.ShareText()()
	dir := t.TempDir()
	expectExit(t, exitDone, "", "gen", "tpch", "--sf", "0.01", "--out", dir)
	for ranks, flags := range map[int][]string{2: {"--sf", "0.01"}, 3: {"--data", dir}, 8: {"--data", dir, "--cache", "on"}} {
		expectAllRight(t, benchTPCH(t, exitDone, "", append(flags, "--runs", "0", "--ranks", strconv.Itoa(ranks))...), ranks)
	}
	t.Run("mpirun", func(t *testing.T) {
		mpirun, err := exec.LookPath("mpirun")
		if err != nil {
			lacking(t, "there is no mpirun; install Open MPI")
		}
		folder := t.TempDir()
		cmd, stderr := process(t, "bench", "tpch", "--data", dir, "--runs", "0", "--json", "-", "--rendezvous", folder)
		cmd.Path, cmd.Args = mpirun, append(strings.Fields("mpirun --allow-run-as-root --oversubscribe --bind-to none -n 3"), cmd.Args...)
		out, err := cmd.Output()
		var f benchFigures
		if err != nil || json.Unmarshal(out, &f) != nil {
			t.Fatalf("%v: %s%s", err, out, stderr)
		}
		expectAllRight(t, f, 3)
		expectEmpty(t, folder)
	})
}

func TestRanksReportTheirFiguresAndErrors(t *testing.T) {
	on := func(code int, message string, args ...string) string {
		return expectExit(t, code, message, append(args, "--device", "cpu", "--tpch", "0.01", "--ranks", "3")...)
	}
	const sql = "select count(distinct l_partkey) from lineitem"
	var s gqe.Stats
	err := json.Unmarshal([]byte(on(exitDone, "", "sql", "-o", filepath.Join(t.TempDir(), "out.csv"), "--stats", "-", sql)), &s)
	if err != nil || s.Ranks != 3 || s.Retries != 0 || s.ShuffledBytes == 0 || s.Rows != 1 {
		t.Errorf("got %+v and %v", s, err)
	}
	if out := on(exitDone, "", "explain", "--analyze", sql); !strings.Contains(out, "rank 2 (127.0.0.1:") || !strings.Contains(out, "stage 0: skew 1.0") {
		t.Errorf("got %s", out)
	}
	const nested = "create table t as select [{'a': map {1: 2.5}}] l; select l[1].a[1] v from t"
	if out := on(exitDone, "", "sql", "--format", "csv", nested); out != "v\n2.5\n" {
		t.Errorf("a created table with a nested column gave %q", out)
	}
	// Only the last rank has that order.
	const failing = "select sum(cast(o_orderkey // 60000 * 999 as tinyint)) from orders"
	on(exitFailed, "gqe: line 1, column 12: rank 2: overflow", "sql", failing)
	expectExit(t, exitUsage, "--ranks", "sql", "--ranks", "0", "select 1")
	expectExit(t, exitDone, "", "bench", "join", "--sf", "0.01", "--device", "cpu", "--ranks", "2", "--runs", "0")
}

func TestEveryRankOpensTheSameFiles(t *testing.T) {
	// A relative path in a folder whose name looks like a partition's must give every rank the same columns.
	dir := filepath.Join(t.TempDir(), "i=1")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	e, err := gqe.Open(gqe.Options{Device: gqe.CPU, Ranks: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = e.Close() }()
	t.Chdir(dir)
	expectExit(t, exitDone, "", "sql", "--device", "cpu", "-o", "t.parquet", "from range(100) t(i)")
	if err := e.RegisterFiles(t.Context(), "t", "t.parquet"); err != nil {
		t.Fatal(err)
	}
	if got, _, err := firstValue(t.Context(), e, "select sum(i) from t"); got != "4950" {
		t.Errorf("got %s and %v", got, err)
	}
	expectExit(t, exitDone, "", "sql", "--device", "cpu", "-o", "t.parquet", "from range(10) t(i)")
	if got, _, err := firstValue(t.Context(), e, "select sum(i) from t"); got != "45" {
		t.Errorf("after the file changed, got %s and %v", got, err)
	}
}

func TestChildrenDieWithTheirParent(t *testing.T) {
	cmd, _ := process(t, "sql", "--ranks", "3", "--format", "csv", "select 'ready' a; select sum(sin(i)) from range(900000000000) t(i)")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	startUntil(t, cmd, out, "ready")
	_ = cmd.Process.Signal(syscall.SIGKILL)
	ended := make(chan int, 1)
	go func() { ended <- exitOf(cmd) }() // which waits for all that hold its standard error
	select {
	case <-ended:
	case <-time.After(20 * time.Second):
		t.Error("the children outlive their parent")
	}
}
