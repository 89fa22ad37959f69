package engine

import (
	"context"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Confine lowers the budget of the device that runs queries until restore is called, and says what the budget is. One of 0
// changes nothing. On the CPU, the columns that query reads stay loaded, outside that budget. No query may run during
// either call.
func (e *Engine) Confine(ctx context.Context, budget int64, query string) (_ int64, restore func(), err error) {
	if budget == 0 {
		return e.topPool().Limit(), func() {}, nil
	}
	if restore = e.restore; e.node != nil {
		restore = func() {
			_, _, _ = e.order(context.WithoutCancel(ctx), instruction{Verb: verbRestore}, nil, nil) // the next query meets the same fault
		}
	}
	err = e.do(ctx, func(ctx context.Context) error {
		statement, err := parseOne(query)
		if err != nil {
			return err
		}
		staged, err := e.plan(ctx, statement)
		switch {
		case err != nil:
		case e.node == nil:
			err = e.confine(ctx, budget, staged)
		default:
			_, _, err = e.order(ctx, instruction{Verb: verbConfine, Budget: budget}, staged, nil)
		}
		return err
	})
	if err != nil {
		restore()
		return 0, nil, err
	}
	return e.topPool().Limit(), restore, nil
}

func (e *Engine) topPool() *memory.Pool {
	if e.gpu != nil {
		return e.gpu.Pool()
	}
	return e.host
}

// confine is Confine on this rank.
func (e *Engine) confine(ctx context.Context, budget int64, staged *plan.Staged) (err error) {
	e.restore()
	var held []*memory.Batch
	if e.gpu == nil {
		held, err = hold(ctx, staged)
	}
	var unconfine func()
	if err == nil {
		unconfine, err = e.topPool().Confine(budget)
	}
	if err != nil {
		memory.ReleaseAll(held)
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.unconfine = func() {
		unconfine()
		memory.ReleaseAll(held)
	}
	return nil
}

func (e *Engine) restore() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.unconfine != nil {
		e.unconfine()
		e.unconfine = nil
	}
}

// hold gives references to the resident columns that a plan reads, even with an error.
func hold(ctx context.Context, staged *plan.Staged) (held []*memory.Batch, err error) {
	for _, stage := range staged.Stages {
		plan.Walk(stage.Root, func(n plan.Node) {
			scan, ok := n.(*plan.Scan)
			if !ok || err != nil {
				return
			}
			if table, ok := scan.Table.(*catalog.Table); ok {
				err = table.Scan(ctx, catalog.ScanRequest{Fields: scan.Fields}, func(b *memory.Batch) error {
					if b.Rows < table.Rows() {
						b.Release()
					} else {
						held = append(held, b)
					}
					return nil
				})
			}
		})
	}
	return held, err
}
