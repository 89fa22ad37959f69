package catalog

import (
	"context"
	"fmt"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// piece is one column of one part, on its way into a longer column.
type piece struct {
	column *memory.Column // on the host; nil once released
	rows   int64
	nulls  int64
	values wide.Range // of the integers that are not NULL; the zero Range if there are none
	text   int64      // the bytes of the strings that are not NULL
}

func (p *piece) allNull() bool { return p.nulls == p.rows }

func (p *piece) release() {
	p.column.Release()
	p.column = nil
}

// become replaces the piece's column with one made from it, or with none after an error, which it passes on.
func (p *piece) become(c *memory.Column, err error) error {
	p.release()
	p.column = c
	return err
}

// read decodes and measures an extent of one column.
func (t *Table) read(ctx context.Context, e extent, field int) (_ piece, err error) {
	f, part := t.fields[field], e.part
	var c *memory.Column
	if e == t.all(part) {
		c, err = t.source.Read(ctx, part, field, t.scratch)
	} else {
		c, err = t.source.(Cutter).ReadRows(ctx, part, field, e.first, e.rows, t.scratch)
	}
	if err != nil {
		return piece{}, err
	}
	p := piece{column: c, rows: e.rows}
	if c.Len != p.rows || !storageFits(f.Type, c) {
		p.release()
		return p, fault.New(fault.Internal, "internal error: %s gave %d rows of %s for %d of column %q, a %s",
			t.place(part), c.Len, c.Storage, p.rows, f.Name, f.Type)
	}
	p.nulls = recode.TidyNulls(c)
	switch {
	case f.Type.HeldAsBytes():
		p.text = recode.FlatBytes(c)
	case f.Type.HeldAsInteger():
		p.values = recode.Bounds(c)
		c.Range = p.values
		if !p.values.Within(f.Type.Range()) {
			p.release()
			return p, fault.New(fault.Corrupt, "column %q in %s holds %s, which is no %s; write the data again with a wider type",
				f.Name, t.place(part), outlier(p.values, f.Type.Range(), f.Type), f.Type)
		}
	}
	return p, nil
}

func storageFits(t plan.Type, c *memory.Column) bool {
	switch {
	case c.Dict != nil:
		return t.HeldAsBytes() && c.Storage < memory.I128 && c.Dict.Storage.IsText()
	case t.HeldAsBytes():
		return c.Storage.IsText()
	case t.IsFloat():
		return c.Storage == floatStorage(t)
	}
	return c.Storage.IsInteger()
}

func floatStorage(t plan.Type) memory.Storage {
	if t.Kind == plan.Float32 {
		return memory.F32
	}
	return memory.F64
}

// outlier spells an end of values that lies outside allowed.
func outlier(values, allowed wide.Range, t plan.Type) string {
	if allowed.Has(values.Lo) {
		return plan.Value{Int: values.Hi}.Literal(t)
	}
	return plan.Value{Int: values.Lo}.Literal(t)
}

func (t *Table) place(part int) string {
	if d, ok := t.source.(Declarer); ok {
		return d.Place(part)
	}
	return fmt.Sprintf("part %d of table %s", part, t.name)
}

// changed is the error for a part that was read twice and differed.
func (t *Table) changed(part int) error {
	return fault.New(fault.Transient, "%s changed while it was in use; register the table again", t.place(part))
}
