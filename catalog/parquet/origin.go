package parquet

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gqe/gqe/catalog"
	formats "github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
)

// Format is the catalog.Origin's of Parquet files.
const Format = "parquet"

func (s *source) Origin() catalog.Origin {
	options, _ := json.Marshal(s.options) // it holds nothing that JSON cannot
	o := catalog.Origin{Format: Format, Options: string(options)}
	for _, f := range s.files {
		if o.Files = append(o.Files, f.state()); f.remote == nil && !filepath.IsAbs(f.path) && o.Folder == "" {
			o.Folder, _ = os.Getwd() // without it, the other process tries its own
		}
	}
	return o
}

func (f *file) state() catalog.FileState {
	if o := f.remote; o != nil {
		return catalog.FileState{Path: o.URL, Size: o.Size, Version: o.Version}
	}
	return catalog.StateOf(f.path, f.info)
}

// Reopen opens exactly the files that another process saw, and fails if any differs from what it saw.
func Reopen(ctx context.Context, o catalog.Origin) (catalog.Source, error) {
	var options formats.Options
	if err := json.Unmarshal([]byte(o.Options), &options); err != nil {
		return nil, fault.New(fault.Corrupt, "the options of a table from another rank are damaged: %w", err)
	}
	paths, err := o.Locate()
	if err != nil {
		return nil, err
	}
	// Partition keys come from the names as they were given, since the folder's own name may look like one.
	names := make([]string, len(o.Files))
	for i, f := range o.Files {
		names[i] = f.Path
	}
	s, err := openFiles(ctx, options, paths, paths, names, maxPartRows)
	if err != nil {
		return nil, err
	}
	for i, f := range s.files {
		now := f.state()
		if now.Path, now.Touched = o.Files[i].Path, o.Files[i].Touched; now != o.Files[i] { // even a local file may have changed since it was located
			return nil, now.Differs()
		}
	}
	return s, nil
}
