package optimizer

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/plan"
)

// mostWholeReads is how many readers may each go through all the columns of the same rows.
const mostWholeReads = 8

// narrowCTEs puts narrower CTEs between a wide one and its many readers. What has spilled comes back with all its columns.
func narrowCTEs(o *optimizer) {
	readers := o.readers()
	if len(readers) == 0 {
		return
	}
	for _, c := range o.ctes() {
		o.narrowFor(c, readers[c])
	}
}

func (o *optimizer) narrowFor(wide *plan.CTE, readers []*plan.CTERef) {
	if len(readers) <= mostWholeReads {
		return
	}
	cols := wide.Root.Columns()
	slices.SortStableFunc(readers, func(a, b *plan.CTERef) int { return cmp.Compare(lastRead(a), lastRead(b)) })
	for some := range slices.Chunk(readers, (len(readers)+mostWholeReads-1)/mostWholeReads) {
		ids := slices.Concat(mapped(some, func(r *plan.CTERef) []plan.ColumnID { return r.From })...)
		read := mapped(placesOfAll(cols, ids), func(i int) plan.Column { return cols[i] })
		if len(some) == 1 || 2*len(read) > len(cols) {
			continue
		}
		part := &plan.CTERef{CTE: wide, From: idsOf(read), Cols: o.fresh(read)}
		narrow, place := &plan.CTE{Name: wide.Name, Root: part}, placesOf(read)
		for _, r := range some {
			r.CTE, r.From = narrow, mapped(r.From, func(id plan.ColumnID) plan.ColumnID { return part.Cols[place(id)].ID })
		}
		o.narrowFor(narrow, some)
	}
}

// lastRead is the newest column that r reads. Older ones, such as a grouping's keys, may be common to all readers.
func lastRead(r *plan.CTERef) plan.ColumnID { return slices.Max(append(slices.Clone(r.From), 0)) }
