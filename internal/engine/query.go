package engine

import (
	"context"
	"iter"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/optimizer"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// Query plans one statement and starts it. The caller must release the Result.
func (e *Engine) Query(ctx context.Context, text string) (*Result, error) {
	started := time.Now()
	statement, err := parseOne(text)
	if err != nil {
		return nil, err
	}
	return e.start(ctx, statement, nil, started)
}

// Script parses all of text, and then starts each statement when the loop reaches it. Each Result is released when the
// loop moves on. An error in parsing or planning is the last item.
func (e *Engine) Script(ctx context.Context, text string) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		started := time.Now()
		statements, err := parse(text)
		if err != nil {
			yield(nil, err)
			return
		}
		visit := func(statement sql.Statement) bool {
			result, err := e.start(ctx, statement, nil, started)
			if err != nil {
				yield(nil, err)
				return false
			}
			defer result.Release()
			return yield(result, nil)
		}
		for _, statement := range statements {
			if !visit(statement) {
				return
			}
			started = time.Now()
		}
	}
}

// Preload loads the stored columns that the statements in texts read, so that no query's time includes loading.
func (e *Engine) Preload(ctx context.Context, texts ...string) error {
	return e.do(ctx, func(ctx context.Context) error {
		for _, text := range texts {
			statements, err := parse(text)
			if err != nil {
				return err
			}
			for _, statement := range statements {
				if !statement.ReturnsRows() {
					continue
				}
				staged, err := e.plan(ctx, statement)
				if err != nil {
					return err
				}
				if e.node == nil {
					err = preloadStages(ctx, staged)
				} else {
					_, _, err = e.order(ctx, instruction{Verb: verbPreload}, staged, nil)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// TrimRanks has the other ranks' generators give back the memory that only speeds up loading.
func (e *Engine) TrimRanks(ctx context.Context) error {
	if e.node == nil {
		return nil
	}
	return e.do(ctx, func(ctx context.Context) error {
		_, _, err := e.order(ctx, instruction{Verb: verbTrim}, nil, nil)
		return err
	})
}

func preloadStages(ctx context.Context, staged *plan.Staged) error {
	for _, stage := range staged.Stages {
		if err := preload(ctx, stage.Root); err != nil {
			return err
		}
	}
	return nil
}

func preload(ctx context.Context, node plan.Node) error {
	if scan, ok := node.(*plan.Scan); ok {
		if table, ok := scan.Table.(*catalog.Table); ok {
			return table.Preload(ctx, scan.Fields...)
		}
	}
	for _, input := range node.Inputs() {
		if err := preload(ctx, *input); err != nil {
			return err
		}
	}
	return nil
}

func parse(text string) (_ []sql.Statement, err error) {
	defer fault.Recover(&err)
	return sql.Parse(text)
}

func parseOne(text string) (only sql.Statement, err error) {
	statements, err := parse(text)
	switch {
	case err != nil:
		return only, err
	case len(statements) != 1:
		return only, fault.New(fault.Query, "expected one statement, but the text has %d", len(statements))
	}
	return statements[0], nil
}

func (e *Engine) plan(ctx context.Context, statement sql.Statement, arguments ...*plan.Expr) (_ *plan.Staged, err error) {
	defer fault.Recover(&err)
	query, err := sql.Bind(ctx, statement, e.env(ctx, arguments))
	if err != nil {
		return nil, err
	}
	if e.options.ViaSubstrait != nil {
		return e.viaSubstrait(ctx, query)
	}
	return e.optimize(ctx, query)
}

// env is what a statement is bound against.
func (e *Engine) env(ctx context.Context, arguments []*plan.Expr) sql.Env {
	settings := SessionOf(ctx, &e.session).Settings()
	settings.Now, settings.HomeZone = resolverOf(ctx).began, e.options.TimeZone
	return sql.Env{Tables: resolverOf(ctx), Settings: settings, Evaluate: e.evaluate, Texts: e.texts(ctx), Arguments: arguments}
}

func (e *Engine) optimize(ctx context.Context, query *plan.Query) (*plan.Staged, error) {
	o := optimizer.Options{Evaluate: e.evaluate, RequiredOnly: e.options.RequiredOnly, Verify: e.options.Verify}
	return optimizer.Optimize(cluster.Planning(ctx, query), query, o)
}
