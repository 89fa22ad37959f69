package cuda

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

const probeSource = `struct Params { unsigned long long *out, tag; };
extern "C" __global__ void probe(const Params p) { *p.out = (unsigned __int128)p.tag * p.tag >> 64; }`

func words(values ...uint64) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }

func probe(t testing.TB, d Driver) Kernel {
	t.Helper()
	m, err := d.Load(t.Context(), probeSource)
	check(t, err)
	return must(m.Kernel("probe"))
}

func TestCardsAreDescribed(t *testing.T) {
	d, _ := openMock(t)
	want := Info{Name: "Mock H100", UUID: "GPU-0b1b2b3b-4b5b-6b7b-8b9b-abbbcbdbebfb", Major: 9, Multiprocessors: 132,
		SharedPerBlock: 232448, TotalMemory: 80 << 30, Bandwidth: 3_352_320_000_000, CacheBytes: 50 << 20}
	if s := must(List()); len(s.Cards) != 2 || s.Cards[1] != want || s.Version.String() != "13.0" || s.Path != must(buildMock()) {
		t.Errorf("List gave %+v", s)
	}
	if want.FreeMemory = 79 << 30; d.Info() != want || must(FreeMemory(0)) != want.FreeMemory {
		t.Errorf("got %+v, want %+v", d.Info(), want)
	}
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	_, err := loadAPI(filepath.Join(t.TempDir(), driverName))
	wantError(t, err, fault.Resource, "NVIDIA driver cannot be loaded", driverName, "install it")
	if !errors.Is(err, ErrNoGPU) {
		t.Errorf("%v is not ErrNoGPU", err)
	}

	state := useMock(t)
	t.Setenv("CUDA_VISIBLE_DEVICES", "7")
	t.Setenv("GQE_NVRTC", t.TempDir())
	for text, s := range map[string]mockState{
		"supports only CUDA 11.8":           {version: 11080, cards: 1},
		`CUDA_VISIBLE_DEVICES is "7"`:       {version: 13000},
		"stubs folder":                      {failAt: 1, code: errStubLibrary},
		"cuInit failed with error 803":      {version: 13000, failAt: 2, code: errDriverMismatch},
		"no GPU 1: the driver shows 1,":     {version: 13000, cards: 1},
		"capability 6.1, and gqe needs 7.0": {version: 12040, cards: 2, older: 3, minor: 1},
		"nvidia-cuda-nvrtc-cu12":            {version: 12040, cards: 2},
	} {
		*state = s
		_, err := Open(1)
		wantError(t, err, fault.Resource, text)
		if noCard := s.cards == 0 && s.failAt == 0; errors.Is(err, ErrNoGPU) != noCard {
			t.Errorf("%v: is ErrNoGPU should be %v", err, noCard)
		}
	}
}

func TestEachDriverCallFailsInTurn(t *testing.T) {
	state := useMock(t)
	useNVRTC(t)
	session := func() error {
		d, err := Open(0)
		if err != nil {
			wantError(t, err, fault.Resource, "cannot use the GPU")
			return err
		}
		work := func() error {
			m, err := d.Load(t.Context(), probeSource)
			if err != nil {
				return err
			}
			k, err := m.Kernel("probe")
			if err != nil {
				return err
			}
			data := make([]byte, smallWrite+1)
			addr, err := d.Allocate(int64(len(data)))
			if err != nil {
				return err
			}
			_, err = d.Occupancy(k, 32, 100<<10)
			err = errors.Join(err, d.Write(addr, data), d.Write(addr, data[:1]), d.Fill(addr, 1, 1), d.Copy(addr, addr+1, 1),
				d.Launch(k, 1, 32, 0, words(uint64(addr), 0)), d.Interrupt(addr, 1), d.Read(data, addr))
			failAt := state.failAt
			state.failAt = 0 // Free has no way to report
			d.Free(addr, int64(len(data)))
			state.failAt = failAt
			state.calls -= 2
			return err
		}
		return errors.Join(work(), d.Close())
	}
	check(t, session())
	for n := range state.calls {
		state.calls, state.failAt, state.code = 0, n+1, 1
		if err := session(); fault.KindOf(err) == 0 || state.live != 0 {
			t.Fatalf("with call %d failing: error %v, and %d objects left", n+1, err, state.live)
		}
	}
}

