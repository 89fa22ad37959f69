package stored

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Builder cuts batches into parts. It has at most about one part's rows outside the budgets.
type Builder struct {
	shelf    Shelf
	done     *Rows
	readable []int // the fields that are not Opaque; no query can read the rest, so they are not kept

	drafts      []draft
	rows, bytes int64 // in the drafts
}

// NewBuilder starts with no rows. The caller must close it.
func NewBuilder(fields []plan.Field, shelf Shelf) *Builder {
	b := &Builder{shelf: shelf, done: &Rows{fields: fields}, drafts: make([]draft, len(fields))}
	for i, f := range fields {
		if b.drafts[i].typ = f.Type; f.Type.Kind != plan.Opaque {
			b.readable = append(b.readable, i)
		}
	}
	return b
}

// Add copies a host batch that starts with the table's columns.
func (b *Builder) Add(batch *memory.Batch) error {
	for from, n := int64(0), int64(0); from < batch.Rows; from += n {
		n = min(batch.Rows-from, partRows-b.rows, 4096)
		bytes := b.measure(batch, from, n)
		for ; n > 1 && bytes > b.shelf.PartBytes/2; bytes = b.measure(batch, from, n) {
			n /= 2
		}
		for _, field := range b.readable {
			b.drafts[field].add(batch.Columns[field], from, n)
		}
		if b.rows, b.bytes = b.rows+n, b.bytes+bytes; b.rows == partRows || b.bytes >= b.shelf.PartBytes {
			if err := b.seal(); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure is about the bytes that some rows take before they are narrowed.
func (b *Builder) measure(batch *memory.Batch, from, n int64) int64 {
	bytes := 8 * n * int64(len(b.readable))
	for _, field := range b.readable {
		if c := batch.Columns[field]; b.drafts[field].typ.HeldAsBytes() {
			for i := from; i < from+n; i++ {
				if !c.IsNull(i) {
					bytes += int64(len(c.Str(i)))
				}
			}
		}
	}
	return bytes
}

func (b *Builder) seal() (err error) {
	if b.rows == 0 {
		return nil
	}
	p := &part{rows: b.rows, bytes: b.bytes, columns: make([]column, len(b.drafts))}
	p.refs.Store(1)
	b.done.parts, b.rows, b.bytes = append(b.done.parts, p), 0, 0
	for _, field := range b.readable {
		if p.columns[field], err = b.drafts[field].seal(b.shelf); err != nil {
			return err
		}
	}
	return nil
}

// Finish gives the rows that were added.
func (b *Builder) Finish() (*Rows, error) {
	if err := b.seal(); err != nil {
		return nil, err
	}
	return b.done.Share(), nil
}

// Close releases the Builder's own reference to them.
func (b *Builder) Close() { b.done.Close() }
