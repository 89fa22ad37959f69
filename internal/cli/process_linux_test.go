package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// These tests need a process of their own, for signals, pipes and terminals. The test binary stands in for the command.
func TestMain(m *testing.M) {
	switch os.Getenv("GQE_TEST_AS_COMMAND") {
	case "1":
		Main()
	case "measured":
		measuredMain()
	}
	m.Run()
}

// process prepares the command on a machine that seems to have no GPU. It is killed if it hangs.
func process(t *testing.T, args ...string) (*exec.Cmd, *strings.Builder) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd, stderr := exec.CommandContext(ctx, self, args...), &strings.Builder{}
	cmd.Env, cmd.Dir, cmd.Stderr = append(os.Environ(), "GQE_TEST_AS_COMMAND=1", "CUDA_VISIBLE_DEVICES=", "TERM=xterm"), t.TempDir(), stderr
	return cmd, stderr
}

// startUntil starts cmd, and returns once from has given the text.
func startUntil(t *testing.T, cmd *exec.Cmd, from io.Reader, text string) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// Only the process may hold the terminal, so that reading fails when it has gone.
	if tty, ok := cmd.Stderr.(*os.File); ok {
		_ = tty.Close()
	}
	for seen, reader := "", bufio.NewReader(from); !strings.HasSuffix(seen, text); {
		b, err := reader.ReadByte()
		if err != nil {
			t.Fatalf("waiting for %q, got %q and %v", text, seen, err)
		}
		seen += string(b)
	}
}

func exitOf(cmd *exec.Cmd) int {
	_ = cmd.Wait() // the code says it all
	return cmd.ProcessState.ExitCode()
}

// terminal gives the two ends of a pseudo-terminal.
func terminal(t *testing.T) (screen, tty *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there are no pseudo-terminals:", err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	var number int
	if err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0); err == nil {
		number, err = unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	}
	if err == nil {
		tty, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return screen, tty
}

func TestLongWorkShowsProgressAndStopsOnCtrlC(t *testing.T) {
	cmd, _ := process(t, "sql", "-o", "out.csv", "select count(*) from range(1000000000000000) t(i) where i % 7 = 1")
	screen, tty := terminal(t)
	cmd.Stderr = tty
	startUntil(t, cmd, screen, " s  running")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(screen) // it ends in an error when the process has gone
	code := exitOf(cmd)
	if left, _ := os.ReadDir(cmd.Dir); code != exitInterrupted || !strings.HasSuffix(string(rest), eraseLine+"gqe: interrupted\r\n") || len(left) > 0 {
		t.Errorf("got exit code %d, %q and the files %v", code, rest, left)
	}
}

func TestCtrlCStopsACommandThatIsStuckInAPipe(t *testing.T) {
	cmd, stderr := process(t, "sql", "--format", "csv", "from range(1000000000000000)")
	pipe, _ := cmd.StdoutPipe()
	startUntil(t, cmd, pipe, "\n")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if code := exitOf(cmd); code != exitInterrupted || stderr.String() != "gqe: interrupted\n" {
		t.Errorf("got exit code %d and %q", code, stderr)
	}
}

func TestAReaderMayHaveHadEnough(t *testing.T) {
	cmd, stderr := process(t, "sql", "--format", "csv", "from range(1000000000000000)")
	pipe, _ := cmd.StdoutPipe()
	startUntil(t, cmd, pipe, "\n")
	_ = pipe.Close()
	if code := exitOf(cmd); code != exitDone || stderr.Len() > 0 {
		t.Errorf("got exit code %d and %q", code, stderr)
	}
}

func TestBinaryOutputIsKeptFromATerminal(t *testing.T) {
	cmd, stderr := process(t, "sql", "--format", "arrow", "select 1")
	_, tty := terminal(t)
	defer func() { _ = tty.Close() }()
	cmd.Stdout = tty
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != exitUsage || !strings.Contains(stderr.String(), "binary") {
		t.Errorf("got %v and %q", cmd.ProcessState, stderr)
	}
}

func TestAskingForAMissingGPUSaysWhatIsMissing(t *testing.T) {
	cmd, stderr := process(t, "sql", "--device", "gpu", "select 1")
	out, _ := cmd.Output()
	if message := stderr.String(); cmd.ProcessState.ExitCode() != exitFailed || len(out) > 0 || !strings.Contains(message, "GPU") || strings.Count(message, "\n") != 1 {
		t.Errorf("got %v, %q and %q", cmd.ProcessState, out, message)
	}
}
