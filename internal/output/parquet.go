package output

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/parquet"
)

// A row group is written when the records held back reach either size. They lie outside the budgets, as do two
// copies of them while they are written.
const (
	groupRows  = 120 << 10
	groupBytes = 8 << 20
)

// parquetFile gathers records into row groups, since a selective query gives many that are too small to be one.
type parquetFile struct {
	ctx         context.Context
	w           *parquet.Writer
	schema      *arrow.Schema
	held        []arrow.RecordBatch
	rows, bytes int64
}

func newParquet(ctx context.Context, w io.Writer, schema *arrow.Schema) (*parquetFile, error) {
	empty, err := arrowio.NewSource(schema)
	if err != nil {
		return nil, err
	}
	defer empty.Close()
	fields := empty.Fields()
	for i, name := range distinctNames(schema) {
		fields[i].Name = name
	}
	writer, err := parquet.NewWriter(w, fields, parquet.WriteOptions{})
	return &parquetFile{ctx: ctx, w: writer, schema: schema}, err
}

func (p *parquetFile) write(record arrow.RecordBatch) error {
	record.Retain()
	p.held = append(p.held, record)
	p.rows += record.NumRows()
	for _, column := range record.Columns() {
		p.bytes += int64(column.Data().SizeInBytes())
	}
	if p.rows < groupRows && p.bytes < groupBytes {
		return nil
	}
	return p.flush()
}

func (p *parquetFile) flush() error {
	if len(p.held) == 0 {
		return nil
	}
	defer p.release()
	columns, pieces := make([]arrow.Array, p.schema.NumFields()), make([]arrow.Array, len(p.held))
	for i := range columns {
		for j, record := range p.held {
			pieces[j] = record.Column(i)
		}
		column, err := array.Concatenate(pieces, arrowmem.DefaultAllocator)
		if err != nil {
			return err
		}
		defer column.Release()
		columns[i] = column
	}
	group := array.NewRecordBatch(p.schema, columns, p.rows)
	defer group.Release()
	source, err := arrowio.NewSource(p.schema, group)
	if err != nil {
		return err
	}
	defer source.Close()
	return p.w.Append(p.ctx, source)
}

func (p *parquetFile) finish() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.w.Close()
}

func (p *parquetFile) release() {
	for _, record := range p.held {
		record.Release()
	}
	p.held, p.rows, p.bytes = nil, 0, 0
}
