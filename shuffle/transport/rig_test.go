package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

func ok(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v; want an error with %q", err, text)
	}
}

func listen(t testing.TB) net.Listener {
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	ok(t, err)
	return l
}

type rank struct {
	*Node
	address string
	tiers   *memory.Tiers
}

// newTiers checks at the end that nothing is left in them. card may be nil.
func newTiers(t testing.TB, hostBytes int64, card *gpu.Device) *memory.Tiers {
	disk, err := memory.NewSpillFile(t.TempDir(), 0)
	ok(t, err)
	var top memory.Space
	if card != nil {
		top = card
	}
	tiers := memory.NewTiers(memory.NewHostPool(hostBytes), top, disk)
	t.Cleanup(func() {
		tiers.Settle()
		if ok(t, tiers.Host().Close()); disk.InUse() != 0 {
			t.Errorf("%d bytes were left on the disk", disk.InUse())
		}
	})
	return tiers
}

// newRank serves a node that is patient, unless o says otherwise, so that a busy machine fails no test.
func newRank(t testing.TB, o Options) rank {
	if o.Tiers == nil {
		o.Tiers = newTiers(t, 256<<20, o.Card)
	}
	if o.Silence == 0 {
		o.Silence = 30 * time.Second
	}
	l, n := listen(t), New(o)
	n.Serve(l, o.TLS)
	t.Cleanup(n.Close)
	return rank{n, l.Addr().String(), o.Tiers}
}

func addressesOf(ranks ...rank) (addresses []string) {
	for _, r := range ranks {
		addresses = append(addresses, r.address)
	}
	return addresses
}

func (r rank) open(t testing.TB, id uint64, addresses []string, number int) *Attempt {
	a, err := r.Open(id, addresses, number)
	ok(t, err)
	t.Cleanup(a.Close)
	return a
}

func openAll(t testing.TB, id uint64, ranks ...rank) (attempts []*Attempt) {
	for i, r := range ranks {
		attempts = append(attempts, r.open(t, id, addressesOf(ranks...), i))
	}
	return attempts
}

func noise(seed, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(size)}).Read(b) // it never fails
	return b
}

// message has buffers of these sizes in a rank's top tier, as a group or apart.
func (r rank) message(t testing.TB, seed int, grouped bool, sizes ...int64) shuffle.Message {
	m, top := shuffle.Message{Header: noise(seed, 40)}, r.tiers.Top()
	for rest := sizes; len(rest) > 0; rest = sizes[len(m.Buffers):] {
		if !grouped {
			rest = rest[:1]
		}
		group, err := top.Pool().Reserve("test").AllocGroup(rest)
		ok(t, err)
		m.Buffers = append(m.Buffers, group...)
	}
	for i, b := range m.Buffers {
		ok(t, top.Write(b, 0, noise(seed+i, int(b.Size()))))
	}
	return m
}

// check releases buffers, and compares them with those of message.
func (r rank) check(seed int, buffers []*memory.Buffer, sizes ...int64) error {
	defer memory.ReleaseAll(buffers)
	if len(buffers) != len(sizes) {
		return fmt.Errorf("got %d buffers, want %d", len(buffers), len(sizes))
	}
	for i, b := range buffers {
		got := make([]byte, b.Size())
		if err := r.spaceOf(b).Read(got, b, 0); err != nil || !bytes.Equal(got, noise(seed+i, int(sizes[i]))) {
			return errors.Join(fmt.Errorf("buffer %d of message %d changed", i, seed), err)
		}
	}
	return nil
}

func (r rank) expect(t testing.TB, a *Attempt, channel uint64, seed int, sizes ...int64) {
	t.Helper()
	_, m, err := a.Receive(t.Context(), channel)
	if ok(t, err); !bytes.Equal(m.Header, noise(seed, 40)) {
		t.Errorf("message %d came with another header", seed)
	}
	ok(t, r.check(seed, m.Buffers, sizes...))
}

// flush returns once all that from has sent to a rank has been dealt with there.
func flush(t testing.TB, from rank, address string) {
	if _, err := from.Call(t.Context(), address, nil); err == nil || !strings.Contains(err.Error(), "answers no calls") {
		t.Fatalf("got %v", err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true: " + what)
		}
	}
}

// wire forwards connections to a rank, and can be made to lose or change their bytes.
type wire struct {
	address      string
	mute, garble atomic.Bool
	sawSecret    atomic.Bool
}

const secret = "a secret for the tests"

func newWire(t *testing.T, to string) *wire {
	l := listen(t)
	w := &wire{address: l.Addr().String()}
	var running sync.WaitGroup
	t.Cleanup(func() { _ = l.Close(); running.Wait() })
	pass := func(dst, src net.Conn) {
		defer context.AfterFunc(t.Context(), func() { _ = src.Close() })()
		for b := make([]byte, 1<<20); ; {
			n, err := src.Read(b)
			if err != nil {
				_ = dst.Close()
				return
			}
			if bytes.Contains(b[:n], []byte(secret)) {
				w.sawSecret.Store(true)
			}
			if at := bytes.Index(b[:n], []byte("fragile")); at >= 0 && w.garble.Load() {
				b[at] ^= 1
			}
			if !w.mute.Load() {
				_, _ = dst.Write(b[:n])
			}
		}
	}
	running.Go(func() {
		for in, err := l.Accept(); err == nil; in, err = l.Accept() {
			if out, err := new(net.Dialer).DialContext(t.Context(), "tcp", to); err == nil {
				running.Go(func() { pass(out, in) })
				running.Go(func() { pass(in, out) })
			}
		}
	})
	return w
}

// shuffleAll has every rank send each partition so many chunks, and checks what comes out.
func shuffleAll(t *testing.T, id uint64, chunks int, sizes []int64, ranks ...rank) {
	attempts, partitions := openAll(t, id, ranks...), 2*len(ranks)
	var shuffles []*shuffle.Shuffle
	for i, r := range ranks {
		s, err := shuffle.New(r.tiers, shuffle.Options{Partitions: partitions, Communicator: attempts[i], Channel: 1})
		ok(t, err)
		defer attempts[i].Close()
		defer s.Close()
		shuffles = append(shuffles, s)
	}
	for seed := range chunks * partitions * len(ranks) {
		from := seed / partitions % len(ranks)
		m := ranks[from].message(t, seed, seed%3 > 0, sizes...)
		ok(t, shuffles[from].Insert(seed%partitions, shuffle.Chunk{Header: []byte{byte(seed)}, Buffers: m.Buffers}))
	}
	for _, s := range shuffles {
		ok(t, s.Finish(t.Context()))
	}
	for p := range partitions {
		r := ranks[p%len(ranks)]
		pieces, err := shuffles[p%len(ranks)].Extract(t.Context(), p)
		if ok(t, err); len(pieces) != chunks*len(ranks) {
			t.Errorf("partition %d has %d pieces", p, len(pieces))
		}
		ok(t, shuffle.Drain(t.Context(), pieces, r.tiers.Top().Pool().Tier(), func(c shuffle.Chunk) error {
			return r.check(int(c.Header[0]), c.Buffers, sizes...)
		}))
	}
	for _, s := range shuffles {
		ok(t, s.Wait(t.Context()))
	}
}
