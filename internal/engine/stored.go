package engine

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// stored is a catalog.Source over parked columns.
type stored struct {
	fields []plan.Field
	parts  []*storedPart
}

// storedPart is shared by a table and those that appending makes of it.
type storedPart struct {
	rows    int64
	columns []*parked
	refs    atomic.Int32
}

func newStored(name string, schema *arrow.Schema) (*stored, error) {
	if name == "" || schema == nil || schema.NumFields() == 0 {
		return nil, fault.New(fault.Query, "a table needs a name and at least one column")
	}
	source, err := arrowio.NewSource(schema)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(source.Fields(), func(f plan.Field) bool { return f.Type.Kind != plan.Opaque }) {
		return nil, fault.New(fault.Unsupported, "gqe can read no column of table %q: %s; convert them", name, source.Fields()[0].Reason)
	}
	seen := map[string]bool{}
	for _, f := range source.Fields() {
		if seen[strings.ToLower(f.Name)] {
			return nil, fault.New(fault.Query, "table %q would have two columns named %q; rename one", name, f.Name)
		}
		seen[strings.ToLower(f.Name)] = true
	}
	return &stored{fields: source.Fields()}, nil
}

func (s *stored) Fields() []plan.Field { return s.fields }

func (s *stored) Parts() []int64 {
	rows := make([]int64, len(s.parts))
	for i, part := range s.parts {
		rows[i] = part.rows
	}
	return rows
}

func (s *stored) Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	record, err := s.parts[part].columns[field].get()
	if err != nil {
		return nil, err
	}
	defer record.Release()
	source, err := arrowio.NewSource(record.Schema(), record)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return source.Read(ctx, 0, 0, r)
}

func (s *stored) share() []*storedPart {
	for _, part := range s.parts {
		part.refs.Add(1)
	}
	return slices.Clone(s.parts)
}

func (s *stored) Close() {
	for _, part := range s.parts {
		if part.refs.Add(-1) == 0 {
			memory.ReleaseAll(part.columns)
		}
	}
}
