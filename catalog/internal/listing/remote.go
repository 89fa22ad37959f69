package listing

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// expandURL takes a URL of the web for one file, and one of S3 for a glob, an object or a folder, in that order.
func expandURL(ctx context.Context, format reading.Format, url string) ([]string, error) {
	if err := objects.Check(url); err != nil || !objects.IsS3(url) {
		return []string{url}, err
	}
	if isPattern(url) {
		files, err := objects.Glob(ctx, url, isMarker)
		if strings.HasSuffix(url, "/**") {
			files = ofOneFormat(format, files)
		}
		if len(files) > 0 || err != nil && !errors.Is(err, path.ErrBadPattern) {
			return files, err
		}
	}
	// An empty object may only stand for a folder of its name.
	exists := false
	if !strings.HasSuffix(url, "/") {
		o, err := objects.Stat(ctx, url)
		if exists = err == nil; exists && o.Size != 0 || !exists && !errors.Is(err, fs.ErrNotExist) {
			return []string{url}, err
		}
	}
	names, err := objects.Below(ctx, url)
	names = ofOneFormat(format, slices.DeleteFunc(names, func(name string) bool { return slices.ContainsFunc(strings.Split(name, "/"), isMarker) }))
	for i, name := range names {
		names[i] = objects.Join(url, name)
	}
	switch {
	case exists && len(names) == 0:
		return []string{url}, ctx.Err()
	case err == nil && len(names) == 0:
		err = fault.New(fault.Query, "no data files match %s; check the path", url)
	}
	return names, err
}
