package engine

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan/explain"
)

// instruction is what a coordinator's engine asks of each rank's.
type instruction struct {
	Verb         string
	OnCPU, OnGPU bool // if neither, each rank uses the best that it has
	Trace        bool
	Profile      bool
	Budget       int64 // to confine to
}

const (
	verbRun      = "run"
	verbForecast = "forecast"
	verbPreload  = "preload"
	verbTrim     = "trim"
	verbConfine  = "confine"
	verbRestore  = "restore"
)

// rank is an Engine as a cluster.Host.
type rank struct {
	*Engine
	generating sync.Mutex
	generated  map[tpch.Options]*tpch.Generator
}

func (r *rank) Tables() *catalog.Catalog { return r.tables }

func (r *rank) Reopen(ctx context.Context, origin catalog.Origin) (catalog.Source, error) {
	if origin.Format != tpch.Format {
		return r.files.Reopen(ctx, origin)
	}
	o, err := tpch.OptionsOf(origin)
	if err != nil {
		return nil, err
	}
	o.Threads = r.options.Threads
	r.generating.Lock()
	defer r.generating.Unlock()
	if r.generated[o] == nil {
		g, err := tpch.New(ctx, r.host, o)
		if err != nil {
			return nil, err
		}
		if r.generated == nil {
			r.generated = map[tpch.Options]*tpch.Generator{}
		}
		r.mu.Lock()
		r.generated[o], r.generators = g, append(r.generators, g)
		r.mu.Unlock()
	}
	if source := r.generated[o].Source(origin.Name); source != nil {
		return source, nil
	}
	return nil, fault.New(fault.Corrupt, "TPC-H has no table %q", origin.Name)
}

func (r *rank) Perform(ctx context.Context, task cluster.Task) (_ []byte, err error) {
	var i instruction
	if err := json.Unmarshal(task.Note, &i); err != nil {
		return nil, fault.New(fault.Corrupt, "an instruction from another rank is damaged: %w", err)
	}
	report := Report{Device: r.Device()}
	switch i.Verb {
	case verbRun:
		err = r.run(task, i, &report)
	case verbForecast:
		report.Forecast = forecast.New(task.Plan).Under(r.budgets(report.Device))
	case verbPreload:
		err = preloadStages(ctx, task.Plan)
	case verbTrim:
		r.generating.Lock()
		defer r.generating.Unlock()
		for _, g := range r.generated {
			g.Trim()
		}
	case verbConfine:
		err = r.confine(ctx, i.Budget, task.Plan)
	case verbRestore:
		r.restore()
	default:
		err = fault.New(fault.Corrupt, "there is no instruction %q", i.Verb)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(report)
}

// run does this rank's part of a query. It takes no place in the engine's admission, which would make ranks wait for each
// other in a circle: the cluster's one gate has admitted it.
func (r *rank) run(task cluster.Task, i instruction, report *Report) error {
	config := r.config(GPU)
	if i.OnCPU || r.gpu == nil {
		if i.OnGPU {
			return fault.New(fault.Resource, "this rank has no GPU in use; start it with --device gpu to see why, or use --device auto")
		}
		report.Device, config = CPU, r.config(CPU)
	}
	if r.noGPU != nil && !i.OnCPU {
		report.Fallbacks = []Fallback{{Step: wholeQuery, Reason: r.noGPU.Error()}}
	}
	ctx, communicator, err := task.Connect()
	if err != nil {
		return err
	}
	if a := r.admission; task.Rank > 0 {
		a.change(func() { a.guests++ })
		defer a.change(func() { a.guests-- })
	}
	defer r.measure(time.Now()).stop(report)
	if config.Communicator = communicator; i.Trace {
		report.Trace = new(explain.Trace)
	}
	if i.Profile {
		report.Profile = new(explain.Profile)
	}
	fell := func(Fallback) {} // the coordinator tells of them
	if i.OnGPU {
		fell = nil
	}
	return r.runHere(ctx, task.Plan, config, report, fell, task.Emit)
}
