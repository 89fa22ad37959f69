package arrowio

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// partRows cuts large records, so that they load in parallel and from the CPU's cache.
const partRows = 1 << 18

// Source is a catalog.Source over Arrow records.
type Source struct {
	fields  []plan.Field
	records []arrow.RecordBatch
	rows    []int64
	parts   []part
}

type part struct {
	record arrow.RecordBatch
	from   int64
}

// NewSource retains records, which must all have the column types of schema, until Close. A table closes its Source.
func NewSource(schema *arrow.Schema, records ...arrow.RecordBatch) (*Source, error) {
	s := &Source{records: slices.Clone(records)}
	for _, f := range schema.Fields() {
		s.fields = append(s.fields, FieldOf(f))
	}
	for i, record := range records {
		if err := checkRecord(schema, record); err != nil {
			return nil, fault.New(fault.Query, "record %d does not fit the table's schema: %w; give all records one schema", i, err)
		}
		for from := int64(0); from < record.NumRows(); from += partRows {
			s.parts = append(s.parts, part{record, from})
			s.rows = append(s.rows, min(partRows, record.NumRows()-from))
		}
	}
	for _, record := range records {
		record.Retain()
	}
	return s, nil
}

func checkRecord(schema *arrow.Schema, record arrow.RecordBatch) error {
	if record == nil {
		return fault.New(fault.Query, "it is nil")
	}
	if int(record.NumCols()) != schema.NumFields() {
		return fault.New(fault.Query, "it has %d columns, not %d", record.NumCols(), schema.NumFields())
	}
	for i, f := range schema.Fields() {
		if name := record.ColumnName(i); name != f.Name {
			return fault.New(fault.Query, "it has column %q in place of %q", name, f.Name)
		}
		if got := record.Column(i).DataType(); !arrow.TypeEqual(got, f.Type) {
			return fault.New(fault.Query, "column %q is %s, not %s", f.Name, got, f.Type)
		}
	}
	return nil
}

// Fields describes the columns.
func (s *Source) Fields() []plan.Field { return s.fields }

// Parts counts the rows of each part.
func (s *Source) Parts() []int64 { return s.rows }

// Read copies one column of one part.
func (s *Source) Read(_ context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	p := s.parts[part]
	a := array.NewSlice(p.record.Column(field), p.from, p.from+s.rows[part])
	defer a.Release()
	c, err := importAs(r, s.fields[field].Type, a)
	if err != nil && fault.KindOf(err) == 0 {
		err = fault.New(fault.Corrupt, "Arrow column %q cannot be read: %w; mend the record", s.fields[field].Name, err)
	}
	return c, err
}

// Close releases the records. No Read may run during or after it.
func (s *Source) Close() {
	for _, record := range s.records {
		record.Release()
	}
	s.records = nil
}
