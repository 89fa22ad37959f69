package emulator

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/internal/codecache"
	"github.com/gqe/gqe/internal/fault"
)

// Options configures Open.
type Options struct {
	// NVRTC also passes every source to the real NVRTC, since g++ accepts much that it refuses. It compiles some
	// all the way to a cubin, and with GQE_FULL=1 all.
	NVRTC bool
	// Memory is the card's size in bytes; 0 means 4 GiB.
	Memory int64
	// Isolated makes a card that has no peer access to any other.
	Isolated bool
}

// Driver is an emulated card with an H100's limits but two multiprocessors, so that grids stay small.
type Driver struct {
	info      cuda.Info
	toolchain *toolchain
	check     func(source string) error // NVRTC's opinion
	modules   codecache.Memo[*module]
	open      context.Context // cancelled by Close, which drops the compilations that have not started
	cancel    context.CancelFunc
	launches  atomic.Int64
	isolated  bool

	stream  sync.Mutex // held by each piece of work in turn; a launch holds it until its kernel ends
	failure error      // guarded by stream; as on a card, all work after a failed kernel fails

	mu          sync.Mutex // guards the rest; taken after stream
	allocations map[uintptr]allocation
	allocated   int64
	imports     []*export
	libraries   []uintptr
}

var _ cuda.Driver = (*Driver)(nil)

var errClosed = fault.New(fault.Internal, "the emulated GPU was used after it was closed")

// Open makes an emulated card. A missing g++ or NVRTC is a fault.Resource error.
func Open(o Options) (*Driver, error) {
	t, err := hostToolchain()
	if err != nil {
		return nil, err
	}
	size := cmp.Or(o.Memory, 4<<30)
	d := &Driver{toolchain: t, isolated: o.Isolated, check: codecache.Dump, allocations: map[uintptr]allocation{}, info: cuda.Info{
		Name: "emulated GPU", UUID: "GPU-00000000-0000-0000-0000-000000000000", Major: h100.Major, Minor: h100.Minor,
		Multiprocessors: 2, SharedPerBlock: sharedPerBlock, TotalMemory: size, FreeMemory: size, Emulated: true,
		Bandwidth: 3352e9, CacheBytes: 50 << 20,
	}}
	if o.NVRTC {
		if d.check, err = nvrtcCheck(); err != nil {
			return nil, err
		}
	}
	d.open, d.cancel = context.WithCancel(context.Background())
	return d, nil
}

// Info implements cuda.Driver.
func (d *Driver) Info() cuda.Info { return d.info }

// Launches counts the kernels launched so far, so that a test can prove that its work ran here.
func (d *Driver) Launches() int64 { return d.launches.Load() }

// fail keeps the first error. The caller holds stream.
func (d *Driver) fail(err error) {
	if d.failure == nil {
		d.failure = err
	}
}

// Load implements cuda.Driver.
func (d *Driver) Load(ctx context.Context, source string) (cuda.Module, error) {
	if d.open.Err() != nil {
		return nil, errClosed
	}
	m, err := d.modules.Get(ctx, source, d.build)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (d *Driver) build(source string) (*module, error) {
	verdict := make(chan error, 1)
	go func() { verdict <- d.check(source) }()
	library, err := d.toolchain.load(d.open, hostSource(source), kernelFlags, purego.RTLD_LOCAL)
	if err == nil {
		d.mu.Lock()
		d.libraries = append(d.libraries, library)
		d.mu.Unlock()
	}
	// When both refuse, NVRTC's message is the one that matters.
	return &module{driver: d, library: library}, cmp.Or(<-verdict, err)
}

// Synchronize implements cuda.Driver.
func (d *Driver) Synchronize() error {
	d.stream.Lock()
	defer d.stream.Unlock()
	return d.failure
}

// Close waits for kernels and compilers, and releases everything. It reports the first failure of any earlier work.
func (d *Driver) Close() error {
	d.cancel()
	d.modules.Wait()
	d.stream.Lock()
	defer d.stream.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == errClosed {
		return nil
	}
	err := d.failure
	for _, a := range d.allocations {
		err = errors.Join(err, a.free())
	}
	for _, library := range d.libraries {
		err = errors.Join(err, purego.Dlclose(library))
	}
	clear(d.allocations)
	d.libraries, d.failure = nil, errClosed
	return err
}
