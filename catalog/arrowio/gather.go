package arrowio

import (
	"bytes"
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Gathered is a catalog.Source over copies of a result's records, which lie in a pool. Several records make one part. It may
// be read concurrently, but not while it is changed.
type Gathered struct {
	fields []plan.Field
	room   memory.Reservation
	rows   []int64
	parts  [][]*memory.Batch
}

// pieceBytes stands for what each copied column takes beside its values, so that very many small records count too.
const pieceBytes = 512

// NewGathered starts with no parts. The caller must Clear it.
func NewGathered(fields []plan.Field, room memory.Reservation) *Gathered {
	return &Gathered{fields: fields, room: room}
}

// StartPart begins the part that Add adds to.
func (g *Gathered) StartPart() { g.rows, g.parts = append(g.rows, 0), append(g.parts, nil) }

// Add copies a record that Export made, or a slice of one, and says how many bytes the copy takes.
func (g *Gathered) Add(ctx context.Context, record arrow.RecordBatch, threads int) (int64, error) {
	b := &memory.Batch{Rows: record.NumRows(), Columns: make([]*memory.Column, len(g.fields))}
	err := parallel.For(ctx, min(threads, int(b.Rows>>10)), len(g.fields), func(_, i int) (err error) {
		t := g.fields[i].Type
		b.Columns[i], err = importAs(g.room, t, record.Column(i))
		if c := b.Columns[i]; err == nil && t.Kind == plan.Decimal && t.Precision <= 18 {
			defer c.Release()
			b.Columns[i], err = recode.Convert(g.room, c, memory.I64)
		}
		return err
	})
	if err != nil {
		b.Release()
		return 0, err
	}
	last := len(g.parts) - 1
	g.rows[last], g.parts[last] = g.rows[last]+b.Rows, append(g.parts[last], b)
	return b.Size() + pieceBytes*int64(len(b.Columns)), nil
}

// Clear releases all the parts.
func (g *Gathered) Clear() {
	for _, part := range g.parts {
		memory.ReleaseAll(part)
	}
	g.rows, g.parts = nil, nil
}

// Fields describes the columns.
func (g *Gathered) Fields() []plan.Field { return g.fields }

// Parts counts the rows of each part.
func (g *Gathered) Parts() []int64 { return g.rows }

// Read joins the pieces of one column of one part.
func (g *Gathered) Read(_ context.Context, part, field int, r memory.Reservation) (out *memory.Column, err error) {
	pieces := g.parts[part]
	first := pieces[0].Columns[field]
	if len(pieces) == 1 {
		return first.Retain(), nil
	}
	var text int64
	var nulls bool
	for _, b := range pieces {
		if nulls = nulls || b.Columns[field].Valid != nil; first.Storage.IsText() {
			text += int64(len(recode.Text(b.Columns[field])))
		}
	}
	if first.Storage.IsText() {
		out, err = recode.NewText(r, g.rows[part], text)
	} else {
		out, err = memory.NewColumn(r, first.Storage, g.rows[part])
	}
	if err == nil && nulls {
		out.Valid, err = r.Alloc(out.Len)
	}
	for i, row := 0, int64(0); err == nil && i < len(pieces); i, row = i+1, row+pieces[i].Rows {
		err = putPiece(r, out, row, pieces[i].Columns[field])
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// putPiece copies c into out from that row on, where the piece before it ended.
func putPiece(r memory.Reservation, out *memory.Column, row int64, c *memory.Column) (err error) {
	if c.Valid != nil {
		copy(out.Valid.Bytes()[row:], c.Valid.Bytes()[:c.Len])
	} else if out.Valid != nil {
		copy(out.Valid.Bytes()[row:], bytes.Repeat([]byte{1}, int(c.Len)))
	}
	data, entries, width := c.Data, c.Len, out.Storage.Width()
	if out.Storage.IsText() {
		var at int64
		if entries++; row > 0 {
			at = recode.Offset(out, row)
		}
		copy(out.Text.Bytes()[at:], recode.Text(c))
		if data, err = recode.Rebase(r, c, out.Storage, at); err != nil {
			return err
		}
		defer data.Release()
	}
	copy(out.Data.Bytes()[row*width:], data.Bytes()[:entries*width])
	return nil
}
