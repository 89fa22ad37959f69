package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/files"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/cluster/launch"
	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Options configures an Engine. The zero value is what users get by default.
type Options struct {
	Device                Device
	Threads               int    // 0 is one for each core
	GPUMemory, HostMemory int64  // 0 is most of what is free
	SpillLimit            int64  // 0 is most of the disk's free space
	SpillDir              string // a temporary folder if empty
	Cache                 bool   // keep decoded file columns
	Progress              func(catalog.Progress)
	Notice                func(string) // told, in one line, when Auto uses the CPU though there is a GPU, or a data file is passed over
	TimeZone              string       // until SET changes it; by default, the machine's

	// MaxQueries is how many may run at once; 0 is 8, or fewer under a small budget.
	MaxQueries int
	// With ConfineFiles, queries read no files but those in Folders, and COPY writes none but in WriteFolders. Tables may
	// still be registered from anywhere.
	ConfineFiles          bool
	Folders, WriteFolders []string

	// Ranks, above 1, starts the others as children. They run Program, which links this package; by default, this one.
	Ranks   int
	Program string
	// Job, if set, is a job of mpirun or srun in which this is rank 0.
	Job *launch.Job
	// Bind keeps the whole process to the cores of its GPU's NUMA node.
	Bind  bool
	place launch.Place

	// TablesOnHost keeps loaded columns in host memory, and streams them to the GPU even if they would fit there.
	TablesOnHost bool

	// The rest are for tests.

	Driver        cuda.Driver // in place of the real card
	RequiredOnly  bool        // skip the optimizer's optional passes
	Verify        bool        // check the plan after each pass
	LocalRanks    int         // run on so many ranks, all in this process and each with these options
	HoldRecords   bool        // keep registered records on the first of those, as other processes must
	Loopback      bool        // link those as processes are linked, by streams on this host
	BatchRows     int64
	VectorRows    int
	CollideHashes bool
	AlwaysPaged   bool // have the card decode even a few Parquet pages
	AlwaysSpill   bool // divide the rows of every join, grouping and sort, and send every chunk down a tier
	// ViaSubstrait, if set, sends each query and then its stages through Substrait and back, and is shown the stages.
	ViaSubstrait func(sent, received *plan.Staged) error
}

// Engine runs queries over its registered tables.
type Engine struct {
	options Options
	host    *memory.Pool
	cpu     *cpu.Device
	gpu     *gpu.Device // nil if queries run on the CPU
	noGPU   error       // why Auto has no GPU
	faulted atomic.Bool
	disk    *memory.SpillFile
	// The host pool and the disk lie under both of these. onGPU is nil if gpu is.
	onCPU, onGPU      *memory.Tiers
	tables            *catalog.Catalog
	files             *files.Opener
	evaluate          plan.Evaluator
	folders, writable *folders // nil unless files are confined

	node      *cluster.Node  // nil unless the engine is one of several ranks
	leaving   []func() error // what Close does once the node has stopped
	unconfine func()         // nil unless Confine has lowered the budget

	admission         *admission
	results, ingested *parking
	defined           *definitions
	session           Session // of the statements whose context names no other

	mu         sync.Mutex // orders the start of work with Close, and guards generators
	generators []*tpch.Generator
	closing    context.Context
	close      context.CancelFunc
	working    sync.WaitGroup
}

var errClosed = fault.New(fault.Query, "the engine is closed")

// Open makes an engine with no tables.
func Open(o Options) (_ *Engine, err error) {
	defer fault.Recover(&err)
	if o.Threads < 0 || o.MaxQueries < 0 || o.GPUMemory < 0 || o.HostMemory < 0 || o.SpillLimit < 0 {
		return nil, fault.New(fault.Query, "the thread count and the memory budgets cannot be negative; 0 takes the default")
	}
	if o.Ranks < 0 || o.Ranks > MostRanks || o.Job != nil && o.Job.Size > MostRanks {
		return nil, fault.New(fault.Query, "there can be from 1 to %d ranks; ask for a number between", MostRanks)
	}
	if o.Ranks > 1 || o.Job != nil {
		return openFleet(o)
	}
	return open(o)
}

