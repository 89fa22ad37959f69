package records

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// Device says where rows are routed.
type Device string

// The devices. The empty Device is Auto.
const (
	Auto Device = "auto" // the GPU if there is one
	GPU  Device = "gpu"  // the GPU or an error
	CPU  Device = "cpu"
)

// Options describes a rank. The zero value is a lone rank that may use most of the machine.
type Options struct {
	Device  Device
	Threads int // on the CPU; 0 is one for each core
	// The budgets, in bytes. 0 is most of what the machine has, so ranks that share one should each be given their part.
	GPUMemory, HostMemory, SpillLimit int64
	SpillDir                          string // a temporary folder if empty
	// Communicator reaches the other ranks, which must use the same kind of device. It is nil if there are none, or
	// if Join will reach them. The Rank uses its channels from 1<<63 up.
	Communicator shuffle.Communicator
}

// Rank is one participant in shuffles: a device, and the budgets that its shuffles share.
type Rank struct {
	rank         table.Rank
	card         *gpu.Device // nil on the CPU
	communicator shuffle.Communicator
	network      network
	channels     atomic.Uint64
	close        func() error
}

// Open makes a rank, which the caller must Close.
func Open(o Options) (_ *Rank, err error) {
	if o.Threads < 0 || min(o.GPUMemory, o.HostMemory, o.SpillLimit) < 0 {
		return nil, fault.New(fault.Query, "the thread count and the budgets cannot be negative; 0 takes the default")
	}
	disk, err := memory.NewSpillFile(o.SpillDir, o.SpillLimit)
	if err != nil {
		return nil, err
	}
	r := &Rank{communicator: o.Communicator}
	r.close = sync.OnceValue(r.release)
	if r.communicator == nil {
		r.communicator = shuffle.InProcess(1)[0]
	}
	switch o.Device {
	case CPU:
	case GPU, Auto, "":
		if r.card, err = shared.open(o.GPUMemory); err == nil {
			r.rank = table.Rank{Device: r.card, Tiers: memory.NewTiers(memory.NewPinnedPool(o.HostMemory, r.card), r.card, disk)}
			return r, nil
		} else if o.Device == GPU {
			return nil, err
		}
	default:
		return nil, fault.New(fault.Query, "there is no device %q; choose auto, gpu or cpu", o.Device)
	}
	host := memory.NewHostPool(o.HostMemory)
	r.rank = table.Rank{Device: cpu.New(host, cpu.Options{Threads: o.Threads}), Tiers: memory.NewTiers(host, nil, disk)}
	return r, nil
}

// Device is GPU or CPU.
func (r *Rank) Device() Device {
	if r.card != nil {
		return GPU
	}
	return CPU
}

// Traffic is what the rank has spilled and fetched back so far.
func (r *Rank) Traffic() memory.Traffic { return r.rank.Tiers.Traffic() }

// Close frees the rank's memory. It is an error if a Shuffle is still open and holds any.
func (r *Rank) Close() error { return r.close() }

func (r *Rank) release() error {
	r.network.close()
	r.rank.Tiers.Settle()
	err := r.rank.Tiers.Host().Close()
	if r.card != nil {
		err = errors.Join(err, r.card.Close(), shared.close())
	}
	return err
}

// channel is the next, on which all ranks agree since they make the same calls in the same order.
func (r *Rank) channel() uint64 { return 1<<63 + r.channels.Add(1) }

// sharedDriver is the one driver of a process's ranks, which read each other's buffers and so must work in one order.
type sharedDriver struct {
	connect func() (cuda.Driver, error)

	mu     sync.Mutex
	driver cuda.Driver
	users  int
}

var shared = sharedDriver{connect: func() (cuda.Driver, error) { return cuda.Open(0) }}

func (s *sharedDriver) open(limit int64) (*gpu.Device, error) {
	s.mu.Lock()
	if s.users == 0 {
		var err error
		if s.driver, err = s.connect(); err != nil {
			s.mu.Unlock()
			return nil, err
		}
	}
	s.users++
	o := gpu.Options{Driver: s.driver, Limit: limit}
	if s.mu.Unlock(); limit > 0 {
		o.Allocator = gpu.Arena
	}
	card, err := gpu.Open(o)
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return card, nil
}

func (s *sharedDriver) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users--; s.users > 0 {
		return nil
	}
	return s.driver.Close()
}
