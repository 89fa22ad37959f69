package gqe

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/engine"
)

// Device says where queries run.
type Device string

// The devices.
const (
	// Auto uses the GPU where it can. Stats.Fallbacks says what ran on the CPU, and why.
	Auto Device = "auto"
	// GPU fails rather than compute on the CPU, which only plans, decodes files and builds the result's records.
	GPU Device = "gpu"
	// CPU never touches a GPU.
	CPU Device = "cpu"
)

// Options configures an Engine. Each field's zero value is its default.
type Options struct {
	// Device is Auto by default.
	Device Device
	// Threads is how many cores a query may use; by default, all.
	Threads int
	// GPUMemory and HostMemory are hard budgets in bytes; by default, most of what there is.
	GPUMemory, HostMemory int64
	// SpillLimit is a hard budget in bytes for the disk; by default, nine tenths of the space that is free in SpillDir.
	SpillLimit int64
	// SpillDir is the folder to spill into, which is made if need be; by default, a temporary folder on a real disk.
	SpillDir string
	// MaxQueries is how many queries run at once while the rest queue; by default 8, or fewer under a small budget.
	MaxQueries int
	// Ranks, above 1, runs each query on so many local processes, one for each GPU. The threads and budgets above are then
	// each rank's, and their defaults are divided. The others are copies of this program, which become ranks before its main
	// starts and end when the Engine is closed or this process dies.
	Ranks int
	// RankProgram is the path of a gqe command of the same version, to run as those ranks in place of this program.
	RankProgram string
	// Launched makes this process rank 0 of the job that mpirun or srun started, if there is one. The other processes run any
	// gqe command that takes queries, and all meet in the folder Rendezvous; by default, the user's cache.
	Launched   bool
	Rendezvous string
	// Bind keeps this whole process to the cores that are nearest its GPU, as the other ranks always are.
	Bind bool
	// Cache keeps the columns decoded from files for later queries, within the budgets.
	Cache bool
	// Progress is told how far long work has come. It may be called concurrently, and must return quickly.
	Progress func(Progress)
	// Notice is given a line for the user when Auto runs on the CPU although there is a GPU. It may be called concurrently.
	Notice func(message string)
}

// Progress is how far one piece of long work has come. Its last report has Done equal to Total.
type Progress struct {
	What        string // such as "lineitem.l_tax", a column that is loading
	Done, Total int64
}

// Engine runs queries over its registered tables.
//
// Table names match without regard to case. A table takes the place of any earlier one of its name, which the queries
// that have begun go on reading.
type Engine struct {
	inner backend
}

// Open makes an engine with no tables. With Options.Device set to GPU, it fails if there is no usable one.
func Open(o Options) (*Engine, error) {
	options := engine.Options{
		Device: engine.Device(o.Device), Threads: o.Threads, GPUMemory: o.GPUMemory, HostMemory: o.HostMemory,
		SpillLimit: o.SpillLimit, SpillDir: o.SpillDir, Cache: o.Cache, Notice: o.Notice, MaxQueries: o.MaxQueries,
		Ranks: o.Ranks, Program: o.RankProgram, Bind: o.Bind,
	}
	if o.Launched {
		if err := options.JoinJob(o.Rendezvous); err != nil {
			return nil, describe(err, "")
		}
	}
	if o.Progress != nil {
		options.Progress = func(p catalog.Progress) { o.Progress(Progress(p)) }
	}
	inner, err := engine.Open(options)
	if err != nil {
		return nil, describe(err, "")
	}
	return &Engine{embedded{inner}}, nil
}

// Close stops running queries and frees the engine's memory and GPU. Memory that gqe leaked is reported as an error of
// KindInternal. Closing twice is harmless.
func (e *Engine) Close() error { return describe(e.inner.Close(), "") }

// RegisterRecords makes a table of records that have this schema; there may be none. It retains them, and they must not
// change. A column is copied into the engine when a query first reads it.
func (e *Engine) RegisterRecords(name string, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	return describe(e.inner.RegisterRecords(name, schema, records...), "")
}

// RegisterFiles makes one table of Parquet, CSV, JSON or Arrow files, each path being a file, a glob or a folder. It reads only
// the footers of Parquet, and the others through. A query that finds the files changed opens them anew.
func (e *Engine) RegisterFiles(ctx context.Context, name string, paths ...string) error {
	return describe(e.inner.RegisterFiles(ctx, name, paths...), "")
}

// RegisterFolder makes a table of each data file in dir, such as NAME.parquet or NAME.csv, and of each subfolder that has any.
func (e *Engine) RegisterFolder(ctx context.Context, dir string) error {
	return describe(e.inner.RegisterFolder(ctx, dir), "")
}

// RegisterTPCH adds the eight TPC-H tables at a scale factor. A column is generated when a query first reads it.
func (e *Engine) RegisterTPCH(scaleFactor float64) error {
	return describe(e.inner.RegisterTPCH(scaleFactor), "")
}
