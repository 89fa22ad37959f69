package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe"
)

// spillingSort is the arguments of a sort that does not fit its budget.
func spillingSort(more ...string) []string {
	const sql = "select i from range(400000) t(i) order by i * 7919 % 400009 / 2"
	return append([]string{"sql", sql, "--format", "csv", "--device", "cpu", "--host-memory", "2MiB"}, more...)
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the spill folder has %v, %v", left, err)
	}
}

func TestSpillFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	got := invoke(t, "", spillingSort("--spill-dir", "spill", "--stats", "stats.json")...)
	var stats gqe.Stats
	if err := json.Unmarshal([]byte(fileText(t, "stats.json")), &stats); err != nil || got.code != exitDone || stats.SpilledBytes.Disk == 0 {
		t.Errorf("got %q, %+v and %v", got.stderr, stats, err)
	}
	for message, flags := range map[string][]string{
		"of --spill-limit 8KiB is in use": {"--spill-limit", "8KiB", "--spill-dir", "spill"},
		"of --host-memory 1KiB is in use": {"--host-memory", "1KiB", "--spill-dir", "spill"},
		"cannot use --spill-dir":          {"--spill-dir", "stats.json"},
	} {
		got := invoke(t, "", spillingSort(flags...)...)
		if got.code != exitFailed || !strings.Contains(got.stderr, message) || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("%q: got exit code %d and %q", flags, got.code, got.stderr)
		}
	}
	expectEmpty(t, "spill")
}

func TestASignalLeavesNothingInTheSpillFolder(t *testing.T) {
	for signal, want := range map[os.Signal]int{os.Interrupt: exitInterrupted, os.Kill: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			dir := t.TempDir()
			cmd, stderr := process(t, spillingSort("--spill-dir", dir)...)
			pipe, _ := cmd.StdoutPipe()
			startUntil(t, cmd, pipe, "i\n0\n") // the sort now waits on the pipe, with its last ranges on the disk
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if code := exitOf(cmd); code != want {
				t.Errorf("got exit code %d and %q", code, stderr)
			}
			expectEmpty(t, dir)
		})
	}
}

// A process that is killed between making its file and unlinking it leaves one.
func TestTheNextStartRemovesALeftSpillFile(t *testing.T) {
	dir := t.TempDir()
	putFile(t, filepath.Join(dir, "gqe-spill-1234"), "left")
	putFile(t, filepath.Join(dir, "gqe-spill-notes"), "the user's")
	expectOutput(t, "a\n1\n", "", "sql", "select 1 as a", "--format", "csv", "--device", "cpu", "--spill-dir", dir)
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "gqe-spill-notes" {
		t.Errorf("the spill folder has %v", left)
	}
}
