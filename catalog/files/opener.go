package files

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/csv"
	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/internal/listing"
	"github.com/gqe/gqe/catalog/ipc"
	"github.com/gqe/gqe/catalog/jsonl"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

// Opener opens files of any format.
type Opener struct {
	tiers   *memory.Tiers
	threads int
	store   *blocks.Store

	mu    sync.Mutex
	pipes map[string]*input.File // nil for one that failed part of the way through
}

// NewOpener takes memory from the host's tiers. stream is --cache off, and 0 threads is one for each core.
func NewOpener(tiers *memory.Tiers, threads int, stream bool) *Opener {
	threads = cmp.Or(max(threads, 0), runtime.GOMAXPROCS(0))
	return &Opener{tiers: tiers, threads: threads, store: blocks.NewStore(tiers, threads, stream), pipes: map[string]*input.File{}}
}

// List gives the files that Open would read.
func List(ctx context.Context, list ...string) ([]string, error) {
	o, paths := reading.Split(list)
	return listing.Files(ctx, o.Format, paths)
}

// Open is a catalog.Opener, which takes reading.Options among its paths.
func (op *Opener) Open(ctx context.Context, list ...string) (_ catalog.Source, err error) {
	o, paths := reading.Split(list)
	names, err := listing.Files(ctx, o.Format, paths)
	if err != nil {
		return nil, err
	}
	if isRemoteParquet(ctx, names[0], o.Format) {
		if err := checkNames(names, reading.Parquet); err != nil && o.Format == "" {
			return nil, err
		}
		return parquet.Open(ctx, list...)
	}
	t := &table{list: slices.Clone(list), names: names, files: make([]*input.File, len(names))}
	if t.files[0], err = op.open(ctx, names[0]); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			input.CloseAll(t.files)
		}
	}()
	format, err := formatOf(t.files[0], o.Format)
	if err == nil && o.Format == "" {
		err = checkNames(names, format)
	}
	if o.Format = format; err != nil {
		return nil, err
	} else if format == reading.Parquet {
		return parquet.Open(ctx, list...)
	}
	err = parallel.For(ctx, op.threads, len(names)-1, func(_, i int) (err error) {
		if t.files[i+1], err = op.open(ctx, names[i+1]); err == nil {
			_, err = formatOf(t.files[i+1], o.Format)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var layout blocks.Layout
	switch o.Format {
	case reading.CSV:
		layout, err = csv.Survey(ctx, op.store, t.files, o)
	case reading.JSON:
		layout, err = jsonl.Survey(ctx, op.store, t.files, o)
	default:
		defer input.CloseAll(t.files)
		source, err := ipc.Open(ctx, op.tiers, op.threads, t.files, objects.AllShown(names), o)
		if err != nil {
			return nil, err
		}
		return arrowTable{source, t}, nil
	}
	if err != nil {
		return nil, err
	}
	return op.textTable(t, objects.AllShown(names), o, layout)
}

func (op *Opener) open(ctx context.Context, name string) (f *input.File, err error) {
	if reading.IsStandardInput(name) && !isParquetFile(name) {
		f, err = op.drain(ctx, "standard input", func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil })
	} else if objects.IsURL(name) {
		f, err = op.download(ctx, name)
	} else if info, failure := os.Stat(name); failure != nil {
		err = listing.CannotRead(name, failure)
	} else if info.Mode().IsRegular() {
		f = input.OnDisk(catalog.StateOf(name, info))
	} else if info.Mode()&os.ModeNamedPipe != 0 {
		f, err = op.drain(ctx, name, func() (io.ReadCloser, error) { return os.Open(name) })
	} else {
		err = fault.New(fault.Query, "%s is not a regular file or a pipe; check the path", name)
	}
	if err != nil {
		return nil, err
	}
	return f, f.Decompress(ctx, op.tiers)
}

// drain reads a pipe to its end, the first time that it is named.
func (op *Opener) drain(ctx context.Context, name string, open func() (io.ReadCloser, error)) (*input.File, error) {
	op.mu.Lock()
	defer op.mu.Unlock()
	if f, begun := op.pipes[name]; f != nil {
		return f.Borrow(), nil
	} else if begun {
		return nil, fault.New(fault.Query, "reading %s failed before, and it cannot be read again; save it as a file", name)
	}
	// A read of the pipe itself cannot be cancelled.
	r, w := io.Pipe()
	defer context.AfterFunc(ctx, func() { _ = r.Close() })()
	defer func() { _ = r.Close() }() // it never fails
	go func() {
		from, err := open()
		if err == nil {
			_, err = io.Copy(w, from)
			_ = from.Close() // it was only read
		}
		if err != nil {
			err = listing.CannotRead(name, err)
		}
		w.CloseWithError(err)
	}()
	f, err := input.Spool(ctx, op.tiers, name, r)
	if op.pipes[name] = f; err != nil {
		return nil, err
	}
	return f.Borrow(), nil
}

// Close frees what came from pipes. The tables must have been closed.
func (op *Opener) Close() {
	for _, f := range op.pipes {
		f.Close()
	}
}
