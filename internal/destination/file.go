package destination

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqe/gqe/internal/failpoint"
)

// local is this machine's file system.
type local struct{}

func expandHome(path string) string {
	if below, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, below)
		}
	}
	return path
}

type localFile struct {
	temporary
	out    failpoint.File
	target string // what the temporary will be renamed to; empty for a device
}

func (local) File(ctx context.Context, path string) (File, error) {
	f := &localFile{temporary: temporary{ctx: ctx, name: path}}
	if err := f.open(expandHome(path)); err != nil {
		f.Discard()
		return nil, f.failed(err)
	}
	return f, nil
}

func (f *localFile) open(path string) error {
	old, err := os.Stat(path)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || path == "" || strings.HasSuffix(path, "/")) {
		return err
	}
	if old != nil {
		// This also refuses a folder or a read-only file. It appends because /dev/stdout may be a file that holds more.
		if f.out, err = failpoint.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		if !old.Mode().IsRegular() || namesDescriptor(path) {
			return nil
		}
		if err := f.out.Close(); err != nil {
			return err
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	f.target = path
	err = f.start(filepath.Dir(path), func(path string) (err error) {
		f.out, err = create(path)
		return err
	})
	if err != nil || old == nil {
		return err
	}
	return f.out.Chmod(old.Mode().Perm())
}

func create(path string) (failpoint.File, error) {
	return failpoint.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func namesDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

func (f *localFile) Device() *os.File {
	if f.target != "" {
		return nil
	}
	return f.out.File
}

func (f *localFile) Write(p []byte) (int, error) {
	n, err := f.out.Write(p)
	return n, f.failed(err)
}

func (f *localFile) Commit() error {
	if err := f.out.Close(); err != nil || f.target == "" {
		return f.failed(err)
	}
	return f.change(func() error { return failpoint.Move(f.path, f.target) })
}

func (f *localFile) Discard() {
	_ = f.out.Close() // it may be nil or closed
	f.temporary.Discard()
}
