package transport

import (
	"testing"
	"time"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/memory"
)

// slowToUnmap lets an owner that does not wait for it free the slab first.
type slowToUnmap struct{ *emulator.Driver }

func (d slowToUnmap) Unimport(addr uintptr) {
	time.Sleep(10 * time.Millisecond)
	d.Driver.Unimport(addr)
}

// newCardRank fails the test if the emulator saw a slab freed while it was mapped.
func newCardRank(t *testing.T, e emulator.Options, o gpu.Options) (rank, *emulator.Driver) {
	driver, err := emulator.Open(e)
	if err != nil {
		t.Skip(err)
	}
	o.Driver = slowToUnmap{driver}
	card, err := gpu.Open(o)
	ok(t, err)
	t.Cleanup(func() {
		if ok(t, card.Close()); driver.Allocated() != 0 || driver.Imported() != 0 {
			t.Errorf("%d bytes and %d mappings were left", driver.Allocated(), driver.Imported())
		}
		ok(t, driver.Close())
	})
	return newRank(t, Options{Card: card}), driver
}

func TestPeersCopyFromCardToCardOrElseThroughTheHost(t *testing.T) {
	for _, allocator := range []gpu.Allocator{gpu.Arena, gpu.Singly} {
		for _, isolated := range []bool{false, true} {
			o := gpu.Options{Limit: 32 << 20, Allocator: allocator}
			a, _ := newCardRank(t, emulator.Options{}, o)
			b, _ := newCardRank(t, emulator.Options{Isolated: isolated}, o)
			shuffleAll(t, 1, 4, []int64{50_000, 33}, a, b)
			for _, r := range []rank{a, b} {
				if through := r.tiers.Traffic().ToDevice.Bytes; through != map[bool]int64{true: 8 * 50_033}[isolated] {
					t.Errorf("%d bytes came through the host, with allocator %s and isolated %t", through, allocator, isolated)
				}
			}
		}
	}
}

func TestAShortCardReceivesIntoTheHost(t *testing.T) {
	a, _ := newCardRank(t, emulator.Options{}, gpu.Options{Limit: 32 << 20, Allocator: gpu.Arena})
	b, _ := newCardRank(t, emulator.Options{}, gpu.Options{Limit: 4 << 20, Allocator: gpu.Arena})
	ballast, err := b.tiers.Top().Pool().Reserve("ballast").Alloc(3 << 20)
	ok(t, err)
	defer ballast.Release()
	shuffleAll(t, 1, 4, []int64{50_000, 33}, a, b)
	if got := b.tiers.Traffic(); got.Diverted != 8*50_033 || got.Evicted != 0 || got.ToHost.Bytes != got.Diverted {
		t.Errorf("got %+v", got)
	}
}

func TestABufferIsHeldUntilItIsReturnedAndItsSlabUntilUnmapped(t *testing.T) {
	a, lender := newCardRank(t, emulator.Options{}, gpu.Options{})
	b, borrower := newCardRank(t, emulator.Options{}, gpu.Options{})
	attempts := openAll(t, 1, a, b)
	ok(t, attempts[0].Send(t.Context(), 1, 1, a.message(t, 1, true, 1000, 10)))
	_, m, err := attempts[1].Receive(t.Context(), 1)
	if ok(t, err); m.Buffers[0].Tier() != memory.Device || borrower.Imported() != 1 || a.tiers.Top().Pool().InUse() == 0 {
		t.Error("the buffers are not on loan")
	}
	ok(t, b.check(1, m.Buffers, 1000, 10))
	eventually(t, "the slab is unmapped and freed", func() bool { return lender.Allocated() == 0 && borrower.Imported() == 0 })
}

func TestLoansComeBackFromALostPeer(t *testing.T) {
	o := gpu.Options{Limit: 1 << 20, Allocator: gpu.Arena}
	a, _ := newCardRank(t, emulator.Options{}, o)
	b, borrower := newCardRank(t, emulator.Options{}, o)
	attempts := openAll(t, 1, a, b)
	ok(t, attempts[0].Send(t.Context(), 1, 1, a.message(t, 1, false, 1000, 10)))
	_, m, err := attempts[1].Receive(t.Context(), 1)
	ok(t, err)
	b.servers[0].Stop()
	wantLost(t, attempts[0], 1, "lost rank 1")
	if attempts[0].Close(); a.tiers.Top().Pool().InUse() != 0 {
		t.Error("the loan was not taken back")
	}
	ok(t, b.check(1, m.Buffers, 1000, 10)) // the mapping outlives the link
	eventually(t, "the slab is unmapped", func() bool { return borrower.Imported() == 0 })
}
