package cli

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gqe/gqe"
)

// worker is a process of gqe worker on a free port of loopback.
type worker struct {
	*exec.Cmd
	address string
}

// ownSecret keeps a test's cluster from merging with another, one of whose workers is given the port of a lost one.
func ownSecret(t *testing.T) string {
	return fmt.Sprint("GQE_CLUSTER_SECRET=", t.Name(), " ", os.Getpid())
}

// startWorker returns once the worker has joined its cluster. It is killed when the test ends.
func startWorker(t *testing.T, flags ...string) worker {
	t.Helper()
	self, err := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, append(strings.Fields("worker --listen 127.0.0.1:0 --device cpu --threads 1 --tpch 0.01"), flags...)...)
	cmd.Env = append(os.Environ(), "GQE_TEST_AS_COMMAND=1", ownSecret(t))
	log, pipeErr := cmd.StderrPipe()
	if err := errors.Join(err, pipeErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { exitOf(cmd) })
	var seen string
	for lines := bufio.NewScanner(log); lines.Scan(); seen += lines.Text() + "\n" {
		var line struct{ Msg, Address string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Msg == "joined" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return worker{cmd, line.Address}
		}
	}
	t.Fatalf("the worker ended after:\n%s", seen)
	return worker{}
}

func (w worker) connect(t *testing.T, o gqe.ConnectOptions) *gqe.Engine {
	e, err := gqe.Connect(w.address, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func firstValue(ctx context.Context, e *gqe.Engine, sql string) (value string, _ gqe.Stats, _ error) {
	rows, err := e.Query(ctx, sql)
	if err != nil {
		return "", gqe.Stats{}, err
	}
	defer rows.Release()
	for rows.Next() {
		value += rows.RecordBatch().Column(0).ValueStr(0)
	}
	return value, rows.Stats(), rows.Err()
}

// expectJoin runs a query that every rank has a part in, and gives its retries.
func expectJoin(t *testing.T, e *gqe.Engine, ranks int) int {
	t.Helper()
	got, s, err := firstValue(t.Context(), e, "select count(distinct o_orderkey) from lineitem join orders on l_orderkey = o_orderkey")
	if got != "15000" || s.Ranks != ranks || err != nil {
		t.Errorf("got %q on %d ranks, want %d: %v", got, s.Ranks, ranks, err)
	}
	return s.Retries
}

func TestWorkersJoinLeaveAndAreLost(t *testing.T) {
	t.Parallel()
	workers := []worker{startWorker(t)}
	clients := []*gqe.Engine{workers[0].connect(t, gqe.ConnectOptions{})}
	for len(workers) < 4 {
		w := startWorker(t, "--join", workers[len(workers)-1].address)
		workers, clients = append(workers, w), append(clients, w.connect(t, gqe.ConnectOptions{}))
		expectJoin(t, clients[0], len(workers))
	}
	var all sync.WaitGroup
	for i := range 24 {
		all.Go(func() { expectJoin(t, clients[i%4], 4) })
	}
	all.Wait()

	_ = workers[0].Process.Signal(syscall.SIGTERM)
	if code := exitOf(workers[0].Cmd); code != exitDone {
		t.Errorf("a drained worker ended with %d", code)
	}
	expectJoin(t, clients[1], 3)

	_ = workers[2].Process.Signal(syscall.SIGSTOP)
	if retries := expectJoin(t, clients[1], 2); retries != 1 {
		t.Errorf("a frozen worker cost %d retries", retries)
	}
	_, _ = workers[3].Process.Kill(), exitOf(workers[3].Cmd)
	expectJoin(t, clients[1], 1)
	if _, _, err := firstValue(t.Context(), clients[3], "select 1"); err == nil || !strings.Contains(err.Error(), workers[3].address) {
		t.Errorf("a lost coordinator gave %v", err)
	}
}

func writeCertificate(t *testing.T) (cert, key string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, signErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	pkcs8, keyErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(err, signErr, keyErr); err != nil {
		t.Fatal(err)
	}
	cert, key = filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
	putFile(t, cert, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	putFile(t, key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: pkcs8})))
	return cert, key
}

func TestWorkersTrustOnlyTheirOwn(t *testing.T) {
	cert, key := writeCertificate(t)
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "secret")
		putFile(t, path, text)
		return path
	}
	secure := []string{"--tls-cert", cert, "--tls-key", key, "--token-file", file("token"), "--secret-file", file("hush")}
	first := startWorker(t, secure...)
	secure = append(secure, "--join", first.address)
	client := startWorker(t, secure...).connect(t, gqe.ConnectOptions{Token: "token", CAFile: cert})
	refused := func(code int, message string, flags ...string) {
		expectExit(t, code, message, append(strings.Fields("worker --device cpu --listen 127.0.0.1:0 --join-timeout 0s"), flags...)...)
	}
	refused(exitFailed, "secret", append(secure, "--secret-file", file("other"))...)
	refused(exitFailed, "cannot join "+first.address, "--join", first.address)
	refused(exitUsage, "--secret-file", "--listen", "0.0.0.0:0", "--insecure")
	refused(exitUsage, "--secret-file", "--gossip", "0.0.0.0:0")
	refused(exitUsage, "--secret-file", "--token-file", file("token"))
	refused(exitUsage, "HOST:PORT", "--join", "127.0.0.1")
	expectJoin(t, client, 2)
}
