package engine

import (
	"context"
	"maps"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/fault"
)

// register is do, for work that makes a table of this name. No statement could spell an empty one.
func (e *Engine) register(ctx context.Context, name string, work func(context.Context) error) error {
	if name == "" {
		return fault.New(fault.Query, "a table needs a name")
	}
	return e.do(ctx, work)
}

// RegisterSource makes source a resident table, in place of any of that name.
func (e *Engine) RegisterSource(name string, source catalog.Source) error {
	return e.register(context.Background(), name, func(context.Context) error {
		e.tables.Register(name, source)
		return nil
	})
}

// RegisterRecords makes records a resident table, and retains them for as long as it lasts.
func (e *Engine) RegisterRecords(name string, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	if schema == nil {
		return fault.New(fault.Query, "table %q needs a schema", name)
	}
	return e.register(context.Background(), name, func(context.Context) error {
		source, err := arrowio.NewSource(schema, records...)
		if err == nil {
			e.tables.Register(name, source)
		}
		return err
	})
}

// RegisterFiles makes files, globs and folders one table.
func (e *Engine) RegisterFiles(ctx context.Context, name string, paths ...string) error {
	return e.register(ctx, name, func(ctx context.Context) error {
		_, err := e.tables.RegisterFiles(ctx, name, paths...)
		return err
	})
}

// RegisterFolder makes a table of each data file in dir, and of each subfolder that has one. Folders gather notes, settings and
// results, so what is not Parquet gives way to what is, and is passed over with a notice if it cannot be read.
func (e *Engine) RegisterFolder(ctx context.Context, dir string) error {
	entries, err := readFolder(ctx, dir)
	if err != nil {
		return err
	}
	taken := map[string]string{}
	var unread []error
	for _, isParquet := range []bool{true, false} {
		wanted := func(f reading.Format) bool { return f != "" && (f == reading.Parquet) == isParquet }
		earlier := maps.Clone(taken)
		for _, entry := range entries {
			path, name := entry.path, entry.tableName(wanted)
			key := strings.ToLower(name)
			if name == "" || earlier[key] != "" {
				continue
			} else if other, clash := taken[key]; clash {
				return fault.New(fault.Query, "%s and %s would both be the table %q; rename one", other, path, name)
			}
			if err := e.RegisterFiles(ctx, name, path); err == nil {
				taken[key] = path
			} else if isParquet || ctx.Err() != nil {
				return err
			} else {
				unread = append(unread, fault.New(fault.KindOf(err), "there is no table %q, since %w", name, err))
			}
		}
	}
	if len(taken) == 0 {
		return append(unread, fault.New(fault.Query, "there is no .parquet, .csv, .json or .arrow file in %s or its subfolders", dir))[0]
	}
	for _, err := range unread {
		if e.options.Notice != nil {
			e.options.Notice(err.Error())
		}
	}
	return nil
}

// RegisterTPCH adds the eight TPC-H tables at a scale factor. Each column is generated on first use.
func (e *Engine) RegisterTPCH(sf float64) error {
	return e.do(context.Background(), func(ctx context.Context) error {
		generator, err := tpch.New(ctx, e.host, tpch.Options{Scale: sf, Threads: e.options.Threads})
		if err != nil {
			return err
		}
		e.mu.Lock()
		e.generators = append(e.generators, generator)
		e.mu.Unlock()
		for _, name := range tpch.TableNames() {
			e.tables.Register(name, generator.Source(name))
		}
		return nil
	})
}
