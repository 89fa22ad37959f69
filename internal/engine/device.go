package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Device says where queries run.
type Device string

// The devices. The empty Device is Auto.
const (
	Auto Device = "auto" // the GPU where it can be used, otherwise the CPU
	GPU  Device = "gpu"  // the GPU or an error
	CPU  Device = "cpu"
)

// StandIn is Options.Driver for tests in other languages. Only the build of libgqe that they load sets it, as it starts.
var StandIn func() (cuda.Driver, error)

func (e *Engine) openGPU() error {
	switch e.options.Device {
	case CPU:
		return nil
	case GPU, Auto, "":
	default:
		return fault.New(fault.Query, "there is no device %q; choose auto, gpu or cpu", e.options.Device)
	}
	o := gpu.Options{Driver: e.options.Driver, Limit: e.options.GPUMemory}
	if o.Driver == nil && e.options.Device == GPU && StandIn != nil {
		var err error
		if o.Driver, err = StandIn(); err != nil {
			return err
		}
	}
	if o.Ordinal, o.Sharers = e.options.card(); o.Limit > 0 {
		o.Allocator = gpu.Arena
	}
	card, err := gpu.Open(o)
	switch {
	case err == nil:
		if e.gpu = card; e.options.Bind && o.Driver == nil {
			bind(o.Ordinal)
		}
	case e.options.Device == GPU:
		return err
	default:
		e.noGPU = err
		if !errors.Is(err, cuda.ErrNoGPU) {
			e.notice(err)
		}
	}
	return nil
}

func (e *Engine) notice(whyNotGPU error) {
	if e.options.Notice != nil {
		e.options.Notice("running on the CPU: " + whyNotGPU.Error())
	}
}

// Device is where queries start: GPU or CPU.
func (e *Engine) Device() Device {
	if e.gpu != nil {
		return GPU
	}
	return CPU
}

// Hardware names what queries run on, for a benchmark's report.
func (e *Engine) Hardware() string {
	name := Processor(e.options.Threads)
	if e.gpu != nil {
		name = e.gpu.Name()
	}
	if ranks := e.Ranks(); ranks > 1 {
		return fmt.Sprintf("%d ranks, the first on %s", ranks, name)
	}
	return name
}

// Processor names the CPU and how many threads work on it, which is one for each core if threads is 0.
func Processor(threads int) string {
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return fmt.Sprintf("%s, %d threads", processorName(), threads)
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return runtime.GOARCH + " CPU"
}

// execute runs a plan on the best device allowed, and notes in r where it ran.
func (e *Engine) execute(ctx context.Context, staged *plan.Staged, r *Report, emit func(*memory.Batch) error) (err error) {
	defer fault.Recover(&err)
	emitted := false
	err = e.executeOn(ctx, e.options.Device, staged, r, func(b *memory.Batch) error {
		emitted = true
		return emit(b)
	})
	if !errors.Is(err, gpu.ErrTooLong) || e.options.Device == GPU || emitted {
		return err
	}
	e.notice(gpu.ErrTooLong)
	r.Fallbacks = []Fallback{{Step: wholeQuery, Reason: gpu.ErrTooLong.Error()}}
	return e.executeOn(ctx, CPU, staged, r, emit)
}

func (e *Engine) executeOn(ctx context.Context, on Device, staged *plan.Staged, r *Report, emit func(*memory.Batch) error) error {
	if e.node != nil {
		return e.distribute(ctx, on, staged, r, emit)
	}
	if r.Device = e.Device(); on == CPU {
		r.Device = CPU
	} else if e.noGPU != nil {
		r.addFallback(Fallback{Step: wholeQuery, Reason: e.noGPU.Error()})
	}
	return e.runHere(ctx, staged, e.config(r.Device), r, e.announce, emit)
}

// examineCard adds to a query's error if the card has faulted, after which CUDA refuses all of this process's work.
func (e *Engine) examineCard(err error) error {
	kind := fault.KindOf(err)
	if e.gpu == nil || kind != fault.Internal && kind != fault.Resource || e.gpu.Synchronize() == nil {
		return err
	}
	e.faulted.Store(true)
	return fmt.Errorf("%w; the GPU has faulted, and takes no more work until this process is started again", err)
}

// Faulted reports whether a query has found that the card no longer works.
func (e *Engine) Faulted() bool { return e.faulted.Load() }

func (e *Engine) config(on Device) exec.Config {
	config := exec.Config{Squeeze: e.options.AlwaysSpill, BatchRows: e.options.BatchRows, CollideHashes: e.options.CollideHashes}
	if config.Device, config.Tiers = e.cpu, e.onCPU; on == GPU {
		config.Device, config.Tiers = e.gpu, e.onGPU
	}
	return config
}
