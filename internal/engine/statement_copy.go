package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// copyTo reads a COPY's query as any client would, so that it queues, pauses and runs again as others do. The files land on this
// rank.
func (e *Engine) copyTo(ctx context.Context, statement sql.Statement, arguments []*plan.Expr, report *Report) error {
	var target *output.Copy
	defer func() { target.Discard() }()
	var c *sql.Copy
	rows, err := e.launch(ctx, time.Now(), func(planning context.Context) (*plan.Staged, error) {
		action, err := sql.Decide(planning, statement, e.env(planning, arguments))
		if err != nil {
			return nil, err
		}
		// Planning may load columns, which a mistyped path should not cost.
		if c = action.(*sql.Copy); target == nil {
			if target, err = e.openCopy(ctx, c); err != nil {
				return nil, fault.Place(err, c.Pos)
			}
		}
		return e.optimize(planning, c.Rows)
	})
	if err != nil {
		return err
	}
	defer rows.Release()
	written, err := target.Write(ctx, rows)
	*report = rows.Report()
	report.Changed = written
	return err
}

func (e *Engine) openCopy(ctx context.Context, c *sql.Copy) (*output.Copy, error) {
	if err := e.writable.checkWrite(c.Path); err != nil {
		return nil, err
	}
	settings := make([]output.Setting, len(c.Options))
	for i, o := range c.Options {
		settings[i] = output.Setting(o)
	}
	target, err := output.NewCopy(c.Path, c.Rows.Names, c.Keys, settings)
	if err != nil {
		return nil, err
	}
	target.Host, target.Threads = e.host, e.options.Threads
	return target, target.Open(ctx)
}

// checkWrite refuses a path that leads outside, even by a link. Its answer says nothing of what exists there.
func (f *folders) checkWrite(path string) error {
	if f == nil {
		return nil
	} else if objects.IsURL(path) {
		return f.checkURL(path, "--allow-write-dir")
	}
	refusal := fault.New(fault.Query, "%w: %s is not within the folders that the server lets COPY write; ask for --allow-write-dir, or use -o",
		ErrForbidden, path)
	if slices.Contains(strings.Split(path, "/"), "..") || strings.HasPrefix(path, "~") || !within(absolute(path), slices.Concat(f.named, f.real)) {
		return refusal
	}
	// What does not exist yet will be made inside the nearest folder that does.
	nearest := absolute(path)
	for _, err := os.Lstat(nearest); errors.Is(err, fs.ErrNotExist); _, err = os.Lstat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	// A pipe would keep the statement waiting for a reader.
	if info, err := os.Stat(nearest); err != nil || !info.IsDir() && !info.Mode().IsRegular() || !within(realPath(nearest), f.real) {
		return refusal
	}
	return nil
}
