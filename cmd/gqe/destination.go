package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// destination is where output goes. A regular file is written under a temporary name, so that a failure loses nothing.
type destination struct {
	w      io.Writer
	name   string   // as the user knows it
	file   *os.File // if it is ours to close
	target string   // if file is temporary, what it will be renamed to
}

// openDestination opens path for writing, or standard output if path is empty or "-". Call discard when done.
func openDestination(cmd *cobra.Command, path string) (*destination, error) {
	d := &destination{w: cmd.OutOrStdout(), name: "the output"}
	if path == "" || path == "-" {
		return d, nil
	}
	d.name = path
	if err := d.open(path); err != nil {
		d.discard()
		return nil, d.failed(err)
	}
	if d.w = d.file; d.target != "" {
		// An interrupted process may exit without unwinding.
		context.AfterFunc(cmd.Context(), func() { _ = os.Remove(d.file.Name()) })
	}
	return d, nil
}

func (d *destination) open(path string) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		// This also refuses a folder or a read-only file. It appends because /dev/stdout may be a file that holds more.
		if d.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		if !old.Mode().IsRegular() || namesDescriptor(path) {
			return nil
		}
		if err := d.file.Close(); err != nil {
			return err
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(path), ".gqe-"+rand.Text())
	if d.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	if d.target = path; old != nil {
		return d.file.Chmod(old.Mode().Perm())
	}
	return nil
}

func namesDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// terminal is nil unless d is one.
func (d *destination) terminal() *os.File {
	if file, ok := d.w.(*os.File); ok && isTerminal(file) {
		return file
	}
	return nil
}

func (d *destination) Write(p []byte) (int, error) {
	n, err := d.w.Write(p)
	return n, d.failed(err)
}

// commit closes the file, and gives it its real name.
func (d *destination) commit() error {
	if d.file == nil {
		return nil
	}
	err := d.file.Close()
	if err == nil && d.target != "" {
		err = os.Rename(d.file.Name(), d.target)
	}
	return d.failed(err)
}

// discard cleans up whatever was not committed.
func (d *destination) discard() {
	_ = d.file.Close() // it may be nil or closed
	if d.target != "" {
		_ = os.Remove(d.file.Name()) // it is gone if it was committed
	}
}

// failed names the user's path in err, in place of the temporary one.
func (d *destination) failed(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", d.name, err)
}
