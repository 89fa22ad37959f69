package catalog

import (
	"context"
	"errors"
	"fmt"
	"sort"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

type shareKey struct{ rank, ranks int }

// Share is the rows that one of so many ranks reads, as a table that loads and keeps its own columns. The shares lie end to
// end in the order of their ranks, and one may be empty. It lasts as long as t, which the caller must Hold.
func (t *Table) Share(rank, ranks int) *Table {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := shareKey{rank, ranks}
	if t.shares[key] == nil {
		if t.shares == nil {
			t.shares = map[shareKey]*Table{}
		}
		o := t.options
		o.Surveyor = nil
		t.shares[key] = newTable(t.name, t.rangeOf(t.boundary(rank, ranks), t.boundary(rank+1, ranks)), o, t.store)
	}
	// Columns on a device never displace each other, so those of another division must be given up here.
	t.store.drop(t)
	for other, share := range t.shares {
		if other.ranks != ranks {
			t.store.drop(share)
		} else if !t.options.Stream {
			t.store.add(share)
		}
	}
	return t.shares[key]
}

// boundary is the first row of a rank's share. It is a part's first row unless that would make the shares uneven.
func (t *Table) boundary(rank, ranks int) int64 {
	even := t.rows / int64(ranks)
	row := even*int64(rank) + t.rows%int64(ranks)*int64(rank)/int64(ranks)
	if row == t.rows {
		return row
	}
	part := sort.Search(len(t.starts), func(i int) bool { return t.starts[i] > row }) - 1
	nearest := t.starts[part]
	if end := nearest + t.parts[part]; end-row < row-nearest {
		nearest = end
	}
	if max(nearest-row, row-nearest) <= even/16 {
		return nearest
	}
	return row
}

// rowRange is some neighbouring rows of a Source.
type rowRange struct {
	whole   *Table
	extents []extent
}

// cutRange is a rowRange of a Cutter.
type cutRange struct{ *rowRange }

func (t *Table) rangeOf(from, to int64) Source {
	r := &rowRange{whole: t}
	for _, part := range t.filled {
		start := t.starts[part]
		if first, end := max(from, start), min(to, start+t.parts[part]); first < end {
			r.extents = append(r.extents, extent{part, span{first - start, end - first}})
		}
	}
	if _, cuts := t.source.(Cutter); cuts {
		return cutRange{r}
	}
	return r
}

func (r *rowRange) Fields() []plan.Field { return r.whole.fields }

func (r *rowRange) Parts() []int64 {
	parts := make([]int64, len(r.extents))
	for i, e := range r.extents {
		parts[i] = e.rows
	}
	return parts
}

func (r *rowRange) Place(part int) string { return r.whole.place(r.extents[part].part) }

func (r *rowRange) Declared(part, field int) Declared {
	source, ok := r.whole.source.(Declarer)
	if !ok {
		return Declared{}
	}
	e := r.extents[part]
	d := source.Declared(e.part, field)
	d.Bytes, d.Distinct = int64(float64(d.Bytes)*float64(e.rows)/float64(r.whole.parts[e.part])), min(d.Distinct, e.rows)
	return d
}

func (r *rowRange) Read(ctx context.Context, part, field int, room memory.Reservation) (*memory.Column, error) {
	e := r.extents[part]
	c, err := r.whole.source.Read(ctx, e.part, field, room)
	if err != nil || e == r.whole.all(e.part) {
		return c, err
	}
	defer c.Release()
	if c.Len != r.whole.parts[e.part] {
		return nil, fmt.Errorf("%s gave %d rows for %d", r.Place(part), c.Len, r.whole.parts[e.part])
	}
	return c.Slice(e.first, e.rows), nil
}

func (r cutRange) Read(ctx context.Context, part, field int, room memory.Reservation) (*memory.Column, error) {
	return r.ReadRows(ctx, part, field, 0, r.extents[part].rows, room)
}

func (r cutRange) ReadRows(ctx context.Context, part, field int, from, rows int64, room memory.Reservation) (*memory.Column, error) {
	e := r.extents[part]
	return r.whole.source.(Cutter).ReadRows(ctx, e.part, field, e.first+from, rows, room)
}

func (r cutRange) Pages(ctx context.Context, part, field int, from, rows int64, expand bool, room memory.Reservation) (*Pages, error) {
	source, ok := r.whole.source.(Pager)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	e := r.extents[part]
	return source.Pages(ctx, e.part, field, e.first+from, rows, expand, room)
}
