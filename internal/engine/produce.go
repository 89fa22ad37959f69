package engine

import (
	"context"
	"io"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
	"github.com/gqe/gqe/substrait"
	"github.com/gqe/gqe/substrait/produce"
	"github.com/gqe/gqe/substrait/stages"
)

// explainSubstrait writes one statement as a plan for another engine. Nothing is optimised, so no column is loaded.
func (e *Engine) explainSubstrait(ctx context.Context, w io.Writer, statement sql.Statement, json, analyze bool) (Report, error) {
	report := Report{Device: e.Device()}
	if analyze {
		return report, fault.New(fault.Query, "a Substrait plan has no place for what a run measured; analyze as text, json, dot or html")
	}
	err := e.do(ctx, func(ctx context.Context) error {
		defer e.measure(time.Now()).stop(&report)
		query, err := sql.Bind(ctx, statement, e.env(ctx, nil))
		if err != nil {
			return err
		}
		data, err := produce.Write(query, produce.Options{JSON: json, Evaluate: e.evaluate})
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	return report, err
}

// viaSubstrait is optimize, but both the query and its stages are written as Substrait and read back.
func (e *Engine) viaSubstrait(ctx context.Context, query *plan.Query) (*plan.Staged, error) {
	// Constants are not folded, so that their functions make the trip too.
	data, err := produce.Write(query, produce.Options{})
	if err != nil {
		return nil, err
	}
	read, err := substrait.Read(ctx, data, substrait.Env{Tables: resolverOf(ctx), Evaluate: e.evaluate})
	if err != nil {
		return nil, err
	}
	restoreHuge(read, query.Root.Columns())
	sent, err := e.optimize(ctx, read)
	if err != nil {
		return nil, err
	}
	if data, err = stages.WriteStaged(sent); err != nil {
		return nil, err
	}
	received, err := stages.ReadStaged(ctx, data, findTable)
	if err != nil {
		return nil, err
	}
	return received, e.options.ViaSubstrait(sent, received)
}

// restoreHuge gives their type back to the HUGEINT results that were written as decimal<38,0>, as Arrow exports them.
func restoreHuge(q *plan.Query, want []plan.Column) {
	project := &plan.Project{Input: q.Root}
	for i, c := range q.Root.Columns() {
		value := plan.Ref(c)
		if i < len(want) && want[i].Type.Kind == plan.Int128 && c.Type == plan.DecimalOf(plan.MaxPrecision, 0) {
			value = plan.Cast(value, want[i].Type)
		}
		project.Cols, project.Values = append(project.Cols, q.NewColumn(c.Name, value.Type)), append(project.Values, value)
	}
	q.Root = project
}

// findTable is a stages.Resolver.
func findTable(ctx context.Context, ref stages.TableRef) (plan.Table, error) {
	if ref.Paths != nil {
		return resolverOf(ctx).File(ctx, ref.Paths...)
	}
	if table, ok := resolverOf(ctx).Table(ref.Name); ok {
		return table, nil
	}
	return nil, fault.New(fault.Query, "no table %q; register it first", ref.Name)
}
