package gpu

import (
	"errors"
	"os"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// ErrNeedsCPU is wrapped by the error for a program that calls a function with no device code.
var ErrNeedsCPU = errors.New("it runs only on the CPU")

// ErrTooLong is wrapped by the error for a program that would take too long to compile.
var ErrTooLong = errors.New("a pipeline is too long to compile for the GPU")

// Options says which card to use, and how much of it.
type Options struct {
	// Driver is the card, which the caller must close after the Device. If it is nil, the real card of this Ordinal is opened.
	Driver  cuda.Driver
	Ordinal int
	// Limit is the budget in bytes. Zero, or more than the card has, takes most of what is free.
	Limit int64
	// Sharers is how many processes use the card, if several do. A Limit of zero then takes an even part.
	Sharers int
	// Allocator is how the budget is taken from the card; Slabs if it is empty.
	Allocator Allocator
}

// Allocator is a way of taking memory from the card.
type Allocator string

// The ways.
const (
	Slabs  Allocator = "pool"  // in slabs, as it is needed
	Arena  Allocator = "arena" // the whole budget at the first need, which serves a tight one best
	Singly Allocator = "cuda"  // each buffer by itself, so that memory checkers see its bounds
)

// Device is one card with its memory budget.
type Device struct {
	driver     cuda.Driver
	ownsDriver bool
	info       cuda.Info
	pool       *memory.Pool
	sharer     *sharer
	ahead      *ahead
	observer   *Observer // nil unless this is an Observer's Device
}

var _ pipeline.Device = (*Device)(nil)

// Open prepares a card. Its error says what is missing if there is none.
func Open(o Options) (*Device, error) {
	d := &Device{driver: o.Driver, ownsDriver: o.Driver == nil}
	if d.ownsDriver {
		var err error
		if d.driver, err = cuda.Open(o.Ordinal); err != nil {
			return nil, err
		}
	}
	d.info, d.sharer = d.driver.Info(), &sharer{driver: d.driver, slabs: map[uintptr]*Slab{}}
	if o.Limit == 0 && o.Sharers > 1 {
		part := d.info.FreeMemory / int64(o.Sharers)
		o.Limit = part - min(part/8, 2<<30)
	}
	// The driver needs room of its own for code and for threads' stacks.
	if most := d.info.FreeMemory - min(d.info.FreeMemory/8, 2<<30); o.Limit == 0 || o.Limit > most {
		o.Limit = most
	}
	switch {
	case o.Allocator == Singly || d.info.Emulated && (o.Allocator != Arena || o.Limit > 64<<20) || os.Getenv("GQE_GPU_SLABS") == "off":
		d.pool = memory.NewPool(memory.Device, o.Limit, 0, d.sharer)
	case o.Allocator == Arena:
		d.pool = memory.NewArena(memory.Device, o.Limit, d.sharer)
	default:
		d.pool = memory.NewPool(memory.Device, o.Limit, 256<<20, d.sharer)
	}
	d.driver = yielding{d.driver, d.pool}
	if d.ahead = (&ahead{driver: d.driver}); !d.info.Emulated {
		d.ahead.loadCommon()
	}
	return d, nil
}

// Name is the card's.
func (d *Device) Name() string { return d.info.Name }

// Close frees the card's memory. It is an error if a buffer is still live.
func (d *Device) Close() error {
	d.ahead.loading.Wait()
	err := d.pool.Close()
	if d.sharer.awaitRetirements(); d.ownsDriver {
		err = errors.Join(err, d.driver.Close())
	}
	return err
}

// Pool implements memory.Space.
func (d *Device) Pool() *memory.Pool { return d.pool }

// within is the address of size bytes at an offset in b. The card would not notice a mistake, so it is caught here.
func within(b *memory.Buffer, offset, size int64) uintptr {
	if b.Tier() != memory.Device || offset < 0 || offset+size > b.Size() {
		panic("gpu: a copy is outside its buffer")
	}
	return b.Addr() + uintptr(offset)
}

// Write implements memory.Space.
func (d *Device) Write(dst *memory.Buffer, offset int64, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	return d.driver.Write(within(dst, offset, int64(len(src))), src)
}

// Read implements memory.Space.
func (d *Device) Read(dst []byte, src *memory.Buffer, offset int64) error {
	if len(dst) == 0 {
		return nil
	}
	return d.driver.Read(dst, within(src, offset, int64(len(dst))))
}

// Copy implements memory.Space.
func (d *Device) Copy(dst *memory.Buffer, offset int64, src *memory.Buffer) error {
	if src.Size() == 0 {
		return nil
	}
	return d.driver.Copy(within(dst, offset, src.Size()), src.Addr(), src.Size())
}

// Fill implements memory.Space.
func (d *Device) Fill(dst *memory.Buffer, value byte) error {
	if dst.Size() == 0 {
		return nil
	}
	return d.driver.Fill(dst.Addr(), value, dst.Size())
}
