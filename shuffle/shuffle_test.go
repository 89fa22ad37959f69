package shuffle_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// Each test runs in a synctest bubble, where a hang or a goroutine left behind fails at once.

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type rank struct {
	*shuffle.Shuffle
	tiers *memory.Tiers
}

func start(t *testing.T, communicators []shuffle.Communicator, o shuffle.Options, host, disk int64) (ranks []rank) {
	var all []*memory.Tiers
	t.Cleanup(func() {
		for _, r := range ranks {
			r.Close()
		}
		for _, tiers := range all {
			tiers.Settle()
			if err := tiers.Host().Close(); err != nil || tiers.Disk().InUse() != 0 {
				t.Errorf("%d bytes are left on the disk; closing the pool: %v", tiers.Disk().InUse(), err)
			}
		}
	})
	for _, o.Communicator = range communicators {
		file, err := memory.NewSpillFile(t.TempDir(), disk)
		must(t, err)
		tiers := memory.NewTiers(memory.NewHostArena(host, nil), nil, file)
		s, err := shuffle.New(tiers, o)
		must(t, err)
		ranks, all = append(ranks, rank{s, tiers}), append(all, tiers)
	}
	return ranks
}

func payload(label string, size int) []byte { return bytes.Repeat([]byte(label), size)[:size] }

func (r rank) insert(partition int, label string, size int) error {
	b, err := memory.Upload(r.tiers.Top(), "test", payload(label, size))
	if err != nil {
		return err
	}
	return r.Insert(partition, shuffle.Chunk{Header: []byte(label), Buffers: []*memory.Buffer{b}})
}

// labels extracts a partition, and checks each chunk's bytes.
func (r rank) labels(ctx context.Context, partition int) (all string, err error) {
	pieces, err := r.Extract(ctx, partition)
	if err != nil {
		return "", err
	}
	err = shuffle.Drain(ctx, pieces, memory.Host, func(c shuffle.Chunk) error {
		defer c.Release()
		if all += string(c.Header); !bytes.Equal(c.Buffers[0].Bytes(), payload(string(c.Header), int(c.Buffers[0].Size()))) {
			return fmt.Errorf("chunk %s was changed", c.Header)
		}
		return nil
	})
	return all, err
}

func TestEveryChunkComesOutOnceInOrder(t *testing.T) {
	const largest, window = 12_000, 20_000
	for seed := range uint64(16) {
		synctest.Test(t, func(t *testing.T) {
			ctx, partitions := t.Context(), 1+int(seed*7%11)
			ranks := start(t, shuffle.InProcess(1+int(seed%4)), shuffle.Options{Partitions: partitions, Window: window}, 1<<18, 0)
			got, want := make([]string, partitions), make([][]string, len(ranks))
			var running sync.WaitGroup
			for i, r := range ranks {
				want[i] = make([]string, partitions)
				running.Go(func() {
					random := rand.New(rand.NewPCG(seed, uint64(i)))
					var err error
					for n := 0; n < 80 && err == nil; n++ {
						p, label := random.IntN(1+random.IntN(partitions)), fmt.Sprintf("%d.%d ", i, n) // low partitions are hot
						want[i][p] += label
						err = r.insert(p, label, random.IntN(largest)*min(random.IntN(8), 1))
						for range random.IntN(3) {
							runtime.Gosched()
						}
					}
					if err := errors.Join(err, r.Finish(ctx), r.Wait(ctx)); err != nil {
						t.Errorf("seed %d: %v", seed, err)
						r.Close()
					}
				})
				running.Go(func() {
					p, ok, err := r.Next(ctx)
					for ; ok; p, ok, err = r.Next(ctx) {
						labels, err := r.labels(ctx, p)
						if got[p] += labels; err != nil || !r.Owns(p) {
							t.Errorf("seed %d: partition %d on rank %d: %v", seed, p, i, err)
						}
					}
					if err != nil {
						t.Errorf("seed %d: %v", seed, err)
					}
				})
			}
			running.Wait()
			for p := range got {
				var all string
				for i := range ranks {
					all += want[i][p]
				}
				if got[p] != all {
					t.Errorf("seed %d: partition %d has %s, want %s", seed, p, got[p], all)
				}
			}
			var spilled, unreceived int64
			for _, r := range ranks {
				stats, down := r.Stats(), r.tiers.Traffic().ToDisk.Bytes
				if spilled, unreceived = spilled+down, unreceived+stats.Sent-stats.Received; stats.MostInFlight > window || down > stats.Inserted+stats.Received {
					t.Errorf("seed %d: %d bytes spilled, with %+v", seed, down, stats)
				}
			}
			if spilled == 0 || unreceived != 0 {
				t.Errorf("seed %d: %d bytes spilled, and %d were sent but not received", seed, spilled, unreceived)
			}
		})
	}
}

