package cpu

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

type values = []pipeline.Value

func discard(b *memory.Batch) error {
	b.Release()
	return nil
}

func crossJoin(b *pipeline.Builder, rows int64) pipeline.Value {
	return b.Probe(&pipeline.Index{Layout: pipeline.AllRows, Rows: rows}, b.Int(0), pipeline.True, pipeline.EachMatch, nil)
}

func spelled(b *pipeline.Builder, v pipeline.Value) pipeline.Value {
	return b.Call(functions.LookupKernel("format_int"), values{v, b.Int(18), b.Int(0)}, pipeline.True, wide.Range{}, 0)
}

// hook is a Bool step that calls do for each vector.
func hook(b *pipeline.Builder, of pipeline.Value, do func()) pipeline.Value {
	k := &functions.Kernel{Args: []functions.Class{functions.Int}, CPU: func(*functions.Call) error { do(); return nil }}
	return b.Call(k, values{of}, pipeline.True, wide.Range{}, 0)
}

func TestMultipliedRowsComeInOrderWithinTheBudget(t *testing.T) {
	for _, shape := range [][2]int64{{700, 900}, {2, 300000}} {
		d, probe, build := newDevice(t, 1<<20, Options{Threads: 4, VectorRows: 64}), shape[0], shape[1]
		b := pipeline.NewBuilder(0, probe)
		match := crossJoin(b, build)
		var row int64
		check(t, d.Run(t.Context(), b.Collect("test", values{b.Row(), spelled(b, match)}, true), func(batch *memory.Batch) error {
			defer batch.Release()
			for i := range batch.Rows {
				left, right := batch.Columns[0].Int(i).Int64(), batch.Columns[1].Str(i)
				if left != row/build || right != fmt.Sprint(row%build) {
					return fmt.Errorf("row %d is (%d, %s)", row, left, right)
				}
				row++
			}
			return nil
		}))
		if row != probe*build {
			t.Errorf("%d rows of %d", row, probe*build)
		}
	}
}

func TestStringsThatFindNoRoomAreABudgetError(t *testing.T) {
	d := newDevice(t, 1<<20, Options{Threads: 1})
	a := arena{reservation: d.Pool().Reserve("test")}
	if _, err := a.alloc(2 << 20); !errors.Is(err, memory.ErrNoRoom) {
		t.Fatalf("got %v", err)
	}
	if blocks := a.detach(); len(blocks) > 0 { // a stream measures each
		t.Errorf("the arena is left with %v", blocks)
	}
}

func TestAnEndlessJoinStopsWhenEmitFails(t *testing.T) {
	d, enough := newDevice(t, 1<<20, Options{Threads: 4}), errors.New("enough")
	b := pipeline.NewBuilder(0, 1<<30)
	err := d.Run(t.Context(), b.Collect("test", values{crossJoin(b, 1<<30)}, false), func(batch *memory.Batch) error {
		batch.Release()
		return enough
	})
	if err != enough {
		t.Errorf("got %v", err)
	}
}

// endless makes a program for each kind of probe and sink, which would run for years and calls do as it goes.
func endless(do func()) (programs []*pipeline.Program) {
	for _, mode := range []pipeline.JoinMode{pipeline.EachMatch, pipeline.EachMatchOrNone, pipeline.AnyMatch} {
		b := pipeline.NewBuilder(0, 1<<30)
		never := func(row pipeline.Value) pipeline.Value { return hook(b, row, do) }
		b.Keep(b.Compare(pipeline.Le, b.Int(0), b.Probe(&pipeline.Index{Rows: 1 << 30}, b.Int(0), pipeline.True, mode, never)))
		programs = append(programs, b.Collect("test", values{b.Row()}, false), b.Group("test", nil, nil))
	}
	b := pipeline.NewBuilder(0, 1<<60)
	b.Keep(hook(b, b.Row(), do))
	return append(programs, b.Group("test", values{b.Hash(b.Row())}, nil))
}

func TestCancellingStopsEveryLoop(t *testing.T) {
	d := newDevice(t, 16<<20, Options{Threads: 3})
	var onVector func()
	for i, p := range endless(func() { onVector() }) {
		ctx, cancel := context.WithCancelCause(t.Context())
		onVector = func() { cancel(errors.New("a cause")) }
		if err := d.Run(ctx, p, discard); !errors.Is(err, context.Canceled) {
			t.Errorf("program %d gave %v", i, err)
		}
	}
}

func TestAPanicInOneWorkerStopsThemAll(t *testing.T) {
	d := newDevice(t, 16<<20, Options{Threads: 3})
	var calls atomic.Int64
	for i, p := range endless(func() {
		if calls.Add(1) == 100 {
			panic("a bug")
		}
	}) {
		calls.Store(0)
		if err := d.Run(t.Context(), p, discard); fault.KindOf(err) != fault.Internal || !strings.Contains(err.Error(), "a bug") {
			t.Errorf("program %d gave %v", i, err)
		}
	}
}

// failing refuses every allocation from one on.
type failing struct {
	left *atomic.Int64
	host *memory.Pool
	live map[uintptr]*memory.Buffer
}

