package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Errors that others wrap, for protocols that have a code for each.
var (
	ErrForbidden   = errors.New("not allowed")
	ErrTableExists = errors.New("there is already a table")
	ErrNoTable     = errors.New("there is no table")
)

// IngestMode says what Ingest may do. With neither Append nor Replace, the table must be new.
type IngestMode struct{ Create, Append, Replace bool }

// Ingest copies records into a table that lies within the budgets, and counts their rows. Queries see all of them or none.
// Only tables that it made can be appended to or replaced.
func (e *Engine) Ingest(ctx context.Context, name string, mode IngestMode, records array.RecordReader) (rows int64, err error) {
	err = e.do(ctx, func(ctx context.Context) error {
		fresh, err := newStored(name, records.Schema())
		if err != nil {
			return err
		}
		defer fresh.Close()
		if _, err := e.extends(name, mode, fresh); err != nil {
			return err
		}
		for records.Next() {
			if err := e.store(ctx, fresh, records.RecordBatch()); err != nil {
				return err
			}
			rows += records.RecordBatch().NumRows()
		}
		if err := errors.Join(ctx.Err(), records.Err()); err != nil {
			return err
		}
		e.ingesting.Lock()
		defer e.ingesting.Unlock()
		old, err := e.extends(name, mode, fresh) // another may have come first
		if err == nil {
			whole := &stored{fields: fresh.fields}
			if old != nil {
				whole.fields, whole.parts = old.fields, old.share()
			}
			whole.parts = append(whole.parts, fresh.share()...)
			e.tables.Register(name, whole)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return rows, nil
}

// extends gives the rows that fresh is to follow, if any.
func (e *Engine) extends(name string, mode IngestMode, fresh *stored) (*stored, error) {
	table, exists := e.tables.Table(name)
	switch {
	case !exists && mode.Create:
		return nil, nil
	case !exists:
		return nil, fault.New(fault.Query, "%w %q; create it first", ErrNoTable, name)
	case !mode.Append && !mode.Replace:
		return nil, fault.New(fault.Query, "%w %q; append to it, replace it, or choose another name", ErrTableExists, name)
	}
	old, ok := table.(*catalog.Table).Source().(*stored)
	switch {
	case !ok:
		return nil, fault.New(fault.Query, "%w: table %q was not ingested, so it cannot be changed; choose another name", ErrForbidden, name)
	case mode.Replace:
		return nil, nil
	case len(old.fields) != len(fresh.fields):
		return nil, fault.New(fault.Query, "table %q has %d columns, but the new rows have %d; send the same ones", name, len(old.fields), len(fresh.fields))
	}
	for i, f := range old.fields {
		if g := fresh.fields[i]; !strings.EqualFold(f.Name, g.Name) || f.Type != g.Type {
			return nil, fault.New(fault.Query, "table %q has %s %s where the new rows have %s %s; send the same columns", name, f.Name, f.Type, g.Name, g.Type)
		}
	}
	return old, nil
}

// Validate checks columns that came from outside the process, before anything trusts their offsets.
func Validate(columns ...arrow.Array) error {
	for _, values := range columns {
		// Arrow's check wants a buffer of a null array, and its reader gives it none.
		if values.DataType().ID() == arrow.NULL {
			continue
		}
		if err := array.ValidateFull(values); err != nil {
			return err
		}
	}
	return nil
}

// store parks a record in parts that a scan can hold several of.
func (e *Engine) store(ctx context.Context, s *stored, record arrow.RecordBatch) error {
	for i, values := range record.Columns() {
		if err := Validate(values); err != nil && s.fields[i].Type.Kind != plan.Opaque {
			return fault.New(fault.Corrupt, "column %q is damaged: %w; mend it", s.fields[i].Name, err)
		}
	}
	pieces := recordSize(record)/max(e.host.Limit()/64, 4<<10) + 1
	step := min(record.NumRows()/pieces+1, 1<<18)
	for at := int64(0); at < record.NumRows(); at += step {
		part := &storedPart{rows: min(step, record.NumRows()-at)}
		part.refs.Store(1)
		s.parts = append(s.parts, part)
		for i, values := range record.Columns() {
			if s.fields[i].Type.Kind == plan.Opaque { // which no query can read
				part.columns = append(part.columns, nil)
				continue
			}
			slice := array.NewSlice(values, at, at+part.rows)
			alone := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{record.Schema().Field(i)}, nil), []arrow.Array{slice}, part.rows)
			column, err := patiently(ctx, func() (*parked, error) { return e.ingested.put(alone) })
			alone.Release()
			slice.Release()
			if err != nil {
				return err
			}
			if part.columns = append(part.columns, column); e.ingested.bytes.Load() > e.ingested.limit {
				return fault.New(fault.Resource, "ingested tables may take %s, and this would pass that; raise --spill-limit or --host-memory",
					memory.FormatBytes(e.ingested.limit))
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// TableSchemas describes each table by the columns that can be read.
func (e *Engine) TableSchemas() map[string]*arrow.Schema {
	schemas := map[string]*arrow.Schema{}
	for _, name := range e.tables.TableNames() {
		table, ok := e.tables.Table(name)
		if !ok {
			continue
		}
		var names []string
		var types []plan.Type
		for _, f := range table.Fields() {
			if f.Type.Kind != plan.Opaque {
				names, types = append(names, f.Name), append(types, f.Type)
			}
		}
		schemas[name] = arrowio.Schema(names, types)
	}
	return schemas
}
