// Package failpoint marks the calls that a machine can refuse, so that a test can fail each in turn. It is one of the engine's
// insides. Only Go code can set the hook; without one, a point costs an atomic load. All of it is safe to call concurrently.
package failpoint

import (
	"os"
	"sync/atomic"
)

// Call is a kind of call that may fail.
type Call string

// The calls. Those of a GPU need no points, since a test can wrap its cuda.Driver.
const (
	Allocate Call = "allocate" // a buffer of any pool
	Open     Call = "open"     // a file or folder, or make one
	Read     Call = "read"
	Write    Call = "write"
	Close    Call = "close"
	Rename   Call = "rename"
	Send     Call = "send" // a frame to another rank
)

var hook atomic.Pointer[func(Call) error]

// Set has f decide each call of the whole process, until restore is called.
func Set(f func(Call) error) (restore func()) {
	old := hook.Swap(&f)
	return func() { hook.Store(old) }
}

// Check is the error that the call about to be made must give instead, if any.
func Check(c Call) error {
	if f := hook.Load(); f != nil {
		return (*f)(c)
	}
	return nil
}

// File is an os.File whose reads, writes and closing are points.
type File struct{ *os.File }

// OpenFile is os.OpenFile.
func OpenFile(path string, flag int, mode os.FileMode) (File, error) {
	if err := checkPath(Open, path); err != nil {
		return File{}, err
	}
	f, err := os.OpenFile(path, flag, mode)
	return File{f}, err
}

// Move is os.Rename.
func Move(from, to string) error {
	if err := checkPath(Rename, from); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func checkPath(c Call, path string) error {
	if err := Check(c); err != nil {
		return &os.PathError{Op: string(c), Path: path, Err: err}
	}
	return nil
}

// ReadAt implements io.ReaderAt.
func (f File) ReadAt(p []byte, offset int64) (int, error) {
	if err := checkPath(Read, f.Name()); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

// WriteAt implements io.WriterAt.
func (f File) WriteAt(p []byte, offset int64) (int, error) {
	if err := checkPath(Write, f.Name()); err != nil {
		return 0, err
	}
	return f.File.WriteAt(p, offset)
}

// Write implements io.Writer.
func (f File) Write(p []byte) (int, error) {
	if err := checkPath(Write, f.Name()); err != nil {
		return 0, err
	}
	return f.File.Write(p)
}

// Close gives up the descriptor even if it fails, as the system does.
func (f File) Close() error {
	if err := f.File.Close(); err != nil {
		return err
	}
	return checkPath(Close, f.Name())
}
