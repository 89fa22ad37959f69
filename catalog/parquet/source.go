package parquet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/hive"
	"github.com/gqe/gqe/catalog/internal/listing"
	"github.com/gqe/gqe/catalog/internal/widening"
	formats "github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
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
	paths     []string
	options   formats.Options
	files     []*file
	fields    []plan.Field
	keys      map[int]*hive.Key // by field; the file's name is one too
	rowNumber int               // a field, or absent
	parts     []part
	rows      []int64 // of each part
}

// part is rows of one row group.
type part struct {
	file    int
	columns []int // the file's column for each of the table's
	group   int
	from    int64 // its first row, in the group
	inFile  int64 // and in the file
}

// Open reads the footers of files, globs and folders, as one table with the columns of them all. The list may end with
// reading.Options. It is a catalog.Opener, and its result is a catalog.Declarer, a catalog.Sifter and a catalog.Mutable.
func Open(ctx context.Context, list ...string) (catalog.Source, error) {
	return open(ctx, list, maxPartRows)
}

func open(ctx context.Context, list []string, partRows int64) (catalog.Source, error) {
	o, paths := formats.Split(list)
	names, err := listing.Files(ctx, formats.Parquet, paths)
	if err != nil {
		return nil, err
	}
	s, err := openFiles(ctx, o, paths, names, names, partRows)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func openFiles(ctx context.Context, o formats.Options, paths, names, given []string, partRows int64) (*source, error) {
	s := &source{paths: slices.Clone(paths), options: o, files: make([]*file, len(names))}
	err := parallel.For(ctx, openers(names), len(names), func(_, i int) (err error) {
		s.files[i], err = openFile(ctx, names[i], o.Ticks)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := s.chooseFields(objects.AllShown(given)); err != nil {
		return nil, err
	}
	for k, f := range s.files {
		if err := s.checkAlike(f); err != nil {
			return nil, err
		}
		columns, err := s.match(f)
		if err != nil {
			return nil, err
		}
		var first int64
		for i, g := range f.groups {
			for from := int64(0); from < g.rows; from += partRows {
				s.parts, s.rows = append(s.parts, part{k, columns, i, from, first + from}), append(s.rows, min(partRows, g.rows-from))
			}
			first += g.rows
		}
	}
	return s, nil
}

func (s *source) Fields() []plan.Field { return s.fields }

func (s *source) Parts() []int64 { return s.rows }

func (s *source) Place(part int) string {
	return fmt.Sprintf("row group %d of %s", s.parts[part].group, s.files[s.parts[part].file].path)
}

func (s *source) Declared(part, field int) catalog.Declared {
	p := s.parts[part]
	k := p.columns[field]
	if k == absent {
		return s.declaredAbsent(part, field)
	}
	f := s.files[p.file]
	g := &f.groups[p.group]
	d := widening.Declared(g.chunks[k].declared, f.columns[k].Type, s.fields[field].Type)
	if share := float64(s.rows[part]) / float64(g.rows); share < 1 {
		d.Bytes, d.Distinct = int64(float64(d.Bytes)*share), min(d.Distinct, s.rows[part])
	}
	return d
}

func (s *source) Changed(ctx context.Context) bool {
	names, err := listing.Files(ctx, formats.Parquet, s.paths)
	return err != nil || changed(ctx, names, s.files)
}

// Settled implements catalog.Settled. Some file systems keep times to only two seconds.
func (s *source) Settled() bool {
	return !slices.ContainsFunc(s.files, func(f *file) bool { return f.remote != nil || f.opened.Sub(f.info.ModTime()) < 2*time.Second })
}

func (s *source) Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	return s.ReadRows(ctx, part, field, 0, s.rows[part], r)
}

func (s *source) ReadRows(ctx context.Context, part, field int, from, rows int64, r memory.Reservation) (*memory.Column, error) {
	p := s.parts[part]
	if p.columns[field] == absent {
		return s.readAbsent(part, field, from, rows, r)
	}
	f := s.files[p.file]
	g, k := &f.groups[p.group], p.columns[field]
	in, release, err := f.openChunk(ctx, &g.chunks[k], r)
	if err != nil {
		return nil, err
	}
	defer release()
	pages := newPageReader(in, r, &g.chunks[k], f.dataEnd, rows == g.rows)
	defer pages.release()
	c, err := readChunk(ctx, pages, &f.columns[k], p.from+from, rows, g.rows)
	if err == nil {
		defer c.Release()
		c, err = widening.Column(r, c, f.columns[k].Type, s.fields[field].Type)
	}
	switch {
	case err == nil:
		return c, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	place := fmt.Sprintf("column %q in %s", s.fields[field].Name, s.Place(part))
	if kind := fault.KindOf(err); kind == fault.Resource { // a budget's, and not the file's
		return nil, fault.New(kind, "%w (reading %s)", err, place)
	} else if kind != 0 {
		return nil, fault.New(kind, "%s cannot be read: %w", place, err)
	}
	return nil, damaged(place+" is damaged", err)
}
