package ipc

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/catalog/internal/hive"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Source is a catalog.Source.
type Source struct {
	fields []plan.Field
	keys   map[int]*hive.Key
	rows   []int64
	files  []int    // of each part
	parts  [][]kept // by field; those that later files add are missing
}

// kept is a column of a part. Its parcel is nil if the part's file lacks the field.
type kept struct {
	storage memory.Storage
	parcel  *memory.Parcel // the data, and then any text and validity
}

// Open reads files as one table, whose columns are matched by name. names are their paths. It needs the files no longer.
func Open(ctx context.Context, tiers *memory.Tiers, threads int, files []*input.File, names []string, o reading.Options) (_ *Source, err error) {
	s := &Source{}
	for i, f := range files {
		var places []int
		err := eachBatch(f, tiers.Host(), func(schema *arrow.Schema) (err error) {
			places, err = s.match(f.Name, schema)
			return err
		}, func(batch arrow.RecordBatch) error {
			return s.keep(ctx, tiers, threads, f.Name, batch, places)
		})
		if err = cmp.Or(ctx.Err(), err); err != nil {
			s.Close()
			return nil, err
		}
		for len(s.files) < len(s.rows) {
			s.files = append(s.files, i)
		}
	}
	if s.fields, s.keys, err = hive.Add(s.fields, names, o); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// match gives the table's field for each of a file's, and adds or widens those that need it.
func (s *Source) match(file string, schema *arrow.Schema) (places []int, _ error) {
	var names []string
	known := map[string]int{}
	for i, f := range s.fields {
		known[strings.ToLower(f.Name)] = i
	}
	for _, f := range schema.Fields() {
		names = append(names, f.Name)
	}
	if len(names) == 0 {
		return nil, fault.New(fault.Corrupt, "%s has no columns; check what wrote it", file)
	}
	for i, name := range cell.Distinct(names) {
		f := arrowio.FieldOf(schema.Field(i))
		place, ok := known[strings.ToLower(name)]
		if f.Name = name; !ok {
			place, s.fields = len(s.fields), append(s.fields, f)
		}
		switch have := &s.fields[place]; {
		case have.Type == f.Type || have.Type.Kind == plan.Opaque || holds(have.Type, f.Type):
		case f.Type.Kind == plan.Opaque || holds(f.Type, have.Type):
			have.Type, have.Reason = f.Type, f.Reason
		default:
			return nil, fault.New(fault.Query, "column %q is %s in %s but %s in an earlier file; read them as separate tables, joined by UNION ALL",
				name, f.Type, file, have.Type)
		}
		places = append(places, place)
	}
	return places, nil
}

// holds reports whether each integer that stands for a value of one type stands for the same in a wider.
func holds(wider, t plan.Type) bool {
	return wider.IsExact() && t.IsExact() && wider.Scale == t.Scale && t.Range().Within(wider.Range())
}

func (s *Source) keep(ctx context.Context, tiers *memory.Tiers, threads int, file string, batch arrow.RecordBatch, places []int) error {
	from, err := arrowio.NewSource(batch.Schema(), batch)
	if err != nil {
		return input.Damaged(file, err)
	}
	defer from.Close()
	name := "keeping " + file
	for part, rows := range from.Parts() {
		columns := make([]kept, len(s.fields))
		s.rows, s.parts = append(s.rows, rows), append(s.parts, columns)
		err := parallel.For(ctx, threads, len(places), func(_, i int) error {
			if s.fields[places[i]].Type.Kind == plan.Opaque {
				return nil
			}
			c, err := flatColumn(ctx, from, part, i, tiers.Host().Reserve(name))
			if fault.KindOf(err) == fault.Corrupt {
				return fault.New(fault.Corrupt, "in %s, %w", file, err)
			} else if err != nil {
				return err
			}
			k, buffers := &columns[places[i]], []*memory.Buffer{c.Data}
			for _, b := range []*memory.Buffer{c.Text, c.Valid} {
				if b != nil {
					buffers = append(buffers, b)
				}
			}
			k.storage = c.Storage
			k.parcel, err = tiers.Park(name, memory.Turn{math.MaxInt64}, buffers)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// flatColumn spells a dictionary out, since each part would otherwise keep a copy of all of it.
func flatColumn(ctx context.Context, from *arrowio.Source, part, field int, r memory.Reservation) (*memory.Column, error) {
	c, err := from.Read(ctx, part, field, r)
	if err != nil || c.Dict == nil {
		return c, err
	}
	defer c.Release()
	recode.TidyNulls(c)
	return recode.Flatten(r, c)
}

// Fields describes the columns.
func (s *Source) Fields() []plan.Field { return s.fields }

// Parts counts the rows of each part.
func (s *Source) Parts() []int64 { return s.rows }

// Read copies one column of one part.
func (s *Source) Read(_ context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	if key := s.keys[field]; key != nil {
		return key.Column(r, s.files[part], s.rows[part])
	}
	if field >= len(s.parts[part]) || s.parts[part][field].parcel == nil {
		absent := func(int) (string, bool) { return "", false }
		return new(cell.Parser).Build(r, cell.Column{Type: s.fields[field].Type}, int(s.rows[part]), absent)
	}
	k := s.parts[part][field]
	lent, err := k.parcel.Lend()
	if err != nil {
		return nil, err
	}
	defer memory.ReleaseAll(lent)
	c := &memory.Column{Storage: k.storage, Len: s.rows[part]}
	targets := []**memory.Buffer{&c.Data, &c.Text, &c.Valid}
	if !k.storage.IsText() {
		targets[1] = &c.Valid
	}
	for i, b := range lent {
		if *targets[i], err = r.Alloc(b.Size()); err != nil {
			c.Release()
			return nil, err
		}
		copy((*targets[i]).Bytes(), b.Bytes())
	}
	return c, nil
}

// Close frees the columns. No Read may run during or after it.
func (s *Source) Close() {
	for _, columns := range s.parts {
		for _, k := range columns {
			k.parcel.Release()
		}
	}
	s.parts = nil
}
