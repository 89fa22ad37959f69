package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/fault"
)

// RegisterSource makes source a resident table, in place of any of that name.
func (e *Engine) RegisterSource(name string, source catalog.Source) error {
	return e.do(context.Background(), func(context.Context) error {
		e.tables.Register(name, source)
		return nil
	})
}

// RegisterRecords makes records a resident table, and retains them for as long as it lasts.
func (e *Engine) RegisterRecords(name string, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	if schema == nil {
		return fault.New(fault.Query, "table %q needs a schema", name)
	}
	return e.do(context.Background(), func(context.Context) error {
		source, err := arrowio.NewSource(schema, records...)
		if err == nil {
			e.tables.Register(name, source)
		}
		return err
	})
}

// RegisterFiles makes files, globs and folders one table.
func (e *Engine) RegisterFiles(ctx context.Context, name string, paths ...string) error {
	return e.do(ctx, func(ctx context.Context) error {
		_, err := e.tables.RegisterFiles(ctx, name, paths...)
		return err
	})
}

// RegisterFolder makes a table of each Parquet file in dir, and of each subfolder that has one.
func (e *Engine) RegisterFolder(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fault.New(fault.Query, "cannot read the data folder: %w", err)
	}
	taken := map[string]string{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name := tableName(path)
		if name == "" {
			continue
		}
		if other, clash := taken[strings.ToLower(name)]; clash {
			return fault.New(fault.Query, "%s and %s would both be the table %q; rename one", other, path, name)
		}
		taken[strings.ToLower(name)] = path
		if err := e.RegisterFiles(ctx, name, path); err != nil {
			return err
		}
	}
	if len(taken) == 0 {
		return fault.New(fault.Query, "there is no .parquet file in %s or its subfolders", dir)
	}
	return nil
}

// tableName names the table that an entry of a data folder stands for, or is empty if it holds no data.
func tableName(path string) string {
	name := filepath.Base(path)
	switch {
	case parquet.IsDataFile(name): // or a folder, since Spark writes a table as one called NAME.parquet
		return strings.TrimSuffix(name, filepath.Ext(name))
	case !hidden(name) && holdsData(path):
		return name
	default:
		return ""
	}
}

// hidden also covers what writers leave beside their data, such as _temporary.
func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// holdsData follows no links below dir, since they may form a loop.
func holdsData(dir string) bool {
	entries, _ := os.ReadDir(dir) // a plain file has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		return parquet.IsDataFile(name) || entry.IsDir() && !hidden(name) && holdsData(filepath.Join(dir, name))
	})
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
