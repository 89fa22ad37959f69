package transport

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/shuffle"
)

func TestMessagesArriveWholeAndInOrder(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{})
	first, second := openAll(t, 1, a, b), openAll(t, 2, a, b)
	shapes := [][]int64{nil, {0}, {1, 0, 70}, {frameBytes - 99}, {frameBytes, 3, 2*frameBytes + 1}, {5, 0}}
	for seed, sizes := range shapes {
		ok(t, first[0].Send(t.Context(), 1, 7, a.message(t, seed, true, sizes...)), first[0].Send(t.Context(), 1, 8, a.message(t, 0, true, 9)))
		ok(t, second[0].Send(t.Context(), 1, 7, a.message(t, 50+seed, false, sizes...)), second[1].Send(t.Context(), 1, 9, b.message(t, 9, true, 9)))
	}
	first[1].Discard(8)
	for seed, sizes := range shapes {
		b.expect(t, second[1], 7, 50+seed, sizes...)
		b.expect(t, first[1], 7, seed, sizes...)
		b.expect(t, second[1], 9, 9, 9)
	}
	long := noise(1, 2*frameBytes+5)
	ok(t, first[1].Send(t.Context(), 0, 1, shuffle.Message{Header: long}))
	if from, m, err := first[0].Receive(t.Context(), 1); from != 1 || !bytes.Equal(m.Header, long) {
		t.Errorf("a long header came changed from rank %d, with error %v", from, err)
	}
	wantText(t, first[0].Send(t.Context(), 2, 1, a.message(t, 0, true, 9)), "no rank 2")
}

func TestAShuffleSpillsRatherThanWait(t *testing.T) {
	ranks := make([]rank, 3)
	for i := range ranks {
		ranks[i] = newRank(t, Options{Tiers: newTiers(t, 2<<20, nil)})
	}
	if shuffleAll(t, 1, 8, []int64{100_000, 7}, ranks...); ranks[0].tiers.Traffic().ToDisk.Bytes == 0 {
		t.Error("nothing spilled")
	}
}

func TestAFullPoolReceivesOntoTheDisk(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{Tiers: newTiers(t, 12<<20, nil)})
	attempts := openAll(t, 1, a, b)
	ballast, err := b.tiers.Host().Reserve("ballast").Alloc(12<<20 - 4096)
	ok(t, err, attempts[0].Send(t.Context(), 1, 1, a.message(t, 1, true, 5<<20, 0, 11)))
	if flush(t, a, b.address); b.tiers.Disk().InUse() < 5<<20 {
		t.Error("the message is not on the disk")
	}
	ballast.Release()
	b.expect(t, attempts[1], 1, 1, 5<<20, 0, 11)
}

func TestEarlyMessagesWaitAndStaleOnesAreShutOut(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{})
	sender := a.open(t, 1, addressesOf(a, b), 0)
	ok(t, sender.Send(t.Context(), 1, 1, a.message(t, 1, true, 1000)))
	if flush(t, a, b.address); b.tiers.Host().Usage()[reservation] < 1000 {
		t.Error("the message is not charged to the pool")
	}
	receiver := b.open(t, 1, addressesOf(a, b), 1)
	b.expect(t, receiver, 1, 1, 1000)
	receiver.Close()
	ok(t, sender.Send(t.Context(), 1, 1, a.message(t, 1, true, 1000)))
	if flush(t, a, b.address); b.tiers.Host().InUse() != 0 {
		t.Error("a stale message was kept")
	}
	_, err := b.Open(1, addressesOf(a, b), 1)
	wantText(t, err, "opened before")

	b.mu.Lock()
	b.early = earlyBytes
	b.mu.Unlock()
	flood := a.open(t, 2, addressesOf(a, b), 0)
	ok(t, flood.Send(t.Context(), 1, 1, shuffle.Message{}))
	<-flood.Failed()
	wantText(t, flood.Err(), "too many messages")
}

func wantLost(t *testing.T, a *Attempt, rank int, why string) {
	t.Helper()
	_, _, err := a.Receive(t.Context(), 99)
	if l, is := errors.AsType[*LostError](err); !is || l.Rank != rank || fault.KindOf(err) != fault.Transient {
		t.Fatalf("rank %d got %v; want the loss of rank %d", a.Rank(), err, rank)
	}
	wantText(t, err, why)
}

func TestALostRankIsNamed(t *testing.T) {
	a, b, c := newRank(t, Options{}), newRank(t, Options{}), newRank(t, Options{})
	// c opens nothing. Only its server is stopped, so it would live to blame the others for their links.
	attempts, others := []*Attempt{a.open(t, 1, addressesOf(a, b, c), 0), b.open(t, 1, addressesOf(a, b, c), 1)}, openAll(t, 2, a, b)
	flush(t, a, c.address) // a server that has yet to start would close its listener some time after Stop
	c.servers[0].Stop()
	wantLost(t, attempts[0], 2, "lost rank 2 at "+c.address)
	wantLost(t, attempts[1], 2, "lost rank 2")
	ok(t, others[0].Send(t.Context(), 1, 1, a.message(t, 1, true, 10)))
	b.expect(t, others[1], 1, 1, 10)
	<-attempts[0].links[2].ctx.Done() // a may have heard of the loss from b, and would use this link again
	wantLost(t, a.open(t, 3, addressesOf(a, c), 0), 1, "refused")
}

