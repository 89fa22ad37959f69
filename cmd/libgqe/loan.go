//go:build cgo

package main

import (
	"context"
	"sync"

	"github.com/gqe/gqe/internal/keyword"
)

// loan is a table that an engine has until the loan is freed.
type loan struct {
	engine *openedEngine
	name   string
	once   sync.Once
}

func (e *openedEngine) lend(name string, r *records) (outcome, error) {
	e.dropping.Lock()   // gqe_free does not wait long, and a late drop must not take this table for the last of its name
	e.dropping.Unlock() //nolint:staticcheck // only the wait is wanted
	if err := e.RegisterRecords(name, r.schema, r.batches...); err != nil {
		return outcome{}, err
	}
	return outcome{made: &loan{engine: e, name: name}}, nil
}

// Close never fails, since a closed or lost engine holds nothing.
func (l *loan) Close() error {
	l.once.Do(func() {
		l.engine.dropping.RLock()
		defer l.engine.dropping.RUnlock()
		_, _ = l.engine.Exec(context.Background(), "drop table if exists "+keyword.Quote(l.name))
	})
	return nil
}

func (l *loan) free() { _ = l.Close() }
