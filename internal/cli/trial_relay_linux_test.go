package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// relay stands in front of each worker's port, so that a trial can count the traffic, strike at a chosen piece of it, and
// make connections fall silent as a pulled cable does. Gossip goes round it, and so is of no help in noticing a cut.
type relay struct {
	mu      sync.Mutex
	healed  *sync.Cond
	pids    []int // by worker
	pieces  int   // passed since arm
	point   int
	strike  func() // nil once it has been called
	severed func(from, to int) bool
}

// outsider is the end of a connection that is no worker.
const outsider = -1

func newRelay(t *testing.T) *relay {
	r := &relay{}
	r.healed = sync.NewCond(&r.mu)
	t.Cleanup(r.heal)
	return r
}

// arm has strike called, with the lock held, just before the piece of that number passes.
func (r *relay) arm(point int, strike func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pieces, r.point, r.strike = 0, point, strike
}

func (r *relay) disarm() (pieces int, struck bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	struck, r.strike = r.strike == nil, nil
	return r.pieces, struck
}

func (r *relay) heal() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.severed = nil
	r.healed.Broadcast()
}

// pass returns when a piece may go between two ends.
func (r *relay) pass(from, to int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pieces++; r.strike != nil && r.pieces > r.point {
		r.strike()
		r.strike = nil
	}
	for r.severed != nil && (r.severed(from, to) || r.severed(to, from)) {
		r.healed.Wait()
	}
}

// serve passes a listener's connections on to the next worker.
func (r *relay) serve(front net.Listener, address string, pid int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	to := len(r.pids)
	r.pids = append(r.pids, pid)
	go func() {
		for {
			near, err := front.Accept()
			if err != nil {
				return
			}
			go r.carry(near, address, to)
		}
	}()
}

func (r *relay) carry(near net.Conn, address string, to int) {
	from := r.dialler(near)
	far, err := net.Dial("tcp", address)
	if err != nil {
		_ = near.Close()
		return
	}
	pump := func(in, out net.Conn) {
		defer func() { _, _ = in.Close(), out.Close() }() // the other pump may have been first
		for piece := make([]byte, 32<<10); ; {
			n, err := in.Read(piece)
			r.pass(from, to)
			if _, refused := out.Write(piece[:n]); err != nil || refused != nil {
				return
			}
		}
	}
	go pump(near, far)
	pump(far, near)
}

// dialler finds which worker has the other end of a connection.
func (r *relay) dialler(c net.Conn) int {
	ends := fmt.Sprintf(":%04X 0100007F:%04X 01 ", c.RemoteAddr().(*net.TCPAddr).Port, c.LocalAddr().(*net.TCPAddr).Port)
	sockets, _ := os.ReadFile("/proc/self/net/tcp")
	_, line, found := strings.Cut(string(sockets), ends)
	if !found {
		return outsider
	}
	line, _, _ = strings.Cut(line, "\n")
	socket := "socket:[" + strings.Fields(line)[5] + "]"
	r.mu.Lock()
	pids := r.pids
	r.mu.Unlock()
	for worker, pid := range pids {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, file := range files {
			if target, _ := os.Readlink(file); target == socket {
				return worker
			}
		}
	}
	return outsider
}
