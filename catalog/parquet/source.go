package parquet

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/hive"
	"github.com/gqe/gqe/catalog/internal/listing"
	formats "github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// HiveNull names the folder of the rows whose partition key is NULL.
const HiveNull = hive.Null

// maxPartRows cuts larger row groups, so that they decode in parallel and within a budget. It is pyarrow's group size.
const maxPartRows = 1 << 20

// source is one or more files as a table.
type source struct {
	paths  []string
	files  []*file
	fields []plan.Field
	keys   map[int]*hive.Key // by field
	parts  []part
	rows   []int64 // of each part
}

// part is rows of one row group.
type part struct {
	file    int
	columns []int // the file's column for each of the table's
	group   int
	from    int64
}

// Open reads the footers of files, globs and folders, as one table with the columns of the first file. It is a
// catalog.Opener, and its result is a catalog.Declarer, a catalog.Cutter and a catalog.Mutable.
func Open(ctx context.Context, paths ...string) (catalog.Source, error) {
	return open(ctx, paths, maxPartRows)
}

func open(ctx context.Context, paths []string, partRows int64) (catalog.Source, error) {
	names, err := listing.Files(ctx, formats.Parquet, paths)
	if err != nil {
		return nil, err
	}
	s, err := openFiles(ctx, paths, names, names, partRows)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func openFiles(ctx context.Context, paths, names, given []string, partRows int64) (*source, error) {
	s := &source{paths: slices.Clone(paths), files: make([]*file, len(names))}
	err := parallel.For(ctx, runtime.GOMAXPROCS(0), len(names), func(_, i int) (err error) {
		s.files[i], err = openFile(names[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, c := range s.files[0].columns {
		s.fields = append(s.fields, c.Field)
	}
	s.fields, s.keys = hive.Add(s.fields, given)
	for k, f := range s.files {
		columns, err := s.match(f)
		if err != nil {
			return nil, err
		}
		for i, g := range f.groups {
			for from := int64(0); from < g.rows; from += partRows {
				s.parts, s.rows = append(s.parts, part{k, columns, i, from}), append(s.rows, min(partRows, g.rows-from))
			}
		}
	}
	return s, nil
}

// match finds each of the table's columns in f.
func (s *source) match(f *file) ([]int, error) {
	byName := make(map[string]int, len(f.columns))
	for k, c := range f.columns {
		byName[strings.ToLower(c.Name)] = k
	}
	columns, first := make([]int, len(s.fields)), s.files[0].path
	for i, want := range s.fields {
		if s.keys[i] != nil {
			continue
		}
		k, ok := byName[strings.ToLower(want.Name)]
		if !ok {
			return nil, fault.New(fault.Query, "column %q is in %s but not in %s; read files of different schemas as separate tables",
				want.Name, first, f.path)
		}
		switch got := f.columns[k]; {
		case want.Type.Kind == plan.Opaque:
		case !got.readable():
			s.fields[i].Type, s.fields[i].Reason = got.Type, got.Reason+" in "+f.path
		case got.Type != want.Type:
			return nil, fault.New(fault.Query, "column %q is %s in %s but %s in %s; read them as separate tables, joined by UNION ALL",
				want.Name, want.Type, first, got.Type, f.path)
		}
		columns[i] = k
	}
	return columns, nil
}

func (s *source) Fields() []plan.Field { return s.fields }

func (s *source) Parts() []int64 { return s.rows }

func (s *source) Place(part int) string {
	return fmt.Sprintf("row group %d of %s", s.parts[part].group, s.files[s.parts[part].file].path)
}

func (s *source) Declared(part, field int) catalog.Declared {
	p := s.parts[part]
	if key := s.keys[field]; key != nil {
		return key.Declared(p.file, s.rows[part])
	}
	g := &s.files[p.file].groups[p.group]
	d := g.chunks[p.columns[field]].declared
	if share := float64(s.rows[part]) / float64(g.rows); share < 1 {
		d.Bytes, d.Distinct = int64(float64(d.Bytes)*share), min(d.Distinct, s.rows[part])
	}
	return d
}

func (s *source) Changed(ctx context.Context) bool {
	names, err := listing.Files(ctx, formats.Parquet, s.paths)
	return err != nil || !slices.EqualFunc(names, s.files, func(name string, f *file) bool {
		info, err := os.Stat(name)
		return err == nil && name == f.path && f.unchanged(info)
	})
}

func (s *source) Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	return s.ReadRows(ctx, part, field, 0, s.rows[part], r)
}

func (s *source) ReadRows(ctx context.Context, part, field int, from, rows int64, r memory.Reservation) (*memory.Column, error) {
	p := s.parts[part]
	if key := s.keys[field]; key != nil {
		return key.Column(r, p.file, rows)
	}
	f := s.files[p.file]
	in, err := f.reopen()
	if err != nil {
		return nil, err
	}
	defer closeInput(in)
	g, k := &f.groups[p.group], p.columns[field]
	pages := newPageReader(in, r, &g.chunks[k], f.dataEnd, rows == g.rows)
	defer pages.release()
	c, err := readChunk(ctx, pages, &f.columns[k], p.from+from, rows, g.rows)
	switch {
	case err == nil:
		return c, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	place := fmt.Sprintf("column %q in %s", s.fields[field].Name, s.Place(part))
	if kind := fault.KindOf(err); kind == fault.Resource { // a budget's, and not the file's
		return nil, fault.New(kind, "%w to read %s", err, place)
	} else if kind != 0 {
		return nil, fault.New(kind, "%s cannot be read: %w", place, err)
	}
	return nil, damaged(place+" is damaged", err)
}