func (f failing) Allocate(size int64) (uintptr, error) {
	if f.left.Add(-1) < 0 {
		return 0, errors.New("refused")
	}
	b, err := f.host.Reserve("test").Alloc(size)
	if err != nil {
		return 0, err
	}
	f.live[b.Addr()] = b
	return b.Addr(), nil
}

func (f failing) Free(addr uintptr, _ int64) { f.live[addr].Release() }

// operations uses each of the device's calls and strategies once, on inputs from another pool.
func operations(t *testing.T, inputs *Device) map[string]func(*Device) error {
	const rows = 1200
	ctx, b := t.Context(), pipeline.NewBuilder(0, rows)
	few := b.Arithmetic(pipeline.Rem, b.Row(), b.Int(50), pipeline.Blame{})
	text, sparse := spelled(b, b.Row()), b.Hash(few)
	var batch *memory.Batch
	check(t, inputs.Run(ctx, b.Collect("test", values{text, sparse}, true), func(out *memory.Batch) error { batch = out; return nil }))
	t.Cleanup(batch.Release)
	strs, keys := batch.Columns[0], batch.Columns[1]

	run := func(p *pipeline.Program) func(*Device) error {
		return func(d *Device) error { return d.Run(ctx, p, discard) }
	}
	most := []pipeline.Accumulator{b.Accumulate(pipeline.Max, text, pipeline.True, wide.Range{}, nil)}
	return map[string]func(*Device) error{
		"in place":  run(b.Collect("test", values{few, b.Str("constant")}, true)),
		"stream":    run(b.Collect("test", values{few, text}, true)),
		"one group": run(b.Group("test", nil, most)),
		"by offset": run(b.Group("test", values{few}, most)),
		"by runs":   run(b.Group("test", values{b.Row()}, most)),
		"by hash":   run(b.Group("test", values{text, sparse}, most)),
		"index": func(d *Device) error {
			x, _ := pipeline.PlanIndex(keys, rows)
			defer x.Release()
			return d.Index(ctx, x, keys)
		},
		"key set": func(d *Device) error {
			s := pipeline.PlanKeySet(keys)
			defer s.Release()
			return d.KeySet(ctx, s, keys)
		},
		"sort": func(d *Device) error {
			order, err := d.Sort(ctx, []pipeline.SortKey{{Column: strs}}, 0)
			order.Release()
			return err
		},
	}
}

func TestEachAllocationMayFail(t *testing.T) {
	host := newDevice(t, 64<<20, Options{})
	for name, operation := range operations(t, host) {
		for allowed := int64(0); ; allowed++ {
			source := failing{new(atomic.Int64), host.Pool(), map[uintptr]*memory.Buffer{}}
			source.left.Store(allowed)
			pool := memory.NewPool(memory.Host, 32<<20, 0, source)
			err := operation(New(pool, Options{Threads: 2, VectorRows: 16}))
			check(t, pool.Close())
			if err == nil && allowed > 0 {
				break
			}
			if !errors.Is(err, memory.ErrNoRoom) {
				t.Fatalf("%s with %d allocations gave %v", name, allowed, err)
			}
		}
	}
}

func TestAWideSumMayWrapOnTheWay(t *testing.T) {
	d, overflow := newDevice(t, 1<<20, Options{Threads: 3, VectorRows: 4}), errors.New("overflow")
	for rows, want := range map[int64]error{200: nil, 201: nil, 202: overflow, 204: overflow, 198: overflow} {
		b := pipeline.NewBuilder(0, rows)
		v := b.Select(b.Compare(pipeline.Lt, b.Row(), b.Int(100)), b.Exact(wide.Max), b.Exact(wide.Max.Neg()))
		p := b.Group("test", nil, []pipeline.Accumulator{b.Accumulate(pipeline.Sum, v, pipeline.True, wide.Range128, overflow)})
		err := d.Run(t.Context(), p, func(batch *memory.Batch) error {
			defer batch.Release()
			if got := batch.Columns[0].Int(0); got != wide.Max.Mul(wide.From(200-rows)) {
				t.Errorf("%d rows sum to %v", rows, got)
			}
			return nil
		})
		if !errors.Is(err, want) {
			t.Errorf("%d rows gave %v, want %v", rows, err, want)
		}
	}
}

func TestABloomFilterRejectsMostAbsentKeys(t *testing.T) {
	const rows = 20000
	d, b := newDevice(t, 16<<20, Options{}), pipeline.NewBuilder(0, rows)
	present := b.Arithmetic(pipeline.Mul, b.Row(), b.Int(1<<33), pipeline.Blame{})
	var set *pipeline.KeySet
	check(t, d.Run(t.Context(), b.Collect("test", values{present}, true), func(keys *memory.Batch) error {
		defer keys.Release()
		set = pipeline.PlanKeySet(keys.Columns[0])
		return d.KeySet(t.Context(), set, keys.Columns[0])
	}))
	defer set.Release()
	b.Keep(b.Contains(set, b.Arithmetic(pipeline.Add, present, b.Int(1<<32), pipeline.Blame{})))
	var passed int64
	check(t, d.Run(t.Context(), b.Collect("test", nil, false), func(batch *memory.Batch) error { passed += batch.Rows; return nil }))
	if set.Exact || passed > rows/50 {
		t.Errorf("%d of %d absent keys passed; exact is %t", passed, rows, set.Exact)
	}
}
