package gpu

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/pipeline"
)

// crowded is a card on which one kind of call finds no room until some memory is freed.
type crowded struct {
	cuda.Driver
	call string
}

func (c *crowded) Info() cuda.Info {
	info := c.Driver.Info()
	info.Emulated = false // so that the pool keeps slabs
	return info
}

func (c *crowded) Free(addr uintptr, size int64) {
	c.call = ""
	c.Driver.Free(addr, size)
}

func (c *crowded) unless(call string, work func() error) error {
	if c.call == call {
		return cuda.ErrCrowded
	}
	return work()
}

func (c *crowded) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	return c.unless("Launch", func() error { return c.Driver.Launch(k, blocks, threads, sharedBytes, params) })
}

func (c *crowded) Load(ctx context.Context, source string) (cuda.Module, error) {
	if c.call == "Load" {
		return nil, cuda.ErrCrowded
	}
	m, err := c.Driver.Load(ctx, source)
	return crowdedModule{m, c}, err
}

type crowdedModule struct {
	cuda.Module
	card *crowded
}

func (m crowdedModule) Kernel(name string) (cuda.Kernel, error) {
	if m.card.call == "Kernel" {
		return nil, cuda.ErrCrowded
	}
	return m.Module.Kernel(name)
}

func TestIdleSlabsGiveWayToTheDriver(t *testing.T) {
	for _, call := range []string{"Load", "Kernel", "Launch"} {
		card := &crowded{Driver: emulator.ForTest(t)}
		d, err := Open(Options{Driver: card, Limit: 64 << 20})
		check(t, err)
		d.ahead.loading.Wait()
		b := pipeline.NewBuilder(0, 3)
		p := b.Collect("rows", []pipeline.Value{b.Row()}, false)

		card.call = call
		if err := d.Run(t.Context(), p, nil); !errors.Is(err, cuda.ErrCrowded) {
			t.Errorf("%s with nothing idle: got %v", call, err)
		}
		idle, err := d.pool.Reserve("an earlier query").Alloc(16 << 20)
		check(t, err)
		held, err := d.pool.Reserve("a table").Alloc(1)
		check(t, err)
		idle.Release()
		card.call = call
		if got, _ := runInts(t, d, p); !slices.Equal(got[0], []int64{0, 1, 2}) {
			t.Errorf("%s: got %v", call, got)
		}
		held.Release()
		check(t, d.Close())
	}
}
