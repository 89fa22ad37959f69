package engine

import (
	"context"
	"slices"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Fallback is work that Auto gave to the CPU: the calls of one function, or the whole query.
type Fallback struct {
	Step, Reason string
}

const wholeQuery = "query"

// runHere is this engine's own part of a query. It notes in r where it ran, and tells fell of each function, once, that
// the CPU computes for the GPU. If fell is nil, such a function is an error.
func (e *Engine) runHere(
	ctx context.Context, staged *plan.Staged, config exec.Config, r *Report, fell func(Fallback), emit func(*memory.Batch) error,
) (err error) {
	r.Forecast = forecast.New(staged).Under(e.budgets(r.Device))
	if r.Device == GPU && e.options.Device != GPU && fell != nil {
		config.Host = e.cpu
		config.OnHost = func(function string) {
			if f := (Fallback{Step: function, Reason: function + " has no GPU code"}); r.addFallback(f) {
				r.Device = Mixed
				fell(f)
			}
		}
	}
	if r.Profile != nil {
		defer e.observe(r, &config)()
	}
	if r.Trace != nil {
		defer e.trace(r.Trace, &config)()
	}
	r.Stats, err = exec.Run(ctx, staged, config, emit)
	return e.examineCard(err)
}

// addFallback reports whether f is new.
func (r *Report) addFallback(f Fallback) bool {
	if slices.Contains(r.Fallbacks, f) {
		return false
	}
	r.Fallbacks = append(r.Fallbacks, f)
	return true
}

func (e *Engine) announce(f Fallback) {
	if e.options.Notice != nil && f.Step != wholeQuery { // of which the engine told when it opened
		e.options.Notice(f.Reason + ", so it runs on the CPU; the rest of the query stays on the GPU")
	}
}
