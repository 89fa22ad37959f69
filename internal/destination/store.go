package destination

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// Store is a kind of place that paths name, such as this machine's file system.
type Store interface {
	// File starts a file, which will replace any of that name.
	File(ctx context.Context, path string) (File, error)
	// Folder starts a set of files whose names have this ending.
	Folder(ctx context.Context, path, ending string, existing Existing) (Folder, error)
}

// Draft is output that nobody sees until Commit.
type Draft interface {
	Commit() error
	// Discard removes whatever was not committed. It must be called, even after Commit.
	Discard()
}

// File is a draft of one file.
type File interface {
	Draft
	io.Writer
	// Device is nil unless the path named a pipe, a terminal or the like, which is written at once.
	Device() *os.File
}

// Folder is a draft of several.
type Folder interface {
	Draft
	// Create starts a file by a relative name with slashes, which must be new. The caller closes it before Commit.
	Create(name string) (io.WriteCloser, error)
}

// Existing says what to do about the files that a folder already has. Hidden ones, such as _SUCCESS, always stay.
type Existing uint8

// The choices.
const (
	Refuse Existing = iota
	// Replace removes key=value folders and files of the same ending, and refuses a folder that has anything else.
	Replace
	// Merge replaces only files of the same name.
	Merge
)

// removes decides the fate of one entry of a folder.
func (e Existing) removes(folder, ending, name string, isFolder bool) (bool, error) {
	switch partition := isFolder && strings.Contains(name, "="); {
	case e == Merge || !partition && strings.IndexAny(name, "._") == 0:
		return false, nil
	case e == Refuse:
		return false, fault.New(fault.Query, "the folder %s is not empty; add OVERWRITE to replace its files, or APPEND to add to them", folder)
	case partition || !isFolder && strings.HasSuffix(name, ending):
		return true, nil
	}
	return false, fault.New(fault.Query, "OVERWRITE removes only key=value folders and %s files, but %s also holds %q; move that, or choose another folder",
		ending, folder, name)
}

// StoreOf chooses by a path's scheme.
func StoreOf(path string) (Store, error) {
	switch {
	case objects.IsS3(path):
		return s3{}, objects.Check(path)
	case objects.IsURL(path):
		return nil, fault.New(fault.Unsupported, "writing to %s is not supported; write to a local file or to s3://", objects.Shown(path))
	}
	return local{}, nil
}

// Create starts a file in the store that its path names.
func Create(ctx context.Context, path string) (File, error) {
	store, err := StoreOf(path)
	if err != nil {
		return nil, err
	}
	return store.File(ctx, path)
}
