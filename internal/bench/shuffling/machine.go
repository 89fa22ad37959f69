package shuffling

import (
	"cmp"
	"errors"
	"runtime"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle/table"
)

// machine is what lasts from one limit to the next.
type machine struct {
	Options
	driver     cuda.Driver // nil on the CPU
	hostMemory int64       // for each rank
	// pinned is each rank's host memory beside a GPU. Pinning is slow, so these are arenas, which do it once.
	pinned  []*memory.Pool
	sharers int // the ranks that use the card
}

// openMachine serves all the ranks of a process, of which the first has this number. Processes take the cards in turn.
func openMachine(o Options, first int) (*machine, error) {
	m := &machine{Options: o, sharers: o.Ranks, hostMemory: cmp.Or(o.HostMemory, memory.NewHostPool(0).Limit()/int64(o.Ranks))}
	if o.Device == engine.CPU {
		return m, nil
	}
	if m.driver = o.Driver; m.driver == nil {
		cards := 1
		if count, err := cuda.Count(); err == nil && o.Communicator.Processes() { // Open says what is wrong
			cards = max(count, 1)
		}
		m.sharers = (o.Ranks + cards - 1) / cards
		driver, err := cuda.Open(first % cards)
		if err != nil {
			if o.Device == engine.GPU || o.Communicator == IPC {
				return nil, err
			}
			if o.Notice != nil && !errors.Is(err, cuda.ErrNoGPU) {
				o.Notice("running on the CPU: " + err.Error())
			}
			return m, nil
		}
		m.driver = driver
	}
	for range o.Ranks { // a pool takes nothing until it is used
		m.pinned = append(m.pinned, memory.NewHostArena(min(m.hostMemory, o.Bytes()/2*3+4<<20), m.driver))
	}
	return m, nil
}

func (m *machine) close() (err error) {
	for _, pool := range m.pinned {
		err = errors.Join(err, pool.Close())
	}
	if m.driver != nil && m.Driver == nil {
		err = errors.Join(err, m.driver.Close())
	}
	return err
}

func (m *machine) describe() (device engine.Device, hardware string) {
	if m.driver == nil {
		return engine.CPU, engine.Processor(m.Threads)
	}
	return engine.GPU, m.driver.Info().Name
}

func (m *machine) allocator(limit int64) gpu.Allocator {
	if limit > 0 || m.Communicator == IPC { // peers then map one slab, once
		return cmp.Or(m.Allocator, gpu.Arena)
	}
	return cmp.Or(m.Allocator, gpu.Slabs)
}

// openRank gives a rank a device of its own under a limit. Ranks share the card, or the cores.
func (m *machine) openRank(number int, limit int64) (*rank, error) {
	disk, err := memory.NewSpillFile(m.SpillDir, m.SpillLimit)
	if err != nil {
		return nil, err
	}
	r := &rank{Workload: m.Workload, number: number, synchronise: func() error { return nil }}
	if m.driver == nil {
		budget := min(cmp.Or(limit, m.hostMemory), m.hostMemory)
		host := memory.NewHostPool(budget)
		if m.allocator(limit) == gpu.Arena {
			host = memory.NewHostArena(budget, nil)
		}
		threads := cmp.Or(m.Threads, max(runtime.GOMAXPROCS(0)/m.Ranks, 1))
		r.Rank, r.close = table.Rank{Device: cpu.New(host, cpu.Options{Threads: threads}), Tiers: memory.NewTiers(host, nil, disk)}, host.Close
		return r, nil
	}
	o := gpu.Options{Driver: m.driver, Limit: limit, Allocator: m.allocator(limit)}
	if share := m.driver.Info().FreeMemory / 8 * 7 / int64(m.sharers); m.Ranks > 1 && (limit == 0 || limit > share) {
		o.Limit = share
	}
	card, err := gpu.Open(o)
	if err != nil {
		return nil, err
	}
	r.Rank, r.close = table.Rank{Device: card, Tiers: memory.NewTiers(m.pinned[number], card, disk)}, card.Close
	r.synchronise = m.driver.Synchronize
	return r, nil
}
