package output

import (
	"cmp"
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// A row group ends at either size, unless the options give another or the memory asks for less.
const (
	groupRows  = 120 << 10
	groupBytes = 128 << 20
)

// parquetFile gathers records into row groups, and encodes as many at once as it has threads and memory for.
type parquetFile struct {
	ctx     context.Context
	options Options
	ownPool *memory.Pool // nil if the options gave one
	w       *parquet.Writer
	held    *arrowio.Gathered

	mostBytes   int64 // that may be held
	heldBytes   int64 // in the groups that are full
	rows, bytes int64 // in the one that is not
}

func newParquet(ctx context.Context, w io.Writer, schema *arrow.Schema, o Options) (_ *parquetFile, err error) {
	p := &parquetFile{ctx: ctx}
	if o.Host == nil {
		p.ownPool = memory.NewHostPool(0)
		o.Host = p.ownPool
	}
	// Beside the rows that are held, encoding takes a copy of each column and the pages that it makes.
	p.mostBytes = cmp.Or(o.Memory, min(o.Host.Limit()/8/o.Host.Sharers(), 2<<30)) / 4
	o.GroupRows, o.GroupBytes = cmp.Or(o.GroupRows, groupRows), min(cmp.Or(o.GroupBytes, groupBytes), p.mostBytes)
	if p.options = o; o.fileBytes > 0 {
		p.mostBytes = min(p.mostBytes, o.fileBytes)
	}
	fields := make([]plan.Field, schema.NumFields())
	for i, name := range distinctNames(schema) {
		fields[i] = arrowio.FieldOf(schema.Field(i))
		fields[i].Name = name
	}
	p.held = arrowio.NewGathered(fields, o.Host.Reserve("writing Parquet"))
	p.w, err = parquet.NewWriter(w, fields, parquet.WriteOptions{
		Host: o.Host, Compression: parquet.Compression(o.Compression), ZstdLevel: o.Level, Threads: o.Threads,
	})
	return p, err
}

func (p *parquetFile) write(record arrow.RecordBatch) error {
	var size int64
	for _, column := range record.Columns() {
		size += int64(column.Data().SizeInBytes())
	}
	// A record may be large beside a row group, so it is taken in steps.
	rows, o := record.NumRows(), &p.options
	step := max(1, rows/(1+4*size/max(o.GroupBytes, 1)))
	for from, n := int64(0), int64(0); from < rows; from += n {
		n = min(step, rows-from, o.GroupRows-p.rows)
		if err := p.add(record.NewSlice(from, from+n)); err != nil {
			return err
		}
	}
	return nil
}

// add takes a slice that fits the open row group.
func (p *parquetFile) add(slice arrow.RecordBatch) error {
	defer slice.Release()
	o := &p.options
	if p.rows == 0 {
		p.held.StartPart()
	}
	bytes, err := p.held.Add(p.ctx, slice, o.Threads)
	if p.rows, p.bytes = p.rows+slice.NumRows(), p.bytes+bytes; err != nil || p.rows < o.GroupRows && p.bytes < o.GroupBytes {
		return err
	}
	p.heldBytes += p.bytes
	roomForAnother := p.heldBytes+p.bytes <= p.mostBytes
	if p.rows, p.bytes = 0, 0; roomForAnother && len(p.held.Parts()) < o.Threads {
		return nil
	}
	return p.flush()
}

func (p *parquetFile) flush() error {
	defer p.held.Clear()
	p.heldBytes = 0
	return p.w.Append(p.ctx, p.held)
}

func (p *parquetFile) finish() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.w.Close()
}

func (p *parquetFile) release() {
	if p.held.Clear(); p.ownPool != nil {
		_ = p.ownPool.Close() // it fails only for a leak, which the tests look for in a pool of their own
	}
}
