package gpu

import (
	"math"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func TestAnObserverTellsScansFromRandomAccesses(t *testing.T) {
	const rows = 1 << 20
	d, driver := emulated(t, 0)
	zeros, err := d.pool.Reserve("test").Alloc(8 * rows)
	check(t, err)
	defer zeros.Release()
	check(t, d.Fill(zeros, 0))
	column := &memory.Column{Storage: memory.I64, Len: rows, Data: zeros, Range: wide.Between(0, 1000)}

	// A quarter of the rows each scan 8 bytes, fetch 8 from far away, and write 2.
	var safe pipeline.Blame
	b := pipeline.NewBuilder(0, rows)
	b.Keep(b.Compare(pipeline.Lt, b.Row(), b.Int(rows/4)))
	far := b.Arithmetic(pipeline.Rem, b.Arithmetic(pipeline.Mul, b.Row(), b.Int(7919), safe), b.Int(rows), safe)
	p := b.Collect("sums", []pipeline.Value{b.Arithmetic(pipeline.Add, b.Read(column, b.Row()), b.Read(column, far), safe)}, false)
	p.Rows = rows / 4

	o := d.Observe()
	if out, _ := runInts(t, o.Device, p); len(out[0]) != rows/4 {
		t.Fatalf("the observed run gave %d rows", len(out[0]))
	}
	o.EndStage(3)
	profile := o.Profile()
	profile.Sum()
	if len(profile.Kernels) != 1 || profile.Launches != 1 || profile.CopiedBytes < rows/2 || profile.Compiling <= 0 {
		t.Fatalf("got %+v", profile)
	}
	near := func(got, want int64) bool { return math.Abs(float64(got-want)) < float64(want)/100 }
	k := profile.Kernels[0]
	if k.Stage != 3 || k.Rows != rows || k.Kept != rows/4 || !near(k.Bytes, rows/4*10) || !near(k.Accesses, rows/4) || k.Ceiling <= 0 {
		t.Errorf("got %+v", k)
	}

	before := driver.Launches()
	if runInts(t, d, p); driver.Launches() != before+1 || o.Profile().Kernels[0] != k {
		t.Errorf("a run that was not observed took %d launches, and left %+v", driver.Launches()-before, o.Profile())
	}
}

func TestCeilingsFollowTheCacheAndTheCard(t *testing.T) {
	h100 := ceilingsOf(cuda.Info{Multiprocessors: 132, Bandwidth: 3352e9, CacheBytes: 50 << 20})
	half := ceilingsOf(cuda.Info{Multiprocessors: 66, Bandwidth: 1676e9, CacheBytes: 50 << 20})
	// Billions a second, as an H100 gave them.
	for a, measured := range map[accesses]float64{
		{1e9, 128 << 10, false}: 522, {1e9, 16 << 20, false}: 128, {1e9, 256 << 20, false}: 30, {1e9, 2 << 30, false}: 26,
		{1e9, 8 << 20, true}: 86, {1e9, 128 << 20, true}: 17, {1e9, 1 << 30, true}: 13,
	} {
		l := load{random: []accesses{a}}
		rate := 1 / h100.kernel("", l).Ceiling
		if slower := 1 / half.kernel("", l).Ceiling; math.Abs(rate/measured-1) > 0.15 || math.Abs(rate/slower-2) > 1e-9 {
			t.Errorf("%+v: %.0f, and %.0f on half the card; measured %.0f", a, rate, slower, measured)
		}
	}
}
