package memory

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

const (
	// diskBlock divides every offset and length, as direct I/O requires.
	diskBlock   = 4096
	spillPrefix = "gqe-spill-"
)

type file interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// SpillFile is the disk tier and its budget: one private file, which exists only while something is spilled. It has no
// name, so the system removes it however the process ends.
type SpillFile struct {
	dir    string
	limit  int64
	create func(dir string) (file, error)

	gauge // whose lock guards the rest
	file  file
	free  []span // offsets below end
	end   int64  // never above limit
}

// NewSpillFile prepares to spill into dir, which it makes if need be. The empty dir is a temporary folder on a real disk,
// and a limit of 0 is nine tenths of the space that is free there.
func NewSpillFile(dir string, limit int64) (*SpillFile, error) {
	if dir == "" {
		dir = defaultSpillDir()
	} else if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fault.New(fault.Resource, "cannot use --spill-dir: %w", err)
	}
	if limit == 0 {
		limit = 1 << 40 // if the folder cannot be asked, the first spill will say why
		if fs := (unix.Statfs_t{}); unix.Statfs(dir, &fs) == nil {
			limit = int64(fs.Bavail) * int64(fs.Bsize) / 10 * 9 //nolint:unconvert // the fields' types differ between systems
		}
	}
	sweep(dir)
	return &SpillFile{dir: dir, limit: limit, create: createUnnamed}, nil
}

// Limit is the budget in bytes.
func (f *SpillFile) Limit() int64 { return f.limit }

// sweep removes what a process left by dying between creating its file and unlinking it. A live owner loses nothing.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // the first spill reports a bad folder
	for _, e := range entries {
		if rest, ours := strings.CutPrefix(e.Name(), spillPrefix); ours && e.Type().IsRegular() && strings.Trim(rest, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, e.Name())) // it may be another user's
		}
	}
}

func createUnnamed(dir string) (file, error) {
	if err := failpoint.Check(failpoint.Open); err != nil {
		return nil, err
	}
	f, err := os.CreateTemp(dir, spillPrefix)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, errors.Join(err, f.Close())
	}
	bypassPageCache(f)
	return failpoint.File{File: f}, nil
}

// take finds size bytes, in whatever pieces are free.
func (f *SpillFile) take(name string, size int64) (_ file, pieces []span, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.inUse+size > f.limit {
		return nil, nil, fault.New(fault.Resource, "%s must spill %s more, and %s of --spill-limit %s is in use; raise it or --host-memory",
			name, FormatBytes(size), FormatBytes(f.inUse), FormatBytes(f.limit))
	}
	if f.file == nil {
		if f.file, err = f.create(f.dir); err != nil {
			return nil, nil, f.failure(err)
		}
	}
	f.add(name, size, f.inUse+size)
	for size > 0 && len(f.free) > 0 {
		piece := span{f.free[0].addr, min(size, f.free[0].size)}
		if f.free[0] = (span{piece.end(), f.free[0].size - piece.size}); f.free[0].size == 0 {
			f.free = f.free[1:]
		}
		pieces, size = append(pieces, piece), size-piece.size
	}
	if size > 0 {
		pieces, f.end = append(pieces, span{uintptr(f.end), size}), f.end+size
	}
	return f.file, pieces, nil
}

func (f *SpillFile) give(pieces []span) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, piece := range pieces {
		f.free, f.inUse = addSpan(f.free, piece), f.inUse-piece.size
	}
	if f.inUse == 0 && f.file != nil {
		_ = f.file.Close() // nothing in it is wanted
		f.file, f.free, f.end = nil, nil, 0
	}
}

func (f *SpillFile) failure(err error) error {
	if e, ok := errors.AsType[*os.PathError](err); ok {
		err = e.Err
	}
	return fault.New(fault.Resource, "cannot spill to %s: %w; free some space there, choose another --spill-dir or raise --host-memory", f.dir, err)
}