func TestConcurrentTransfersKeepTheirBytes(t *testing.T) {
	d, _ := openMock(t)
	const writers, size = 16, 3*stageBytes + 12345 // more than the stages hold at once
	base := allocate(t, d, writers*size)
	want := make([]byte, writers*size)
	check(t, parallel.For(t.Context(), writers, writers, func(_, task int) error {
		random := rand.NewChaCha8([32]byte{byte(task)})
		mine, piece := want[task*size:][:size], make([]byte, size)
		for round := range 20 { // enough small writes to go round the ring
			n := size
			if round > 0 {
				n = 1 + int(random.Uint64()%(smallWrite+100))
			}
			at := int(random.Uint64() % uint64(size-n+1))
			must(random.Read(piece[:n]))
			copy(mine[at:], piece[:n])
			if err := d.Write(base+uintptr(task*size+at), piece[:n]); err != nil {
				return err
			}
		}
		if task%4 == 0 {
			if err := d.Read(piece, base+uintptr(task*size)); err != nil || !bytes.Equal(piece, mine) {
				return errors.Join(err, errors.New("a read among writes gave the wrong bytes"))
			}
		}
		return nil
	}))
	got := make([]byte, len(want))
	check(t, d.Read(got, base))
	if !bytes.Equal(got, want) {
		t.Error("the card holds the wrong bytes")
	}
}

func TestWorkKeepsItsOrderAndInterruptJumpsTheQueue(t *testing.T) {
	d, _ := openMock(t)
	addr := allocate(t, d, 12)
	check(t, errors.Join(d.Fill(addr, 7, 4), d.Write(addr+1, []byte{1, 2}), d.Copy(addr+4, addr, 4), d.Write(addr, []byte{9}),
		d.Write(0, nil), d.Fill(0, 0, 0), d.Copy(0, 0, 0), d.Interrupt(addr+8, 0x0605)))
	if got := **(**[12]byte)(unsafe.Pointer(&addr)); got != [12]byte{8: 5, 9: 6} {
		t.Errorf("before anything waited, the card held %v", got)
	}
	got := make([]byte, 12)
	check(t, d.Read(got, addr))
	if want := []byte{9, 1, 2, 7, 7, 1, 2, 7, 5, 6, 0, 0}; !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLaunch(t *testing.T) {
	d, state := openMock(t)
	k, out := probe(t, d), allocate(t, d, 32)
	const most = 232448 - 1024
	for _, shared := range []int{0, 47 << 10, 47<<10 + 1, most} {
		params, got := words(uint64(out), 1<<40), make([]byte, 32)
		check(t, d.Launch(k, 1000, 256, shared, params))
		clear(params)
		check(t, d.Read(got, out))
		if want := words(1000, 256, uint64(shared), 1<<40); !bytes.Equal(got, want) {
			t.Errorf("the kernel saw %x, want %x", got, want)
		}
	}
	check(t, d.Launch(k, 0, 256, 0, nil))
	wantError(t, d.Launch(k, 1, 256, most+1, nil), fault.Internal, "cannot launch probe")
	wantError(t, d.Launch(k, 1, 257, 0, nil), fault.Internal, "cannot launch probe")
	wantError(t, d.Launch(nil, 1, 1, 0, nil), fault.Internal, "not loaded by this driver")
	if state.loads != 1 {
		t.Errorf("%d cubins were loaded", state.loads)
	}
}

func TestOccupancyOptsInAndIsCached(t *testing.T) {
	d, state := openMock(t)
	k := probe(t, d)
	for range 2 {
		got := []int{must(d.Occupancy(k, 128, 0)), must(d.Occupancy(k, 128, 100<<10)), must(d.Occupancy(k, 128, 300<<10))}
		if want := []int{16, 2, 0}; !slices.Equal(got, want) || state.occupancyQueries != 2 {
			t.Errorf("got %v after %d queries; want %v after 2", got, state.occupancyQueries, want)
		}
	}
}

func TestLoadHappensOnce(t *testing.T) {
	d, state := openMock(t)
	check(t, parallel.For(t.Context(), 8, 8, func(_, _ int) error {
		_, err := d.Load(t.Context(), probeSource)
		return err
	}))
	k, calls := probe(t, d), state.calls
	if probe(t, d) != k || state.loads != 1 || state.calls != calls {
		t.Errorf("%d loads, and %d driver calls for a cached kernel", state.loads, state.calls-calls)
	}
	_, err := must(d.Load(t.Context(), probeSource)).Kernel("absent")
	wantError(t, err, fault.Internal, `"absent"`)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.Load(ctx, probeSource+" "); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Load gave %v", err)
	}
}

