package gpu

import (
	"context"
	"errors"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/memory"
)

// yielding is a Driver that gives up the pool's idle slabs when the driver lacks room for its own needs, and tries again. Those
// grow with the kernels that have been run, and other programs may take memory that was free at the start.
type yielding struct {
	cuda.Driver
	pool *memory.Pool
}

func (y yielding) try(call func() error) error {
	if err := call(); !errors.Is(err, cuda.ErrCrowded) || !y.pool.Shrink() {
		return err
	}
	return call()
}

func (y yielding) Copy(dst, src uintptr, size int64) error {
	return y.try(func() error { return y.Driver.Copy(dst, src, size) })
}

func (y yielding) Fill(dst uintptr, value byte, size int64) error {
	return y.try(func() error { return y.Driver.Fill(dst, value, size) })
}

func (y yielding) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	return y.try(func() error { return y.Driver.Launch(k, blocks, threads, sharedBytes, params) })
}

func (y yielding) Load(ctx context.Context, source string) (cuda.Module, error) {
	var m cuda.Module
	err := y.try(func() (err error) {
		m, err = y.Driver.Load(ctx, source)
		return err
	})
	if err != nil {
		return nil, err
	}
	return yieldingModule{m, y}, nil
}

type yieldingModule struct {
	cuda.Module
	driver yielding
}

func (m yieldingModule) Kernel(name string) (k cuda.Kernel, err error) {
	err = m.driver.try(func() (err error) {
		k, err = m.Module.Kernel(name)
		return err
	})
	return k, err
}
