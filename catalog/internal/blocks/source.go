package blocks

import (
	"context"
	"fmt"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/hive"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Layout is all that a reader's survey found. It goes to other ranks as JSON, so that they need no survey of their own.
type Layout interface {
	// Prepare makes what is not in the JSON. It is called once, before the other methods.
	Prepare() error
	Fields() []plan.Field
	Blocks(file int) []Block
	// Tally sums up a field of a file.
	Tally(file, field int) Tally
	// Index fills a block's index, and reports whether the text is as the survey found it.
	Index(file int, b Indexed) bool
	// Column reads some of a block's rows, and gives nil if they are not as the survey found them.
	Column(r memory.Reservation, file, field int, b Indexed, from, rows int) (*memory.Column, error)
}

// Tally counts the values that are not NULL, and their bytes.
type Tally struct{ Values, Bytes int64 }

// Add counts other's too.
func (t *Tally) Add(other Tally) { t.Values, t.Bytes = t.Values+other.Values, t.Bytes+other.Bytes }

// Indexed is a block's text, with an index of the reader's own design.
type Indexed struct {
	Text  string
	Rows  int
	Index []uint32
}

// Source is a catalog.Cutter and a catalog.Declarer.
type Source struct {
	Layout
	store    *Store
	fields   []plan.Field
	keys     map[int]*hive.Key
	files    []*input.File
	parts    []*part
	rows     []int64 // of each part
	fileRows []int64
}

type part struct {
	Block
	loaded
	file int
}

// NewSource borrows files until Close. names are their paths as they were given, which may hold partition keys.
func (s *Store) NewSource(files []*input.File, names []string, o reading.Options, l Layout) (_ *Source, err error) {
	if err := l.Prepare(); err != nil {
		return nil, err
	}
	source := &Source{Layout: l, store: s, files: files, fileRows: make([]int64, len(files))}
	if source.fields, source.keys, err = hive.Add(l.Fields(), names, o); err != nil {
		return nil, err
	}
	for file := range files {
		for _, b := range l.Blocks(file) {
			source.parts = append(source.parts, &part{Block: b, loaded: loaded{source: source}, file: file})
			source.rows = append(source.rows, int64(b.Rows))
			source.fileRows[file] += int64(b.Rows)
		}
	}
	return source, nil
}

// Fields describes the columns.
func (s *Source) Fields() []plan.Field { return s.fields }

// Parts counts the rows of each block.
func (s *Source) Parts() []int64 { return s.rows }

// Place names a block.
func (s *Source) Place(part int) string {
	return fmt.Sprintf("the rows from byte %d of %s", s.parts[part].Offset, s.files[s.parts[part].file].Name)
}

// Declared gives a block its share of what the survey found in the file.
func (s *Source) Declared(part, field int) catalog.Declared {
	p := s.parts[part]
	if key := s.keys[field]; key != nil {
		return key.Declared(p.file, s.rows[part])
	}
	t := s.Tally(p.file, field)
	return catalog.Declared{
		NoNulls: t.Values == s.fileRows[p.file],
		Bytes:   1 + int64(float64(t.Bytes)*float64(p.Size)/float64(s.files[p.file].Size)),
	}
}

// Read parses one column of a block.
func (s *Source) Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	return s.ReadRows(ctx, part, field, 0, s.rows[part], r)
}

// ReadRows is Read for some of the rows.
func (s *Source) ReadRows(_ context.Context, part, field int, from, rows int64, r memory.Reservation) (*memory.Column, error) {
	p := s.parts[part]
	if key := s.keys[field]; key != nil {
		return key.Column(r, p.file, rows)
	}
	buffers, err := s.store.get(&p.loaded, func() ([]*memory.Buffer, error) { return s.load(p, r) })
	if err != nil {
		return nil, err
	}
	defer memory.ReleaseAll(buffers)
	c, err := s.Column(r, p.file, field, p.indexed(buffers), int(from), int(rows))
	if c == nil && err == nil {
		err = s.files[p.file].Modified()
	}
	return c, err
}

func (p *part) indexed(buffers []*memory.Buffer) Indexed {
	return Indexed{textOf(buffers[0]), p.Rows, memory.View[uint32](buffers[1])}
}

func (s *Source) load(p *part, r memory.Reservation) ([]*memory.Buffer, error) {
	text, err := s.store.read(s.files[p.file], p.Offset, p.Size)
	if err != nil {
		return nil, err
	}
	index, err := r.Alloc(4 * int64(p.Slots))
	buffers := []*memory.Buffer{text, index}
	if err == nil && !s.Index(p.file, p.indexed(buffers)) {
		err = s.files[p.file].Modified()
	}
	if err != nil {
		memory.ReleaseAll(buffers)
		return nil, err
	}
	return buffers, nil
}

// Close drops the source's blocks from the cache.
func (s *Source) Close() { s.store.forget(s) }
