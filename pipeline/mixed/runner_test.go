package mixed_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/pipeline/devicetest"
	"github.com/gqe/gqe/pipeline/mixed"
)

// card refuses what a GPU would. It has no room for programs over more than so many rows.
type card struct {
	pipeline.Device
	most int64
}

func (c card) Run(ctx context.Context, p *pipeline.Program, emit func(*memory.Batch) error) error {
	switch {
	case p.NeedsHost():
		return errors.New("the card was given a call that it lacks")
	case p.End-p.Begin > c.most:
		return memory.ErrNoRoom
	}
	return c.Device.Run(ctx, p, emit)
}

type device struct {
	pipeline.Device
	runner mixed.Runner
}

func (d device) Run(ctx context.Context, p *pipeline.Program, emit func(*memory.Batch) error) error {
	if !p.NeedsHost() {
		return d.Device.Run(ctx, p, emit)
	}
	return d.runner.Run(ctx, p, emit)
}

func newDevice(t *testing.T, limit int64) pipeline.Device {
	pool := memory.NewHostPool(limit)
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return cpu.New(pool, cpu.Options{Threads: 2})
}

func TestProgramsGiveTheSameRowsWhenTheyAreCut(t *testing.T) {
	seeds := 30
	if os.Getenv("GQE_FULL") == "1" {
		seeds = 400
	}
	for i, c := range []struct{ hostBytes, cardRows int64 }{{256 << 20, 1 << 40}, {2 << 20, 100}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			d, calls := device{Device: newDevice(t, 256<<20)}, 0
			d.runner = mixed.Runner{Card: card{d.Device, c.cardRows}, Host: newDevice(t, c.hostBytes), Used: func(*pipeline.Step) { calls++ }}
			devicetest.Run(t, d, d.Pool(), devicetest.Options{Seeds: seeds, FirstSeed: i * seeds, HostCalls: true})
			if calls == 0 {
				t.Error("the host made no call")
			}
		})
	}
}
