package destination

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

// localFolder builds its files in a temporary folder, which lies in the target if that exists and otherwise in the nearest
// folder above it. So Commit only renames, within one file system, and a new folder appears by a single rename.
type localFolder struct {
	temporary
	base, below string // the folder that exists, and the way from it to the target
	ending      string
	existing    Existing
	moves       []move // what Commit has done, to be undone if it fails
}

type move struct{ from, to string }

func (local) Folder(ctx context.Context, path, ending string, existing Existing) (Folder, error) {
	f := &localFolder{temporary: temporary{ctx: ctx, name: path}, ending: ending, existing: existing}
	if err := f.open(expandHome(path)); err != nil {
		f.Discard()
		return nil, f.failed(err)
	}
	return f, nil
}

func (f *localFolder) open(path string) error {
	if path == "" {
		return fs.ErrNotExist
	}
	for f.base = filepath.Clean(path); ; f.base, f.below = filepath.Dir(f.base), filepath.Join(filepath.Base(f.base), f.below) {
		info, err := os.Stat(f.base)
		if err == nil && info.IsDir() {
			break
		} else if err == nil {
			return syscall.ENOTDIR
		} else if !errors.Is(err, fs.ErrNotExist) || f.base == filepath.Dir(f.base) {
			return err
		}
	}
	if _, err := f.outdated(); err != nil { // now, so that a refusal does not cost a long query
		return err
	}
	if err := f.start(f.base, func(path string) error { return os.Mkdir(path, 0o777) }); err != nil {
		return err
	}
	return f.change(func() error { return os.MkdirAll(filepath.Join(f.path, "new", f.below), 0o777) })
}

// outdated lists what Commit must remove from the target.
func (f *localFolder) outdated() (paths []string, _ error) {
	target := filepath.Join(f.base, f.below)
	entries, err := os.ReadDir(target)
	if f.existing == Merge || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if remove, err := f.existing.removes(f.name, f.ending, entry.Name(), entry.IsDir()); err != nil {
			return nil, err
		} else if remove {
			paths = append(paths, filepath.Join(target, entry.Name()))
		}
	}
	return paths, err
}

func (f *localFolder) Create(name string) (io.WriteCloser, error) {
	m := member{folder: f}
	err := f.change(func() (err error) {
		if !filepath.IsLocal(name) {
			return fs.ErrInvalid
		}
		path := filepath.Join(f.path, "new", f.below, name)
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			m.out, err = create(path)
		}
		return err
	})
	return m, err
}

type member struct {
	folder *localFolder
	out    failpoint.File
}

func (m member) Write(p []byte) (int, error) {
	n, err := m.out.Write(p)
	return n, m.folder.failed(err)
}

func (m member) Close() error { return m.folder.failed(m.out.Close()) }

// committing keeps two statements of this process from mixing their files in one folder.
var committing sync.Mutex

func (f *localFolder) Commit() error {
	committing.Lock()
	defer committing.Unlock()
	return f.change(func() error {
		old, err := f.outdated()
		for i := 0; err == nil && i < len(old); i++ {
			err = f.setAside(old[i])
		}
		if err == nil {
			err = f.merge(filepath.Join(f.path, "new"), f.base)
		}
		if err != nil && !f.undo() {
			f.keep = true
			return fault.New(fault.Resource, "cannot write %s: %w; nor could its old files be put back, so look for them in %s", f.name, err, f.path)
		}
		return err
	})
}

func (f *localFolder) rename(from, to string) error {
	err := failpoint.Move(from, to)
	if err == nil {
		f.moves = append(f.moves, move{from, to})
	}
	return err
}

func (f *localFolder) setAside(path string) error {
	return f.rename(path, filepath.Join(f.path, strconv.Itoa(len(f.moves))+"-old"))
}

func (f *localFolder) undo() bool {
	whole := true
	for _, m := range slices.Backward(f.moves) {
		whole = failpoint.Move(m.to, m.from) == nil && whole
	}
	return whole
}

// merge moves what one folder holds into another. It follows no link, which could lead out of the target.
func (f *localFolder) merge(from, to string) error {
	entries, err := os.ReadDir(from)
	for i := 0; err == nil && i < len(entries); i++ {
		name := entries[i].Name()
		err = f.place(filepath.Join(from, name), filepath.Join(to, name), entries[i].IsDir())
	}
	return err
}

func (f *localFolder) place(from, to string, isFolder bool) error {
	old, err := os.Lstat(to)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir() != isFolder:
		return fault.New(fault.Query, "cannot write %s: %s is in the way; move it", f.name, to)
	case isFolder:
		return f.merge(from, to)
	default:
		if err := f.setAside(to); err != nil {
			return err
		}
	}
	return f.rename(from, to)
}
