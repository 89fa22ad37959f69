package emulator

import (
	"math"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
)

// An H100's limits.
const (
	sharedPerBlock          = 227 << 10
	sharedPerMultiprocessor = 228 << 10
	sharedReserved          = 1 << 10 // of each block, by the system
	threadsPerBlock         = 1024
)

// maxOccupancy is lower than a card's, since blocks run one after another and more of them only add set-up time.
const maxOccupancy = 2

// oneKernel is held while a kernel runs: the fiber runtime's state, and each module's shared arrays, exist once a process.
var oneKernel sync.Mutex

type module struct {
	driver  *Driver
	library uintptr
	kernels sync.Map // name to *kernel
}

// entry mirrors the start of emu::Entry.
type entry struct {
	_                      uintptr
	paramBytes, maxThreads int64
}

type kernel struct {
	driver *Driver
	name   string
	addr   uintptr // of its emu::Entry
	entry
}

func (k *kernel) Name() string { return k.name }

func (m *module) Kernel(name string) (cuda.Kernel, error) {
	if k, ok := m.kernels.Load(name); ok {
		return k.(*kernel), nil
	}
	if m.driver.open.Err() != nil {
		return nil, errClosed
	}
	addr, err := purego.Dlsym(m.library, "emu_entry_"+name)
	if err != nil {
		return nil, fault.New(fault.Internal, "the module has no kernel %q", name)
	}
	k := &kernel{driver: m.driver, name: name, addr: addr, entry: **(**entry)(unsafe.Pointer(&addr))}
	m.kernels.Store(name, k)
	return k, nil
}

func (d *Driver) own(handle cuda.Kernel) (*kernel, error) {
	if k, ok := handle.(*kernel); ok && k.driver == d {
		return k, nil
	}
	return nil, fault.New(fault.Internal, "the kernel was not loaded by this driver")
}

func (k *kernel) fits(threads, sharedBytes int) bool {
	return threads > 0 && int64(threads) <= min(k.maxThreads, threadsPerBlock) && sharedBytes >= 0 && sharedBytes <= sharedPerBlock
}

// Occupancy implements cuda.Driver. It takes no account of registers or static shared memory.
func (d *Driver) Occupancy(handle cuda.Kernel, threads, sharedBytes int) (int, error) {
	k, err := d.own(handle)
	if err != nil || !k.fits(threads, sharedBytes) {
		return 0, err
	}
	return min(maxOccupancy, sharedPerMultiprocessor/(sharedBytes+sharedReserved)), nil
}

// Launch implements cuda.Driver. The kernel runs in the background, and its failure is reported by later calls.
func (d *Driver) Launch(handle cuda.Kernel, blocks, threads int, sharedBytes int, params []byte) error {
	k, err := d.own(handle)
	switch {
	case err != nil || blocks == 0:
		return err
	case blocks < 0 || blocks > math.MaxInt32 || !k.fits(threads, sharedBytes):
		return fault.New(fault.Internal, "cannot launch %s as %d blocks of %d threads with %d bytes of shared memory",
			k.name, blocks, threads, sharedBytes)
	case int64(len(params)) <= k.paramBytes-16 || max(k.paramBytes, int64(len(params))) > cuda.MaxParamBytes:
		// Only the padding at the struct's end may be left off.
		return fault.New(fault.Internal, "kernel %s takes %d bytes of parameters and was given %d; the most is %d",
			k.name, k.paramBytes, len(params), cuda.MaxParamBytes)
	}
	aligned := make([]byte, roundUp(k.paramBytes, alignment)) // Go aligns an object of such a size to at least 16 bytes
	copy(aligned, params)

	d.stream.Lock()
	if d.failure != nil {
		defer d.stream.Unlock()
		return d.failure
	}
	d.launches.Add(1)
	go func() {
		defer d.stream.Unlock()
		d.fail(k.run(blocks, threads, sharedBytes, aligned))
	}()
	return nil
}

func (k *kernel) run(blocks, threads, sharedBytes int, params []byte) error {
	oneKernel.Lock()
	defer oneKernel.Unlock()
	var message [512]byte
	purego.SyscallN(k.driver.toolchain.launch, k.addr, uintptr(unsafe.Pointer(&params[0])), uintptr(blocks), uintptr(threads),
		uintptr(sharedBytes), uintptr(unsafe.Pointer(&message)), uintptr(len(message)))
	if message[0] != 0 {
		return fault.New(fault.Internal, "kernel %s failed in %s", k.name, unix.ByteSliceToString(message[:]))
	}
	return nil
}
