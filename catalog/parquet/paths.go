package parquet

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
)

// IsDataFile reports whether a file of this name, found in a folder, is taken for Parquet.
func IsDataFile(name string) bool {
	name = filepath.Base(name)
	return !isMarker(name) && slices.Contains([]string{".parquet", ".parq", ".pq"}, strings.ToLower(filepath.Ext(name)))
}

// isMarker picks out what writers leave beside their data: _SUCCESS, _metadata, _temporary/, .part-0.parquet.crc. A name
// such as _day=1 is a partition.
func isMarker(name string) bool {
	return (strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")) && !strings.Contains(name, "=")
}

// List gives the files that Open would read.
func List(ctx context.Context, paths ...string) ([]string, error) { return listFiles(ctx, paths) }

// listFiles gives the files that paths name, those of each path in order of name.
func listFiles(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, fault.New(fault.Query, "no file is named; give a file, a glob or a folder")
	}
	var files []string
	for _, path := range paths {
		found, err := expand(ctx, path)
		if err != nil {
			return nil, err
		}
		slices.Sort(found)
		files = append(files, slices.Compact(found)...)
	}
	return files, nil
}

func expand(ctx context.Context, path string) (files []string, err error) {
	if below, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, below)
		}
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return []string{path}, nil
	case err == nil:
		if files, err = inFolder(ctx, path); err == nil && len(files) == 0 {
			err = fault.New(fault.Query, "folder %s has no Parquet files; check the path, or name the files with a glob", path)
		}
		return files, err
	case strings.Contains(path, "://"):
		return nil, fault.New(fault.Unsupported, "cannot read %s: only local files are supported; download it first", path)
	case !isPattern(path):
		return nil, cannotRead(path, err)
	}
	start := "."
	if filepath.IsAbs(path) {
		start = "/"
	}
	files, err = glob(ctx, start, strings.Split(filepath.Clean(path), "/"))
	if errors.Is(err, filepath.ErrBadPattern) {
		return nil, fault.New(fault.Query, "%s is neither a file nor a valid glob; check its brackets", path)
	}
	if err == nil && len(files) == 0 {
		err = fault.New(fault.Query, "no files match %s; check the path", path)
	}
	return files, err
}

func isPattern(path string) bool { return strings.ContainsAny(path, "*?[") }

func cannotRead(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fault.New(fault.Query, "cannot read %s: %w; check the path and its permissions", path, err)
}

// inFolder lists the data files in a folder and below it. Hive writes its files without an extension.
func inFolder(ctx context.Context, folder string) ([]string, error) {
	files, err := glob(ctx, folder, []string{"**", "*"})
	return slices.DeleteFunc(files, func(f string) bool { return !IsDataFile(f) && filepath.Ext(f) != "" }), err
}

// glob matches the segments of a pattern below a path. "**" matches any number of folders, without following links.
func glob(ctx context.Context, path string, segments []string) (files []string, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, cannotRead(path, err)
	case len(segments) == 0 && !info.IsDir():
		return []string{path}, nil
	case len(segments) == 0 || !info.IsDir():
		return nil, nil
	}
	first, rest := segments[0], segments[1:]
	if !isPattern(first) {
		return glob(ctx, filepath.Join(path, first), rest)
	}
	if first == "**" {
		if len(rest) == 0 {
			return inFolder(ctx, path)
		}
		if files, err = glob(ctx, path, rest); err != nil {
			return nil, err
		}
		rest = segments
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	for _, e := range entries {
		// The shell and DuckDB negate a class with "!", and Go with "^".
		matches, err := filepath.Match(strings.ReplaceAll(first, "[!", "[^"), e.Name())
		if err != nil {
			return nil, err
		}
		if !matches || isMarker(e.Name()) && !isMarker(first) || first == "**" && !e.IsDir() {
			continue
		}
		below, err := glob(ctx, filepath.Join(path, e.Name()), rest)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}