func open(o Options) (_ *Engine, err error) {
	if o, err = o.divided(); err != nil {
		return nil, err
	}
	o.TimeZone = cmp.Or(o.TimeZone, zone.Machine())
	e := &Engine{options: o, defined: newDefinitions()}
	if o.ConfineFiles {
		if e.folders, err = newFolders(o.Folders); err != nil {
			return nil, err
		}
		if e.writable, err = newFolders(o.WriteFolders); err != nil {
			return nil, err
		}
	}
	if e.disk, err = memory.NewSpillFile(o.SpillDir, o.SpillLimit); err != nil {
		return nil, err
	}
	if err := e.openGPU(); err != nil {
		return nil, err
	}
	if e.gpu != nil {
		e.host = memory.NewPinnedPool(o.HostMemory, e.gpu)
		e.onGPU = memory.NewTiers(e.host, e.gpu, e.disk)
		e.onGPU.Eager = o.AlwaysSpill
	} else {
		e.host = memory.NewHostPool(o.HostMemory)
	}
	e.onCPU = memory.NewTiers(e.host, nil, e.disk)
	e.onCPU.Eager = o.AlwaysSpill
	e.cpu = cpu.New(e.host, cpu.Options{Threads: o.Threads, VectorRows: o.VectorRows})
	e.evaluate = exec.Evaluator(e.cpu)
	loading := catalog.Options{Host: e.host, Threads: o.Threads, Stream: !o.Cache, Progress: o.Progress, Surveyor: e.survey, AlwaysPaged: o.AlwaysPaged}
	if e.gpu != nil {
		loading.Space, loading.Tiers, loading.StayOnHost = e.gpu, e.onGPU, o.TablesOnHost
	}
	e.files = files.NewOpener(e.onCPU, o.Threads, !o.Cache)
	e.tables = catalog.New(loading, e.files.Open)
	e.share()
	e.closing, e.close = context.WithCancel(context.Background())
	if o.LocalRanks > 1 {
		err = e.openLocalRanks()
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Host is the pool of host memory, for a Source that needs some of its own. Release it all before Close.
func (e *Engine) Host() *memory.Pool { return e.host }

// begin starts work that Close must cancel and wait for. The caller calls end when it no longer touches the engine.
func (e *Engine) begin(ctx context.Context) (_ context.Context, end func(), _ error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closing.Err() != nil {
		return nil, nil, errClosed
	}
	e.working.Add(1)
	tables := &resolver{Catalog: e.tables, definitions: e.defined, folders: e.folders, began: time.Now(), found: map[string]plan.Table{}}
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, resolverKey{}, tables))
	detach := context.AfterFunc(e.closing, func() { cancel(errClosed) })
	return ctx, func() {
		detach()
		cancel(nil)
		tables.release()
		e.working.Done()
	}, nil
}

// do runs work between begin and end.
func (e *Engine) do(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, end, err := e.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	defer fault.Recover(&err)
	return cause(ctx, work(ctx))
}

// cause says so if err came about because the engine was closed.
func cause(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errClosed) {
		return errClosed
	}
	return err
}

// Close stops running queries and frees all memory. A buffer that was never released is an Internal error.
func (e *Engine) Close() (err error) {
	defer fault.Recover(&err)
	e.mu.Lock()
	again := e.closing.Err() != nil
	e.close()
	e.mu.Unlock()
	if again {
		return nil
	}
	e.working.Wait()
	left := e.leave()
	e.restore()
	e.tables.Close()
	e.files.Close()
	for _, generator := range e.generators {
		generator.Close()
	}
	if err = errors.Join(left, e.host.Close()); e.gpu != nil { // which pins the host's memory
		err = errors.Join(err, e.gpu.Close())
	}
	if left := e.disk.InUse(); left > 0 {
		err = errors.Join(err, fault.New(fault.Internal, "internal error: %d spilled bytes were never released", left))
	}
	return err
}
