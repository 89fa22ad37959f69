package stored

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Shelf keeps bytes for as long as they are wanted.
type Shelf struct {
	// Put copies data.
	Put func(data []byte) (Kept, error)
	// Scratch is where columns are read back to.
	Scratch memory.Reservation
	// PartBytes is about the most that a part takes, so that a scan can hold several.
	PartBytes int64
}

// Kept is bytes on a Shelf.
type Kept interface {
	// Bytes copies them into the Go heap.
	Bytes() ([]byte, error)
	Release()
}

// partRows is the most rows in a part: the size that loads fastest.
const partRows = 1 << 18

// Rows is one version of a table. It is a catalog.Source.
type Rows struct {
	fields []plan.Field
	parts  []*part
}

type part struct {
	rows, bytes int64
	columns     []column
	hashes      map[string]*hashes // by key, once one has been asked about
	refs        atomic.Int32
}

func (p *part) release() {
	if p.refs.Add(-1) > 0 {
		return
	}
	for _, c := range p.columns {
		if c.kept != nil {
			c.kept.Release()
		}
	}
	for _, h := range p.hashes {
		h.release()
	}
}

// Fields describes the columns.
func (r *Rows) Fields() []plan.Field { return r.fields }

// Parts counts the rows of each part.
func (r *Rows) Parts() []int64 {
	rows := make([]int64, len(r.parts))
	for i, p := range r.parts {
		rows[i] = p.rows
	}
	return rows
}

// Count is the number of rows.
func (r *Rows) Count() (n int64) {
	for _, p := range r.parts {
		n += p.rows
	}
	return n
}

// Read gives one column of one part.
func (r *Rows) Read(_ context.Context, part, field int, room memory.Reservation) (*memory.Column, error) {
	return r.parts[part].columns[field].read(r.parts[part].rows, room)
}

// Close releases the rows. It accepts nil.
func (r *Rows) Close() {
	if r != nil {
		for _, p := range r.parts {
			p.release()
		}
	}
}

// Share is a new reference to the rows.
func (r *Rows) Share() *Rows { return r.with(r.parts) }

func (r *Rows) with(parts []*part) *Rows {
	for _, p := range parts {
		p.refs.Add(1)
	}
	return &Rows{r.fields, parts}
}

// Plus is r's rows and then more's. Small parts at the end are merged, so that their sizes fall by half or more from one to
// the next: a table that grows a row at a time has few parts, and copies each row a logarithmic number of times.
func (r *Rows) Plus(more *Rows, shelf Shelf) (*Rows, error) {
	parts := slices.Concat(r.parts, more.parts)
	from, rows, bytes := len(parts), int64(0), int64(0)
	for ; from > 0; from-- {
		p := parts[from-1]
		if rows > 0 && (p.rows >= 2*rows || rows+p.rows > partRows || bytes+p.bytes > shelf.PartBytes) {
			break
		}
		rows, bytes = rows+p.rows, bytes+p.bytes
	}
	if len(parts)-from < 2 {
		return r.with(parts), nil
	}
	b := NewBuilder(r.fields, shelf)
	defer b.Close()
	for _, p := range parts[from:] {
		if err := p.visit(shelf, b.readable, b.Add); err != nil {
			return nil, err
		}
	}
	merged, err := b.Finish()
	if err != nil {
		return nil, err
	}
	defer merged.Close()
	return r.with(slices.Concat(parts[:from], merged.parts)), nil
}

// visit lends a batch that has some of the part's fields, and nil for the others.
func (p *part) visit(shelf Shelf, fields []int, use func(*memory.Batch) error) (err error) {
	batch := &memory.Batch{Rows: p.rows, Columns: make([]*memory.Column, len(p.columns))}
	defer batch.Release()
	for _, field := range fields {
		if batch.Columns[field], err = p.columns[field].read(p.rows, shelf.Scratch); err != nil {
			return err
		}
	}
	return use(batch)
}