func TestAKernelThatFoundNoRoomLoadsLater(t *testing.T) {
	d, state := openMock(t)
	m := must(d.Load(t.Context(), probeSource))
	state.failAt, state.code = state.calls+2, errOutOfMemory // the first sets the context
	_, err := m.Kernel("probe")
	if wantError(t, err, fault.Resource, "cuModuleGetFunction", "--gpu-memory"); !errors.Is(err, ErrCrowded) {
		t.Errorf("%v is not ErrCrowded", err)
	}
	check(t, d.Launch(probe(t, d), 1, 1, 0, words(uint64(allocate(t, d, 32)), 0)))
}

func TestCardUnknownToNVRTCGetsPTX(t *testing.T) {
	state := useMock(t)
	state.minor, state.version = 9, int64(useNVRTC(t).Version)
	d := must(Open(0))
	probe(t, d)
	check(t, d.Close())
	if state.ptxLoads != 1 {
		t.Errorf("%d PTX modules were loaded", state.ptxLoads)
	}
}

func TestErrorsOfRunningWork(t *testing.T) {
	useMock(t)
	useNVRTC(t)
	d := must(Open(0))
	_, err := d.Allocate(1 << 40)
	wantError(t, err, fault.Resource, "1TiB", "--gpu-memory")
	if !errors.Is(err, memory.ErrNoRoom) {
		t.Errorf("%v is not ErrNoRoom", err)
	}
	check(t, d.Launch(probe(t, d), 1, 1, 0, words(0, 0)))
	wantError(t, d.Read(nil, 0), fault.Internal, "CUDA_ERROR_ILLEGAL_ADDRESS", "as the mock says")
	wantError(t, d.Close(), fault.Internal, "CUDA_ERROR_ILLEGAL_ADDRESS")
	wantError(t, d.Synchronize(), fault.Internal, "after it was closed")
	check(t, d.Close())
}

// The codes are those that cuda.h puts down to the machine.
func TestAFaultOfTheMachineIsNotCalledABug(t *testing.T) {
	d, state := openMock(t)
	for code, next := range map[int64]string{
		36: "upgrade", 102: "licence", 214: "ECC", 220: "nvlink", 223: "CUDA_DISABLE_PTX_JIT", 226: "Xid", 805: "MPS", 807: "MPS", 810: "MPS",
	} {
		state.failAt, state.code = state.calls+1, code
		wantError(t, d.Fill(1, 0, 1), fault.Resource, next)
	}
}

// BenchmarkLaunchAndRead measures what the binding adds to the driver's own time.
func BenchmarkLaunchAndRead(b *testing.B) {
	d, _ := openMock(b)
	k, out := probe(b, d), allocate(b, d, 32)
	params, got := words(uint64(out), 0), make([]byte, 32)
	for b.Loop() {
		if err := errors.Join(d.Launch(k, 1, 1, 0, params), d.Read(got, out)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCallOverhead is what this package adds to a small write, a launch and a small read.
func BenchmarkCallOverhead(b *testing.B) {
	d, _ := openMock(b)
	k, out := must(must(d.Load(b.Context(), probeSource)).Kernel("probe")), allocate(b, d, 32)
	params, word := binary.LittleEndian.AppendUint64(nil, uint64(out)), make([]byte, 8)
	for b.Loop() {
		check(b, errors.Join(d.Write(out, word), d.Launch(k, 1, 32, 0, params), d.Read(word, out)))
	}
}
