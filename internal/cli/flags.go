package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/cluster/launch"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
)

// parsedFlag is a flag that checks its value as it is set, so that a bad one is an error of usage.
type parsedFlag struct {
	shape, text string
	choices     []string // nil if it takes more than a few words
	parse       func(string) error
}

func (f *parsedFlag) Type() string   { return f.shape }
func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.parse(text)
}

// choiceFlag sets *to to one of choices. Its default is what *to holds now.
func choiceFlag[T ~string](to *T, choices ...string) *parsedFlag {
	return &parsedFlag{strings.Join(choices, "|"), string(*to), choices, func(text string) error {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return fmt.Errorf("choose one of %s", strings.Join(choices, ", "))
		}
		*to = T(text)
		return nil
	}}
}

func sizeFlag(to *int64) *parsedFlag {
	return &parsedFlag{shape: "SIZE", parse: func(text string) (err error) {
		if *to, err = memory.ParseBytes(text); err == nil && *to == 0 {
			return errors.New("a budget must be above zero")
		}
		return err
	}}
}

// engineFlags are the flags of every command that opens an engine.
type engineFlags struct {
	device, cache, spillDir           string
	gpuMemory, hostMemory, spillLimit int64
	threads, ranks                    int
	rendezvous                        string
	job                               *launch.Job // nil unless mpirun or srun started this process
}

func (f *engineFlags) add(cmd *cobra.Command) {
	f.addOwn(cmd)
	f.addRanks(cmd)
}

// addOwn adds the flags of one rank.
func (f *engineFlags) addOwn(cmd *cobra.Command) {
	f.device, f.cache = "auto", "off"
	flags := cmd.Flags()
	flags.Var(choiceFlag(&f.device, "auto", "gpu", "cpu"), "device", "where to compute; gpu fails rather than use the CPU")
	flags.Var(sizeFlag(&f.gpuMemory), "gpu-memory", "GPU memory budget, such as 8GiB (default most of what is free)")
	flags.Var(sizeFlag(&f.hostMemory), "host-memory", "host memory budget, such as 512MiB (default 4/5 of all)")
	flags.Var(sizeFlag(&f.spillLimit), "spill-limit", "disk budget for spilled rows (default 9/10 of the free space)")
	flags.StringVar(&f.spillDir, "spill-dir", "", "spill into `DIR` (default a temporary folder)")
	flags.Var(choiceFlag(&f.cache, "on", "off"), "cache", "keep decoded file columns for later queries")
	flags.Var(&parsedFlag{shape: "N", parse: func(text string) (err error) {
		const most = 4096
		if f.threads, err = strconv.Atoi(text); err != nil || f.threads < 1 || f.threads > most {
			return fmt.Errorf("give a whole number from 1 to %d", most)
		}
		return nil
	}}, "threads", "CPU threads (default one for each core)")
}

// options configures the public API.
func (f *engineFlags) options(p *progress) gqe.Options {
	return gqe.Options{
		Device: gqe.Device(f.device), Threads: f.threads, GPUMemory: f.gpuMemory, HostMemory: f.hostMemory, Cache: f.cache == "on",
		SpillLimit: f.spillLimit, SpillDir: f.spillDir,
		Ranks: f.ranks, Launched: f.job != nil, Rendezvous: f.rendezvous, Bind: f.ranks > 1 || f.job != nil,
		Progress: func(at gqe.Progress) { p.report(at.What, at.Done, at.Total) }, Notice: p.notice,
	}
}

// engineOptions is options for the benchmarks, which need more of the engine than the public API offers.
func (f *engineFlags) engineOptions(p *progress) engine.Options {
	o := f.options(p)
	return engine.Options{
		Device: engine.Device(o.Device), Threads: o.Threads, GPUMemory: o.GPUMemory, HostMemory: o.HostMemory, Cache: o.Cache,
		SpillLimit: o.SpillLimit, SpillDir: o.SpillDir, Ranks: o.Ranks, Job: f.job, Bind: o.Bind,
		Progress: func(at catalog.Progress) { o.Progress(gqe.Progress(at)) }, Notice: o.Notice,
	}
}

// tableFlags say which tables there are.
type tableFlags struct {
	tpch  float64
	data  []string
	files []namedPath
}

type namedPath struct{ name, path string }

func (f *tableFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&parsedFlag{shape: "NAME=PATH", parse: func(text string) error {
		name, path, _ := strings.Cut(text, "=")
		if name == "" || path == "" {
			return errors.New("write NAME=PATH, such as trips=trips.parquet")
		}
		if slices.ContainsFunc(f.files, func(t namedPath) bool { return strings.EqualFold(t.name, name) }) {
			return fmt.Errorf("there is already a table %q; to join files into one table, give a glob or a folder", name)
		}
		f.files = append(f.files, namedPath{name, path})
		return nil
	}}, "table", "a data file, glob, folder or URL as a table (repeatable)")
	flags.StringArrayVar(&f.data, "data", nil, "each data file or subfolder of `DIR` as a table")
	flags.Var(&parsedFlag{shape: "SF", parse: func(text string) (err error) {
		if f.tpch, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("give a scale factor, such as 1 or 0.01")
		}
		return tpch.CheckScale(f.tpch, false)
	}}, "tpch", "the eight TPC-H tables at this scale factor, generated as they are needed")
}

// registrar is an engine, with either the public API or the inner one.
type registrar interface {
	RegisterTPCH(scaleFactor float64) error
	RegisterFolder(ctx context.Context, dir string) error
	RegisterFiles(ctx context.Context, name string, paths ...string) error
}

// register adds the tables, those named most exactly last, so that they win.
func (f *tableFlags) register(ctx context.Context, e registrar) error {
	if f.tpch != 0 {
		if err := e.RegisterTPCH(f.tpch); err != nil {
			return err
		}
	}
	for _, dir := range f.data {
		if err := e.RegisterFolder(ctx, dir); err != nil {
			return err
		}
	}
	for _, table := range f.files {
		if err := e.RegisterFiles(ctx, table.name, table.path); err != nil {
			return err
		}
	}
	return nil
}
