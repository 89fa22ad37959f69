//go:build cgo

package main

import (
	"context"
	"strings"
)

// loan is a table that an engine has until the loan is freed.
type loan struct {
	engine *openedEngine
	name   string
}

func (e *openedEngine) lend(name string, r *records) (outcome, error) {
	e.dropping.Lock()   // gqe_free does not wait long, and a late drop must not take this table for the last of its name
	e.dropping.Unlock() //nolint:staticcheck // only the wait is wanted
	if err := e.RegisterRecords(name, r.schema, r.batches...); err != nil {
		return outcome{}, err
	}
	return outcome{made: &loan{e, name}}, nil
}

func (l *loan) free() {
	l.engine.dropping.RLock()
	defer l.engine.dropping.RUnlock()
	// A closed or lost engine holds nothing.
	_, _ = l.engine.Exec(context.Background(), `drop table if exists "`+strings.ReplaceAll(l.name, `"`, `""`)+`"`)
}
