package cli

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/gqe/gqe/internal/bench/workload"
)

// TestTPCHAcrossNetworkNamespaces gives each of three workers a network stack of its own, joined by a bridge. The test starts
// itself again in a namespace for that bridge, so that it changes nothing on the machine and can reach nothing outside.
func TestTPCHAcrossNetworkNamespaces(t *testing.T) {
	if os.Getenv("GQE_TEST_IN_NAMESPACE") == "" {
		t.Parallel()
		rerunInNamespace(t)
		return
	}
	runIP(t, "link set lo up", "link add name hub type bridge", "address add 10.0.0.254/24 dev hub", "link set hub up")
	var workers []*subject
	for host := 1; host <= 3; host++ {
		workers = append(workers, startOnOwnHost(t, host))
	}
	for _, w := range workers {
		w.await(t, "membership", len(workers)-1)
	}
	queries, err := workload.TPCH(0.01, 0)
	if err != nil {
		t.Fatal(err)
	}
	client := connectTo(t, "10.0.0.2:31337")
	check := func(q workload.Query, ranks int) {
		got := askEngine(t, client, q.SQL)
		if got.err == nil {
			got.err = q.Check(got.table)
		}
		if got.err != nil || got.stats.Ranks != ranks || got.stats.ShuffledBytes == 0 {
			t.Errorf("%s ran on %d ranks of %d, and sent %d bytes: %v", q.Name, got.stats.Ranks, ranks, got.stats.ShuffledBytes, got.err)
		}
	}
	for _, q := range queries {
		check(q, 3)
	}
	runIP(t, "link set port3 down")
	check(queries[2], 2)
	runIP(t, "link set port3 up")
	stopSubjects(t, workers)
}

func rerunInNamespace(t *testing.T) {
	isolated := func(name string, args ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Env = append(os.Environ(), "GQE_TEST_IN_NAMESPACE=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		return cmd.CombinedOutput()
	}
	if out, err := isolated("sh", "-c", "ip link add name hub type bridge && ip link add name near type veth peer name far"); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") != "" {
			stop = t.Fatalf
		}
		stop("this needs iproute2, and permission to make user and network namespaces: %v %s", err, out)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if out, err := isolated(self, "-test.v", "-test.run=^"+t.Name()+"$"); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%v\n%s", err, out)
	}
}

func runIP(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if out, err := exec.CommandContext(t.Context(), "ip", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("ip %s: %v %s", command, err, out)
		}
	}
}

// startOnOwnHost starts a worker at 10.0.0.host, which it has to find out for itself.
func startOnOwnHost(t *testing.T, host int) *subject {
	w := newSubject(t, "--listen", "0.0.0.0:31337", "--join", "10.0.0.1:31337", "--insecure")
	// A shell holds the new namespace until its cable is plugged in.
	script := fmt.Sprintf(`read ready; ip link set lo up && ip address add 10.0.0.%d/24 dev eth0 && ip link set eth0 up && exec "$@"`, host)
	w.cmd.Path, w.cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, w.cmd.Args...)
	w.cmd.Env, w.cmd.SysProcAttr.Cloneflags = append(w.cmd.Env, "GQE_CLUSTER_SECRET=between namespaces", "GQE_HOST="), syscall.CLONE_NEWNET
	ready, err := w.cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	w.start(t)
	runIP(t, fmt.Sprintf("link add name port%d type veth peer name eth0 netns %d", host, w.cmd.Process.Pid),
		fmt.Sprintf("link set port%d master hub up", host))
	if err := ready.Close(); err != nil {
		t.Fatal(err)
	}
	w.await(t, "joined", 1)
	return w
}
