package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// user sits at a pseudo-terminal that controls a gqe.
type user struct {
	*testing.T
	screen *os.File
	shown  *bufio.Reader
}

func sitAt(t *testing.T, cmd *exec.Cmd) user {
	screen, tty := terminal(t)
	if err := unix.IoctlSetWinsize(int(tty.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 60}); err != nil {
		t.Fatal(err)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = tty, tty, tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	startUntil(t, cmd, nil, "")
	return user{t, screen, bufio.NewReader(screen)}
}

// press types keys, and waits for each text in turn.
func (u user) press(keys string, texts ...string) {
	u.Helper()
	if _, err := io.WriteString(u.screen, keys); err != nil {
		u.Fatal(err)
	}
	for _, text := range texts {
		for seen := []byte{}; !strings.HasSuffix(string(seen[max(0, len(seen)-len(text)):]), text); {
			b, err := u.shown.ReadByte()
			if err != nil {
				u.Fatalf("after %q, waiting for %q, got %q and %v", keys, text, seen[max(0, len(seen)-600):], err)
			}
			seen = append(seen, b)
		}
	}
}

func TestTheShellInATerminal(t *testing.T) {
	const ready, up, left = "\x1b[?2004h", "\x1b[A", "\x1b[D" // the editor asks for pastes to be marked once it has the terminal
	cmd, _ := process(t)
	history := filepath.Join(cmd.Dir, "state", "history")
	cmd.Env = append(cmd.Env, "GQE_HISTORY="+history, "INPUTRC="+os.DevNull)
	putFile(t, filepath.Join(cmd.Dir, "t.sql"), "create table trips as select i as fare_cents, repeat('東', 50) as note from range(100) t(i)")
	u := sitAt(t, cmd)
	u.press("", ready)
	u.press(".read t.sql\r", "Time: ", ready)
	u.press("from trip\t;\r", "東...\r\n", "(100 rows, 40 shown", ready)
	u.press("select max(far\t) -- ;\rfrom trips;\r", " 99\r\n(1 row)", ready)
	u.press(up+"\r", " 99\r\n(1 row)", ready)
	u.press("select '';"+left+left+"東é\r", "\r\n東é\r\n(1 row)", ready)
	u.press("select nope;\r", "no column", "  select nope;\r\n         ^\r\n", ready)
	u.press("select 'dropped\x03select 6 * 7;\r", " 42\r\n", ready)
	u.press("\x1b[200~select count(*)\rfrom range(1000000000000000) t(i) where i % 7 = 1;\x1b[201~\r", " s  running")
	u.press("\x03", "gqe: interrupted", ready)
	u.press(".mode csv\r", ready)
	u.press("select chr(27) || '[2J' from trips limit 1;\r", `\x1b[2J`, ready)
	u.press("\x04")
	if code := exitOf(cmd); code != exitDone {
		t.Errorf("got exit code %d", code)
	}
	info, err := os.Stat(history)
	if saved := fileText(t, history); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(saved, `"select max(fare_cents) -- ;\nfrom trips;"`) {
		t.Errorf("the history is %v (%v):\n%s", info, err, saved)
	}
}

func TestTheShellInADumbTerminal(t *testing.T) {
	cmd, _ := process(t)
	cmd.Env = append(cmd.Env, "TERM=dumb", "GQE_HISTORY=")
	u := sitAt(t, cmd)
	u.press("", "gqe> ")
	u.press("select 6 *\r", "...> ")
	u.press("7;\r", "42\r\n", "gqe> ")
	u.press(".quit\r")
	if code := exitOf(cmd); code != exitDone {
		t.Errorf("got exit code %d", code)
	}
}
