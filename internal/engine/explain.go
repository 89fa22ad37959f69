package engine

import (
	"context"
	"io"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
)

var planFormats = map[string]func(io.Writer, *plan.Staged, []explain.StageStats) error{
	"": explain.Text, "text": explain.Text, "json": explain.JSON, "dot": explain.Dot,
}

// Explain writes one statement's plan as text, json or dot. With analyze it first runs the plan and drops the rows.
func (e *Engine) Explain(ctx context.Context, w io.Writer, text, format string, analyze bool) (Report, error) {
	write := planFormats[format]
	if write == nil {
		return Report{}, fault.New(fault.Query, "there is no plan format %q; choose text, json or dot", format)
	}
	report := Report{Device: e.Device()}
	err := e.do(ctx, func(ctx context.Context) error {
		defer e.measure(time.Now()).stop(&report)
		statement, err := parseOne(text)
		if err != nil {
			return err
		}
		staged, err := e.plan(ctx, statement)
		if err == nil && analyze {
			err = e.execute(ctx, staged, &report, func(b *memory.Batch) error { b.Release(); return nil })
		}
		if err != nil {
			return err
		}
		return write(w, staged, report.Stages)
	})
	return report, err
}
