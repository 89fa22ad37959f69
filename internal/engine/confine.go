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
	pool := e.host
	if e.gpu != nil {
		pool = e.gpu.Pool()
	}
	if budget == 0 {
		return pool.Limit(), func() {}, nil
	}
	var held []*memory.Batch
	var unconfine func()
	err = e.do(ctx, func(ctx context.Context) (err error) {
		if e.gpu == nil {
			held, err = e.hold(ctx, query)
		}
		if err == nil {
			unconfine, err = pool.Confine(budget)
		}
		return err
	})
	if err != nil {
		memory.ReleaseAll(held)
		return 0, nil, err
	}
	return pool.Limit(), func() {
		unconfine()
		memory.ReleaseAll(held)
	}, nil
}

// hold gives references to the resident columns that a query reads, even with an error.
func (e *Engine) hold(ctx context.Context, query string) (held []*memory.Batch, err error) {
	statement, err := parseOne(query)
	if err != nil {
		return nil, err
	}
	staged, err := e.plan(ctx, statement)
	if err != nil {
		return nil, err
	}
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