func TestOneSilentLinkFailsEveryRank(t *testing.T) {
	quick := Options{Silence: 500 * time.Millisecond}
	a, b, c := newRank(t, quick), newRank(t, quick), newRank(t, quick)
	w, addresses := newWire(t, b.address), addressesOf(a, b, c)
	attempts := []*Attempt{a.open(t, 1, []string{a.address, w.address, c.address}, 0), b.open(t, 1, addresses, 1), c.open(t, 1, addresses, 2)}
	time.Sleep(2 * quick.Silence) // heartbeats keep idle links alive
	ok(t, attempts[0].Err(), attempts[1].Err(), attempts[2].Err())
	w.mute.Store(true)
	wantLost(t, attempts[0], 1, "silent")
	for _, attempt := range attempts[1:] {
		<-attempt.Failed()
		wantText(t, attempt.Err(), "lost rank")
	}
	if heard, _ := errors.AsType[*LostError](attempts[2].Err()); heard.Witness == nil || *heard.Witness != 1-heard.Rank {
		t.Fatalf("the bystander heard %+v; want one end of the link as the witness of the other's loss", heard)
	} else if passed := attempts[2].obituary(heard); passed.rank != *heard.Witness {
		t.Fatalf("the bystander passes the news on as rank %d's; want the witness's, %d", passed.rank, *heard.Witness)
	}
	w.mute.Store(false)
	eventually(t, "the link is dialled again", func() bool {
		_, err := a.Call(t.Context(), w.address, nil)
		return fault.KindOf(err) == fault.Unsupported
	})
}

func TestADamagedFrameIsAnError(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{})
	w := newWire(t, b.address)
	w.garble.Store(true)
	sender, receiver := a.open(t, 1, []string{a.address, w.address}, 0), b.open(t, 1, addressesOf(a, b), 1)
	ok(t, sender.Send(t.Context(), 1, 99, shuffle.Message{Header: []byte("fragile")}))
	wantLost(t, receiver, 0, "wrong checksum")
	wantLost(t, sender, 1, "wrong checksum")
}

func TestARankThatHasFinishedMayExit(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{})
	attempts := openAll(t, 1, a, b)
	flush(t, b, a.address) // a rank finishes only after it has heard from the others
	ok(t, attempts[0].Send(t.Context(), 1, 1, a.message(t, 1, true, 5<<20)))
	attempts[0].Close()
	a.Close()
	eventually(t, "the links end", func() bool { return len(b.allLinks()) == 0 })
	b.expect(t, attempts[1], 1, 1, 5<<20)
}

func TestAFailureReachesEveryRank(t *testing.T) {
	attempts := openAll(t, 1, newRank(t, Options{}), newRank(t, Options{}), newRank(t, Options{}))
	attempts[1].Fail(fault.New(fault.Resource, "no room"))
	for _, i := range []int{0, 2} {
		if <-attempts[i].Failed(); attempts[i].Err().Error() != "rank 1: no room" || fault.KindOf(attempts[i].Err()) != fault.Resource {
			t.Errorf("rank %d got %v", i, attempts[i].Err())
		}
	}
}

func echo(_ context.Context, request []byte) ([]byte, error) { return request, nil }

func TestCalls(t *testing.T) {
	started, ended := make(chan bool), make(chan bool)
	a, b := newRank(t, Options{}), newRank(t, Options{Answer: func(ctx context.Context, request []byte) ([]byte, error) {
		switch string(request) {
		case "fail":
			return nil, fault.New(fault.Query, "as asked")
		case "wait":
			close(started)
			<-ctx.Done()
			close(ended)
		}
		return request, nil
	}})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-started; cancel() }()
	if _, err := a.Call(ctx, b.address, []byte("wait")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-ended
	long := noise(1, 5<<20)
	if got, err := a.Call(t.Context(), b.address, long); !bytes.Equal(got, long) {
		t.Errorf("the reply changed, with error %v", err)
	}
	if _, err := a.Call(t.Context(), b.address, []byte("fail")); fault.KindOf(err) != fault.Query || err.Error() != "as asked" {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	from, to := newRank(b, Options{}), newRank(b, Options{Answer: echo})
	for b.Loop() {
		_, err := from.Call(b.Context(), to.address, nil)
		ok(b, err)
	}
}

func BenchmarkLargeMessages(b *testing.B) {
	from, to := newRank(b, Options{}), newRank(b, Options{})
	attempts, m := openAll(b, 1, from, to), from.message(b, 1, true, 16<<20)
	defer m.Buffers[0].Release()
	b.SetBytes(16 << 20)
	for b.Loop() {
		m.Buffers[0].Retain()
		ok(b, attempts[0].Send(b.Context(), 1, 1, m))
		_, got, err := attempts[1].Receive(b.Context(), 1)
		ok(b, err)
		got.Buffers[0].Release()
	}
}
