package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gqe/gqe"
)

func TestServeAnswersClientsAndStopsGracefully(t *testing.T) {
	dir := t.TempDir()
	token, plan := filepath.Join(dir, "token"), filepath.Join(dir, "plan.json")
	putFile(t, token, "hush\n")
	putFile(t, plan, `{"relations": [{"root": {"names": ["name"], "input": {"read": {"namedTable": {"names": ["region"]},
		"baseSchema": {"names": ["r_name"], "struct": {"types": [{"string": {}}]}}}}}}]}`)
	cmd, _ := process(t, "serve", "--listen", "127.0.0.1:0", "--tpch", "0.01", "--token-file", token)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cmd.Stderr = nil
	pipe, err := cmd.StderrPipe()
	must(errors.Join(err, cmd.Start()))
	log := bufio.NewReader(pipe)
	var first struct{ Address string }
	line, err := log.ReadBytes('\n')
	must(errors.Join(err, json.Unmarshal(line, &first)))

	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"sql", "--format", "csv", "select count(*) n from nation; select 2 m"}, exitDone, "n\n25\nm\n2\n"},
		{[]string{"sql", "--stats", "-", "from region"}, exitDone, `"rows": 5`},
		{[]string{"sql", "select 1; select nope"}, exitFailed, "select 1; select nope\n                   ^"},
		{[]string{"sql", "from '" + dir + "'"}, exitFailed, "--allow-dir"},
		{[]string{"explain", "--analyze", "from region"}, exitDone, "region"},
		{[]string{"substrait", plan}, exitDone, "MIDDLE EAST"},
		{[]string{"sql", "--host-memory", "1TiB", "select 1"}, exitUsage, "--host-memory is the server's"},
	} {
		got := invoke(t, "", append(c.args, "--connect", first.Address, "--token-file", token)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%q: got %+v", c.args, got)
		}
	}

	e, err := gqe.Connect(first.Address, gqe.ConnectOptions{Token: "hush"})
	must(err)
	rows, err := e.Query(t.Context(), "from range(5000000)")
	must(errors.Join(err, cmd.Process.Signal(syscall.SIGTERM)))
	time.Sleep(grace + grace/2) // by when any other command would have gone
	for rows.Next() {
	}
	must(rows.Err())
	rest, err := io.ReadAll(log)
	must(errors.Join(err, cmd.Wait(), e.Close()))
	if rows.Stats().Rows != 5000000 || strings.Contains(string(line)+string(rest), "hush") || !strings.Contains(string(rest), `"timed_out":false`) {
		t.Errorf("got %d rows, and the log %s", rows.Stats().Rows, rest)
	}
}

func TestServeRefusesBadFlags(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty")
	putFile(t, empty, "\n")
	for want, flags := range map[string][]string{
		"is empty": {"--token-file", empty}, "cannot allow": {"--allow-dir", empty}, "TLS certificate": {"--tls-cert", empty},
		"negative": {"--max-queries", "-1"}, "HOST:PORT": {"--listen", "127.0.0.1"},
	} {
		got := invoke(t, "", append([]string{"serve", "--device", "cpu", "--listen", "127.0.0.1:0"}, flags...)...)
		if got.code == exitDone || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v", flags, got)
		}
	}
}
