package transport

import (
	"context"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// FuzzFrames gives a link two frames whose checksums are right, as a faulty peer would send them.
func FuzzFrames(f *testing.F) {
	body := func(frame outFrame) []byte { return (*frame.bytes)[kindAt:] }
	f.Add(body(wordFrame(carried, 1, 1, 7, 2, 2, 3, 1).text([]byte("hh1"))), body(wordFrame(more).text([]byte("112"))))
	f.Add(body(wordFrame(offered, 1, 4096).text(make([]byte, 64))), body(wordFrame(lent, 1, 1, 7, 0, 1, 8, 1, 0, 1, 0)))
	f.Add(body(wordFrame(joined, 1, 1, 0, 0, 0)), body(wordFrame(aborted, 1, 1, 2, 2, 0).text([]byte("\x01x"))))
	f.Add(body(wordFrame(asked, 0, 0, 1, 0, 0)), body(wordFrame(dropped, 0, 0, 1, 0, 0)))
	f.Add(body(wordFrame(returned, 1, 2)), body(wordFrame(mapped, 1)))
	f.Add(body(wordFrame(carried, 1, 9, 7, 0, 1, 1<<40)), body(wordFrame(carried, 1, 1, 7, 0, 1<<40)))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		host := memory.NewHostPool(1 << 20)
		n := New(Options{Tiers: memory.NewTiers(host, nil, nil), Answer: echo})
		a, err := n.Open(1, []string{"nowhere"}, 0) // a lone rank dials nobody
		ok(t, err)
		l := newLink(n, "")
		for _, frame := range [][]byte{first, second} {
			if _, _, err := unseal(frame); err != nil && fault.KindOf(err) != fault.Corrupt {
				t.Errorf("got %v", err)
			}
			if len(frame) > 0 && err == nil {
				err = l.handle(kind(frame[0]), &fields{rest: frame[1:]})
			}
		}
		if err != nil && err != errFarewell && fault.KindOf(err) != fault.Corrupt { //nolint:errorlint // it is never wrapped
			t.Errorf("got %v", err)
		}
		a.mu.Lock()
		waiting := len(a.box(7).arrivals) > 0
		if a.mu.Unlock(); waiting {
			_, m, _ := a.Receive(context.Background(), 7)
			memory.ReleaseAll(m.Buffers)
		}
		l.bury()
		n.Close()
		ok(t, host.Close())
	})
}
