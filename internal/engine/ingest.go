package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/engine/stored"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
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
// Only tables that it or a statement made can be appended to or replaced.
func (e *Engine) Ingest(ctx context.Context, name string, mode IngestMode, records array.RecordReader) (rows int64, err error) {
	err = e.do(ctx, func(ctx context.Context) error {
		fields, err := tableFields(name, records.Schema())
		if err != nil {
			return err
		}
		// Another change may come first, so this is asked again below.
		if _, err := e.extends(name, mode, fields); err != nil {
			return err
		}
		fresh, err := e.store(ctx, fields, records)
		if err != nil {
			return err
		}
		defer fresh.Close()
		unlock, err := e.defined.lock(ctx, name)
		if err != nil {
			return err
		}
		defer unlock()
		appends, err := e.extends(name, mode, fields)
		if rows = fresh.Count(); err != nil {
			return err
		}
		if appends {
			j := &job{Engine: e, report: &Report{}, fresh: fresh}
			return j.change(ctx, &sql.Change{Object: sql.Object{Name: name}, Kind: sql.Insert})
		}
		e.defined.redefine(name, nil)
		e.tables.Register(name, created{fresh.Share(), &sql.Definition{Fields: fields}})
		return nil
	})
	if err != nil {
		return 0, err
	}
	return rows, nil
}

func tableFields(name string, schema *arrow.Schema) ([]plan.Field, error) {
	if name == "" || schema == nil || schema.NumFields() == 0 {
		return nil, fault.New(fault.Query, "a table needs a name and at least one column")
	}
	source, err := arrowio.NewSource(schema)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(source.Fields(), func(f plan.Field) bool { return !isOpaque(f) }) {
		return nil, fault.New(fault.Unsupported, "gqe can read no column of table %q: %s; convert them", name, source.Fields()[0].Reason)
	}
	seen := map[string]bool{}
	for _, f := range source.Fields() {
		if seen[strings.ToLower(f.Name)] {
			return nil, fault.New(fault.Query, "table %q would have two columns named %q; rename one", name, f.Name)
		}
		seen[strings.ToLower(f.Name)] = true
	}
	return source.Fields(), nil
}

// extends reports whether rows with these fields are to follow those of a table.
func (e *Engine) extends(name string, mode IngestMode, fields []plan.Field) (bool, error) {
	table, exists := e.tables.Table(name)
	switch {
	case !exists && e.defined.View(name) != nil:
		return false, fault.New(fault.Query, "%w or view %q; choose another name", ErrTableExists, name)
	case !exists && mode.Create:
		return false, nil
	case !exists:
		return false, fault.New(fault.Query, "%w %q; create it first", ErrNoTable, name)
	case !mode.Append && !mode.Replace:
		return false, fault.New(fault.Query, "%w %q; append to it, replace it, or choose another name", ErrTableExists, name)
	}
	old := e.defined.Definition(table)
	switch {
	case old == nil:
		return false, fault.New(fault.Query, "%w: table %q was not ingested or created, so it cannot be changed; choose another name", ErrForbidden, name)
	case mode.Replace:
		return false, nil
	case old.NotNull != nil || old.Checks != nil:
		return false, fault.New(fault.Unsupported, "ingesting into %q, which has NOT NULL, PRIMARY KEY or CHECK, is not supported; "+
			"ingest another table, and INSERT from that", name)
	case len(old.Fields) != len(fields):
		return false, fault.New(fault.Query, "table %q has %d columns, but the new rows have %d; send the same ones", name, len(old.Fields), len(fields))
	}
	for i, f := range old.Fields {
		if g := fields[i]; !strings.EqualFold(f.Name, g.Name) || f.Type != g.Type {
			return false, fault.New(fault.Query, "table %q has %s %s where the new rows have %s %s; send the same columns", name, f.Name, f.Type, g.Name, g.Type)
		}
	}
	return true, nil
}

// Validate checks columns that came from outside the process, before anything trusts their offsets.
func Validate(columns ...arrow.Array) error {
	for _, values := range columns {
		data := withNullBuffers(values.Data())
		whole := array.MakeFromData(data)
		err := array.ValidateFull(whole)
		whole.Release()
		if data.Release(); err != nil {
			return err
		}
	}
	return nil
}

// withNullBuffers gives each null array, at any depth, the buffer that Arrow's check wants and its reader leaves out.
func withNullBuffers(d arrow.ArrayData) arrow.ArrayData {
	buffers := d.Buffers()
	if d.DataType().ID() == arrow.NULL {
		buffers = []*arrowmem.Buffer{nil}
	} else if len(d.Children()) == 0 {
		d.Retain()
		return d
	}
	var children []arrow.ArrayData
	for _, child := range d.Children() {
		children = append(children, withNullBuffers(child))
	}
	defer memory.ReleaseAll(children)
	return array.NewData(d.DataType(), d.Len(), buffers, children, d.NullN(), d.Offset())
}

// store copies records in slices that are small beside the budget.
func (e *Engine) store(ctx context.Context, fields []plan.Field, records array.RecordReader) (*stored.Rows, error) {
	shelf := e.patientShelf(ctx)
	b := stored.NewBuilder(fields, shelf)
	defer b.Close()
	for records.Next() {
		record := records.RecordBatch()
		for i, values := range record.Columns() {
			if err := Validate(values); err != nil && !isOpaque(fields[i]) {
				return nil, fault.New(fault.Corrupt, "column %q is damaged: %w; mend it", fields[i].Name, err)
			}
		}
		step := min(record.NumRows()/(recordSize(record)/shelf.PartBytes+1)+1, recordRows)
		for at := int64(0); at < record.NumRows(); at += step {
			slice := record.NewSlice(at, min(at+step, record.NumRows()))
			batch, err := patiently(ctx, func() (*memory.Batch, error) { return importRecord(ctx, slice, shelf.Scratch) })
			if slice.Release(); err == nil {
				err = cmp.Or(b.Add(batch), ctx.Err())
			}
			if batch.Release(); err != nil {
				return nil, err
			}
		}
	}
	if err := errors.Join(ctx.Err(), records.Err()); err != nil {
		return nil, err
	}
	return b.Finish()
}

// importRecord reads a record that is short enough to be one part. A column that cannot be read is nil.
func importRecord(ctx context.Context, record arrow.RecordBatch, room memory.Reservation) (*memory.Batch, error) {
	source, err := arrowio.NewSource(record.Schema(), record)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	batch := &memory.Batch{Rows: record.NumRows(), Columns: make([]*memory.Column, record.NumCols())}
	for i, f := range source.Fields() {
		if isOpaque(f) {
			continue
		}
		if batch.Columns[i], err = source.Read(ctx, 0, i, room); err != nil {
			batch.Release()
			return nil, err
		}
	}
	return batch, nil
}
