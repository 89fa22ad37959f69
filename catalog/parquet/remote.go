package parquet

import (
	"context"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/memory"
)

const (
	footerGuess          = 64 << 10
	minWindow, maxWindow = 64 << 10, 64 << 20
)

// openers says how many footers to read at once.
func openers(names []string) int {
	if slices.ContainsFunc(names, objects.IsURL) {
		return objects.InFlight
	}
	return runtime.GOMAXPROCS(0)
}

func openRemote(ctx context.Context, url string, ticks map[string]int32) (*file, error) {
	o, err := objects.Stat(ctx, url)
	if err == nil {
		err = o.CheckRanges()
	}
	if err != nil {
		return nil, err
	}
	tail := &window{ctx: ctx, object: o, bytes: make([]byte, min(o.Size, footerGuess))}
	tail.start = o.Size - int64(len(tail.bytes))
	if err := o.Fetch(ctx, tail.bytes, tail.start); err != nil {
		return nil, err
	}
	f := &file{path: objects.Shown(url), remote: &o, ticks: ticks}
	return f, f.load(tail, o.Size)
}

// window serves the many small reads of a column chunk from one range of a remote file, or from several if the chunk is too
// large for its share of the budget.
type window struct {
	ctx        context.Context
	object     objects.Object
	end, limit int64 // of the chunk, and of the bytes
	start      int64
	bytes      []byte
	kept       scratch
}

func (w *window) ReadAt(p []byte, offset int64) (_ int, err error) {
	if offset < w.start || offset+int64(len(p)) > w.start+int64(len(w.bytes)) {
		size := min(w.end-offset, w.limit)
		if size <= int64(len(p)) {
			return len(p), w.object.Fetch(w.ctx, p, offset)
		}
		if w.bytes, err = w.kept.resize(int(size), 0); err == nil {
			w.start, err = offset, w.object.Fetch(w.ctx, w.bytes, offset)
		}
		if err != nil {
			w.bytes = nil
			return 0, err
		}
	}
	return copy(p, w.bytes[offset-w.start:]), nil
}

// openChunk fails, now or when it is read, if the footer no longer describes the file.
func (f *file) openChunk(ctx context.Context, c *chunk, r memory.Reservation) (_ io.ReaderAt, release func(), _ error) {
	if f.remote == nil {
		in, err := f.reopen()
		return in, func() { closeInput(in) }, err
	}
	w := &window{ctx: ctx, object: *f.remote, end: min(c.start+c.size+headerGuess, f.dataEnd), kept: scratch{from: r}}
	w.limit = min(max(r.Budget()/int64(16*runtime.GOMAXPROCS(0)), minWindow), maxWindow)
	return w, w.kept.release, nil
}

// changed reports whether names are no longer the files whose footers were read.
func changed(ctx context.Context, names []string, files []*file) bool {
	var remote []objects.Object
	return !slices.EqualFunc(names, files, func(name string, f *file) bool {
		if f.remote != nil {
			remote = append(remote, *f.remote)
			return name == f.remote.URL
		}
		info, err := os.Stat(name)
		return err == nil && catalog.StateOf(name, info) == f.state() && f.unchanged(info)
	}) || objects.Changed(ctx, remote...)
}
