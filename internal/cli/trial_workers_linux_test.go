package cli

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/bench/answer"
)

// hang is how long anything in a trial may take before it counts as stuck.
const hang = time.Minute

// subject is a worker process on trial.
type subject struct {
	cmd    *exec.Cmd
	killed bool

	mu  sync.Mutex
	log strings.Builder
}

// newSubject prepares a worker with the TPC-H tables. Its one folder is for every kind of file that it might leave.
func newSubject(t *testing.T, args ...string) *subject {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	s := &subject{cmd: exec.Command(self, append([]string{"worker", "--device", "cpu", "--threads", "1", "--tpch", "0.01"}, args...)...)}
	s.cmd.Env, s.cmd.Dir, s.cmd.Stderr = append(os.Environ(), "GQE_TEST_AS_COMMAND=1", "TMPDIR="+dir, ownSecret(t)), dir, s
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return s
}

func (s *subject) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(text)
}

func (s *subject) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *subject) start(t *testing.T) {
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = s.cmd.Process.Kill(), s.cmd.Wait() // both fail if it has been stopped
		if t.Failed() {
			t.Logf("the log of %q:\n%s", s.cmd.Args[1:], s.logged())
		}
	})
}

// await waits until the worker has logged a message so many times, and gives the address in the last.
func (s *subject) await(t *testing.T, message string, times int) string {
	t.Helper()
	for started := time.Now(); time.Since(started) < hang; time.Sleep(20 * time.Millisecond) {
		seen := 0
		for line := range strings.Lines(s.logged()) {
			var entry struct{ Msg, Address string }
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == message {
				if seen++; seen == times {
					return entry.Address
				}
			}
		}
	}
	t.Fatalf("a worker never logged %q", message)
	return ""
}

// stopSubjects checks that each leaves no file, and ends well, which it does not if any of its memory is still in use.
func stopSubjects(t *testing.T, subjects []*subject) {
	for _, s := range subjects {
		_ = s.cmd.Process.Signal(syscall.SIGTERM) // its exit code tells if it had gone
	}
	for i, s := range subjects {
		stuck := time.AfterFunc(hang, func() { _ = s.cmd.Process.Signal(syscall.SIGQUIT) })
		if code := exitOf(s.cmd); !s.killed && (code != exitDone || strings.Contains(s.logged(), `"timed_out":true`)) {
			t.Errorf("worker %d did not stop well; its exit code is %d", i, code)
		}
		stuck.Stop()
		expectEmpty(t, s.cmd.Dir)
	}
}

// reply is what a client saw of one query.
type reply struct {
	table *answer.Table
	stats gqe.Stats
	rows  int64 // even if it failed
	took  time.Duration
	err   error
}

func askEngine(t *testing.T, e *gqe.Engine, sql string) (r reply) {
	ctx, cancel := context.WithTimeout(t.Context(), hang)
	defer cancel()
	started := time.Now()
	defer func() {
		if ctx.Err() != nil {
			t.Fatalf("the query hung: %v", r.err)
		}
	}()
	rows, err := e.Query(ctx, sql)
	if err != nil {
		return reply{took: time.Since(started), err: err}
	}
	defer rows.Release()
	var records []arrow.RecordBatch
	for rows.Next() {
		record := rows.RecordBatch()
		record.Retain()
		defer record.Release()
		records, r.rows = append(records, record), r.rows+record.NumRows()
	}
	if r.took, r.stats, r.err = time.Since(started), rows.Stats(), rows.Err(); r.err == nil {
		r.table, r.err = answer.FromRecords(ctx, rows.Schema(), records...)
	}
	return r
}

func connectTo(t *testing.T, address string) *gqe.Engine {
	e, err := gqe.Connect(address, gqe.ConnectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() }) // its server may be dead
	return e
}
