package gpu

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan/explain"
)

// errAgain ends an attempt that ran out of room, once the sizes have been changed for the next.
var errAgain = errors.New("gpu: run the rows again")

// sizes is what a program's attempts have learnt about the room that it needs.
type sizes struct {
	span       int64 // source rows in one attempt
	output     int64 // rows of a Collect or slots of a Group; 0 until the first attempt
	affordable int64 // the most rows of a Collect that have not been refused
	arena      int64 // bytes for new strings
	whole      bool  // forbids a shorter span
}

// attempt is one try at some of a program's rows.
type attempt struct {
	*job
	*sizes
	p     *pipeline.Program
	block *memory.Buffer // the control block, then the program's constants
	ran   explain.Kernel // its launches, if they are observed
}

// Run implements pipeline.Device.
func (d *Device) Run(ctx context.Context, p *pipeline.Program, emit func(*memory.Batch) error) error {
	for i := range p.Steps {
		if s := &p.Steps[i]; s.NeedsHost() {
			return fault.At(fault.Unsupported, s.Pos, "%s has no GPU code: %w; use --device auto or cpu", s.Kernel.Name, ErrNeedsCPU)
		}
	}
	if len(p.Steps) > limit.KernelSteps {
		return fault.New(fault.Unsupported, "%w: it has %d steps, and the most is %d; use --device cpu", ErrTooLong, len(p.Steps), limit.KernelSteps)
	}
	return d.run(ctx, p, false, emit)
}

func (d *Device) run(ctx context.Context, p *pipeline.Program, whole bool, emit func(*memory.Batch) error) error {
	if p.Begin >= p.End && (p.Group == nil || len(p.Group.Keys) > 0) {
		return nil
	}
	s := &sizes{span: p.End - p.Begin, affordable: math.MaxInt64, whole: whole}
	if p.Allocates() {
		s.arena = min(64<<10+32*min(s.span, 1<<25), d.pool.Room()/8)
	}
	for piece := *p; ; {
		piece.End = piece.Begin + min(s.span, p.End-piece.Begin)
		batch, err := d.try(ctx, &piece, s)
		if errors.Is(err, errAgain) {
			continue
		}
		if err == nil && batch != nil {
			err = emit(batch)
		}
		if piece.Begin = piece.End; err != nil || piece.End == p.End {
			return err
		}
	}
}

// try returns no batch if there are no rows.
func (d *Device) try(ctx context.Context, p *pipeline.Program, s *sizes) (batch *memory.Batch, err error) {
	a := &attempt{job: d.newJob(ctx, p.Name), sizes: s, p: p}
	defer a.close()
	first := control{arenaSize: s.arena}
	if p.Allocates() {
		first.arena = address(a.alloc(s.arena))
	}
	if a.block = a.upload(append(first.bytes(), codegen.Constants(p)...)); a.err != nil {
		return nil, a.err
	}
	defer func() { a.report(first, batch, err) }()
	if p.Group != nil {
		return a.group()
	}
	return a.collect()
}

func (a *attempt) constants() uintptr { return a.block.Addr() + controlSize }

func (a *attempt) setting(p *pipeline.Program) codegen.Setting {
	few := int64(a.info.Multiprocessors * codegen.Threads)
	if a.info.Emulated {
		few = 1 // the small tables of tests must reach the code for large ones
	}
	return codegen.Setting{Constants: a.constants(), FewRows: p.End-p.Begin <= few}
}

// start queues a generated kernel over the attempt's rows.
func (a *attempt) start(k *codegen.Kernel) {
	kernel, args := a.load(k.Source, codegen.Name), k.Args
	if !k.Inline {
		args = []uint64{address(a.upload(memory.AsBytes(k.Args)))}
	}
	a.do(func() error {
		resident, err := a.driver.Occupancy(kernel, codegen.Threads, k.SharedBytes)
		for begin := a.p.Begin; begin < a.p.End && err == nil; {
			base := begin &^ (codegen.Run - 1)
			rows := min(a.p.End-base, codegen.MaxRows)
			blocks := min(ceilDiv(rows, int64(codegen.Threads*k.RowsPerThread)), int64(a.info.Multiprocessors*max(resident, 1)))
			params := append([]uint64{address(a.block), uint64(base), uint64(begin - base), uint64(rows)}, args...)
			err = a.into(&a.ran).Launch(kernel, int(blocks), codegen.Threads, k.SharedBytes, memory.AsBytes(params))
			begin = base + rows
		}
		return err
	})
}

// finish waits for the kernel, and deals with the ways of stopping that all sinks share.
func (a *attempt) finish() (control, error) {
	c := a.outcome(a.block)
	switch {
	case a.err != nil:
		return c, a.err
	case c.stop&stopArenaFull != 0: // before any fault, which a string that found no room may have caused
		if want := max(4*a.arena, c.arenaUsed); want <= a.pool.Room()/3 {
			a.arena = want
		} else if !a.shorten(4) {
			a.arena = max(c.arenaUsed, a.arena+a.arena/4)
		}
		return c, errAgain
	case c.fault != 0:
		return c, a.p.Steps[c.fault-1].Failure()
	}
	return c, nil
}

// shorten divides the span, if it can.
func (a *attempt) shorten(by int64) bool {
	rows := a.p.End - a.p.Begin
	if rows <= 1 || a.whole {
		return false
	}
	a.span = ceilDiv(rows, by)
	return true
}

// settle makes the Refs column c, which holds the value v and has no pins, safe to outlive the attempt.
func (a *attempt) settle(c *memory.Column, v pipeline.Value) (*memory.Column, error) {
	pins, fresh := a.p.Origins(v)
	if fresh {
		return a.Pack(a.ctx, c)
	}
	pinned := *c
	for _, pin := range pins {
		if !slices.Contains(pinned.Pins, pin) {
			pinned.Pins = append(pinned.Pins, pin)
		}
	}
	return pinned.Retain(), nil
}

// deliver makes a batch of borrowed columns that hold values.
func (a *attempt) deliver(columns []*memory.Column, values []pipeline.Value, rows int64) (*memory.Batch, error) {
	batch := &memory.Batch{Rows: rows, Columns: make([]*memory.Column, len(columns))}
	for i, c := range columns {
		a.do(func() (err error) {
			if c.Storage == memory.Refs {
				batch.Columns[i], err = a.settle(c, values[i])
			} else {
				batch.Columns[i] = c.Retain()
			}
			return err
		})
	}
	if a.err != nil {
		batch.Release()
		return nil, a.err
	}
	return batch, nil
}
