package parquet

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
)

// Format is the catalog.Origin's of Parquet files.
const Format = "parquet"

func (s *source) Origin() catalog.Origin {
	o := catalog.Origin{Format: Format}
	for _, f := range s.files {
		o.Files = append(o.Files, catalog.FileState{Path: f.path, Size: f.info.Size(), Modified: f.info.ModTime().UnixNano()})
		if !filepath.IsAbs(f.path) && o.Folder == "" {
			o.Folder, _ = os.Getwd() // without it, the other process tries its own
		}
	}
	return o
}

// Reopen opens exactly the files that another process saw, and fails if any differs from what it saw.
func Reopen(ctx context.Context, o catalog.Origin) (catalog.Source, error) {
	names, paths := make([]string, len(o.Files)), make([]string, len(o.Files))
	for i, f := range o.Files {
		if names[i], paths[i] = f.Path, f.Path; !filepath.IsAbs(f.Path) && o.Folder != "" {
			paths[i] = o.Folder + string(filepath.Separator) + f.Path // Join would resolve ".." without regard to links
		}
		if _, err := os.Stat(paths[i]); err != nil {
			return nil, fault.New(fault.Query, "%w; every rank must see the same files at the same paths", err)
		}
	}
	// Partition keys come from the names as they were given, since the folder's own name may look like one.
	s, err := openFiles(ctx, paths, paths, partitionKeys(names), maxPartRows)
	if err != nil {
		return nil, err
	}
	for i, f := range s.files {
		if want := o.Files[i]; f.info.Size() != want.Size || f.info.ModTime().UnixNano() != want.Modified {
			return nil, fault.New(fault.Transient, "%s differs in size or time from the file that the query was planned on; "+
				"give every rank the same files, and register the table again if it has changed", f.path)
		}
	}
	return s, nil
}
