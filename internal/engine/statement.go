package engine

import (
	"context"
	"strings"
	"time"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/engine/stored"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// start starts a query. Any other statement has done all its work when start returns.
func (e *Engine) start(ctx context.Context, statement sql.Statement, arguments []*plan.Expr, started time.Time) (*Result, error) {
	statement, err := e.resolve(ctx, statement, arguments)
	switch {
	case err != nil:
		return nil, err
	case !statement.ReturnsRows():
		return e.perform(ctx, statement, arguments, started)
	case statement.Explanation() != nil:
		return e.startExplain(ctx, statement, arguments, started)
	}
	return e.launch(ctx, started, func(ctx context.Context) (*plan.Staged, error) { return e.plan(ctx, statement, arguments...) })
}

// resolve looks up the statement that an EXECUTE names.
func (e *Engine) resolve(ctx context.Context, statement sql.Statement, arguments []*plan.Expr) (sql.Statement, error) {
	err := e.do(ctx, func(ctx context.Context) (err error) {
		statement, err = sql.Resolve(ctx, statement, e.env(ctx, arguments))
		return err
	})
	return statement, err
}

func (e *Engine) startExplain(ctx context.Context, statement sql.Statement, arguments []*plan.Expr, started time.Time) (*Result, error) {
	x := statement.Explanation()
	var text strings.Builder
	if _, err := e.explain(ctx, &text, x.Statement, arguments, x.Format, x.Analyze); err != nil {
		return nil, err
	}
	return e.launch(ctx, started, func(ctx context.Context) (*plan.Staged, error) { return e.optimize(ctx, x.Result(text.String())) })
}

// job is one statement that returns no rows.
type job struct {
	*Engine
	session *Session
	report  *Report
	fresh   *stored.Rows // what its query gave, if it has one
}

// perform does a statement that returns no rows, wholly or not at all.
func (e *Engine) perform(ctx context.Context, statement sql.Statement, arguments []*plan.Expr, started time.Time) (*Result, error) {
	r := &Result{
		schema: arrowio.Schema(nil, nil), ctx: ctx, stop: func() {}, outbox: newOutbox(e.results),
		report: Report{Device: e.Device()}, ended: true,
	}
	err := e.do(ctx, func(ctx context.Context) error {
		defer e.measure(started).stop(&r.report)
		if statement.Copies() {
			return e.copyTo(ctx, statement, arguments, &r.report)
		}
		unlock, err := e.defined.lock(ctx, statement.Target())
		if err != nil {
			return err
		}
		defer unlock()
		j := &job{Engine: e, session: SessionOf(ctx, &e.session), report: &r.report}
		defer func() { j.fresh.Close() }()
		var action sql.Action
		decide := func(*ticket) (err error) {
			if action, err = sql.Decide(ctx, statement, e.env(ctx, arguments)); err != nil {
				return err
			}
			return j.compute(ctx, action)
		}
		if statement.Drops() { // which only gives memory back, so it need not wait for a turn
			err = decide(nil)
		} else {
			err = e.admission.run(ctx, decide)
		}
		if err != nil {
			return err
		}
		return j.commit(ctx, action)
	})
	if err != nil {
		return nil, err
	}
	r.refs.Store(1)
	r.outbox.close()
	return r, nil
}

// compute runs an action's query, if it has one.
func (j *job) compute(ctx context.Context, action sql.Action) error {
	switch a := action.(type) {
	case *sql.Create:
		if wanted, err := j.mayCreate(ctx, a); !wanted || a.Table == nil {
			return err
		}
		return j.collect(ctx, a.Rows, a.Table, nil)
	case *sql.Change:
		old := current(ctx, a.Name)
		return j.collect(ctx, a.Rows, old.definition, a)
	}
	return nil
}

func (j *job) commit(ctx context.Context, action sql.Action) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch a := action.(type) {
	case *sql.Configure:
		if j.session.Refusal == nil {
			j.session.Configure(a.Settings)
		}
		return j.session.Refusal
	case *sql.Create:
		return j.create(ctx, a)
	case *sql.CreateIndex:
		return j.createIndex(ctx, a)
	case *sql.Drop:
		return j.drop(ctx, a)
	}
	return j.change(ctx, action.(*sql.Change))
}

// current is the table that the statement has bound as one that it can change.
func current(ctx context.Context, name string) created {
	table, _ := resolverOf(ctx).Table(name)
	c, _ := createdOf(table)
	return c
}
