//go:build cgo

package main

import (
	"slices"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/fault"
)

// records holds a reference to each of its batches.
type records struct {
	schema  *arrow.Schema
	batches []arrow.RecordBatch
}

func (r *records) release() {
	if r != nil {
		for _, b := range r.batches {
			b.Release()
		}
	}
}

// table is a stream of records, or else a stream for each column. Polars keeps each column in chunks of its own, and would
// copy them all to make records.
type table struct {
	mu      sync.Mutex
	whole   *records
	columns []*chunked
	reading *chunked // the stream that has not ended yet
}

type chunked struct {
	field  arrow.Field
	chunks []arrow.Array
}

func (c *chunked) release() {
	for _, chunk := range c.chunks {
		chunk.Release()
	}
}

// read takes arrays from s until it ends or the time is up.
func (t *table) read(s foreignStream, name string, isColumn bool, patience time.Duration) (done bool, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reading == nil {
		field, err := s.field()
		if err != nil {
			return false, err
		} else if !isColumn && field.Type.ID() != arrow.STRUCT {
			return false, fault.New(fault.Query, "the data is one column of %s, not a table; put it in a data frame", field.Type)
		}
		field.Name = name
		t.reading = &chunked{field: field}
	}
	for started := time.Now(); ; {
		chunk, err := s.next(t.reading.field.Type)
		if err != nil {
			return false, err
		} else if chunk == nil {
			break
		}
		if t.reading.chunks = append(t.reading.chunks, chunk); time.Since(started) > patience {
			return false, nil
		}
	}
	if isColumn {
		t.columns = append(t.columns, t.reading)
	} else {
		t.whole.release()
		t.whole = unnested(t.reading)
		t.reading.release()
	}
	t.reading = nil
	return true, nil
}

func unnested(c *chunked) *records {
	r := &records{schema: arrow.NewSchema(c.field.Type.(*arrow.StructType).Fields(), nil)}
	for _, chunk := range c.chunks {
		r.batches = append(r.batches, array.RecordFromStructArray(chunk.(*array.Struct), r.schema))
	}
	return r
}

// recordsOf gives a table's records, which the caller releases.
func recordsOf(h handle) (_ *records, err error) {
	defer fault.Recover(&err)
	t, err := find[*table](h)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.whole == nil {
		return aligned(t.columns)
	}
	for _, b := range t.whole.batches {
		b.Retain()
	}
	return &records{t.whole.schema, slices.Clone(t.whole.batches)}, nil
}

// aligned cuts columns wherever a chunk of any ends.
func aligned(chunks []*chunked) (*records, error) {
	fields, columns := make([]arrow.Field, len(chunks)), make([]arrow.Column, len(chunks))
	for i, c := range chunks {
		all := arrow.NewChunked(c.field.Type, c.chunks)
		fields[i], columns[i] = c.field, *arrow.NewColumn(c.field, all)
		all.Release()
		defer columns[i].Release()
		if columns[i].Len() != columns[0].Len() {
			return nil, fault.New(fault.Query, "column %q has %d rows, but %q has %d", c.field.Name, columns[i].Len(), fields[0].Name, columns[0].Len())
		}
	}
	r := &records{schema: arrow.NewSchema(fields, nil)}
	whole := array.NewTable(r.schema, columns, -1)
	defer whole.Release()
	reader := array.NewTableReader(whole, 0)
	defer reader.Release()
	for reader.Next() {
		reader.RecordBatch().Retain()
		r.batches = append(r.batches, reader.RecordBatch())
	}
	return r, nil
}

func (t *table) free() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.whole.release()
	for _, c := range append(t.columns, t.reading) {
		if c != nil {
			c.release()
		}
	}
	t.whole, t.columns, t.reading = nil, nil, nil
}
