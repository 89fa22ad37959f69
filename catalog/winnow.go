package catalog

import (
	"context"
	"slices"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// The host decodes a filter's columns first, and the others only around the rows that may pass. A page is decompressed whole,
// so only long gaps pay, and the search of each stretch ends at its first such row.

// winnowedShares is how many stretches an extent is searched in.
const winnowedShares = 32

// criterion is a Bound on one of a decoder's columns.
type criterion struct {
	*decoded
	values wanted.Set
}

// early is the pieces that were decoded ahead of their batch, by position in the scan.
type early map[extent][]piece

func (e early) release() {
	for _, pieces := range e {
		for i := range pieces {
			pieces[i].release()
		}
	}
}

// take moves a piece out, if it is there. Different pieces may be taken concurrently.
func (e early) take(of extent, position int, to *piece) bool {
	pieces := e[of]
	if pieces == nil || pieces[position].column == nil {
		return false
	}
	*to, pieces[position] = pieces[position], piece{}
	return true
}

// criteria has at most one for each column. It is empty unless there are others to spare.
func (d *decoder) criteria() (all []criterion) {
	if _, indexed := d.source.(Sifter); !indexed || !d.options.Stream || len(d.columns) < len(d.resident) {
		return nil
	}
	for k := range d.columns {
		c := &d.columns[k]
		t := d.fields[c.field].Type
		integer := t.HeldAsInteger() && t.Kind != plan.Interval // equal intervals may differ in their bits
		ordered := integer || t.IsFloat() || t.Kind == plan.String || t.Kind == plan.Blob
		if i := slices.IndexFunc(d.req.Bounds, func(b Bound) bool { return b.Field == c.field && (integer || ordered && b.Values != nil) }); i >= 0 {
			all = append(all, criterion{c, d.req.Bounds[i].Wanted()})
		}
	}
	if len(all) == len(d.columns) {
		return nil
	}
	return all
}

// winnow gives what is left of the extents, and the criteria's pieces of that. After an error it leaves them all, so that the
// usual reading meets it, or finds room.
func (d *decoder) winnow(ctx context.Context, extents []extent) (left []extent, ready early) {
	criteria, whole := d.criteria(), early{}
	if len(criteria) == 0 {
		return extents, nil
	}
	defer whole.release()
	for _, e := range extents {
		whole[e] = make([]piece, len(d.resident))
	}
	gaps := make([][]Rows, len(extents))
	err := parallel.For(ctx, d.workers, len(extents)*len(criteria), func(_, i int) error {
		e, c := extents[i%len(extents)], criteria[i/len(extents)]
		return d.prepare(ctx, e, c.decoded, &whole[e][c.position])
	})
	if err == nil {
		err = parallel.For(ctx, d.workers, len(extents), func(_, i int) error {
			gaps[i] = d.gaps(criteria, whole[extents[i]], extents[i].rows)
			return nil
		})
	}
	if err != nil {
		return extents, nil
	}
	ready = early{}
	for i, e := range extents {
		for _, rows := range between(gaps[i], e.rows) {
			kept := extent{e.part, span{e.first + rows.first, rows.rows}}
			left, ready[kept] = append(left, kept), make([]piece, len(d.resident))
			for _, c := range criteria {
				ready[kept][c.position] = whole[e][c.position].slice(rows)
			}
		}
	}
	return left, ready
}

// slice shares some of a piece's rows. Their values keep the bounds of them all.
func (p piece) slice(rows span) piece {
	if p.column = p.column.Slice(rows.first, rows.rows); rows.rows < p.rows {
		if p.rows, p.nulls = rows.rows, recode.TidyNulls(p.column); p.column.HoldsStrings() {
			p.text = recode.FlatBytes(p.column)
		}
	}
	return p
}

// gaps finds the long stretches in which no row meets all the criteria.
func (d *decoder) gaps(criteria []criterion, pieces []piece, rows int64) []Rows {
	finders := make([]func(from, to int64) int64, len(criteria))
	for i, c := range criteria {
		finders[i] = c.finder(pieces[c.position].column)
	}
	var unwanted []Rows
	for share := range int64(winnowedShares) {
		from, to := rows*share/winnowedShares, rows*(share+1)/winnowedShares
		row := from
		for i, agreed := 0, 0; row < to && agreed < len(finders); i, agreed = (i+1)%len(finders), agreed+1 {
			if next := finders[i](row, to); next > row {
				row, agreed = next, 0
			}
		}
		if row == to {
			unwanted = append(unwanted, Rows{from, to})
		}
	}
	return worthSkipping(unwanted, rows)
}

// finder gives a function that finds the first of some rows that may meet the criterion, or else their end.
func (c criterion) finder(in *memory.Column) func(from, to int64) int64 {
	switch {
	case c.values.Null && in.Valid != nil:
	case in.Dict == nil && in.Storage.IsInteger() && in.Storage != memory.I128:
		return recode.Finder(in, c.values.Int64s())
	case in.Dict != nil && in.Dict.Len <= MaxWords:
		var codes [][2]int64
		for code := range in.Dict.Len {
			if c.values.Has(plan.Value{Str: in.Dict.Str(code)}) {
				codes = append(codes, [2]int64{code, code})
			}
		}
		return recode.Finder(in, codes)
	}
	return func(from, to int64) int64 {
		for from < to && !c.values.Has(valueAt(in, from)) {
			from++
		}
		return from
	}
}

func valueAt(c *memory.Column, row int64) plan.Value {
	switch {
	case c.IsNull(row):
		return plan.Value{Null: true}
	case c.HoldsStrings():
		return plan.Value{Str: c.Str(row)}
	case c.Storage.IsInteger():
		return plan.Value{Int: c.Int(row)}
	}
	return plan.Value{Float: c.Float(row)}
}
