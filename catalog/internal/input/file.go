package input

import (
	"errors"
	"io"
	"os"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/listing"
	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/memory"
)

// File is an io.ReaderAt. It holds no descriptor between reads, so a table may have any number.
type File struct {
	Name   string // for messages
	Size   int64
	Remote objects.Object // what was downloaded, if anything

	state    catalog.FileState // of the file on disk; zero for a pipe
	spooled  bool
	pieces   []*memory.Parcel // all of one size but the last
	borrowed bool             // the pieces are another File's
}

// OnDisk is a regular file, which must stay as state describes it.
func OnDisk(state catalog.FileState) *File {
	return &File{Name: state.Path, Size: state.Size, state: state}
}

// State describes the file that the bytes come from, and reports whether they are that file's own.
func (f *File) State() (state catalog.FileState, plain bool) { return f.state, !f.spooled }

// Changed reports whether the file on disk is no longer the one that was opened.
func (f *File) Changed() bool {
	if f.state.Path == "" {
		return false
	}
	info, err := os.Stat(f.state.Path)
	return err != nil || catalog.StateOf(f.state.Path, info) != f.state
}

// Modified is the error for bytes that are not what they were.
func (f *File) Modified() error {
	return fault.New(fault.Transient, "%s changed while it was in use; run the query again, and register the table again if it has a name", f.Name)
}

// ReadAt reads as io.ReaderAt says.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n := int(max(0, min(int64(len(p)), f.Size-offset)))
	read := f.readDisk
	if f.spooled {
		read = f.readPieces
	}
	if offset < 0 {
		return 0, os.ErrInvalid
	} else if err := read(p[:n], offset); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (f *File) readDisk(p []byte, offset int64) error {
	file, err := failpoint.OpenFile(f.state.Path, os.O_RDONLY, 0)
	if err != nil {
		return listing.CannotRead(f.Name, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	if _, err = file.ReadAt(p, offset); err != nil && !errors.Is(err, io.EOF) {
		return listing.CannotRead(f.Name, err)
	}
	if info, failure := file.Stat(); err != nil || failure != nil || f.state.Check(info) != nil {
		return f.Modified()
	}
	return nil
}

func (f *File) readPieces(p []byte, offset int64) error {
	for len(p) > 0 {
		size := f.pieces[0].Size()
		buffers, err := f.pieces[offset/size].Lend()
		if err != nil {
			return err
		}
		n := copy(p, buffers[0].Bytes()[offset%size:])
		memory.ReleaseAll(buffers)
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

// Text gives so many bytes from an offset, or as many as there are.
func (f *File) Text(offset, most int64) (string, error) {
	p := make([]byte, max(0, min(most, f.Size-offset)))
	_, err := f.ReadAt(p, offset)
	return string(p), err
}

// Borrow is the same bytes, for as long as f is open. Closing it does nothing.
func (f *File) Borrow() *File {
	other := *f
	other.borrowed = true
	return &other
}

// Close frees what was kept. It accepts nil.
func (f *File) Close() {
	if f != nil && !f.borrowed {
		memory.ReleaseAll(f.pieces)
		f.pieces = nil
	}
}

// CloseAll closes each of files.
func CloseAll(files []*File) {
	for _, f := range files {
		f.Close()
	}
}
