package gpu

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// emulated is a device that must end the test with nothing allocated.
func emulated(t *testing.T, limit int64) (*Device, *emulator.Driver) {
	t.Helper()
	driver := emulator.ForTest(t)
	d, err := Open(Options{Driver: driver, Limit: limit})
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d, driver
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func download(t *testing.T, d *Device, c *memory.Column) []int64 {
	t.Helper()
	data, err := memory.NewHostPool(64 << 20).Reserve("test").Alloc(c.Len * c.Storage.Width())
	check(t, err)
	defer data.Release()
	check(t, d.Read(data.Bytes(), c.Data, 0))
	host, out := memory.Column{Storage: c.Storage, Data: data}, make([]int64, c.Len)
	for i := range out {
		out[i] = host.Int(int64(i)).Int64()
	}
	return out
}

// runInts gives the program's integer columns, and how many batches they came in.
func runInts(t *testing.T, d *Device, p *pipeline.Program) (columns [][]int64, batches int) {
	t.Helper()
	check(t, d.Run(t.Context(), p, func(b *memory.Batch) error {
		defer b.Release()
		if batches++; columns == nil {
			columns = make([][]int64, len(b.Columns))
		}
		for i, c := range b.Columns {
			columns[i] = append(columns[i], download(t, d, c)...)
		}
		return nil
	}))
	return columns, batches
}

func crossJoin(b *pipeline.Builder, rows int64) pipeline.Value {
	return b.Probe(&pipeline.Index{Layout: pipeline.AllRows, Rows: rows}, b.Int(0), pipeline.True, pipeline.EachMatch, nil)
}

func TestMultipliedRowsComeInOrderWithinTheBudget(t *testing.T) {
	d, _ := emulated(t, 2<<20)
	const probe, build = 300, 400
	b := pipeline.NewBuilder(0, probe)
	match := crossJoin(b, build)
	columns, batches := runInts(t, d, b.Collect("test", []pipeline.Value{b.Row(), match}, true))
	if len(columns[0]) != probe*build || batches < 2 {
		t.Fatalf("%d rows in %d batches", len(columns[0]), batches)
	}
	for i := range int64(probe * build) {
		if columns[0][i] != i/build || columns[1][i] != i%build {
			t.Fatalf("row %d is (%d, %d)", i, columns[0][i], columns[1][i])
		}
	}
}

func TestTheRowsThatFiltersKeepLeaveAnArenaWhole(t *testing.T) {
	d, err := Open(Options{Driver: emulator.ForTest(t), Limit: 8 << 20, Allocator: Arena})
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	for first := int64(1 << 33); first < 1<<33+20*50_000; first += 50_000 {
		b := pipeline.NewBuilder(first, first+50_000)
		b.Keep(b.Compare(pipeline.Lt, b.Row(), b.Int(first+100)))
		check(t, d.Run(t.Context(), b.Collect("test", []pipeline.Value{b.Row()}, false), func(kept *memory.Batch) error {
			t.Cleanup(kept.Release)
			if got := download(t, d, kept.Columns[0]); len(got) != 100 || slices.Min(got) != first || slices.Max(got) != first+99 {
				t.Errorf("from %d, kept %v", first, got)
			}
			return nil
		}))
	}
	most, err := d.Pool().Reserve("test").Alloc(7 << 20)
	check(t, err)
	most.Release()
}

func TestAGroupTableThatFillsUpCountsNoRowTwice(t *testing.T) {
	d, driver := emulated(t, 64<<20)
	const groups, stride = 20000, 1 << 33
	b := pipeline.NewBuilder(0, 3*groups)
	var safe pipeline.Blame
	key := b.Arithmetic(pipeline.Mul, b.Arithmetic(pipeline.Rem, b.Row(), b.Int(groups), safe), b.Int(stride), safe)
	p := b.Group("test", []pipeline.Value{key}, []pipeline.Accumulator{b.Accumulate(pipeline.Sum, b.Row(), pipeline.True, wide.Range64, nil)})
	p.Rows = 10
	columns, batches := runInts(t, d, p)
	if len(columns[0]) != groups || batches != 1 || driver.Launches() < 3 {
		t.Fatalf("%d groups in %d batches after %d launches", len(columns[0]), batches, driver.Launches())
	}
	for i, key := range columns[0] {
		if want := 3*(key/stride) + 3*groups; columns[1][i] != want {
			t.Fatalf("group %d sums to %d, want %d", key/stride, columns[1][i], want)
		}
	}
}

func TestMoreArgumentsThanALaunchHolds(t *testing.T) {
	d, _ := emulated(t, 1<<20)
	b := pipeline.NewBuilder(3, 2000)
	found, want := pipeline.False, []int64{}
	for v := int64(5); v < 2000; v += 3 {
		found, want = b.Or(found, b.Compare(pipeline.Eq, b.Arithmetic(pipeline.Div, b.Row(), b.Int(-1), pipeline.Blame{}), b.Int(-v))), append(want, v)
	}
	b.Keep(found)
	if got, _ := runInts(t, d, b.Collect("test", []pipeline.Value{b.Row()}, true)); !slices.Equal(got[0], want) {
		t.Errorf("got %v", got)
	}
}

func TestCancellingStopsARunningKernel(t *testing.T) {
	d, driver := emulated(t, 1<<20)
	b := pipeline.NewBuilder(0, 1<<30)
	crossJoin(b, 1<<30)
	p := b.Group("test", nil, []pipeline.Accumulator{b.Accumulate(pipeline.Count, pipeline.True, pipeline.True, wide.Range64, nil)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for driver.Launches() == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if err := d.Run(ctx, p, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRadixSortIsStable(t *testing.T) {
	d, _ := emulated(t, 64<<20)
	values := make([]int32, 3*mergeRows+17)
	want := make([]int64, len(values))
	for i := range values {
		values[i], want[i] = int32(i*7919%1000*300-150000), int64(i)
	}
	slices.SortStableFunc(want, func(a, b int64) int { return int(values[b] - values[a]) })
	data, err := memory.Upload(d, "test", memory.AsBytes(values))
	check(t, err)
	defer data.Release()
	c := &memory.Column{Storage: memory.I32, Len: int64(len(values)), Data: data, Range: wide.Between(-150000, 150000)}
	order, err := d.Sort(t.Context(), []pipeline.SortKey{{Column: c, Desc: true}}, 0)
	check(t, err)
	defer order.Release()
	if !slices.Equal(download(t, d, order), want) {
		t.Error("the rows are out of order")
	}
}

func TestAFunctionWithNoDeviceCodeIsRefused(t *testing.T) {
	d, _ := emulated(t, 1<<20)
	b := pipeline.NewBuilder(0, 1)
	v := b.Call(&functions.Kernel{Name: "host only", Result: functions.Float}, nil, pipeline.True, wide.Range{}, 0)
	if err := d.Run(t.Context(), b.Collect("test", []pipeline.Value{v}, false), nil); !errors.Is(err, ErrNeedsCPU) {
		t.Errorf("got %v", err)
	}
}

func TestAnExceededBudgetNamesItsFlag(t *testing.T) {
	d, _ := emulated(t, 1<<20)
	b := pipeline.NewBuilder(0, 1<<20)
	err := d.Run(t.Context(), b.Collect("wide rows", []pipeline.Value{b.Row()}, false), nil)
	if !errors.Is(err, memory.ErrNoRoom) || !strings.Contains(err.Error(), "wide rows needs 4MiB") ||
		!strings.Contains(err.Error(), "--gpu-memory 1MiB") {
		t.Errorf("got %v", err)
	}
}

// Pieces are used up as they are joined, so a move that failed for want of room could not be tried again.
func TestMovingNeedsNoMemory(t *testing.T) {
	d, _ := emulated(t, 1<<20)
	var held []*memory.Buffer
	defer func() { memory.ReleaseAll(held) }()
	for size := int64(1 << 20); size >= 64; {
		if b, err := d.Pool().Reserve("test").Alloc(size); err == nil {
			held = append(held, b)
		} else {
			size /= 2
		}
	}
	check(t, d.Write(held[0], 0, []byte("abc")))
	var moves []memory.Move
	for i := range int64(3) {
		moves = append(moves, memory.Move{Dst: held[1], Offset: 2 - i, Src: held[0].Slice(i, 1)})
		held = append(held, moves[i].Src)
	}
	check(t, d.Move(moves))
	got := make([]byte, 3)
	if check(t, d.Read(got, held[1], 0)); string(got) != "cba" {
		t.Errorf("got %q", got)
	}
}
