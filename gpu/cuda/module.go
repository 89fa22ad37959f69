package cuda

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gqe/gqe/internal/fault"
)

// defaultShared is how much shared memory, static and dynamic together, a block gets without opting in.
const defaultShared = 48 << 10

type module struct {
	card    *card
	source  string
	kernels sync.Map // name to *kernel

	mu     sync.Mutex
	handle uintptr // 0 until it is loaded, and when it must be loaded again
}

type kernel struct {
	card                     *card
	name                     string
	handle                   uintptr
	maxThreads, staticShared int32
	optedIn                  atomic.Bool
	occupancy                sync.Map // shape to int
}

type shape struct{ threads, sharedBytes int }

func (k *kernel) Name() string { return k.name }

func (c *card) Load(ctx context.Context, source string) (Module, error) {
	m, err := c.modules.Get(ctx, source, c.build)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (c *card) build(source string) (*module, error) {
	m := &module{card: c, source: source}
	return m, m.load()
}

func (m *module) load() error {
	c := m.card
	image, err := c.compiler.Compile(m.source)
	if err != nil {
		return err
	}
	return c.do(func() error {
		var handle uintptr
		err := c.call(&c.moduleLoadData, uintptr(unsafe.Pointer(&handle)), uintptr(unsafe.Pointer(&image[0])))
		if err == nil {
			m.handle = handle
			c.own(handle, &c.moduleUnload)
		}
		return err
	})
}

func (m *module) Kernel(name string) (Kernel, error) {
	if k, ok := m.kernels.Load(name); ok {
		return k.(*kernel), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.handle == 0 {
		if err := m.load(); err != nil {
			return nil, err
		}
	}
	c := m.card
	k := &kernel{card: c, name: name}
	err := c.do(func() error {
		err := c.call(&c.moduleGetFunction, uintptr(unsafe.Pointer(&k.handle)), m.handle, uintptr(unsafe.Pointer(cString(name))))
		if err == nil {
			err = c.call(&c.funcGetAttribute, uintptr(unsafe.Pointer(&k.maxThreads)), funcMaxThreads, k.handle)
		}
		if err == nil {
			err = c.call(&c.funcGetAttribute, uintptr(unsafe.Pointer(&k.staticShared)), funcStaticShared, k.handle)
		}
		return err
	})
	if errors.Is(err, ErrCrowded) { // the driver never tries again to load that module's kernel
		m.handle = 0
	}
	if err != nil {
		return nil, fmt.Errorf("kernel %q: %w", name, err)
	}
	first, _ := m.kernels.LoadOrStore(name, k)
	return first.(*kernel), nil
}

func (c *card) kernel(handle Kernel) (*kernel, error) {
	if k, ok := handle.(*kernel); ok && k.card == c {
		return k, nil
	}
	return nil, fault.New(fault.Internal, "the kernel was not loaded by this driver")
}

func (k *kernel) maxDynamicShared() int { return int(k.card.info.SharedPerBlock) - int(k.staticShared) }

func (k *kernel) fits(s shape) bool {
	return s.threads > 0 && s.threads <= int(k.maxThreads) && s.sharedBytes >= 0 && s.sharedBytes <= k.maxDynamicShared()
}

// allow opts in to as much shared memory as the card has, the first time that a launch needs more than the default.
func (k *kernel) allow(sharedBytes int) error {
	if sharedBytes+int(k.staticShared) <= defaultShared || k.optedIn.Load() {
		return nil
	}
	err := k.card.call(&k.card.funcSetAttribute, k.handle, funcMaxDynamicShared, uintptr(k.maxDynamicShared()))
	if err == nil {
		k.optedIn.Store(true)
	}
	return err
}

func (c *card) Occupancy(handle Kernel, threads, sharedBytes int) (int, error) {
	k, err := c.kernel(handle)
	s := shape{threads, sharedBytes}
	if err != nil || !k.fits(s) {
		return 0, err
	}
	if blocks, ok := k.occupancy.Load(s); ok {
		return blocks.(int), nil
	}
	var blocks int32
	err = c.do(func() error {
		if err := k.allow(sharedBytes); err != nil {
			return err
		}
		return c.call(&c.occupancyMaxActiveBlocks, uintptr(unsafe.Pointer(&blocks)), k.handle, uintptr(threads), uintptr(sharedBytes))
	})
	if err != nil {
		return 0, fmt.Errorf("kernel %s: %w", k.name, err)
	}
	k.occupancy.Store(s, int(blocks))
	return int(blocks), nil
}

// arguments is what cuLaunchKernel reads before it returns. It takes the struct's size from the kernel, so the bytes are
// copied to where reading past their end is harmless.
type arguments struct {
	list  [1]*byte
	bytes [MaxParamBytes]byte
}

var spareArguments = sync.Pool{New: func() any {
	a := &arguments{}
	a.list[0] = &a.bytes[0]
	return a
}}

func (c *card) Launch(handle Kernel, blocks, threads int, sharedBytes int, params []byte) error {
	k, err := c.kernel(handle)
	if err != nil || blocks == 0 {
		return err
	}
	if blocks < 0 || blocks > math.MaxInt32 || !k.fits(shape{threads, sharedBytes}) || len(params) > MaxParamBytes {
		return fault.New(fault.Internal, "cannot launch %s as %d blocks of %d threads with %d bytes of shared memory and %d of parameters",
			k.name, blocks, threads, sharedBytes, len(params))
	}
	args := spareArguments.Get().(*arguments)
	defer spareArguments.Put(args)
	copy(args.bytes[:], params)
	err = c.do(func() error {
		if err := k.allow(sharedBytes); err != nil {
			return err
		}
		return c.call(&c.launchKernel, k.handle, uintptr(blocks), 1, 1, uintptr(threads), 1, 1, uintptr(sharedBytes), c.stream,
			uintptr(unsafe.Pointer(&args.list)), 0)
	})
	if err != nil {
		return fmt.Errorf("kernel %s: %w", k.name, err)
	}
	return nil
}
