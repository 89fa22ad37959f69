package cuda_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/memory"
)

// These tests hold the emulator, and the real card if there is one, to the same contract.

const contractSource = `typedef unsigned long long u64;
struct Params { u64* out; u64 n; };
extern __shared__ u64 dynamic_shared[];

extern "C" __global__ void sum_shared(const Params p) {
  for (u64 i = threadIdx.x; i < p.n; i += blockDim.x) dynamic_shared[i] = i;
  __syncthreads();
  for (u64 i = threadIdx.x; i < p.n; i += blockDim.x) atomicAdd(p.out, dynamic_shared[p.n - 1 - i]);
}

extern "C" __global__ void wait_for_word(const Params p) {
  for (u64 i = 0; i < p.n && !*(volatile unsigned*)p.out; i++) __nanosleep(1000);
  p.out[1] = *(volatile unsigned*)p.out;
}
`

func ok(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func realCard(t testing.TB) cuda.Driver {
	d, err := cuda.Open(0)
	if errors.Is(err, cuda.ErrNoGPU) {
		t.Skip(err)
	}
	ok(t, err)
	t.Cleanup(func() { ok(t, d.Close()) })
	return d
}

func onEachDriver(t *testing.T, test func(t *testing.T, d cuda.Driver)) {
	t.Run("card", func(t *testing.T) { test(t, realCard(t)) })
	t.Run("emulator", func(t *testing.T) { test(t, emulator.ForTest(t)) })
}

func zeros(t testing.TB, d cuda.Driver, size int64) uintptr {
	addr, err := d.Allocate(size)
	ok(t, err)
	t.Cleanup(func() { d.Free(addr, size) })
	ok(t, d.Fill(addr, 0, size))
	return addr
}

func kernel(t testing.TB, d cuda.Driver, name string) cuda.Kernel {
	m, err := d.Load(t.Context(), contractSource)
	ok(t, err)
	k, err := m.Kernel(name)
	ok(t, err)
	return k
}

func words(values ...uint64) []byte { return memory.AsBytes(values) }

func TestContractBytesSurviveTheRoundTrip(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		var writers sync.WaitGroup
		for i, size := range []int64{1, 4099, 32<<10 + 1, 1 << 20, 5<<20 + 3} {
			first, second := zeros(t, d, size), zeros(t, d, size)
			writers.Go(func() {
				want, got := make([]byte, size), make([]byte, size)
				_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(want) // it never fails
				err := errors.Join(d.Write(first, want), d.Copy(second, first, size), d.Fill(second, 7, size/2), d.Read(got, second))
				copy(want, bytes.Repeat([]byte{7}, int(size/2)))
				if err != nil || !bytes.Equal(got, want) {
					t.Errorf("%d bytes came back changed, with error %v", size, err)
				}
			})
		}
		writers.Wait()
	})
}

func TestContractABlockMayUseAllSharedMemory(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		k, out, shared := kernel(t, d, "sum_shared"), zeros(t, d, 8), int(d.Info().SharedPerBlock)
		for size, want := range map[int]int{shared: 1, shared + 8: 0} {
			if blocks, err := d.Occupancy(k, 128, size); blocks != want || err != nil {
				t.Errorf("%d blocks of %d bytes fit, with error %v; want %d", blocks, size, err, want)
			}
		}
		n, got := uint64(shared/8), words(0)
		ok(t, d.Launch(k, 3, 128, shared, words(uint64(out), n)), d.Read(got, out))
		if want := words(3 * n * (n - 1) / 2); !bytes.Equal(got, want) {
			t.Errorf("got %x, want %x", got, want)
		}
	})
}

func TestContractInterruptReachesARunningKernel(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		k, out, got := kernel(t, d, "wait_for_word"), zeros(t, d, 16), words(0, 0)
		polls := uint64(10_000_000) // some seconds, so that a lost interrupt does not hang the card
		if d.Info().Emulated {
			polls = 1 << 40
		}
		ok(t, d.Synchronize(), d.Launch(k, 1, 1, 0, words(uint64(out), polls)))
		read := make(chan error)
		go func() { read <- d.Read(got, out) }()
		time.Sleep(10 * time.Millisecond) // the harder case is a Read that is already waiting
		ok(t, d.Interrupt(out, 5), <-read)
		if !bytes.Equal(got, words(5, 5)) {
			t.Errorf("got %x", got)
		}
	})
}

