package sourcetest

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Column is a field with its values.
type Column struct {
	plan.Field
	Values []plan.Value
}

// Make has value(i) in row i.
func Make(name string, t plan.Type, rows int, value func(i int) plan.Value) Column {
	c := Column{plan.Field{Name: name, Type: t}, make([]plan.Value, rows)}
	for i := range c.Values {
		c.Values[i] = value(i)
	}
	return c
}

// Source is a catalog.Source that takes the liberties which that interface allows: the layout differs from part to part,
// dictionaries are unsorted and wasteful, and rubbish lies under the NULLs.
type Source struct {
	Columns []Column
	Rows    []int64 // of each part
	// BeforeRead, if set, may fail or delay a Read.
	BeforeRead    func(part, field int) error
	Reads, Closes atomic.Int64
}

// New cuts columns into parts of partRows, with an empty one at each end.
func New(partRows int, columns ...Column) *Source {
	s := &Source{Columns: columns, Rows: []int64{0}}
	for part := range slices.Chunk(columns[0].Values, partRows) {
		s.Rows = append(s.Rows, int64(len(part)))
	}
	s.Rows = append(s.Rows, 0)
	return s
}

// Fields describes the columns.
func (s *Source) Fields() (fields []plan.Field) {
	for _, c := range s.Columns {
		fields = append(fields, c.Field)
	}
	return fields
}

// Parts counts the rows of each part.
func (s *Source) Parts() []int64 { return s.Rows }

// Close counts its calls.
func (s *Source) Close() { s.Closes.Add(1) }

// Read lays out one column of one part.
func (s *Source) Read(_ context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	if s.Reads.Add(1); s.BeforeRead != nil {
		if err := s.BeforeRead(part, field); err != nil {
			return nil, err
		}
	}
	values := s.Columns[field].Values
	for _, rows := range s.Rows[:part] {
		values = values[rows:]
	}
	values = values[:s.Rows[part]]
	layOut := numbers
	if s.Columns[field].Type.HeldAsBytes() {
		layOut = texts
	}
	c, err := layOut(r, s.Columns[field].Type, values, part)
	if err != nil || part%2 == 0 && !slices.Contains(values, Null) {
		return c, err
	}
	if c.Valid, err = r.Alloc(c.Len); err != nil {
		c.Release()
		return nil, err
	}
	for i, v := range values {
		if c.Valid.Bytes()[i] = 1; v.Null {
			c.Valid.Bytes()[i] = 0
		}
	}
	return c, nil
}

func numbers(r memory.Reservation, t plan.Type, values []plan.Value, part int) (*memory.Column, error) {
	s := memory.I128
	switch {
	case t.Kind == plan.Float32:
		s = memory.F32
	case t.Kind == plan.Float64:
		s = memory.F64
	case part%3 != 0:
		all := t.Range()
		for _, v := range values {
			all = all.Union(wide.Point(v.Int))
		}
		s = memory.Narrowest(all)
	}
	c, err := memory.NewColumn(r, s, int64(len(values)))
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		bytes := memory.AsBytes([]wide.Int{v.Int})
		switch {
		case v.Null:
			bytes = []byte("some rubbish....")
		case s == memory.F32:
			bytes = memory.AsBytes([]float32{float32(v.Float)})
		case s == memory.F64:
			bytes = memory.AsBytes([]float64{v.Float})
		}
		copy(c.Data.Bytes()[int64(i)*s.Width():][:s.Width()], bytes)
	}
	return c, nil
}

func texts(r memory.Reservation, _ plan.Type, values []plan.Value, part int) (*memory.Column, error) {
	rows := int64(len(values))
	text := func(i int64) string {
		if i >= rows || values[i].Null {
			return "rubbish"
		}
		return values[i].Str
	}
	if part%3 == 0 {
		c, err := memory.NewColumn(r, memory.I32, rows)
		if err != nil {
			return nil, err
		}
		codes := memory.View[int32](c.Data)
		for i, v := range values {
			if codes[i] = int32(i); v.Null {
				codes[i] = -7
			}
		}
		if c.Dict, err = recode.TextOf(r, rows+1, text); err != nil {
			c.Release()
			return nil, err
		}
		return c, nil
	}
	// One more row in front, cut off below, keeps the first offset from being zero.
	c, err := recode.TextOf(r, rows+1, func(i int64) string { return text((i + rows) % (rows + 1)) })
	if err != nil {
		return nil, err
	}
	defer c.Release()
	if part%3 == 2 {
		long, err := recode.Rebase(r, c, memory.Text64, 0)
		if err != nil {
			return nil, err
		}
		c.Data.Release()
		c.Storage, c.Data = memory.Text64, long
	}
	return c.Slice(1, rows), nil
}

// Values copies out a host column of type t.
func Values(c *memory.Column, t plan.Type) []plan.Value {
	values := make([]plan.Value, c.Len)
	for i := range c.Len {
		switch {
		case c.IsNull(i):
			values[i] = Null
		case t.HeldAsBytes():
			values[i].Str = strings.Clone(c.Str(i))
		case t.IsFloat():
			values[i].Float = c.Float(i)
		default:
			values[i].Int = c.Int(i)
		}
	}
	return values
}

// Scan gives the values of a field of a table on the host, from the batches that bounds leave.
func Scan(t testing.TB, table *catalog.Table, field int, bounds ...catalog.Bound) (values []plan.Value, err error) {
	err = table.Scan(t.Context(), catalog.ScanRequest{Fields: []int{field}, Bounds: bounds}, func(b *memory.Batch) error {
		defer b.Release()
		values = append(values, Values(b.Columns[0], table.Fields()[field].Type)...)
		return nil
	})
	return values, err
}

// Expect fails t unless the table has exactly these columns.
func Expect(t testing.TB, table *catalog.Table, want ...Column) {
	t.Helper()
	if len(table.Fields()) != len(want) {
		t.Fatalf("got the fields %v, want %d", table.Fields(), len(want))
	}
	for field, c := range want {
		got, err := Scan(t, table, field)
		if f := table.Fields()[field]; err != nil || f != c.Field {
			t.Fatalf("got %v and error %v, want %v", f, err, c.Field)
		}
		Same(t, c, got)
	}
}
