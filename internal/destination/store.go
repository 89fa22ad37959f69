package destination

import (
	"context"
	"io"
	"os"
	"regexp"

	"github.com/gqe/gqe/internal/fault"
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

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)

// StoreOf chooses by a path's scheme.
func StoreOf(path string) (Store, error) {
	if s := scheme.FindString(path); s != "" {
		return nil, fault.New(fault.Unsupported, "writing to %s is not supported; write a local file and upload it", s)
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