// deaf receives nothing until it is opened.
type deaf struct {
	shuffle.Communicator
	open chan struct{}
}

func (d deaf) Receive(ctx context.Context, channel uint64) (int, shuffle.Message, error) {
	<-d.open
	return d.Communicator.Receive(ctx, channel)
}

func TestCreditsBoundWhatASlowReceiverIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		communicators, open := shuffle.InProcess(2), make(chan struct{})
		communicators[1] = deaf{communicators[1], open}
		ranks := start(t, communicators, shuffle.Options{Partitions: 2, Window: 3500}, 1<<20, 0)
		for range 20 {
			must(t, ranks[0].insert(1, "x", 1000))
		}
		must(t, ranks[0].insert(1, "y", 9000)) // larger than the window
		synctest.Wait()
		if sent := ranks[0].Stats().Sent; sent != 3000 {
			t.Errorf("%d bytes were sent with no credit returned", sent)
		}
		close(open)
		must(t, ranks[0].Finish(t.Context()), ranks[1].Finish(t.Context()), ranks[0].Wait(t.Context()))
		if got, err := ranks[1].labels(t.Context(), 1); err != nil || got != strings.Repeat("x", 20)+"y" {
			t.Errorf("got %q and %v", got, err)
		}
	})
}

func TestAWholePartitionIsConsumedWhileOthersArrive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, ranks := t.Context(), start(t, shuffle.InProcess(2), shuffle.Options{Partitions: 4}, 1<<20, 0)
		must(t, ranks[1].insert(0, "a", 10), ranks[1].insert(2, "b", 10), ranks[0].Finish(ctx), ranks[1].Finish(ctx, 2))
		for _, want := range []string{"2b", "0ac"} {
			p, _, err := ranks[0].Next(ctx)
			must(t, err)
			if got, err := ranks[0].labels(ctx, p); err != nil || fmt.Sprint(p, got) != want {
				t.Fatalf("got %q in partition %d, and %v; want %s", got, p, err, want)
			}
			if p == 2 {
				must(t, ranks[1].insert(0, "c", 10), ranks[1].Finish(ctx))
			}
		}
		if _, ok, err := ranks[0].Next(ctx); ok || err != nil {
			t.Errorf("after the last partition, got %t and %v", ok, err)
		}
	})
}

func TestARankThatGivesUpFailsTheOthers(t *testing.T) {
	for words, giveUp := range map[string]func([]rank){
		"closed": func(ranks []rank) { ranks[2].Close() },
		"--spill-limit": func(ranks []rank) {
			for range 40 {
				_ = ranks[0].insert(2, "x", 10_000) // fails once rank 2 has
				synctest.Wait()
			}
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			ranks := start(t, shuffle.InProcess(3), shuffle.Options{Partitions: 3}, 1<<17, 1<<16)
			var waiting sync.WaitGroup
			for p, r := range ranks[:2] {
				waiting.Go(func() {
					if _, err := r.Extract(t.Context(), p); !errors.Is(err, shuffle.ErrPeer) || !strings.Contains(err.Error(), words) {
						t.Errorf("rank %d got %v, want %q", p, err, words)
					}
				})
			}
			giveUp(ranks)
			waiting.Wait()
		})
	}
}

func TestMisuseIsRefusedAndCancellationHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, shuffle.InProcess(2), shuffle.Options{Partitions: 2}, 1<<20, 0)[0]
		must(t, r.Finish(t.Context(), 0))
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		_, cancelled := r.Extract(ctx, 0)
		_, foreign := r.Extract(t.Context(), 1)
		_, empty := shuffle.New(r.tiers, shuffle.Options{})
		for words, err := range map[string]error{
			"canceled": cancelled, "belongs to rank 1": foreign, "at least one partition": empty,
			"no partition 2": r.insert(2, "x", 1), "no partition -1": r.Finish(t.Context(), -1), "closed": r.insert(0, "x", 1),
		} {
			if err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("got %v, want %q", err, words)
			}
		}
	})
}

func TestAllGather(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running sync.WaitGroup
		for i, c := range shuffle.InProcess(4) {
			running.Go(func() {
				for channel := range uint64(3) {
					values, err := shuffle.AllGather(t.Context(), c, channel, payload("x", i))
					if got := string(bytes.Join(values, []byte(","))); err != nil || got != ",x,xx,xxx" {
						t.Errorf("rank %d got %q and %v", i, got, err)
					}
				}
				if _, err := shuffle.AllGather(t.Context(), c, 0, nil); err == nil {
					t.Error("a channel was used twice")
				}
			})
		}
		running.Wait()
	})
}
