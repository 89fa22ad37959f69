package engine

import (
	"context"
	"io"
	"time"

	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
	"github.com/gqe/gqe/sql"
)

var planFormats = map[string]func(io.Writer, *plan.Staged, explain.Figures) error{
	"": explain.Text, "text": explain.Text, "json": explain.JSON, "dot": explain.Dot, "html": explain.HTML,
}

// Explain writes one statement's plan and forecast as text, json, dot or html. With analyze it first runs the plan and drops the rows.
// The formats substrait and substrait-json give the query for another engine instead.
func (e *Engine) Explain(ctx context.Context, w io.Writer, text, format string, analyze bool) (Report, error) {
	statement, err := parseOne(text)
	if err != nil {
		return Report{}, err
	}
	return e.explain(ctx, w, statement, nil, format, analyze)
}

func (e *Engine) explain(ctx context.Context, w io.Writer, statement sql.Statement, arguments []*plan.Expr, format string, analyze bool) (Report, error) {
	statement, err := e.resolve(ctx, statement, arguments)
	if err != nil {
		return Report{}, err
	}
	if format == "substrait" || format == "substrait-json" {
		return e.explainSubstrait(ctx, w, statement, format == "substrait-json", analyze)
	}
	write := planFormats[format]
	if write == nil {
		return Report{}, fault.New(fault.Query, "there is no plan format %q; choose text, json, dot, html, substrait or substrait-json", format)
	}
	report := Report{Device: e.Device()}
	if analyze && format == "html" {
		report.Trace = new(explain.Trace)
	}
	err = e.do(ctx, func(ctx context.Context) error {
		staged, err := e.examine(ctx, statement, arguments, analyze, &report)
		if err != nil {
			return err
		}
		for _, j := range report.Joins {
			stage := &report.Stages[j.Stage]
			stage.Joins = append(stage.Joins, explain.Join{
				Kind: j.Kind.String(), Rows: j.Rows, Bytes: j.Bytes, Partitions: j.Partitions, Strategy: j.Strategy.String(),
			})
		}
		model := forecast.New(staged)
		if !analyze && e.node == nil {
			report.Forecast = model.Under(e.budgets(report.Device))
		} else if !analyze {
			ranks, _, err := e.order(ctx, instruction{Verb: verbForecast}, staged, nil)
			if err != nil {
				return err
			}
			report.combine(ranks)
			report.Ranks = nil
		}
		return write(w, staged, explain.Figures{
			Stages: report.Stages, Ranks: report.describeRanks(), Memory: e.describeMemory(report, model, analyze),
			SQL: statement.Text(), Run: report.describeRun(), Profile: report.Profile,
		})
	})
	report.Profile = nil // since a server sends the report in a small header
	return report, err
}

func (e *Engine) examine(ctx context.Context, statement sql.Statement, arguments []*plan.Expr, analyze bool, report *Report) (*plan.Staged, error) {
	started := time.Now()
	defer e.measure(started).stop(report)
	var staged *plan.Staged
	err := e.admission.run(ctx, func(*ticket) (err error) {
		if staged, err = e.plan(ctx, statement, arguments...); err != nil || !analyze {
			return err
		}
		planning := time.Since(started).Seconds()
		report.Fallbacks, report.Profile = nil, new(explain.Profile)
		if err = e.execute(ctx, staged, report, func(b *memory.Batch) error { b.Release(); return nil }); report.Profile != nil {
			report.Profile.Planning = planning
		}
		return err
	})
	return staged, err
}
