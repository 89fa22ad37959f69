package output

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/gqe/gqe/internal/fault"
)

// The compressions that are not Parquet's alone.
const (
	uncompressed = "uncompressed"
	gzipped      = "gzip"
	zstandard    = "zstd"
)

// encoder is one format. Nothing is written until the first call.
type encoder interface {
	write(arrow.RecordBatch) error
	finish() error
}

// file is a result on its way to one writer, in any format.
type file struct {
	format encoder
	// The text formats ignore the errors of small writes, since buffer keeps the first for Flush.
	buffer *bufio.Writer
	packer io.WriteCloser // nil unless the whole file is compressed
}

// newFile writes nothing yet. The caller must release the file, even with an error.
func newFile(ctx context.Context, w io.Writer, schema *arrow.Schema, o Options) (f *file, err error) {
	f, o.Threads = &file{}, cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if !o.Format.IsBinary() {
		if f.packer, err = newPacker(w, o); err != nil {
			return f, err
		} else if f.packer != nil {
			w = f.packer
		}
	}
	f.buffer = bufio.NewWriterSize(w, 64<<10)
	rows := &text{ctx: ctx, w: f.buffer, rooms: make([][]byte, o.Threads)}
	switch o.Format {
	case Table:
		if f.format = newTable(f.buffer, schema, o); isPlan(schema) {
			f.format = planText{f.buffer}
		}
	case Lines:
		f.format = newLines(f.buffer, schema)
	case CSV:
		f.format, err = rows, rows.asCSV(schema, o.Dialect)
	case JSON:
		f.format = rows
		rows.asJSON(schema, o.Array)
	case Arrow, Feather:
		f.format, err = newArrow(f.buffer, schema, o)
	case Parquet:
		f.format, err = newParquet(ctx, f.buffer, schema, o)
	default:
		err = fault.New(fault.Query, "there is no output format %q", o.Format)
	}
	return f, err
}

func newPacker(w io.Writer, o Options) (io.WriteCloser, error) {
	switch o.Compression {
	case "", uncompressed:
		return nil, nil
	case gzipped:
		return gzip.NewWriter(w), nil
	case zstandard:
		return zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(o.Level)), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	}
	return nil, fault.New(fault.Query, "%s cannot be compressed with %q; choose gzip, zstd or none", o.Format, o.Compression)
}

func (f *file) write(record arrow.RecordBatch) error {
	if err := f.format.write(record); err != nil {
		return err
	}
	return f.buffer.Flush()
}

func (f *file) finish() error {
	if err := f.format.finish(); err != nil {
		return err
	}
	if err := f.buffer.Flush(); err != nil || f.packer == nil {
		return err
	}
	return f.packer.Close()
}

func (f *file) release() {
	if p, ok := f.format.(*parquetFile); ok {
		p.release()
	}
}

// arrowIPC is the stream or the file form.
type arrowIPC struct {
	w interface {
		Write(arrow.RecordBatch) error
		io.Closer
	}
}

func newArrow(w io.Writer, schema *arrow.Schema, o Options) (a arrowIPC, err error) {
	options := []ipc.Option{ipc.WithSchema(schema)}
	switch o.Compression {
	case "", uncompressed:
	case zstandard:
		options = append(options, ipc.WithZstd())
	case "lz4":
		options = append(options, ipc.WithLZ4())
	default:
		return a, fault.New(fault.Query, "Arrow cannot be compressed with %q; choose zstd, lz4 or none", o.Compression)
	}
	if o.Format == Arrow {
		return arrowIPC{ipc.NewWriter(w, options...)}, nil
	}
	a.w, err = ipc.NewFileWriter(w, options...)
	return a, err
}

func (a arrowIPC) write(record arrow.RecordBatch) error { return a.w.Write(record) }
func (a arrowIPC) finish() error                        { return a.w.Close() }
