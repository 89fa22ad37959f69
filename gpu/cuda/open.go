package cuda

import (
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gqe/gqe/gpu/internal/codecache"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// card is the Driver for a real GPU. It uses the device's primary context, which other libraries in the process share.
type card struct {
	*api
	info     Info
	compiler *Compiler
	modules  codecache.Memo[*module]

	context    uintptr
	stream     uintptr // all ordinary work
	sideStream uintptr // Interrupt
	staging    staging

	inward, outward lane // Transfer

	life   sync.RWMutex // read-held during every call into the driver, so that Close can wait them out
	closed bool

	ownedMu sync.Mutex
	owned   []handle // in order of creation
}

// handle is a driver object, and the function that destroys it.
type handle struct {
	value   uintptr
	destroy *function
}

// oldestCapability is Volta's. NVRTC 12 knows older cards, but they lack __match_any_sync, and the threads of their warps
// cannot wait for one another.
const oldestCapability = 7

var errClosed = fault.New(fault.Internal, "the GPU was used after it was closed")

// Open opens the card with this ordinal, as CUDA_VISIBLE_DEVICES numbers them. Every error is a fault.Resource that says
// what is missing, NVRTC included.
func Open(ordinal int) (Driver, error) {
	a, err := systemAPI()
	if err != nil {
		return nil, err
	}
	device, info, err := a.device(ordinal)
	if err != nil {
		return nil, err
	}
	if info.Major < oldestCapability {
		return nil, fault.New(fault.Resource, "the %s has compute capability %d.%d, and gqe needs %d.0; use a newer card, or --device cpu",
			info.Name, info.Major, info.Minor, oldestCapability)
	}
	c := &card{api: a, info: info}
	if c.compiler, err = FindCompiler(Target{Major: info.Major, Minor: info.Minor, Driver: a.version}); err != nil {
		return nil, err
	}
	if err := a.call(&a.primaryCtxRetain, uintptr(unsafe.Pointer(&c.context)), device); err != nil {
		return nil, unavailable(err)
	}
	c.own(device, &a.primaryCtxRelease)
	if err := c.do(c.start); err != nil {
		_ = c.Close() // the first error says more
		return nil, unavailable(err)
	}
	return c, nil
}

func (c *card) start() (err error) {
	for _, stream := range []*uintptr{&c.stream, &c.sideStream} {
		if err := c.call(&c.streamCreate, uintptr(unsafe.Pointer(stream)), streamNonBlocking); err != nil {
			return err
		}
		c.own(*stream, &c.streamDestroy)
	}
	if err := c.startStaging(); err != nil {
		return err
	}
	if err := c.startLanes(); err != nil {
		return err
	}
	c.info.FreeMemory, err = c.freeMemory()
	return err
}

// own has Close destroy a driver object.
func (c *card) own(value uintptr, destroy *function) {
	c.ownedMu.Lock()
	defer c.ownedMu.Unlock()
	c.owned = append(c.owned, handle{value, destroy})
}

// do runs work with the card's context current. A context is current on an OS thread, and goroutines move between
// threads, so it is set every time; that costs a fraction of a microsecond.
func (c *card) do(work func() error) error {
	c.life.RLock()
	defer c.life.RUnlock()
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.call(&c.ctxSetCurrent, c.context); err != nil {
		return err
	}
	return work()
}

func (c *card) Info() Info { return c.info }

func (c *card) Allocate(size int64) (uintptr, error) {
	var addr uintptr
	err := c.do(func() error {
		switch result := c.memAlloc.call(uintptr(unsafe.Pointer(&addr)), uintptr(size)); result {
		case 0:
			return nil
		case errOutOfMemory:
			return fault.New(fault.Resource, "%w: the GPU has no room for %s more; %s",
				memory.ErrNoRoom, memory.FormatBytes(size), remedies[result])
		default:
			return c.failure(&c.memAlloc, result)
		}
	})
	return addr, err
}

func (c *card) Free(addr uintptr, _ int64) {
	// A failure here is that of an earlier kernel, which every later call reports again.
	_ = c.do(func() error {
		_ = c.wait()
		return c.call(&c.memFree, addr)
	})
}

func (c *card) wait() error { return c.call(&c.streamSynchronize, c.stream) }

func (c *card) Synchronize() error { return c.do(c.wait) }

// Close does not wait for NVRTC, so that Ctrl-C never has to. A compilation that ends later is cached and not loaded.
func (c *card) Close() error {
	// Waiting before taking the lock leaves Interrupt able to stop the kernel waited for.
	err := c.Synchronize()
	c.life.Lock()
	defer c.life.Unlock()
	if c.closed {
		return nil
	}
	c.closed = true
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	keep := func(next error) {
		if err == nil {
			err = next
		}
	}
	keep(c.call(&c.ctxSetCurrent, c.context))
	for _, h := range slices.Backward(c.owned) {
		keep(c.call(h.destroy, h.value))
	}
	return err
}
