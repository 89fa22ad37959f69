package engine

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// folderEntry is a file or a subfolder of a data folder.
type folderEntry struct {
	path string
	keys []string // below it, in S3
}

func readFolder(ctx context.Context, dir string) (entries []folderEntry, _ error) {
	if !objects.IsURL(dir) {
		found, err := os.ReadDir(dir)
		if err != nil {
			return nil, fault.New(fault.Query, "cannot read the data folder: %w", err)
		}
		for _, entry := range found {
			entries = append(entries, folderEntry{path: filepath.Join(dir, entry.Name())})
		}
		return entries, nil
	}
	keys, err := objects.Below(ctx, dir)
	below := map[string][]string{}
	for _, key := range keys {
		name, rest, _ := strings.Cut(key, "/")
		below[name] = append(below[name], rest)
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		entries = append(entries, folderEntry{objects.Join(dir, name), below[name]})
	}
	return entries, err
}

func (e folderEntry) holdsData(wanted func(reading.Format) bool) bool {
	if e.keys == nil {
		return holdsData(e.path, wanted)
	}
	return slices.ContainsFunc(e.keys, func(key string) bool {
		format, _ := reading.ByName(key)
		return wanted(format) && !slices.ContainsFunc(strings.Split(key, "/"), hidden)
	})
}

// tableName names the table that an entry of a data folder stands for, or is empty if it holds no data of a wanted format.
func (e folderEntry) tableName(wanted func(reading.Format) bool) string {
	switch format, stem := reading.ByName(e.path); {
	case hidden(filepath.Base(e.path)):
		return ""
	case wanted(format): // or a folder, since Spark writes a table as one called NAME.parquet
		return stem
	case format == "" && e.holdsData(wanted):
		return filepath.Base(e.path)
	default:
		return ""
	}
}

// hidden also covers what writers leave beside their data, such as _temporary.
func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// holdsData follows no links below dir, since they may form a loop.
func holdsData(dir string, wanted func(reading.Format) bool) bool {
	entries, _ := os.ReadDir(dir) // a plain file has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		format, _ := reading.ByName(name)
		return !hidden(name) && (wanted(format) || entry.IsDir() && holdsData(filepath.Join(dir, name), wanted))
	})
}
