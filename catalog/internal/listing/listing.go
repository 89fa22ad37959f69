package listing

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// isMarker picks out what writers leave beside their data: _SUCCESS, _metadata, _temporary/, .part-0.parquet.crc. A name
// such as _day=1 is a partition.
func isMarker(name string) bool {
	return (strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")) && !strings.Contains(name, "=")
}

// Files gives the files that paths name, those of each path in order of name. Of a folder it gives those of one format: the
// one that is asked for, or else the first that it has.
func Files(ctx context.Context, format reading.Format, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, fault.New(fault.Query, "no file is named; give a file, a glob or a folder")
	}
	var files []string
	for _, path := range paths {
		found, err := expand(ctx, format, path)
		if err != nil {
			return nil, err
		}
		slices.Sort(found)
		files = append(files, slices.Compact(found)...)
	}
	return files, nil
}

func expand(ctx context.Context, format reading.Format, path string) (files []string, err error) {
	if objects.IsURL(path) {
		return expandURL(ctx, format, path)
	}
	if below, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, below)
		}
	}
	info, err := os.Stat(path)
	switch {
	case reading.IsStandardInput(path) || err == nil && !info.IsDir():
		return []string{path}, nil
	case err == nil:
		if files, err = inFolder(ctx, format, path); err == nil && len(files) == 0 {
			err = fault.New(fault.Query, "folder %s has no %s files; check the path, or name the files with a glob",
				path, cmp.Or(format, "Parquet, CSV, JSON or Arrow"))
		}
		return files, err
	case !isPattern(path):
		return nil, CannotRead(path, err)
	}
	start := "."
	if filepath.IsAbs(path) {
		start = "/"
	}
	files, err = glob(ctx, format, start, strings.Split(filepath.Clean(path), "/"))
	if errors.Is(err, filepath.ErrBadPattern) {
		return nil, fault.New(fault.Query, "%s is neither a file nor a valid glob; check its brackets", path)
	}
	if err == nil && len(files) == 0 {
		err = fault.New(fault.Query, "no files match %s; check the path", path)
	}
	return files, err
}

func isPattern(path string) bool { return strings.ContainsAny(path, "*?[") }

// CannotRead words the system's refusal of a path.
func CannotRead(path string, err error) error {
	if fault.KindOf(err) != 0 || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	} else if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fault.New(fault.Query, "cannot read %s: %w; check the path and its permissions", path, err)
}

// inFolder lists the data files in a folder and below it. Hive writes its Parquet files without an extension.
func inFolder(ctx context.Context, format reading.Format, folder string) ([]string, error) {
	files, err := glob(ctx, format, folder, []string{"**", "*"})
	return ofOneFormat(format, files), err
}

func ofOneFormat(format reading.Format, files []string) []string {
	found := map[reading.Format]bool{}
	for _, f := range files {
		own, _ := reading.ByName(f)
		found[own] = true
	}
	for _, candidate := range []reading.Format{reading.Parquet, reading.Arrow, reading.CSV, reading.JSON} {
		if format == "" && found[candidate] {
			format = candidate
		}
	}
	format = cmp.Or(format, reading.Parquet)
	return slices.DeleteFunc(files, func(f string) bool {
		own, _ := reading.ByName(f)
		return own != format && (format != reading.Parquet || filepath.Ext(f) != "")
	})
}

// glob matches the segments of a pattern below a path. "**" matches any number of folders, without following links.
func glob(ctx context.Context, format reading.Format, path string, segments []string) (files []string, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, CannotRead(path, err)
	case len(segments) == 0 && !info.IsDir():
		return []string{path}, nil
	case len(segments) == 0 || !info.IsDir():
		return nil, nil
	}
	first, rest := segments[0], segments[1:]
	if !isPattern(first) {
		return glob(ctx, format, filepath.Join(path, first), rest)
	}
	if first == "**" {
		if len(rest) == 0 {
			return inFolder(ctx, format, path)
		}
		if files, err = glob(ctx, format, path, rest); err != nil {
			return nil, err
		}
		rest = segments
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, CannotRead(path, err)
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
		below, err := glob(ctx, format, filepath.Join(path, e.Name()), rest)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}
