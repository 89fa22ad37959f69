package parquet

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/destination"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/internal/version"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// createdBy starts the writer's name, in the form that the format asks for and that other readers parse.
const createdBy = "gqe version "

// WriteOptions says how a file is written.
type WriteOptions struct {
	Host        *memory.Pool           // nil makes a pool for each Append
	Compression Compression            // "" is Snappy
	ZstdLevel   int                    // 0 is the fastest
	Threads     int                    // 0 is one for each core
	Progress    func(catalog.Progress) // if set, called after each row group, by one goroutine at a time
}

// WriteSource writes each part of source as a row group. The file appears under its name only once it is whole.
func WriteSource(ctx context.Context, path string, source catalog.Source, o WriteOptions) error {
	out, err := destination.Create(ctx, path)
	if err != nil {
		return err
	}
	defer out.Discard()
	w, err := NewWriter(out, source.Fields(), o)
	if err != nil {
		return err
	}
	if err := w.Append(ctx, source); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return out.Commit()
}

// Writer streams a Parquet file. It holds no buffers between calls, which must come one at a time. After an error it can
// only be abandoned.
type Writer struct {
	out     *bufio.Writer
	offset  int64
	options WriteOptions
	codec   compressor
	index   fileIndex
	fields  []plan.Field
	leaves  [][]leaf // of each field
	footer  fileMetadata
}

// NewWriter writes nothing to w until Append or Close, and never closes it.
func NewWriter(w io.Writer, fields []plan.Field, o WriteOptions) (*Writer, error) {
	c, err := newCompressor(o.Compression, o.ZstdLevel)
	if err != nil {
		return nil, err
	}
	footer := fileMetadata{Version: 1, CreatedBy: createdBy + version.Release, RowGroups: []rowGroup{}}
	footer.Schema = append(footer.Schema, format.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(fields)))})
	var leaves [][]leaf
	for _, f := range fields {
		var t tree
		if err := t.add(leaf{path: []string{f.Name}}, f.Type, format.Optional); err != nil {
			return nil, err
		}
		footer.Schema, leaves = append(footer.Schema, t.elements...), append(leaves, t.leaves)
		footer.ColumnOrders = append(footer.ColumnOrders, slices.Repeat([]columnOrder{{TypeDefined: thrift.New(empty{})}}, len(t.leaves))...)
	}
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	out := &Writer{out: bufio.NewWriter(w), options: o, codec: c, fields: fields, leaves: leaves, footer: footer}
	return out, out.write([]byte(magic))
}

func (w *Writer) write(b []byte) error {
	n, err := w.out.Write(b)
	w.offset += int64(n)
	return err
}

// Append encodes the parts of source in parallel, and writes each as a row group, in order. It uses fewer threads if the
// pool has no room for all of them.
func (w *Writer) Append(ctx context.Context, source catalog.Source) (err error) {
	if !slices.EqualFunc(source.Fields(), w.fields, func(a, b plan.Field) bool { return a.Type == b.Type }) {
		return fault.New(fault.Internal, "internal error: rows of %v were appended to a file of %v", source.Fields(), w.fields)
	}
	pool := w.options.Host
	if pool == nil {
		pool = memory.NewHostPool(0)
		defer func() { err = cmp.Or(err, pool.Close()) }()
	}
	progress := catalog.Progress{What: "writing Parquet"}
	for _, rows := range source.Parts() {
		progress.Total += rows
	}
	for next := 0; ; w.options.Threads /= 2 {
		err := w.appendFrom(ctx, source, pool, &next, &progress)
		if !errors.Is(err, memory.ErrNoRoom) || w.options.Threads == 1 {
			return err
		}
	}
}

// appendFrom writes the parts from *next on, and leaves there the first that it did not write.
func (w *Writer) appendFrom(ctx context.Context, source catalog.Source, pool *memory.Pool, next *int, progress *catalog.Progress) error {
	first, parts := *next, source.Parts()[*next:]
	turns := make([]chan struct{}, len(parts)+1) // turns[i] is closed once the parts before i are written
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	// Cancelling wakes those that wait for the turn of a part that failed.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	err := parallel.For(ctx, w.options.Threads, len(parts), func(_, part int) (err error) {
		defer func() {
			if err != nil {
				cancel(err)
			}
		}()
		defer fault.Recover(&err)
		e := newGroupEncoder(pool.Reserve("writing Parquet"), w.codec, parts[part])
		defer e.release()
		for field := 0; field < len(w.fields) && parts[part] > 0; field++ {
			if err := e.addColumn(ctx, source, first+part, field, w.leaves[field]); err != nil {
				return err
			}
		}
		select {
		case <-turns[part]:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := w.writeGroup(e, progress); err != nil {
			return err
		}
		*next++
		close(turns[part+1])
		return nil
	})
	return cmp.Or(context.Cause(ctx), err)
}

func (w *Writer) writeGroup(e *groupEncoder, progress *catalog.Progress) error {
	g := e.group
	if g.NumRows == 0 {
		return nil
	}
	for i := range g.Columns {
		m := &g.Columns[i].Metadata.V
		m.DataPageOffset += w.offset
		m.DictionaryPageOffset.V += w.offset
		if err := w.index.add(&g.Columns[i], &e.indexes[i], w.offset); err != nil {
			return err
		}
	}
	if err := w.write(e.bytes); err != nil {
		return err
	}
	w.footer.RowGroups, w.footer.NumRows = append(w.footer.RowGroups, g), w.footer.NumRows+g.NumRows
	if progress.Done += g.NumRows; w.options.Progress != nil {
		w.options.Progress(*progress)
	}
	return nil
}

// Close writes the page index and the footer.
func (w *Writer) Close() error {
	if err := w.writeIndex(); err != nil {
		return err
	}
	footer, err := marshal(&w.footer)
	if err != nil {
		return err
	}
	if err := w.write(append(le.AppendUint32(footer, uint32(len(footer))), magic...)); err != nil {
		return err
	}
	return w.out.Flush()
}
