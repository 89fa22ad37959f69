package cli

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/discover"
	"github.com/gqe/gqe/internal/fault"
)

func healthyReport() discover.Report {
	return discover.Report{
		Driver: cuda.System{Path: "/lib/libcuda.so.1", Version: 13000}, DriverRelease: "580.1",
		Compiler: &cuda.Compiler{Path: "/lib/libnvrtc.so.12", Version: 12040}, CacheDir: "/cache",
		Cards: []discover.Card{{
			Info:     cuda.Info{Name: "H100", UUID: "GPU-1", Major: 9, Multiprocessors: 132, TotalMemory: 80 << 30, FreeMemory: 79 << 30},
			Readings: []discover.Reading{{Name: "load", Value: "3%"}},
		}},
	}
}

func TestDoctorDescribesAHealthyMachine(t *testing.T) {
	const want = `Driver  supports CUDA 13.0, at /lib/libcuda.so.1
NVML    driver release 580.1
NVRTC   12.4, at /lib/libnvrtc.so.12
Cache   /cache
GPU 0   H100, compute capability 9.0, 132 multiprocessors
        GPU-1
        memory: 79GiB free of 80GiB
        load: 3%
        trial kernel: ran correctly

Queries run on GPU 0.
`
	var out strings.Builder
	if err := diagnose(&out, healthyReport()); err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestDoctorFailsOnlyForAGPUThatCannotBeUsed(t *testing.T) {
	broken := errors.New("it is broken; mend it")
	for _, c := range []struct {
		damage func(r *discover.Report)
		want   string
		fails  bool
	}{
		{func(r *discover.Report) { r.Cards, r.DriverErr = nil, fmt.Errorf("%w: none", cuda.ErrNoGPU) }, "run on the CPU", false},
		{func(r *discover.Report) { r.Cards, r.DriverErr = nil, broken }, "Driver  it is broken\n        mend it\n", true},
		{func(r *discover.Report) { r.Compiler, r.CompilerErr, r.Cards[0].Err = nil, broken, broken }, "needs NVRTC", true},
		{func(r *discover.Report) { r.Cards[0].Err = broken }, "trial kernel: it is broken", true},
		{func(r *discover.Report) { r.NVMLErr, r.CacheErr = broken, broken }, "Cache   optional: it is broken", false},
	} {
		report := healthyReport()
		c.damage(&report)
		var out strings.Builder
		if err := diagnose(&out, report); (fault.KindOf(err) == fault.Resource) != c.fails || !strings.Contains(out.String(), c.want) {
			t.Errorf("want %q and failure %v; got %v and\n%s", c.want, c.fails, err, &out)
		}
	}
}

func TestDoctorSurveysThisMachine(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("GQE_CACHE_DIR", cache)
	var out, notices strings.Builder
	code := run(t.Context(), []string{"doctor"}, strings.NewReader(""), &out, &notices)
	if code > exitFailed || !strings.HasPrefix(out.String(), "Driver") || !strings.Contains(out.String(), cache) {
		t.Errorf("exit code %d:\n%s%s", code, &out, &notices)
	}
}
