package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/files"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/plan"
)

// resolver is how one query finds its tables, whether it came as SQL or as Substrait. It keeps them until the query ends, so
// that replacing a table harms no query that has begun.
type resolver struct {
	*catalog.Catalog
	*definitions
	folders *folders // nil if any file may be read
	began   time.Time

	retries atomic.Int64 // ranks that were lost while they described their shares of the tables

	mu    sync.Mutex
	held  []func()
	found map[string]plan.Table // so that each use of a name reads the same version
}

type resolverKey struct{}

// resolverOf is the resolver of the work that begin made ctx for.
func resolverOf(ctx context.Context) *resolver { return ctx.Value(resolverKey{}).(*resolver) }

func (r *resolver) Table(name string) (plan.Table, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := strings.ToLower(name)
	for r.found[key] == nil {
		table, ok := r.Catalog.Table(name)
		if !ok {
			return nil, false
		}
		if r.hold(table) {
			r.found[key] = table
		}
	}
	return r.found[key], true
}

// Refresh makes the resolver a plan.Refresher. A query keeps the version of a table that it first found.
func (r *resolver) Refresh(ctx context.Context, name string) error {
	r.mu.Lock()
	found := r.found[strings.ToLower(name)] != nil
	r.mu.Unlock()
	if found {
		return nil
	}
	return r.Catalog.Refresh(ctx, name)
}

func (r *resolver) File(ctx context.Context, list ...string) (plan.Table, error) {
	o, paths := reading.Split(list)
	for _, path := range paths {
		if err := r.folders.check(ctx, o, path); err != nil {
			return nil, err
		}
	}
	for {
		table, err := r.Catalog.File(ctx, list...)
		if err != nil {
			return nil, err
		}
		r.mu.Lock()
		held := r.hold(table) // unless another query has just displaced it
		if r.mu.Unlock(); held {
			return table, nil
		}
	}
}

// hold needs the lock.
func (r *resolver) hold(table plan.Table) bool {
	release, ok := table.(*catalog.Table).Hold()
	if ok {
		r.held = append(r.held, release)
	}
	return ok
}

func (r *resolver) release() {
	for _, release := range r.held {
		release()
	}
}

// ConfinesFiles reports whether Options.ConfineFiles was set.
func (e *Engine) ConfinesFiles() bool { return e.folders != nil }

// folders is where queries may read files, or where COPY may write them.
type folders struct {
	named, real []string // absolute, before and after links are followed
	urls        []string
}

func newFolders(dirs []string) (*folders, error) {
	f := &folders{}
	for _, dir := range dirs {
		if objects.IsURL(dir) {
			if err := objects.Check(dir); err != nil {
				return nil, err
			}
			f.urls = append(f.urls, dir)
			continue
		} else if _, err := os.ReadDir(dir); err != nil {
			return nil, fault.New(fault.Query, "cannot allow the folder %s: %w; check the path", dir, err)
		}
		f.named, f.real = append(f.named, absolute(dir)), append(f.real, realPath(dir))
	}
	return f, nil
}

// check refuses a file, glob or folder that reaches outside. Its answer says nothing of what exists there.
func (f *folders) check(ctx context.Context, o reading.Options, path string) error {
	if f == nil {
		return nil
	} else if objects.IsURL(path) {
		return f.checkURL(path, "--allow-dir")
	}
	refusal := fault.New(fault.Query, "%w: %s names no files within the allowed folders; use a registered table, or ask for --allow-dir",
		ErrForbidden, path)
	if slices.Contains(strings.Split(path, "/"), "..") {
		return fault.New(fault.Query, "%w: %s has a \"..\"; write the path without it", ErrForbidden, path)
	}
	if reading.IsStandardInput(path) || strings.HasPrefix(path, "~") || !within(absolute(path), f.named) && !within(absolute(path), f.real) {
		return refusal
	}
	found, err := files.List(ctx, reading.Join(o, []string{path})...)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil || slices.ContainsFunc(found, func(file string) bool { return !within(realPath(file), f.real) }) {
		return refusal
	}
	return nil
}

// checkURL sends no request, so that a client cannot have the server call where it likes.
func (f *folders) checkURL(url, flag string) error {
	if slices.ContainsFunc(f.urls, func(allowed string) bool { return objects.Within(url, allowed) }) {
		return nil
	}
	return fault.New(fault.Query, "%w: %s is not within the URLs that the server allows; ask for %s", ErrForbidden, objects.Shown(url), flag)
}

// absolute and realPath give "", which is within nothing, if they fail.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func realPath(path string) string {
	if path = absolute(path); path != "" {
		path, _ = filepath.EvalSymlinks(path)
	}
	return path
}

func within(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		below, err := filepath.Rel(dir, path)
		return path != "" && err == nil && filepath.IsLocal(below)
	})
}