func TestContractAFullCardIsNoRoom(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		if _, err := d.Allocate(2 * d.Info().TotalMemory); !errors.Is(err, memory.ErrNoRoom) {
			t.Errorf("got %v", err)
		}
		ok(t, d.Synchronize())
	})
}

// BenchmarkCardRoundTrip is the fixed cost of a pipeline: a small write, a launch and a small read.
func BenchmarkCardRoundTrip(b *testing.B) {
	d := realCard(b)
	k, out, word := kernel(b, d, "sum_shared"), zeros(b, d, 8), words(0)
	for b.Loop() {
		ok(b, d.Write(out, word), d.Launch(k, 1, 32, 0, words(uint64(out), 0)), d.Read(word, out))
	}
}

// BenchmarkCardWrite is the loader's path: large writes from every core.
func BenchmarkCardWrite(b *testing.B) {
	const size = 32 << 20
	d, writers := realCard(b), runtime.GOMAXPROCS(0)
	base, data := zeros(b, d, int64(writers)*size), bytes.Repeat([]byte{1}, writers*size)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		var writing sync.WaitGroup
		errs := make([]error, writers)
		for i := range writers {
			writing.Go(func() { errs[i] = d.Write(base+uintptr(i*size), data[i*size:][:size]) })
		}
		writing.Wait()
		ok(b, append(errs, d.Synchronize())...)
	}
}

func TestContractTransfersFollowEarlierWork(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		const size, cut = 3<<20 + 5, 4099
		for _, pinner := range []memory.Pinner{nil, d} {
			pool, card := memory.NewHostArena(8<<20, pinner), zeros(t, d, size)
			buffers, err := pool.Reserve("test").AllocGroup([]int64{size, size})
			ok(t, err)
			want, got := buffers[0].Bytes(), buffers[1].Bytes()
			_, _ = rand.NewChaCha8([32]byte{}).Read(want) // it never fails
			spans := func(host []byte) []cuda.Span {
				return []cuda.Span{{Card: card + cut, Host: host[cut:]}, {Card: card}, {Card: card, Host: host[:cut]}}
			}
			ok(t, d.Fill(card, 1, size), d.Transfer(true, spans(want)), d.Fill(card, 7, size/2), d.Transfer(false, spans(got)))
			if copy(want, bytes.Repeat([]byte{7}, size/2)); !bytes.Equal(got, want) {
				t.Errorf("the bytes came back changed; pinned: %t", pinner != nil)
			}
			// The pool would not say if pinning failed. Memory can be pinned again only if it was unpinned.
			for i := 0; pinner == nil && i < 2; i++ {
				ok(t, d.Pin(buffers[0].Addr(), 1<<20))
				d.Unpin(buffers[0].Addr())
			}
			memory.ReleaseAll(buffers)
			ok(t, pool.Close())
		}
	})
}

func TestContractAnIntakeFollowsEarlierWork(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		const senders, turns, size = 3, 5, 70_001
		want := make([]byte, senders*turns*size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want) // it never fails
		pool, card := memory.NewHostArena(1<<20, d), zeros(t, d, senders*turns*size)
		stages, err := pool.Reserve("test").Alloc(2 * senders * size)
		ok(t, err, d.Fill(card, 1, int64(len(want))))
		intake, err := d.Intake(senders)
		ok(t, err)
		for i := range senders * turns {
			stage := stages.Bytes()[i%(2*senders)*size:][:size]
			copy(stage, want[i*size:])
			ok(t, intake.Send(i%senders, cuda.Span{Card: card + uintptr(i*size), Host: stage}))
		}
		got := make([]byte, len(want))
		if ok(t, intake.Close(), d.Read(got, card)); !bytes.Equal(got, want) {
			t.Error("the bytes came back changed")
		}
		stages.Release()
		ok(t, pool.Close())
	})
}

func TestContractAHandleIsOnlyForOtherProcesses(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d cuda.Driver) {
		slab := zeros(t, d, 4<<20)
		handle, err := d.Export(slab)
		other, otherErr := d.Export(zeros(t, d, 4<<20))
		if ok(t, err, otherErr); handle == other {
			t.Error("two allocations have one handle")
		}
		// Refusing a handle must leave the card usable, since the transport then goes through the host.
		if _, err := d.Import(handle); err == nil {
			t.Error("a process mapped its own allocation")
		}
		ok(t, d.Fill(slab, 1, 8), d.Synchronize())
	})
}
